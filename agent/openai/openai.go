// Package openai is an [agent.Model] on the Chat Completions API, which OpenAI,
// Ollama, vLLM, llama.cpp and many others serve.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const provider = "openai"

// reasoningField is not OpenAI's. The servers that send it want it back beside a tool call.
const reasoningField = "reasoning_content"

type model struct {
	name    string
	service sdk.ChatCompletionService
}

// New returns the model of that name. The options are the SDK's, such as
// option.WithBaseURL, option.WithAPIKey and option.WithJSONSet("temperature", 0),
// and so are the defaults: OPENAI_API_KEY, OPENAI_BASE_URL, and two retries after a 429 or a 5xx.
//
// What the SDK takes from the environment (keys, the organisation, the project and custom headers)
// goes only to OpenAI or to OPENAI_BASE_URL. Any other address gets only what the options give.
func New(name string, options ...option.RequestOption) agent.Model {
	return &model{name, sdk.NewChatCompletionService(withDefaults(options)...)}
}

func (m *model) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	var raw *http.Response
	stream := m.service.NewStreaming(ctx, m.params(request), option.WithResponseInto(&raw))
	defer stream.Close()
	r := reply{onText: request.OnText}
	for stream.Next() {
		r.add(stream.Current())
	}
	telemetry.DescribeModel(ctx, telemetry.Model{Provider: provider, Name: m.name, ReplyID: r.id, ReplyModel: r.model, FinishReason: r.finish, Response: raw})
	if r.finish == "content_filter" {
		return agent.Response{Usage: r.usage}, errors.New("openai: the provider's content filter stopped the reply")
	}
	var body []byte
	if failure, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		body = failure.Event.Data
	}
	if r.finish == "" || r.finish == "error" {
		return agent.Response{Usage: r.usage}, wire.Explain(provider, raw, body, stream.Err())
	}
	return r.response(), nil
}

func (m *model) params(request agent.Request) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{Model: m.name}
	params.StreamOptions.IncludeUsage = sdk.Bool(true)
	if request.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(request.System))
	}
	var drawn []sdk.ChatCompletionContentPartUnionParam
	for i, message := range request.Messages {
		switch {
		case message.Role == agent.RoleAssistant:
			params.Messages = append(params.Messages, assistantMessage(message))
		case message.Role == agent.RoleTool:
			// A tool's message holds only text, and nothing may come between the answers to one reply.
			params.Messages = append(params.Messages, sdk.ToolMessage(message.Text, message.CallID))
			if len(message.Images) > 0 {
				drawn = append(drawn, withImages("The images from tool call "+message.CallID+":", message.Images)...)
			}
			if last := i+1 == len(request.Messages) || request.Messages[i+1].Role != agent.RoleTool; last && drawn != nil {
				params.Messages, drawn = append(params.Messages, sdk.UserMessage(drawn)), nil
			}
		case len(message.Images) > 0:
			params.Messages = append(params.Messages, sdk.UserMessage(withImages(message.Text, message.Images)))
		default:
			params.Messages = append(params.Messages, sdk.UserMessage(message.Text))
		}
	}
	for _, t := range request.Tools {
		// The SDK's own type holds the schema in a map, which would lose the order of the parameters.
		function := param.Override[sdk.FunctionDefinitionParam](struct {
			Name        string          `json:"name"`
			Description string          `json:"description,omitempty"`
			Parameters  json.RawMessage `json:"parameters"`
		}{t.Name, t.Description, t.InputSchema})
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	return params
}

func withImages(text string, images []agent.Image) []sdk.ChatCompletionContentPartUnionParam {
	parts := []sdk.ChatCompletionContentPartUnionParam{sdk.TextContentPart(text)}
	for _, image := range images {
		address := "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: address}))
	}
	return parts
}

func assistantMessage(message agent.Message) sdk.ChatCompletionMessageParamUnion {
	var assistant sdk.ChatCompletionAssistantMessageParam
	if message.Text != "" || len(message.Calls) == 0 {
		assistant.Content.OfString = sdk.String(message.Text)
	}
	for _, call := range message.Calls {
		function := &sdk.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		function.Function.Name, function.Function.Arguments = cmp.Or(call.Name, "unnamed"), string(wire.Arguments(call))
		assistant.ToolCalls = append(assistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	if reasoning := wire.Unwrap(provider, message).Text(); len(reasoning) > 0 {
		assistant.SetExtraFields(map[string]any{reasoningField: string(reasoning)})
	}
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}

// reply gathers a stream's chunks.
type reply struct {
	onText          func(string)
	text, reasoning strings.Builder
	calls           []*partialCall
	id, model       string
	finish          string
	usage           agent.Usage
}

type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func (r *reply) add(chunk sdk.ChatCompletionChunk) {
	r.id, r.model = cmp.Or(r.id, chunk.ID), cmp.Or(r.model, chunk.Model)
	if u := chunk.Usage; u.PromptTokens+u.CompletionTokens > 0 {
		r.usage = agent.Usage{InputTokens: u.PromptTokens, CachedTokens: u.PromptTokensDetails.CachedTokens, OutputTokens: u.CompletionTokens}
	}
	for _, choice := range chunk.Choices {
		if choice.Index != 0 {
			continue
		}
		if text := choice.Delta.Content + choice.Delta.Refusal; text != "" {
			if r.text.WriteString(text); r.onText != nil {
				r.onText(text)
			}
		}
		reasoning, _ := rawjson.Parse([]byte(choice.Delta.JSON.ExtraFields[reasoningField].Raw()))
		r.reasoning.Write(reasoning.Text())
		for _, delta := range choice.Delta.ToolCalls {
			call := r.callFor(delta)
			call.id, call.name = cmp.Or(call.id, delta.ID), cmp.Or(call.name, delta.Function.Name)
			call.arguments.WriteString(delta.Function.Arguments)
		}
		r.finish = cmp.Or(choice.FinishReason, r.finish)
	}
}

// callFor finds the call that a delta continues. Some servers give every call the index 0, so a new ID with a name starts one too.
func (r *reply) callFor(delta sdk.ChatCompletionChunkChoiceDeltaToolCall) *partialCall {
	for _, call := range slices.Backward(r.calls) {
		another := delta.Function.Name != "" && delta.ID != "" && call.id != "" && delta.ID != call.id
		if call.index == delta.Index && !another {
			return call
		}
	}
	r.calls = append(r.calls, &partialCall{index: delta.Index})
	return r.calls[len(r.calls)-1]
}

func (r *reply) response() agent.Response {
	message := agent.Message{Role: agent.RoleAssistant, Text: r.text.String()}
	for _, call := range r.calls {
		message.Calls = append(message.Calls, agent.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	if r.reasoning.Len() > 0 && len(r.calls) > 0 {
		message.Opaque = wire.Opaque(provider, r.reasoning.String())
	}
	return agent.Response{Message: message, Usage: r.usage, Truncated: r.finish == "length"}
}
