package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/internal/telemetry"
)

// responsesKey is this API's part of a message's Opaque.
const responsesKey = "openai_responses"

func (a *attempt) sendResponses(ctx context.Context) (agent.Response, error) {
	var raw *http.Response
	stream := a.model.responses.NewStreaming(ctx, a.responsesParams(), option.WithResponseInto(&raw))
	defer stream.Close()
	var final responses.Response
	var done []string // the output's items
	var failure []byte
	for ended := false; !ended && stream.Next(); {
		switch event := stream.Current(); event.Type {
		case "response.output_text.delta", "response.refusal.delta":
			if a.OnText != nil && event.Delta != "" {
				a.OnText(event.Delta)
			}
		case "response.output_item.done":
			done = append(done, event.Item.RawJSON())
		case "response.completed", "response.incomplete":
			final, ended = event.Response, true
			final.Status = responses.ResponseStatus(event.Type[len("response."):])
		case "response.failed":
			failure, ended = []byte(cmp.Or(event.Response.Error.RawJSON(), "the response failed")), true
		case "error":
			failure, ended = []byte(event.RawJSON()), true
		}
	}
	if inStream, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
		failure = inStream.Event.Data
	}
	finish := cmp.Or(final.IncompleteDetails.Reason, string(final.Status))
	telemetry.DescribeModel(ctx, telemetry.Model{Provider: provider, Name: a.model.name, ReplyID: final.ID, ReplyModel: final.Model, FinishReason: finish, Response: raw})
	u := final.Usage
	response := agent.Response{Usage: agent.Usage{InputTokens: u.InputTokens, CachedTokens: u.InputTokensDetails.CachedTokens, OutputTokens: u.OutputTokens}}
	switch {
	case final.Status == "":
		return response, wire.Explain(provider, raw, failure, stream.Err())
	case finish == "content_filter":
		return response, errFiltered
	}
	for _, output := range final.Output[min(len(done), len(final.Output)):] { // an item that was cut off may have no event
		done = append(done, output.RawJSON())
	}
	message, err := messageOf(done)
	response.Message, response.Truncated = message, final.Status == responses.ResponseStatusIncomplete
	return response, err
}

func (a *attempt) concedeInResponses(complaint wire.Complaint) bool {
	switch {
	case complaint.Mentions("encrypted content is not supported"): // by a model that does not reason
		dropped := a.dropReasoning()
		return turnOn(&a.refusesInclude) || dropped
	case complaint.Mentions("invalid_encrypted_content", "encrypted content", "was provided without its required", "items are not persisted"):
		return a.dropReasoning()
	}
	return false
}

