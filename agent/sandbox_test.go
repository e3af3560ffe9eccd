package agent_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/testing/indextest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// chatOn opens each of its sandboxes once before returns nil.
func chatOn(t *testing.T, model agent.Model, kind string, before func(context.Context) error) *agent.Chat {
	name := rand.Text()
	sandbox.Register(name, func(ctx context.Context, config sandbox.Config) (sandbox.Session, error) {
		if err := before(ctx); err != nil {
			return nil, err
		}
		config.Type = kind
		return sandbox.Open(ctx, config)
	})
	return newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{constant("", "f", 0)}, Code: &sandboa.Options{Sandbox: sandbox.Config{Type: name}}})
}

func TestLaterRunsOpenASandboxOnlyToUseIt(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	model, opens := new(puppet), 0
	chat := chatOn(t, model, "subprocess", func(context.Context) error { opens++; return nil })
	for _, step := range []struct {
		text, want string
		opens      int
	}{
		{">>> 1", "=> 1", 1},
		{"f", "f", 1},
		{`bash {"command": "printf kept >note"}`, "(no output)", 2},
		{">>> open('note').read()\n" + `read_file {"path": "note"}`, "=> 'kept' | kept", 3},
	} {
		if say(t, chat, step.text, step.want); opens != step.opens {
			t.Errorf("%s: %d were opened", step.text, opens)
		}
	}
	for i, request := range model.requests {
		if request.System != model.requests[0].System || model.offered(i) != model.offered(0) {
			t.Errorf("request %d has another prompt, or other tools: %s", i, model.offered(i))
		}
	}
}

func TestSandboxThatDoesNotOpen(t *testing.T) {
	noQuota := errors.New("no quota")
	before := func(context.Context) error { return noQuota }
	chat := chatOn(t, nil, "embedded", func(ctx context.Context) error { return before(ctx) })
	if _, err := chat.Run(t.Context(), agent.Input{Text: ">>> 1"}); !errors.Is(err, noQuota) {
		t.Error(err)
	}
	before = func(context.Context) error { return nil }
	say(t, chat, "", "=> 1") // the message was not lost

	before = func(context.Context) error { return noQuota }
	say(t, chat, ">>> 2", "Error: the script was stopped: the sandbox did not open, so nothing was run…")

	ctx, cancel := context.WithCancel(t.Context())
	ended := false
	before = func(opening context.Context) error {
		cancel()
		<-opening.Done()
		ended = true
		return opening.Err()
	}
	if _, err := chat.Run(ctx, agent.Input{Text: ">>> 3"}); !errors.Is(err, context.Canceled) || !ended {
		t.Error(err, ended)
	}
}

func TestFigures(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	model := new(puppet)
	chat := newChat(t, agent.Options{
		Model: model, Code: &sandboa.Options{Sandbox: sandbox.Config{Type: "subprocess"}},
		Rules: []tool.Rule{tool.Redact(regexp.MustCompile("secret"), "...")},
	})
	draw := func(text string) (seen, told []agent.Image) {
		code := fmt.Sprintf(">>> import pathlib; pathlib.Path('note').write_text(%q); print(%[1]q); %s", text, testenv.DrawFigure)
		_, err := chat.Run(t.Context(), agent.Input{Text: code, OnEvent: func(e agent.Event) { told = append(told, e.Images...) }})
		if err != nil {
			t.Fatal(err)
		}
		messages := model.requests[len(model.requests)-1].Messages
		return messages[len(messages)-1].Images, told
	}
	seen, told := draw("chart")
	if len(seen) != 1 || len(told) != 1 || seen[0].MediaType != "image/png" || !strings.HasSuffix(string(seen[0].Data), "chart") {
		t.Fatalf("the model got %v, and the host %v", seen, told)
	}
	if stored, _ := json.Marshal(chat.History()); !strings.Contains(string(stored), `Figures attached: 1.","images":[{"media_type":"image/png","data":"iVBOR`) {
		t.Errorf("%s", stored)
	}
	if seen, told = draw("secret"); seen != nil || told != nil {
		t.Error("a figure got past the rule that redacted its answer")
	}
}

func TestExecutePythonOnAMachine(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	chat := newChat(t, agent.Options{
		Code: &sandboa.Options{Structured: true, Sandbox: sandbox.Config{Type: "subprocess"}}, Tools: []*tool.Tool{constant("", "f", 0)},
	})
	say(t, chat, ">>> import os, sys; x = await f(); os.system('echo child'); print('warned', file=sys.stderr); x\n>>> print(x); 1 / 0\n>>> (",
		`{"stdout":"child\n","stderr":"warned\n","value":"'f'","error":null} | `+
			`{"stdout":"f\n","stderr":"","value":null,"error":{"type":"ZeroDivisionError","message":"division by zero","traceback":"Traceback…`)
	if answer := chat.History()[4].Text; !strings.Contains(answer, `"value":null,"error":{"type":"SyntaxError"`) {
		t.Error(answer)
	}
}

func TestPackagesLastForTheChat(t *testing.T) {
	index := indextest.Use(t, indextest.Wheel{Name: "top", Version: "1", Requires: []string{"low"}}, indextest.Wheel{Name: "low", Version: "1"})
	a := newAgent(t, agent.Options{Model: new(puppet), Code: &sandboa.Options{Sandbox: sandbox.Config{Packages: []string{"top"}}}})
	chat := a.NewChat(agent.ChatOptions{})
	say(t, chat, `install_packages {"packages": ["top"]}`, "Installed low 1, top 1.")
	index.Add(indextest.Wheel{Name: "low", Version: "2"})
	say(t, chat, ">>> 1", "=> 1")
	say(t, chat, ">>> import low; low.VERSION", "=> '1'")
	say(t, a.NewChat(agent.ChatOptions{}), ">>> import top, low; low.VERSION", "=> '2'")
}
