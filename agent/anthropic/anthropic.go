// Package anthropic is an [agent.Model] on Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/internal/telemetry"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	provider         = "anthropic"
	defaultMaxTokens = 8192
	// thinkingMaxTokens leaves room for the answer after the thinking, and every model that thinks takes it.
	thinkingMaxTokens = 32000
)

// Settings are optional. The zero value has the defaults.
type Settings struct {
	// ReasoningEffort is none, minimal, low, medium, high, xhigh or max. It turns on adaptive
	// thinking at that effort or, for an older model, thinking with a budget.
	ReasoningEffort string
	// MaxTokens is the most tokens in one reply, thinking included: 8192, or 32000 with a ReasoningEffort.
	MaxTokens int
}

type model struct {
	name     string
	settings Settings
	service  sdk.MessageService
	schemas  wire.Schemas
	// effortFallback says that the model has refused the usual way to set the effort.
	effortFallback atomic.Bool
}

// New returns the model of that name. The options are the SDK's, such as
// option.WithAPIKey and option.WithJSONSet("max_tokens", 32000), and so are the
// defaults: ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, and two retries after a 429 or a 5xx.
// A reply has at most 8192 tokens unless max_tokens is set. The tools, the system prompt and the history are cached.
//
// What the SDK takes from the environment and from profiles (keys, tokens and custom headers) is not sent
// to an address that the options name, unless that is Anthropic's or ANTHROPIC_BASE_URL. A redirect to
// another server is not followed, except by a client given with option.WithHTTPClient, which has its own rules.
func New(name string, options ...option.RequestOption) agent.Model {
	return NewWith(name, Settings{}, options...)
}

// NewWith is [New] with settings.
func NewWith(name string, settings Settings, options ...option.RequestOption) agent.Model {
	if settings.ReasoningEffort != "" {
		settings.MaxTokens = cmp.Or(settings.MaxTokens, thinkingMaxTokens)
	}
	settings.MaxTokens = cmp.Or(settings.MaxTokens, defaultMaxTokens)
	return &model{name: name, settings: settings, service: sdk.NewClient(withDefaults(options)...).Messages, schemas: wire.Schemas{Rename: true}}
}

func (m *model) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	if err := checkEffort(m.settings.ReasoningEffort); err != nil {
		return agent.Response{}, err
	}
	tools := m.schemas.Adapt(request.Tools)
	effortFallback, dropped := m.effortFallback.Load(), false
	for { // each concession can be made only once
		response, err := m.send(ctx, m.params(request, tools, effortFallback), request.OnText)
		switch complaint := wire.ComplaintIn(err); {
		case err == nil:
			m.effortFallback.Store(effortFallback)
			tools.Restore(response.Message.Calls)
			response.DroppedReasoning = dropped
			response.BoundToPrefix = hasThoughts(response.Message) || slices.ContainsFunc(request.Messages, hasThoughts)
			return response, nil
		case tools.Simplify(complaint):
		case !effortFallback && refusesEffort(complaint, m.settings.ReasoningEffort):
			effortFallback = true
		case refusesThoughts(complaint) && slices.ContainsFunc(request.Messages, hasThoughts):
			// A block that is left out makes every later one invalid, so all go.
			request.Messages, dropped = wire.WithoutOpaque(request.Messages)
		default:
			return response, err
		}
	}
}

func (m *model) send(ctx context.Context, params sdk.MessageNewParams, onText func(string)) (agent.Response, error) {
	var raw *http.Response
	stream := m.service.NewStreaming(ctx, params, option.WithResponseInto(&raw))
	defer stream.Close()
	r := reply{onText: onText, byIndex: map[int64]*block{}}
	for !r.complete && stream.Next() {
		r.add(stream.Current())
	}
	telemetry.DescribeModel(ctx, telemetry.Model{Provider: provider, Name: m.name, ReplyID: r.id, ReplyModel: r.model, FinishReason: string(r.stop), Response: raw})
	failed := agent.Response{Usage: r.usage()}
	switch {
	case !r.complete:
		var body []byte
		if failure, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
			body = []byte(failure.RawJSON())
		}
		return failed, wire.Explain(provider, raw, body, stream.Err())
	case r.stop == sdk.StopReasonModelContextWindowExceeded:
		return failed, fmt.Errorf("anthropic: %w", agent.ErrContextFull)
	case r.stop == sdk.StopReasonRefusal:
		return failed, errors.New("anthropic: the model declined to go on with this reply")
	}
	return r.response(), nil
}

func (m *model) params(request agent.Request, tools *wire.Tools, effortFallback bool) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: m.name, MaxTokens: int64(m.settings.MaxTokens)}
	setEffort(&params, m.settings.ReasoningEffort, effortFallback)
	if request.System != "" {
		params.System = []sdk.TextBlockParam{{Text: request.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	params.Messages = turns(request.Messages, tools)
	markForCache(params.Messages)
	for _, t := range tools.Definitions {
		definition := &sdk.ToolParam{Name: t.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](t.InputSchema)}
		if t.Description != "" {
			definition.Description = sdk.String(t.Description)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: definition})
	}
	return params
}

// markForCache marks the end of the last two turns of the user. The last writes the history to the cache.
// The one before finds what the previous request wrote, since the server looks back only 20 blocks from a mark.
func markForCache(turns []sdk.MessageParam) {
	marks := 0
	for _, turn := range slices.Backward(turns) {
		if turn.OfUser == nil || marks == 2 {
			continue
		}
		if control := turn.OfUser.Content[len(turn.OfUser.Content)-1].GetCacheControl(); control != nil {
			*control = sdk.NewCacheControlEphemeralParam()
			marks++
		}
	}
}

