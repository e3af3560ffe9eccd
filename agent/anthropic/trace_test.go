package anthropic_test

import (
	"net/http"
	"testing"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/internal/testing/spantest"
)

func TestSpansNameTheModel(t *testing.T) {
	spans := spantest.Record(t)
	model, _ := serve(t, wiretest.Reply{Body: begin + block(0, `{"type":"text","text":"hunter2"}`) + finish("end_turn")},
		wiretest.Reply{Status: http.StatusBadRequest, Body: `{"error":{"message":"hunter2"}}`})
	a, err := agent.New(agent.Options{Model: struct{ agent.Model }{model}})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		_, _ = a.NewChat(agent.ChatOptions{}).Run(t.Context(), agent.Input{Text: "hunter2"}) // the spans say how it ended
	}
	spans.ExpectTree("\ninvoke_agent\n  chat m\ninvoke_agent !400\n  chat m !400")
	spans.Expect("chat m", "gen_ai.provider.name=anthropic", "gen_ai.response.id=msg", "gen_ai.response.model=m",
		"gen_ai.response.finish_reasons=[end_turn]", "gen_ai.usage.input_tokens=30", "server.address=127.0.0.1")
	spans.ExpectNo("hunter2")
}
