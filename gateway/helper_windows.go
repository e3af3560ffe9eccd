package gateway

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand gives cmd the line as it is, since cmd does not read the quoting that exec would add.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return command
}