// turns joins the messages of one side, as the results of parallel calls must be, and leaves out empty ones.
func turns(messages []agent.Message, tools *wire.Tools) (joined []sdk.MessageParam) {
	var blocks []sdk.ContentBlockParamUnion
	var assistant bool
	flush := func() {
		switch {
		case len(blocks) == 0:
		case assistant:
			joined = append(joined, sdk.NewAssistantMessage(blocks...))
		default:
			joined = append(joined, sdk.NewUserMessage(blocks...))
		}
	}
	for _, message := range messages {
		content := contentOf(message, tools)
		if len(content) > 0 && assistant != (message.Role == agent.RoleAssistant) {
			flush()
			blocks, assistant = nil, !assistant
		}
		blocks = append(blocks, content...)
	}
	flush()
	return joined
}

func contentOf(message agent.Message, tools *wire.Tools) (content []sdk.ContentBlockParamUnion) {
	blank := strings.TrimSpace(message.Text) == "" // the API refuses such text
	if message.Role == agent.RoleTool {
		result := sdk.NewToolResultBlock(message.CallID, message.Text, message.Failed)
		if blank {
			result.OfToolResult.Content = nil
		}
		for _, image := range message.Images {
			result.OfToolResult.Content = append(result.OfToolResult.Content, sdk.ToolResultBlockParamContentUnion{OfImage: imageBlock(image).OfImage})
		}
		return append(content, result)
	}
	thoughts, placesText := thoughtsOf(message)
	var visible []sdk.ContentBlockParamUnion
	if !blank && !placesText {
		visible = append(visible, sdk.NewTextBlock(message.Text))
	}
	for _, image := range message.Images {
		visible = append(visible, imageBlock(image))
	}
	for _, call := range message.Calls {
		visible = append(visible, sdk.NewToolUseBlock(call.ID, tools.Arguments(call), call.Name))
	}
	return interleave(visible, thoughts, message.Text)
}

func imageBlock(image agent.Image) sdk.ContentBlockParamUnion {
	return sdk.NewImageBlockBase64(image.MediaType, base64.StdEncoding.EncodeToString(image.Data))
}

// reply gathers a stream's events. The SDK's own accumulator fails on arguments that are cut off.
type reply struct {
	onText   func(string)
	blocks   []*block
	byIndex  map[int64]*block
	stop     sdk.StopReason
	complete bool

	id, model                              string
	fresh, cacheRead, cacheWritten, output int64
}

type block struct {
	start     sdk.ContentBlockStartEventContentBlockUnion
	body      strings.Builder // text, thinking or arguments
	signature string
}

func (r *reply) add(event sdk.MessageStreamEventUnion) {
	switch event.Type {
	case "message_start":
		r.id, r.model = event.Message.ID, event.Message.Model
		u := event.Message.Usage
		r.count(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens)
	case "content_block_start":
		b := &block{start: event.ContentBlock, signature: event.ContentBlock.Signature}
		r.blocks, r.byIndex[event.Index] = append(r.blocks, b), b
		r.extend(b, b.start.Text, b.start.Thinking)
	case "content_block_delta":
		if b := r.byIndex[event.Index]; b != nil {
			r.extend(b, event.Delta.Text, event.Delta.Thinking+event.Delta.PartialJSON)
			b.signature += event.Delta.Signature
		}
	case "message_delta":
		u := event.Usage
		r.count(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens)
		r.stop = cmp.Or(event.Delta.StopReason, r.stop)
	case "message_stop":
		r.complete = true
	}
}

func (r *reply) extend(b *block, text, other string) {
	if b.body.WriteString(text + other); text != "" && r.onText != nil {
		r.onText(text)
	}
}

// count takes totals so far; an event leaves out those that it has no news of.
func (r *reply) count(fresh, cacheRead, cacheWritten, output int64) {
	r.fresh, r.output = cmp.Or(fresh, r.fresh), cmp.Or(output, r.output)
	r.cacheRead, r.cacheWritten = cmp.Or(cacheRead, r.cacheRead), cmp.Or(cacheWritten, r.cacheWritten)
}

func (r *reply) usage() agent.Usage {
	return agent.Usage{InputTokens: r.fresh + r.cacheRead + r.cacheWritten, CachedTokens: r.cacheRead, OutputTokens: r.output}
}

func (r *reply) response() agent.Response {
	message := agent.Message{Role: agent.RoleAssistant}
	var thoughts []thought
	for _, b := range r.blocks {
		before := len(message.Calls)
		switch b.start.Type {
		case "text":
			message.Text += b.body.String()
			if b.body.Len() > 0 {
				thoughts = append(thoughts, thought{Before: before, Text: b.body.Len()})
			}
		case "tool_use":
			start, _ := rawjson.Parse([]byte(b.start.RawJSON()))
			arguments := cmp.Or(b.body.String(), string(start.Get("input")))
			message.Calls = append(message.Calls, agent.ToolCall{ID: b.start.ID, Name: b.start.Name, Arguments: arguments})
		case "thinking":
			thoughts = append(thoughts, thought{Before: before, Thinking: b.body.String(), Signature: b.signature})
		case "redacted_thinking":
			thoughts = append(thoughts, thought{Before: before, Redacted: b.start.Data})
		}
	}
	if slices.ContainsFunc(thoughts, func(t thought) bool { return t.Text == 0 }) {
		message.Opaque = wire.Opaque(provider, thoughts)
	}
	return agent.Response{Message: message, Usage: r.usage(), Truncated: r.stop == sdk.StopReasonMaxTokens}
}
