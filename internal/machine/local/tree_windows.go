package local

import (
	"os/exec"
	"strconv"
)

func endsAsTree(process *exec.Cmd) {
	process.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Process.Pid)).Run()
	}
}

func finish(process *exec.Cmd) int { return process.ProcessState.ExitCode() }
