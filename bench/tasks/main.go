// Command tasks measures whether a model succeeds with sandboa. The model that a
// sandboa.json names tries 30 tasks over mock tools, once with direct calls and
// once with run_python. docs/models.md explains the report.
//
//	go run ./bench/tasks -config sandboa.json -results results.jsonl
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/internal/modelclient"
)

func main() {
	log.SetFlags(0)
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	configPath := flag.String("config", "", "the sandboa.json that names the model and the sandbox")
	resultsPath := flag.String("results", "results.jsonl", "the file that each outcome is added to; those that it has are not tried again")
	pattern := flag.String("run", "", "try only what matches this regular expression, as TASK/MODE")
	maxSteps := flag.Int("steps", 25, "the most model calls for one task")
	flag.Parse()
	chosen, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	settings, err := config.Load(*configPath)
	if err != nil {
		return err
	}
	c := contestant{name: settings.Model.Name, maxSteps: *maxSteps}
	if c.model, err = modelclient.New(settings.Model); err != nil {
		return err
	}
	if c.sandbox, err = settings.Select(""); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	outcomes, err := c.attemptAll(ctx, chosen, *resultsPath, os.Stderr)
	fmt.Print(report(c.name, outcomes))
	return err
}

// attemptAll makes the chosen attempts that the file lacks, and saves each as it ends. With an error it returns the outcomes so far.
func (c contestant) attemptAll(ctx context.Context, chosen *regexp.Regexp, path string, progress io.Writer) (outcomes []outcome, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	for saved := json.NewDecoder(file); saved.More(); {
		var o outcome
		if err := saved.Decode(&o); err != nil {
			return outcomes, fmt.Errorf("%s has a line that is not an outcome; remove it, or name another file: %w", path, err)
		}
		if o.Model == c.name {
			outcomes = append(outcomes, o)
		}
	}
	for _, t := range allTasks() {
		for _, mode := range []string{direct, runPython} {
			done := slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Task == t.name && o.Mode == mode })
			if done || !chosen.MatchString(t.name+"/"+mode) {
				continue
			}
			o, err := c.attempt(ctx, t, mode)
			if err != nil {
				return outcomes, err
			}
			outcomes = append(outcomes, o)
			if err := json.NewEncoder(file).Encode(o); err != nil {
				return outcomes, err
			}
			fmt.Fprintf(progress, "%s/%s: solved %t, model calls %d\n", t.name, mode, o.Solved, o.ModelCalls)
		}
	}
	return outcomes, nil
}
