package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/worker"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/tool"
)

// measureWorkers sets the interpreter in worker processes beside Monty's pool of them, and beside itself in the host's process.
func (b *bench) measureWorkers() error {
	root, err := os.MkdirTemp("", "sandboa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	defer worker.RetireIdle()
	inProcess := sandboa.Options{Sandbox: sandbox.Config{WorkspaceRoot: root}}
	inWorkers := inProcess
	inWorkers.Sandbox.Settings = embedded.InWorkers()
	if _, err := sessionsTrial(inWorkers, 1)(); err != nil { // both pools are warm
		return err
	}

	times, err := alternate(b.rounds, sessionsTrial(inWorkers, 500), b.inMonty("session", "1 + 1", "500"))
	if err != nil {
		return err
	}
	b.report.compare("In a worker: new session, `1 + 1`, close", seconds, ratio{"Monty", times[0], times[1]})

	const count = 1000
	code, withTool := fmt.Sprintf("for _ in range(%d): await noop()", count), inWorkers
	withTool.Tools = []*tool.Tool{noopTool()}
	times, err = alternate(b.rounds, codeTrial(withTool, "await noop()", code), b.inMonty("calls", code, strconv.Itoa(count)))
	if err != nil {
		return err
	}
	b.report.compare("In a worker: one awaited no-op tool call", seconds, ratio{"Monty", times[0] / count, times[1]})

	collector.Tune() // as in a worker, and in the binary, so that only the process boundary differs
	var ratios []ratio
	for _, path := range b.programs {
		source, err := os.ReadFile(path)
		if err == nil {
			times, err = alternate(b.rounds, programTrial(inWorkers, string(source)), programTrial(inProcess, string(source)))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		ratios = append(ratios, ratio{programName(path), times[0], times[1]})
	}
	b.report.compare(fmt.Sprintf("In a worker: elapsed time, geometric mean of %d programs", len(ratios)), seconds, meanOf("In the host", ratios))
	return nil
}

// programTrial times a program in a new session, with its output streamed.
func programTrial(options sandboa.Options, source string) trial {
	return func() (elapsed float64, err error) {
		err = inSession(options, func(s *sandboa.Session) error {
			start := time.Now()
			result, err := s.Execute(context.Background(), sandbox.Request{Code: source, Stdout: io.Discard, Stderr: io.Discard, DiscardValue: true})
			elapsed = time.Since(start).Seconds()
			if err == nil && result.Error != nil {
				return result.Error
			}
			return err
		})
		return elapsed, err
	}
}
