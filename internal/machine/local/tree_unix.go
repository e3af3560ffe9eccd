//go:build unix && !linux

package local

import (
	"os/exec"
	"syscall"
)

func endsAsTree(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}

// finish ends what is left of a process's group, and returns its status.
func finish(process *exec.Cmd) int {
	_ = process.Cancel()
	if status := process.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return process.ProcessState.ExitCode()
}
