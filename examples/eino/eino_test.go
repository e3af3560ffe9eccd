package eino

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"github.com/sandboa/sandboa/tool"
)

// scripted makes each call in turn, and then answers with their results.
type scripted struct {
	calls []string
	tools []*schema.ToolInfo
}

func (s *scripted) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	s.tools = tools
	return s, nil
}

func (s *scripted) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	if !strings.Contains(messages[0].Content, "async def square(n: int)") {
		return nil, errors.New("the prompt has no stub")
	}
	var results []string
	for _, message := range messages {
		if message.Role == schema.Tool {
			results = append(results, message.Content)
		}
	}
	if len(results) == len(s.calls) {
		return schema.AssistantMessage(strings.Join(results, "|"), nil), nil
	}
	call := schema.ToolCall{ID: "call", Function: schema.FunctionCall{Name: s.tools[0].Name, Arguments: s.calls[len(results)]}}
	return schema.AssistantMessage("", []schema.ToolCall{call}), nil
}

func (*scripted) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.ErrUnsupported
}

func TestAsk(t *testing.T) {
	square := tool.New("square", "Square a number.", func(_ context.Context, in struct {
		N int `json:"n"`
	}) (int, error) {
		return in.N * in.N, nil
	})
	chatModel := &scripted{calls: []string{`[]`, `{"code": "x = await square(7)"}`, `{"code": "x + 1"}`}}
	got, err := Ask(t.Context(), chatModel, "What is 7 squared, plus one?", square)
	if want := "Error: invalid arguments: expected a JSON object|(no output)|=> 50"; got != want || err != nil {
		t.Errorf("%q, %v", got, err)
	}
	if parameters, err := chatModel.tools[0].ToJSONSchema(); err != nil || parameters.Required[0] != "code" {
		t.Error(parameters, err)
	}
}
