package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/tool"
)

// scripted stands in for openai.New or anthropic.New: it writes one script, and repeats the result.
type scripted struct{}

func (scripted) Generate(_ context.Context, request agent.Request) (agent.Response, error) {
	if last := request.Messages[len(request.Messages)-1]; last.Role == agent.RoleTool {
		return agent.Response{Message: agent.Message{Text: last.Text}}, nil
	}
	call := agent.ToolCall{Name: "run_python", Arguments: `{"code": "print(sum([await square(n) for n in range(10)]))"}`}
	return agent.Response{Message: agent.Message{Calls: []agent.ToolCall{call}}}, nil
}

func Example() {
	type arguments struct {
		N int `json:"n"`
	}
	square := tool.New("square", "Square a number.", func(_ context.Context, in arguments) (int, error) { return in.N * in.N, nil })
	a, err := agent.New(agent.Options{Model: scripted{}, Tools: []*tool.Tool{square}, Code: &sandboa.Options{}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := a.NewChat(agent.ChatOptions{}).Run(context.Background(), agent.Input{Text: "Add the squares below ten."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d model calls: %s", result.Steps, result.Text)
	// Output: 2 model calls: 285
}
