//go:build unix

package stdio

import (
	"io"
	"os/exec"
	"sync"
	"syscall"
)

const inheritedVariables = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER"

// family is a server and its descendants, as a process group. The group's
// leader is a shell that waits on a pipe from us and then kills the group, so
// that it goes even if we are killed. Where there is no shell, the server leads.
type family struct {
	lock     sync.Mutex
	group    int
	watchdog *exec.Cmd
	lifeline io.Closer
}

func startFamily(server *exec.Cmd) (*family, error) {
	f := new(family)
	watchdog := exec.Command("/bin/sh", "-c", `trap "" TERM HUP INT; read line; kill -s KILL 0`)
	watchdog.Env, watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if lifeline, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		f.group, f.watchdog, f.lifeline = watchdog.Process.Pid, watchdog, lifeline
	}
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.group}
	if err := server.Start(); err != nil {
		f.kill()
		return nil, err
	}
	if f.watchdog == nil {
		f.group = server.Process.Pid
	}
	return f, nil
}

// terminate asks the processes to end, and reports whether it could.
func (f *family) terminate() bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.group != 0 && syscall.Kill(-f.group, syscall.SIGTERM) == nil
}

func (f *family) kill() {
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.group != 0 {
		_ = syscall.Kill(-f.group, syscall.SIGKILL)
	}
	if f.group = 0; f.watchdog != nil { // from here the number may be another group's
		_ = f.lifeline.Close()
		_ = f.watchdog.Wait()
	}
}
