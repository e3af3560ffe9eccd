// Package anthropic is an [agent.Model] on Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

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
)

type model struct {
	name    string
	service sdk.MessageService
}

// New returns the model of that name. The options are the SDK's, such as
// option.WithAPIKey and option.WithJSONSet("max_tokens", 32000), and so are the
// defaults: ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, and two retries after a 429 or a 5xx.
// A reply has at most 8192 tokens unless max_tokens is set. The tools and the system prompt are cached.
//
// What the SDK takes from the environment and from profiles (keys, tokens and custom headers) is not sent
// to an address that the options name, unless that is Anthropic's or ANTHROPIC_BASE_URL. A redirect to
// another server is not followed, except by a client given with option.WithHTTPClient, which has its own rules.
func New(name string, options ...option.RequestOption) agent.Model {
	return &model{name, sdk.NewClient(withDefaults(options)...).Messages}
}

func (m *model) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	var raw *http.Response
	stream := m.service.NewStreaming(ctx, m.params(request), option.WithResponseInto(&raw))
	defer stream.Close()
	r := reply{onText: request.OnText, byIndex: map[int64]*block{}}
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

func (m *model) params(request agent.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: m.name, MaxTokens: defaultMaxTokens}
	if request.System != "" {
		params.System = []sdk.TextBlockParam{{Text: request.System, CacheControl: sdk.NewCacheControlEphemeralParam()}}
	}
	params.Messages = turns(request.Messages)
	for _, t := range request.Tools {
		definition := &sdk.ToolParam{Name: t.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](t.InputSchema)}
		if t.Description != "" {
			definition.Description = sdk.String(t.Description)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: definition})
	}
	return params
}

// turns joins the messages of one side, as the results of parallel calls must be, and leaves out empty ones.
func turns(messages []agent.Message) (joined []sdk.MessageParam) {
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
		content := contentOf(message)
		if len(content) > 0 && assistant != (message.Role == agent.RoleAssistant) {
			flush()
			blocks, assistant = nil, !assistant
		}
		blocks = append(blocks, content...)
	}
	flush()
	return joined
}

// thought is a block of reasoning, which must go back unchanged and in its place.
type thought struct {
	// Before is how many blocks of text and calls come before it.
	Before    int    `json:"before"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
}

func contentOf(message agent.Message) (content []sdk.ContentBlockParamUnion) {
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
	var visible []sdk.ContentBlockParamUnion
	if !blank {
		visible = append(visible, sdk.NewTextBlock(message.Text))
	}
	for _, image := range message.Images {
		visible = append(visible, imageBlock(image))
	}
	for _, call := range message.Calls {
		visible = append(visible, sdk.NewToolUseBlock(call.ID, wire.Arguments(call), call.Name))
	}
	var thoughts []thought
	_ = json.Unmarshal(wire.Unwrap(provider, message), &thoughts) // there may be none
	for i, block := range visible {
		for ; len(thoughts) > 0 && thoughts[0].Before <= i; thoughts = thoughts[1:] {
			if t := thoughts[0]; t.Redacted != "" {
				content = append(content, sdk.NewRedactedThinkingBlock(t.Redacted))
			} else {
				content = append(content, sdk.NewThinkingBlock(t.Signature, t.Thinking))
			}
		}
		content = append(content, block)
	}
	return content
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
		before := len(message.Calls) + min(len(strings.TrimSpace(message.Text)), 1)
		switch b.start.Type {
		case "text":
			message.Text += b.body.String()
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
	if len(thoughts) > 0 {
		message.Opaque = wire.Opaque(provider, thoughts)
	}
	return agent.Response{Message: message, Usage: r.usage(), Truncated: r.stop == sdk.StopReasonMaxTokens}
}
