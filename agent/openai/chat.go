package openai

import (
	"cmp"
	"context"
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

// reasoningFields are not OpenAI's. DeepSeek and llama.cpp send the first, vLLM and Ollama the second, and each wants its own back.
var reasoningFields = []string{deepSeekField, "reasoning"}

const (
	deepSeekField = "reasoning_content"
	// extraField is where Gemini puts a call's thought signature.
	extraField = "extra_content"
	// noSignature is Google's documented value for a call that Gemini did not sign.
	noSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`
)

var errFiltered = errors.New("openai: the provider's content filter stopped the reply")

// reasoning is this API's part of a message's Opaque.
type reasoning struct {
	Fields map[string]string `json:"fields,omitempty"`
	// Calls has the extra content of those calls that came with some, by position.
	Calls map[int]json.RawMessage `json:"calls,omitempty"`
}

func reasoningOf(message agent.Message) (r reasoning) {
	stored := wire.Unwrap(provider, message)
	if stored.Kind() == rawjson.String { // the short form, for that field alone
		return reasoning{Fields: map[string]string{deepSeekField: string(stored.Text())}}
	}
	_ = json.Unmarshal(stored, &r) // there may be none
	return r
}

// function is a tool's definition. The SDK's own types hold the schema in a map, which would lose the order of the parameters.
type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

func (a *attempt) concedeInChat(complaint wire.Complaint) bool {
	switch {
	case complaint.Mentions("max_completion_tokens") && complaint.Mentions("unsupported", "not supported", "instead"):
		return a.model.settings.MaxTokens > 0 && turnOn(&a.completionTokens)
	case complaint.Mentions("missing a thought_signature", "missing a `thought_signature`"):
		return turnOn(&a.needsSignatures)
	case complaint.Mentions("thought signature"): // it is another model's, or another account's
		return a.dropReasoning()
	case complaint.Mentions(deepSeekField) && complaint.Mentions("passed back", "missing"):
		return turnOn(&a.needsReasoning)
	case complaint.Mentions(deepSeekField, extraField, "'reasoning'", `"reasoning"`, ".reasoning:") && complaint.Mentions("unsupported", "not permitted", "not allowed", "unknown", "unrecognized"):
		return slices.ContainsFunc(a.Messages, func(m agent.Message) bool { return wire.Unwrap(provider, m) != nil }) && turnOn(&a.refusesReasoning)
	}
	return false
}

func (a *attempt) sendChat(ctx context.Context) (agent.Response, error) {
	var raw *http.Response
	params, options := a.chatParams(), []option.RequestOption{option.WithResponseInto(&raw)}
	if limit := a.model.settings.MaxTokens; limit > 0 {
		key := "max_tokens"
		if a.completionTokens {
			key = "max_completion_tokens"
		}
		options = append(options, option.WithJSONSet(key, limit))
	}
	stream := a.model.chat.NewStreaming(ctx, params, options...)
	defer stream.Close()
	r := reply{onText: a.OnText, reasoning: map[string]*strings.Builder{}}
	for stream.Next() {
		r.add(stream.Current())
	}
	a.fingerprint = r.fingerprint
	telemetry.DescribeModel(ctx, telemetry.Model{Provider: provider, Name: a.model.name, ReplyID: r.id, ReplyModel: r.model, FinishReason: r.finish, Response: raw})
	if r.finish == "content_filter" {
		return agent.Response{Usage: r.usage}, errFiltered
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

func (a *attempt) chatParams() sdk.ChatCompletionNewParams {
	request := a.Request
	params := sdk.ChatCompletionNewParams{Model: a.model.name, ReasoningEffort: sdk.ReasoningEffort(a.model.settings.ReasoningEffort)}
	params.StreamOptions.IncludeUsage = sdk.Bool(true)
	if request.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(request.System))
	}
	var drawn []sdk.ChatCompletionContentPartUnionParam
	for i, message := range request.Messages {
		switch {
		case message.Role == agent.RoleAssistant:
			params.Messages = append(params.Messages, a.assistantMessage(message))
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
	for _, t := range a.tools.Definitions {
		definition := param.Override[sdk.FunctionDefinitionParam](function{t.Name, t.Description, t.InputSchema})
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(definition))
	}
	return params
}

func withImages(text string, images []agent.Image) []sdk.ChatCompletionContentPartUnionParam {
	parts := []sdk.ChatCompletionContentPartUnionParam{sdk.TextContentPart(text)}
	for _, image := range images {
		parts = append(parts, sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: dataURL(image)}))
	}
	return parts
}

func (a *attempt) assistantMessage(message agent.Message) sdk.ChatCompletionMessageParamUnion {
	var assistant sdk.ChatCompletionAssistantMessageParam
	if message.Text != "" || len(message.Calls) == 0 {
		assistant.Content.OfString = sdk.String(message.Text)
	}
	var given reasoning
	if !a.refusesReasoning {
		given = reasoningOf(message)
	}
	for i, call := range message.Calls {
		made := &sdk.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		made.Function.Name, made.Function.Arguments = cmp.Or(call.Name, "unnamed"), string(wire.Arguments(call))
		if extra := given.Calls[i]; extra != nil {
			made.SetExtraFields(map[string]any{extraField: extra})
		} else if i == 0 && a.needsSignatures {
			made.SetExtraFields(map[string]any{extraField: json.RawMessage(noSignature)})
		}
		assistant.ToolCalls = append(assistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: made})
	}
	fields := map[string]any{}
	if a.needsReasoning {
		fields[deepSeekField] = ""
	}
	for _, field := range reasoningFields {
		if text, ok := given.Fields[field]; ok {
			fields[field] = text
		}
	}
	assistant.SetExtraFields(fields)
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}

// reply gathers a stream's chunks.
type reply struct {
	onText      func(string)
	text        strings.Builder
	reasoning   map[string]*strings.Builder // by field
	fingerprint string
	calls       []*partialCall
	id, model   string
	finish      string
	usage       agent.Usage
}

type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
	extra     rawjson.Value
}

func (r *reply) add(chunk sdk.ChatCompletionChunk) {
	r.id, r.model = cmp.Or(r.id, chunk.ID), cmp.Or(r.model, chunk.Model)
	if u := chunk.Usage; u.PromptTokens+u.CompletionTokens > 0 {
		r.usage = agent.Usage{InputTokens: u.PromptTokens, CachedTokens: u.PromptTokensDetails.CachedTokens, OutputTokens: u.CompletionTokens}
	}
	whole, _ := rawjson.Parse([]byte(chunk.RawJSON())) // the SDK has deprecated the field
	r.fingerprint = cmp.Or(r.fingerprint, string(whole.Get("system_fingerprint").Text()))
	for _, choice := range chunk.Choices {
		if choice.Index != 0 {
			continue
		}
		if text := choice.Delta.Content + choice.Delta.Refusal; text != "" {
			if r.text.WriteString(text); r.onText != nil {
				r.onText(text)
			}
		}
		for _, field := range reasoningFields {
			// An empty string counts, because DeepSeek wants that back too.
			if piece, _ := rawjson.Parse([]byte(choice.Delta.JSON.ExtraFields[field].Raw())); piece.Kind() == rawjson.String {
				r.reasoning[field] = cmp.Or(r.reasoning[field], new(strings.Builder))
				r.reasoning[field].Write(piece.Text())
			}
		}
		for _, delta := range choice.Delta.ToolCalls {
			call := r.callFor(delta)
			call.id, call.name = cmp.Or(call.id, delta.ID), cmp.Or(call.name, delta.Function.Name)
			call.arguments.WriteString(delta.Function.Arguments)
			if extra, _ := rawjson.Parse([]byte(delta.JSON.ExtraFields[extraField].Raw())); extra.Kind() == rawjson.Object {
				call.extra = extra
			}
		}
		r.finish = cmp.Or(choice.FinishReason, r.finish)
	}
}

// callFor finds the call that a delta continues. Some servers give every call the index 0, so a name starts
// one too, if it has a new ID, or has none and brings arguments after whole ones.
func (r *reply) callFor(delta sdk.ChatCompletionChunkChoiceDeltaToolCall) *partialCall {
	for _, call := range slices.Backward(r.calls) {
		another := delta.Function.Name != "" && delta.ID != "" && call.id != "" && delta.ID != call.id
		if delta.Function.Name != "" && delta.ID == "" && delta.Function.Arguments != "" {
			another = json.Valid([]byte(call.arguments.String()))
		}
		if call.index == delta.Index && !another {
			return call
		}
	}
	r.calls = append(r.calls, &partialCall{index: delta.Index})
	return r.calls[len(r.calls)-1]
}

func (r *reply) response() agent.Response {
	message := agent.Message{Role: agent.RoleAssistant, Text: r.text.String()}
	given := reasoning{map[string]string{}, map[int]json.RawMessage{}}
	for i, call := range r.calls {
		message.Calls = append(message.Calls, agent.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
		if call.extra != nil {
			given.Calls[i] = json.RawMessage(call.extra)
		}
	}
	for field, text := range r.reasoning {
		given.Fields[field] = text.String()
	}
	if len(given.Fields)+len(given.Calls) > 0 {
		message.Opaque = wire.Opaque(provider, given)
	}
	return agent.Response{Message: message, Usage: r.usage, Truncated: r.finish == "length"}
}
