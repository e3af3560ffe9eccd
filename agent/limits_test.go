package agent_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/tool"
)

// narrow is a puppet whose context holds so many bytes of text.
type narrow struct {
	puppet
	window, refusals int
}

func (n *narrow) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	size := 0
	for _, message := range request.Messages {
		size += len(message.Text) + 1000*len(message.Images)
	}
	if size > n.window {
		n.refusals++
		return agent.Response{Usage: agent.Usage{InputTokens: 100}}, agent.ErrContextFull
	}
	return n.puppet.Generate(ctx, request)
}

func (n *narrow) lastSent() []agent.Message { return n.requests[len(n.requests)-1].Messages }

var fill = tool.New("fill", "", func(_ context.Context, in struct{ N int }) (string, error) {
	return "full\n" + strings.Repeat("é", in.N/2), nil
})

func TestOldResultsAreShortenedFirst(t *testing.T) {
	model := &narrow{window: 10000}
	chat := newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{fill}})
	say(t, chat, `fill {"N":6000}`, "full")
	say(t, chat, `fill {"N":3000}`, "full")
	result, err := chat.Run(t.Context(), agent.Input{Text: `fill {"N":3000}`})
	if err != nil || result.Steps != 2 || result.Usage.InputTokens != 120 {
		t.Fatalf("%+v, %v", result, err)
	}
	sent, history := model.lastSent(), chat.History()
	if !strings.Contains(sent[2].Text, "shortened") || len(history[2].Text) != 6005 || sent[6].Text != history[6].Text || sent[10].Text != history[10].Text {
		t.Errorf("%.300v", sent)
	}
	say(t, chat, `fill {"N":0}`, "full")
	if model.refusals != 1 || model.lastSent()[2].Text != sent[2].Text {
		t.Errorf("the cut did not last: %d refusals", model.refusals)
	}
	chat.SetHistory(history[:4])
	say(t, chat, `fill {"N":0}`, "full")
	if model.lastSent()[2].Text != history[2].Text {
		t.Error("the cut outlived its history")
	}
}

func TestNewestResultKeepsWhatFits(t *testing.T) {
	model := &narrow{window: 5000}
	say(t, newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{fill}}), `fill {"N":16000}`, "full")
	if kept := len(model.lastSent()[2].Text); kept < 2500 {
		t.Error(kept)
	}
}

func TestOldImagesMakeRoom(t *testing.T) {
	model := &narrow{window: 900}
	chat := newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{fill}})
	chat.SetHistory([]agent.Message{{Role: agent.RoleTool, Text: "drawn", Images: []agent.Image{{}}}})
	say(t, chat, `fill {"N":0}`, "full")
	if len(chat.History()[0].Images) != 1 {
		t.Error("the history lost its image")
	}
}

func TestShorteningThatDoesNotHelpIsUndone(t *testing.T) {
	model := &narrow{window: 5000}
	chat := newChat(t, agent.Options{Model: model, Tools: []*tool.Tool{fill}})
	say(t, chat, `fill {"N":3000}`, "full")
	if _, err := chat.Run(t.Context(), agent.Input{Text: `fill {"N":0` + strings.Repeat(" ", 6000) + "}"}); !errors.Is(err, agent.ErrContextFull) || model.refusals != 2 {
		t.Error(model.refusals, err)
	}
	model.window = 20000
	say(t, chat, "", "full")
	if len(model.lastSent()[2].Text) != 3005 {
		t.Error("it is still short")
	}
}

type fewTools struct{ puppet }

func (*fewTools) MaxTools() int { return 4 }

func TestToolsPastTheCountAreSandboxOnly(t *testing.T) {
	denied, asked := constant("", "denied", 0), constant("", "asked", 0)
	tools := []*tool.Tool{constant("", "first", 0), constant("", "moved", 0), denied, asked, constant("", "outside", tool.Direct)}
	model, questions := new(fewTools), 0
	options := agent.Options{
		Model: model, Code: &sandboa.Options{}, Tools: tools,
		Rules: []tool.Rule{tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
			return tool.Verdict{Action: map[*tool.Tool]tool.Action{denied: tool.Deny, asked: tool.Ask}[t]}, nil
		}}},
		Approve: func(_ context.Context, call tool.Call, _ string) (tool.Answer, error) {
			runtime.GC() // the originals are known for as long as their copies live
			if call.Tool == asked {
				questions++
			}
			return tool.ForChat, nil
		},
	}
	chat := newChat(t, options)
	say(t, chat, "moved\n>>> await moved() + await asked()\n>>> await denied()", "Error: it can be called only from Python | => 'movedasked' | Error: PermissionError…")
	if model.offered(0) != "run_python search_tools first outside" || model.offered(1) != model.offered(0) || questions != 1 {
		t.Error(model.offered(0), questions)
	}

	// No tool is taken away where scripts could not call it.
	for _, options.Code = range []*sandboa.Options{nil, {HideTools: true}} {
		say(t, newChat(t, options), "moved", "moved")
	}
}