func (a *attempt) responsesParams() responses.ResponseNewParams {
	settings := a.model.settings
	params := responses.ResponseNewParams{Model: a.model.name, Store: sdk.Bool(false)}
	params.Reasoning.Effort = sdk.ReasoningEffort(settings.ReasoningEffort)
	if !a.refusesInclude {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	if settings.MaxTokens > 0 {
		params.MaxOutputTokens = sdk.Int(int64(settings.MaxTokens))
	}
	if a.System != "" {
		params.Instructions = sdk.String(a.System)
	}
	for _, message := range a.Messages {
		for _, one := range itemsOf(message) {
			params.Input.OfInputItemList = append(params.Input.OfInputItemList, param.Override[responses.ResponseInputItemUnionParam](one))
		}
	}
	for _, t := range a.tools.Definitions {
		// Unless strict is false, the server makes every optional parameter a required one.
		params.Tools = append(params.Tools, param.Override[responses.ToolUnionParam](struct {
			Type   string `json:"type"`
			Strict bool   `json:"strict"`
			function
		}{"function", false, function{t.Name, t.Description, t.InputSchema}}))
	}
	return params
}

// item is an element of a request's input or of a response's output.
type item struct {
	Type   string `json:"type"`
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`

	Role    string `json:"role,omitempty"`
	Phase   string `json:"phase,omitempty"`
	Content any    `json:"content,omitempty"` // a string or parts

	Summary   json.RawMessage `json:"summary,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`

	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    any    `json:"output,omitempty"` // a string or parts
}

type part = map[string]any

// outline is an output item without what the [agent.Message] holds. The server wants its reasoning back among the same neighbours.
type outline struct {
	item
	// Length is how many bytes of the message's Text are this item's.
	Length int `json:"length,omitempty"`
}

func messageOf(output []string) (agent.Message, error) {
	message := agent.Message{Role: agent.RoleAssistant}
	var outlines []outline
	for _, text := range output {
		var got struct {
			item
			Content []struct {
				Type    string `json:"type"`
				Text    string `json:"text"`
				Refusal string `json:"refusal,omitempty"`
			} `json:"content"`
		}
		err := json.Unmarshal([]byte(text), &got)
		kept := outline{item: item{Type: got.Type, ID: got.ID, Phase: got.Phase}}
		switch got.Type {
		case "message":
			for _, p := range got.Content {
				message.Text += p.Text + p.Refusal
				kept.Length += len(p.Text) + len(p.Refusal)
			}
		case "function_call":
			message.Calls = append(message.Calls, agent.ToolCall{ID: got.CallID, Name: got.Name, Arguments: got.Arguments})
		case "reasoning":
			kept.Summary, kept.Encrypted = got.Summary, got.Encrypted
			if len(got.Content) > 0 { // an open model's reasoning is plain text
				kept.Content = got.Content
			}
		default:
			continue
		}
		if err != nil {
			return agent.Message{}, errors.Join(errors.New("openai: the reply has an item that cannot be read"), err)
		}
		outlines = append(outlines, kept)
	}
	if slices.ContainsFunc(outlines, func(o outline) bool { return o.Type == "reasoning" || o.Phase != "" }) {
		message.Opaque = wire.Opaque(responsesKey, outlines)
	}
	return message, nil
}

func itemsOf(message agent.Message) []item {
	switch message.Role {
	case agent.RoleAssistant:
		return assistantItems(message)
	case agent.RoleTool:
		return []item{{Type: "function_call_output", CallID: message.CallID, Output: inputOf(message)}}
	}
	return []item{{Type: "message", Role: "user", Content: inputOf(message)}}
}

func inputOf(message agent.Message) any {
	if len(message.Images) == 0 {
		return message.Text
	}
	parts := []part{{"type": "input_text", "text": message.Text}}
	for _, image := range message.Images {
		parts = append(parts, part{"type": "input_image", "image_url": dataURL(image), "detail": "auto"})
	}
	return parts
}

func assistantItems(message agent.Message) (items []item) {
	outlines := outlinesOf(message)
	// Nothing is stored at the server, so reasoning that is only an id is lost, and the items that name it go without theirs.
	lost := slices.ContainsFunc(outlines, func(o outline) bool { return o.Type == "reasoning" && o.Encrypted == "" && o.Content == nil })
	text, calls := message.Text, message.Calls
	for _, o := range outlines {
		if lost {
			o.ID = ""
		}
		switch o.Type {
		case "reasoning":
			if lost {
				continue
			}
			if len(o.Summary) == 0 || string(o.Summary) == "null" {
				o.Summary = json.RawMessage("[]")
			}
		case "message":
			o.Role, o.Content = "assistant", text[:o.Length]
			if o.ID != "" {
				o.Status, o.Content = "completed", []part{{"type": "output_text", "text": text[:o.Length], "annotations": []any{}}}
			}
			text = text[o.Length:]
		case "function_call":
			o.CallID, o.Name, o.Arguments = calls[0].ID, cmp.Or(calls[0].Name, "unnamed"), string(wire.Arguments(calls[0]))
			calls = calls[1:]
		}
		items = append(items, o.item)
	}
	for len(items) > 0 && items[len(items)-1].Type == "reasoning" { // the server refuses reasoning that led to nothing
		items = items[:len(items)-1]
	}
	return items
}

// outlinesOf returns the stored outlines, or plain ones if the message is another API's or has been edited.
func outlinesOf(message agent.Message) (outlines []outline) {
	_ = json.Unmarshal(wire.Unwrap(responsesKey, message), &outlines) // there may be none
	text, calls, fits := len(message.Text), len(message.Calls), true
	for _, o := range outlines {
		switch o.Type {
		case "message":
			text -= o.Length
			fits = fits && o.Length >= 0 && text >= 0
		case "function_call":
			calls--
		}
	}
	if fits && text == 0 && calls == 0 {
		return outlines
	}
	outlines = nil
	if message.Text != "" {
		outlines = append(outlines, outline{item{Type: "message"}, len(message.Text)})
	}
	for range message.Calls {
		outlines = append(outlines, outline{item: item{Type: "function_call"}})
	}
	return outlines
}
