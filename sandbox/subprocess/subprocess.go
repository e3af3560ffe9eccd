// Package subprocess registers the sandbox "subprocess": the host's own CPython,
// bash and Node, in a jail. The root package imports it.
//
// On Linux each process gets its own namespaces and a minimal read-only root,
// and is bound by seccomp, Landlock and resource limits. Where user namespaces
// are blocked, Landlock and seccomp alone confine it. Elsewhere it refuses to
// run, unless told to run unconfined. Its own settings are:
//
//	"isolation": "auto" (the default), "namespaces", "landlock" or "none"
//	"python":    the interpreter; the default is python3 or python on PATH
package subprocess

import (
	"github.com/sandboa/sandboa/internal/machine/local"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/sandbox/machine"
)

func init() {
	machine.Register("subprocess", local.Open)
	settingkeys.Declare("subprocess", local.SettingKeys(nil, nil))
}
