package agent_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func TestChatsStayApart(t *testing.T) {
	t.Chdir(t.TempDir())
	a := newAgent(t, agent.Options{Code: &sandboa.Options{}})
	first, second := a.NewChat(agent.ChatOptions{}), a.NewChat(agent.ChatOptions{})
	say(t, first, ">>> open('diary', 'w').write('private')", "=> 7")
	say(t, second, ">>> import os; os.listdir()", "=> []")
	say(t, first, ">>> open('diary').read()", "=> 'private'")
	say(t, a.NewChat(agent.ChatOptions{Workspace: first.Workspace()}), ">>> open('diary').read()", "=> 'private'")
}

func TestASuppliedSessionCannotOverrideTheWorkspace(t *testing.T) {
	session, err := sandboa.New(t.Context(), sandboa.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	chat := newChat(t, agent.Options{Code: &sandboa.Options{}})
	if _, err := chat.Run(t.Context(), agent.Input{Text: ">>> 1", Session: session}); !strings.Contains(fmt.Sprint(err), "both set") || len(chat.History()) > 0 {
		t.Error(err)
	}
}

func TestTurnsShareOneQuota(t *testing.T) {
	chat := newChat(t, agent.Options{Code: &sandboa.Options{Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxDisk: 1000}}}})
	if err := os.WriteFile(filepath.Join(chat.Workspace(), "given"), make([]byte, 5000), 0o600); err != nil {
		t.Fatal(err)
	}
	const write = ">>> import pathlib; pathlib.Path('%s').write_bytes(bytes(400))"
	say(t, chat, fmt.Sprintf(write, "a"), "=> 400")
	say(t, chat, fmt.Sprintf(write, "b"), "=> 400")
	say(t, chat, fmt.Sprintf(write, "c"), "Error: OSError…")
	say(t, chat, ">>> import os; os.remove('a')", "(no output)")
	say(t, chat, fmt.Sprintf(write, "c"), "=> 400")
}

func TestDirectResultsAreCapped(t *testing.T) {
	large := func(name string, callers tool.Caller, err error) *tool.Tool {
		return tool.New(name, "", func(context.Context, struct{}) (string, error) { return strings.Repeat("é", 5e5), err }).WithCallers(callers)
	}
	tools := []*tool.Tool{large("both", 0, nil), large("outside", tool.Direct, nil), large("fails", 0, errors.New(strings.Repeat("x", 1e5)))}
	limit := 25000
	answer := func(chat *agent.Chat, name, want string) string {
		t.Helper()
		if _, err := chat.Run(t.Context(), agent.Input{Text: name}); err != nil {
			t.Fatal(err)
		}
		history := chat.History()
		text := history[len(history)-2].Text
		if utf8.RuneCountInString(strings.TrimPrefix(text, "Error: ")) > limit || !strings.Contains(text, "chars truncated]") || !strings.Contains(text, want) {
			t.Errorf("%s gave %d bytes that end in %q", name, len(text), text[max(0, len(text)-300):])
		}
		return text
	}
	answer(newChat(t, agent.Options{Tools: tools}), "both", "Ask the tool for less.")
	limit = 20000
	chat := newChat(t, agent.Options{Tools: tools, Code: &sandboa.Options{}})
	answer(chat, "fails", "Error: xxx")
	answer(chat, "both", "await both(...)")
	file := regexp.MustCompile(`"tool-results/.*"`).FindString(answer(chat, "outside", "from the file"))
	say(t, chat, ">>> len(open("+file+").read())", "=> 500000")
}

func TestADirectCallsImageReachesTheModel(t *testing.T) {
	png := append([]byte("\x89PNG\r\n\x1a\n"), make([]byte, 100_000)...)
	chat := newChat(t, agent.Options{Tools: []*tool.Tool{tool.New("look", "", func(context.Context, struct{}) (tool.Image, error) {
		return tool.Image{MediaType: "image/png", Data: png}, nil
	})}})
	if _, err := chat.Run(t.Context(), agent.Input{Text: "look"}); err != nil {
		t.Fatal(err)
	}
	if answer := chat.History()[2]; len(answer.Images) != 1 || len(answer.Images[0].Data) != len(png) || len(answer.Text) > 200 {
		t.Errorf("got %d images and %.200q", len(answer.Images), answer.Text)
	}
}

func TestANameNeverMovesBetweenTurns(t *testing.T) {
	tools := []*tool.Tool{constant("staging", "append", 0)}
	chat := newChat(t, agent.Options{Code: &sandboa.Options{}, MoreTools: func(context.Context) ([]*tool.Tool, error) { return tools, nil }})
	say(t, chat, "append\nstaging_append\n>>> await append()", "stagingappend | stagingappend | => 'stagingappend'")
	tools = []*tool.Tool{constant("prod", "append", 0)}
	say(t, chat, "append", `Error: there is no tool named "append"…`)
	say(t, chat, ">>> await append()", "Error: NameError…")
	say(t, chat, "prod_append\n>>> await prod_append()", "prodappend | => 'prodappend'")
}

func TestAFailedScriptsEventsHaveItsError(t *testing.T) {
	failed := map[event.Kind]string{}
	_, err := newChat(t, agent.Options{Code: &sandboa.Options{}}).Run(t.Context(), agent.Input{Text: ">>> 1 / 0", OnEvent: func(e agent.Event) {
		if exception, ok := errors.AsType[*sandbox.Exception](e.Err); ok {
			failed[e.Kind] = exception.Type
		}
	}})
	if err != nil || failed[event.ScriptEnded] != "ZeroDivisionError" || failed[event.CallEnded] != "ZeroDivisionError" {
		t.Error(failed, err)
	}
}

func TestAListenersPanicReachesTheCaller(t *testing.T) {
	chat := newChat(t, agent.Options{Code: &sandboa.Options{}, Tools: []*tool.Tool{constant("", "f", 0)}})
	defer func() {
		if cause, history := recover(), chat.History(); cause != "a bug of the host" || history[len(history)-1].Text != "=> 'f'" {
			t.Error(cause, history)
		}
	}()
	_, _ = chat.Run(t.Context(), agent.Input{Text: ">>> await f()", OnEvent: func(e agent.Event) {
		if e.Caller == tool.Sandbox {
			panic("a bug of the host")
		}
	}})
}

func TestExecuteCodeNeedsNoModel(t *testing.T) {
	a, err := agent.New(agent.Options{Sandbox: &sandbox.Config{Type: "embedded"}})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if execution, err := a.ExecuteCode(t.Context(), "print(1)", sandboa.CodeOptions{}); execution.Stdout != "1\n" || err != nil {
		t.Error(execution, err)
	}
	if _, err := a.NewChat(agent.ChatOptions{}).Run(t.Context(), agent.Input{Text: "hi"}); !strings.Contains(fmt.Sprint(err), "no Model") {
		t.Error(err)
	}
}
