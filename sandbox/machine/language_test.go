package machine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
)

var errOpened = errors.New("it was opened")

func init() {
	machine.Register("unopened", func(context.Context, sandbox.Config) (sandbox.Machine, error) { return nil, errOpened })
	sandbox.RegisterRunner("polyglot", func(context.Context, sandbox.Config) (sandbox.Runner, error) { return nil, errOpened })
}

func TestUnknownLanguageOpensNoMachine(t *testing.T) {
	for _, c := range []struct {
		kind, language string
		opens          bool
	}{
		{"unopened", "ruby", false}, {"unopened", "", true}, {"unopened", "JS", true}, {"unopened", "sh", true}, {"polyglot", "ruby", true},
	} {
		runner, err := sandbox.NewRunner(sandbox.Config{Type: c.kind, Workspace: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		_, err = runner.Execute(t.Context(), sandbox.Snippet{Language: c.language})
		if errors.Is(err, errOpened) != c.opens || !c.opens && !strings.Contains(err.Error(), `unknown language "ruby"; use python`) {
			t.Errorf("%+v: %v", c, err)
		}
		if err := runner.Close(); err != nil {
			t.Error(err)
		}
	}
}
