// Command sdkloop shows run_python in a plain loop on OpenAI's SDK, with no agent package.
//
//	OPENAI_BASE_URL=http://localhost:11434/v1 go run ./examples/sdkloop MODEL 'Which of A1, B2 and C3 costs most?'
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/openai/openai-go/v3"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: sdkloop MODEL QUESTION")
	}
	answer, err := ask(context.Background(), openai.NewClient(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

type article struct {
	SKU string `json:"sku" jsonschema:"the article's number, such as A1"`
}

func price(_ context.Context, in article) (float64, error) {
	if price, ok := map[string]float64{"A1": 9.5, "B2": 120, "C3": 42}[in.SKU]; ok {
		return price, nil
	}
	return 0, fmt.Errorf("there is no article %q", in.SKU)
}

func ask(ctx context.Context, client openai.Client, model, question string) (string, error) {
	prices := tool.New("price", "Look up an article's price.", price)
	prices.Callers = tool.Sandbox // the model is sent run_python alone
	gate := new(tool.Gate)
	session, err := sandboa.New(ctx, sandboa.Options{Tools: []*tool.Tool{prices}, Gate: gate})
	if err != nil {
		return "", err
	}
	defer session.Close()

	runPython := session.Tool()
	definition := openai.FunctionDefinitionParam{Name: runPython.Name, Description: openai.String(runPython.Description)}
	if err := json.Unmarshal(runPython.InputSchema, &definition.Parameters); err != nil {
		return "", err
	}
	params := openai.ChatCompletionNewParams{
		Model:    model,
		Tools:    []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(definition)},
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(session.Prompt(ctx)), openai.UserMessage(question)},
	}
	for range 10 {
		completion, err := client.Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		if len(completion.Choices) == 0 {
			return "", errors.New("the reply is empty")
		}
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			return message.Content, nil
		}
		params.Messages = append(params.Messages, message.ToParam())
		for _, call := range message.ToolCalls {
			var text string
			result, err := gate.Call(ctx, tool.Call{Tool: runPython, Arguments: []byte(call.Function.Arguments)})
			if err == nil {
				err = json.Unmarshal(result, &text)
			}
			if err != nil {
				text = "Error: " + err.Error()
			}
			params.Messages = append(params.Messages, openai.ToolMessage(text, call.ID))
		}
	}
	return "", errors.New("the model did not answer in 10 steps")
}
