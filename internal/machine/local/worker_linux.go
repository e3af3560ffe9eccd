package local

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/sandboa/sandboa/internal/machine/jail"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/worker"
	"github.com/sandboa/sandboa/sandbox"
)

func init() { worker.Jail = workerJail{} }

// ownBinary returns the path of this very program. If an upgrade has replaced its file, only /proc still has it.
func ownBinary() (path string, onDisk bool) {
	const running = "/proc/self/exe"
	path, _ = os.Executable()
	named, namedErr := os.Stat(path)
	actual, actualErr := os.Stat(running)
	if namedErr == nil && actualErr == nil && os.SameFile(named, actual) {
		return path, true
	}
	return running, false
}

// workerJail confines the processes that run the embedded interpreter.
type workerJail struct{}

var workerIsolation = sync.OnceValue(func() string {
	m := &local{isolation: automatic}
	if m.chooseIsolation() != nil {
		return ""
	}
	return m.isolation
})

func (workerJail) Kind() string { return workerIsolation() }

func (workerJail) Run(ctx context.Context, l worker.Launch) (exit worker.Exit, err error) {
	m := &local{isolation: workerIsolation(), programs: new(programs), isWorker: true}
	m.config.Limits.MaxMemory = l.MaxMemory
	m.info = sandbox.MachineInfo{WorkingDir: l.Temp, Metadata: map[string]any{}}
	m.places = []place{{l.Workspaces, l.Workspaces, true}, {l.Temp, l.Temp, true}}
	for _, dir := range l.ReadOnly {
		// A mount inside the workspace stays writable there, as it is in the host's own process.
		if !within(l.Workspaces, dir) {
			m.places = append(m.places, place{guest: dir, host: dir})
		}
	}
	program, onDisk := ownBinary()
	if onDisk {
		m.programs.needed = []string{program}
	}
	if m.state, err = scratch.Temp(false); err != nil {
		return exit, err
	}
	defer func() { err = errors.Join(err, m.release(), m.state.Remove()) }()
	if err := m.prepare(); err != nil {
		return exit, err
	}
	plan := m.plan
	plan.Args, plan.Env = append([]string{program}, l.Args...), l.Env
	if !onDisk && len(plan.Grants) > 0 {
		plan.Grants = append(plan.Grants, jail.Grant{Path: program, Access: landlock.AccessFSReadFile | landlock.AccessFSExecute})
	}
	if hasRaceDetector() { // it reserves far more than any limit
		plan.Rlimits = nil
	}
	ended, err := launch(ctx, &plan, m.cgroup, sandbox.Command{Stdin: ownPipe{l.Stdin}, Stdout: l.Stdout, Stderr: l.Stderr}, nil)
	kills, _ := m.cgroup.events()
	return worker.Exit{Status: ended.Code, OutOfMemory: kills > 0}, err
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
