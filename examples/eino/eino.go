// Package eino shows run_python as a tool of the cloudwego/eino framework. It
// is a module of its own, so that sandboa does not depend on eino.
package eino

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/components/model"
	einotool "github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

// runPython is a session as an eino tool.
type runPython struct{ tool *tool.Tool }

func (r runPython) Info(context.Context) (*schema.ToolInfo, error) {
	var parameters jsonschema.Schema
	err := json.Unmarshal(r.tool.InputSchema, &parameters)
	return &schema.ToolInfo{Name: r.tool.Name, Desc: r.tool.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&parameters)}, err
}

func (r runPython) InvokableRun(ctx context.Context, arguments string, _ ...einotool.Option) (text string, err error) {
	result, err := new(tool.Gate).Call(ctx, tool.Call{Tool: r.tool, Arguments: []byte(arguments)})
	if err != nil {
		return "Error: " + err.Error(), nil // an error would end the run, where the model can mend its call
	}
	err = json.Unmarshal(result, &text)
	return text, err
}

// Ask has eino's ReAct agent answer a question, with tools that its scripts can call.
func Ask(ctx context.Context, chatModel model.ToolCallingChatModel, question string, tools ...*tool.Tool) (string, error) {
	session, err := sandboa.New(ctx, sandboa.Options{Tools: tools})
	if err != nil {
		return "", err
	}
	defer session.Close()
	agent, err := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: chatModel,
		// Scripts share variables, so they run in the order in which they were written.
		ToolsConfig: compose.ToolsNodeConfig{Tools: []einotool.BaseTool{runPython{session.Tool()}}, ExecuteSequentially: true},
	})
	if err != nil {
		return "", err
	}
	answer, err := agent.Generate(ctx, []*schema.Message{schema.SystemMessage(session.Prompt(ctx)), schema.UserMessage(question)})
	if err != nil {
		return "", err
	}
	return answer.Content, nil
}
