//go:build !linux

package local

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

type confinement struct{}

func (m *local) chooseIsolation() error {
	if m.isolation != unconfined {
		return fmt.Errorf("a process cannot be isolated on %s. You can: %s", runtime.GOOS, choices)
	}
	return nil
}

func (m *local) prepare() error {
	m.info.Advice = append(m.info.Advice, "only the limits on time and output apply, and a process that detaches, or whose host is killed, lives on")
	return nil
}

func (*local) release() error { return nil }

func (m *local) run(ctx context.Context, args, env []string, streams sandbox.Command) (sandbox.Exit, error) {
	process := exec.CommandContext(ctx, args[0], args[1:]...)
	process.Dir, process.Env, process.WaitDelay = m.places[0].host, env, time.Second
	endsAsTree(process)
	if err := start(process, streams); err != nil {
		return sandbox.Exit{}, err
	}
	if err := process.Wait(); process.ProcessState == nil {
		return sandbox.Exit{}, err
	}
	return sandbox.Exit{Code: finish(process)}, nil
}
