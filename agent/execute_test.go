package agent_test

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func TestExecuteCode(t *testing.T) {
	persistent := &sandbox.Config{Type: "embedded", PersistFiles: true}
	first, second, bare := newAgent(t, agent.Options{Sandbox: persistent}), newAgent(t, agent.Options{Sandbox: persistent}), newAgent(t, agent.Options{})
	const count = "with open('tally', 'a') as f: f.write('x')\nprint(open('tally').read())"
	for i, c := range []struct {
		agent *agent.Agent
		runIn *sandbox.Config
		want  string
	}{{first, nil, "x\n"}, {first, nil, "xx\n"}, {second, nil, "x\n"}, {first, &sandbox.Config{Type: "embedded"}, "x\n"}, {bare, persistent, "x\n"}} {
		defer c.agent.Close()
		if got, err := c.agent.ExecuteCode(t.Context(), count, sandboa.CodeOptions{RunIn: c.runIn}); err != nil || got.Stdout != c.want {
			t.Errorf("call %d: %+v, %v", i, got, err)
		}
	}
	if _, err := bare.ExecuteCode(t.Context(), "1", sandboa.CodeOptions{}); err == nil || !strings.Contains(err.Error(), "no sandbox is configured") {
		t.Error(err)
	}
}

func TestWorkspaceToolsOnAMachine(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	model := new(puppet)
	chat := newChat(t, agent.Options{
		Model: model, Code: &sandboa.Options{Sandbox: sandbox.Config{Type: "subprocess"}},
		Tools: []*tool.Tool{constant("", "f", 0)}, Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Hide}, "workspace/write_*")},
	})
	say(t, chat, ">>> open('note', 'w').write(await f())", "=> 1")
	say(t, chat, `bash {"command": "cat note"}`, "f")
	if model.offered(0) != "run_python bash read_file list_files f" {
		t.Error(model.offered(0))
	}
}
