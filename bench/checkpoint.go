package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/sandboa/sandboa/internal/worker"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
)

// checkpointsPerTurn is how often each contender saves or loads in a turn. The quickest counts.
const checkpointsPerTurn = 10

// measureCheckpoint takes ours in the host's process and in a worker, since Monty's always crosses from one.
func (b *bench) measureCheckpoint() error {
	workspace, err := os.MkdirTemp("", "sandboa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(workspace)
	defer worker.RetireIdle()
	inProcess := sandbox.Config{Type: "embedded", Workspace: workspace}
	inWorker := inProcess
	inWorker.Settings = embedded.InWorkers()
	code := fmt.Sprintf(`rows = [{"id": i, "name": f"customer {i}", "total": i * 1.5, "paid": i %% 2 == 0, "tags": ["new", f"t{i %% 50}"]} for i in range(%d)]`, 10000/b.shrink)
	for _, step := range []struct{ name, title string }{{"save", "saving 10,000 rows"}, {"load", "loading them"}} {
		loading := step.name == "load"
		times, err := alternate(b.rounds, checkpointTrial(inProcess, code, loading), checkpointTrial(inWorker, code, loading),
			b.inMonty(step.name, code, strconv.Itoa(checkpointsPerTurn)))
		if err != nil {
			return err
		}
		b.report.compare("Checkpoint: "+step.title, seconds, ratio{"Monty", times[0], times[2]})
		b.report.compare("The same, in a worker", seconds, ratio{"Monty", times[1], times[2]})
	}
	return nil
}

func checkpointTrial(config sandbox.Config, code string, loading bool) trial {
	return func() (float64, error) {
		ctx := context.Background()
		s, err := sandbox.Open(ctx, config)
		if err != nil {
			return 0, err
		}
		defer s.Close()
		if result, err := s.Run(ctx, sandbox.Request{Code: code}); err != nil {
			return 0, err
		} else if result.Error != nil {
			return 0, result.Error
		}
		times, err := alternate(checkpointsPerTurn, func() (float64, error) {
			start := time.Now()
			saved, err := s.Describe().Checkpoints.Save(ctx)
			if err != nil || !loading {
				return time.Since(start).Seconds(), err
			}
			return timeLoad(ctx, config, saved)
		})
		if err != nil {
			return 0, err
		}
		return times[0], nil
	}
}

func timeLoad(ctx context.Context, config sandbox.Config, saved sandbox.Checkpoint) (float64, error) {
	s, err := sandbox.Open(ctx, config)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	checkpoints, start := s.Describe().Checkpoints, time.Now()
	omitted, err := checkpoints.Load(ctx, saved.Parts)
	if len(saved.Omitted)+len(omitted) > 0 {
		err = errors.New("the checkpoint left something out")
	}
	return time.Since(start).Seconds(), err
}
