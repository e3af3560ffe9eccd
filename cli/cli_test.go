package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sandboa": Main, "sandboa-with-tools": mainWithTools})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		// [jail] holds where the subprocess sandbox works, and always in CI.
		Condition: func(string) (bool, error) {
			result, err := sandboa.ExecuteCode(context.Background(), "", sandboa.CodeOptions{RunIn: &sandbox.Config{}})
			return err == nil && result.Success || os.Getenv("CI") == "true", nil
		},
		Setup: setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": awaitFile,
			"exits": exits,
		},
	})
}

// exits STATUS ARG... runs sandboa, or $PROGRAM, and checks its exact exit status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	program := cmp.Or(script.Getenv("PROGRAM"), "sandboa")
	status := 0
	if failure, ok := script.Exec(program, args[1:]...).(interface{ ExitCode() int }); ok {
		status = failure.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d", status)
	}
}

func TestEditor(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	typed := func(keys string) (lines []string) {
		e := newEditor(strings.NewReader(keys), io.Discard, loadHistory("history"))
		for {
			line, pasted, err := e.readLine(">>> ")
			switch {
			case err == io.EOF:
				return lines
			case err != nil:
				line = err.Error()
			case pasted:
				line += "+"
			}
			lines = append(lines, line)
		}
	}
	const left, up = "\x1b[D", "\x1b[A"
	for _, c := range []struct {
		keys string
		want []string
	}{
		{"ac" + left + "b\r\tx\r", []string{"abc", "    x"}},
		{up + up + "\r", []string{"abc"}}, // from the file that the first editor wrote
		{"a\roops\x03b\r\x04c\r", []string{"a", "KeyboardInterrupt", "b"}},
		{"\x1b[200~a\r\rb\r\x1b[201~\r", []string{"a+", "+", "b", ""}},
	} {
		if got := typed(c.keys); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.keys, got, c.want)
		}
	}
}
