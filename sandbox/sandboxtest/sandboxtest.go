// Package sandboxtest is the suite that every sandbox passes, a user's own included.
//
//	func TestMine(t *testing.T) { sandboxtest.Run(t, sandbox.Config{Type: "mine"}) }
//
// It tests whatever is registered under the type: a session, bare and inside a
// wrapper, a runner, and for a machine also its other languages, files and limits. The code that it runs is
// bounded, so it does no harm where a limit fails.
package sandboxtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// Run tests the sandbox that config names. It sets the workspace and the limits itself.
func Run(t *testing.T, config sandbox.Config) {
	config.Limits.Timeout = cmp.Or(config.Limits.Timeout, time.Minute)
	isSession, isRunner := slices.Contains(sandbox.Names(), config.Type), slices.Contains(sandbox.RunnerNames(), config.Type)
	if !isSession && !isRunner {
		t.Fatalf("nothing is registered as %q", config.Type)
	}
	run := func(group string, config sandbox.Config, checks []check) {
		for _, c := range checks {
			t.Run(group+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				c.run(t, config)
			})
		}
	}
	if isSession {
		run("session", config, slices.Concat(sessionChecks(), abilityChecks()))
		run("values", config, valueChecks())
		run("journal", config, journalChecks())
		run("checkpoints", config, checkpointChecks())
		run("wrapped", wrapped(config), slices.Concat(abilityChecks(), valueChecks()))
	}
	if isRunner {
		run("runner", config, runnerChecks())
	}
	if isSession && isRunner && isMachine(t, config) {
		run("machine", config, machineChecks())
		run("wrapped", wrapped(config), []check{{"files", movesFiles}})
	}
}

type check struct {
	name string
	run  func(*testing.T, sandbox.Config)
}

// shortTimeout grows with the time that a sandbox takes to start just now, so
// that on a busy or distant machine it still ends only the code that waits for it.
func shortTimeout(t *testing.T, config sandbox.Config) time.Duration {
	t.Helper()
	began := time.Now()
	if slices.Contains(sandbox.RunnerNames(), config.Type) {
		newRunner(t, config).prints("python", "pass", "")
	} else {
		open(t, config).gives("pass", "")
	}
	return min(2*time.Second+3*time.Since(began), 30*time.Second).Round(time.Second)
}

func timeoutError(config sandbox.Config) string {
	return fmt.Sprintf("TimeoutError: the call took longer than %g s", config.Limits.Timeout.Seconds())
}

func contains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s is %.500q, which lacks %q", what, got, want)
	}
}
