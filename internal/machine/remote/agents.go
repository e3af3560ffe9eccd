package remote

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// maxIdleAgents bounds the guest's memory that waiting agents hold.
const maxIdleAgents = 2

// agents runs each command on an agent that is free, and starts one when none is.
type agents struct {
	box      Box
	options  Options
	settings string // agent.py's argument

	lock    sync.Mutex
	idle    []*agent
	leaving sync.WaitGroup
}

func openAgents(ctx context.Context, box Box, config sandbox.Config, options Options) (executor, error) {
	limits := config.Limits
	settings, err := json.Marshal(map[string]any{
		"WorkingDir": options.Info.WorkingDir, "TempDir": options.Info.TempDir, "OwnUser": options.OwnUser,
		"Memory": limits.MaxMemory, "Processes": config.MaxProcesses, "Disk": limits.MaxDisk, "Files": limits.MaxFiles,
		"OpenFiles": limits.MaxOpenFiles, "CPU": cpuSeconds(config),
	})
	if err != nil {
		return nil, err
	}
	a := &agents{box: box, options: options, settings: string(settings)}
	first, err := startAgent(ctx, box, a.settings)
	if err != nil {
		return nil, err
	}
	a.idle = append(a.idle, first)
	return a, nil
}

func cpuSeconds(config sandbox.Config) int64 {
	return int64((max(config.Limits.MaxDuration, 0) + time.Second - 1) / time.Second)
}

func (a *agents) exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	free, err := a.take(ctx)
	if ctx.Err() != nil && err != nil {
		return sandbox.Exit{}, refusal{context.Cause(ctx)}
	}
	if err != nil {
		return sandbox.Exit{}, err
	}
	report, err := free.run(ctx, command)
	if err != nil {
		free.drop()
		return sandbox.Exit{}, err
	}
	a.release(free)
	switch {
	case report.Missing:
		return sandbox.Exit{}, notFound(command.Args[0], a.options)
	case report.Failure != "":
		return sandbox.Exit{}, refusal{errors.New(command.Args[0] + " did not start: " + report.Failure)}
	}
	return report.Exit, nil
}

func (a *agents) take(ctx context.Context) (*agent, error) {
	a.lock.Lock()
	for len(a.idle) > 0 {
		last := a.idle[len(a.idle)-1]
		if a.idle = a.idle[:len(a.idle)-1]; !last.hasEnded() {
			a.lock.Unlock()
			return last, nil
		}
	}
	a.lock.Unlock()
	return startAgent(ctx, a.box, a.settings)
}

func (a *agents) release(free *agent) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if len(a.idle) < maxIdleAgents {
		a.idle = append(a.idle, free)
	} else {
		a.leaving.Go(free.dismiss)
	}
}

func (a *agents) close() {
	for _, free := range a.idle {
		a.leaving.Go(free.dismiss)
	}
	a.leaving.Wait()
}
