//go:build unix

package gateway

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand has a session of its own, so that its children end with it, and none waits for the client's terminal.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
