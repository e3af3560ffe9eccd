package telemetry

import (
	"context"
	"encoding/json"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/sandboa/sandboa/event"
)

const chat = "chat"

// StartRun opens the span of an agent's turn.
func StartRun(ctx context.Context) (context.Context, *Span) {
	return startOperation(ctx, roleRun, "invoke_agent", trace.SpanKindInternal)
}

// StartModel opens the span of a model call. The model names itself with [DescribeModel].
func StartModel(ctx context.Context) (context.Context, *Span) {
	return startOperation(ctx, roleModel, chat, trace.SpanKindClient)
}

func startOperation(ctx context.Context, r role, operation string, kind trace.SpanKind) (context.Context, *Span) {
	if !enabled() {
		return ctx, nil
	}
	return start(ctx, r, operation, trace.WithSpanKind(kind),
		trace.WithAttributes(text("gen_ai.operation.name", operation), text("gen_ai.provider.name", "unknown")))
}

// Model is what a provider's client knows of a call.
type Model struct {
	Provider, Name string
	// ReplyID, ReplyModel and FinishReason are in the provider's words, and empty if it gave none.
	ReplyID, ReplyModel, FinishReason string
	// Response is nil if none came.
	Response *http.Response
}

// DescribeModel adds to the span of the model call that ctx belongs to, if there is one.
// It goes by the context, and not by a method of the model, so that a model's wrapper loses nothing.
func DescribeModel(ctx context.Context, m Model) {
	s := innermost(ctx)
	if !s.is(roleModel) {
		return
	}
	attributes := []attribute.KeyValue{text("gen_ai.provider.name", m.Provider), text("gen_ai.request.model", m.Name)}
	if s.parent.is(roleRun) {
		s.parent.span.SetAttributes(attributes...)
	}
	attributes = append(attributes, attribute.Bool("gen_ai.request.stream", true))
	if m.ReplyID != "" {
		attributes = append(attributes, text("gen_ai.response.id", m.ReplyID))
	}
	if m.ReplyModel != "" {
		attributes = append(attributes, text("gen_ai.response.model", m.ReplyModel))
	}
	if m.FinishReason != "" {
		attributes = append(attributes, attribute.StringSlice("gen_ai.response.finish_reasons", []string{clean(m.FinishReason)}))
	}
	if m.Response != nil && m.Response.Request != nil {
		attributes = append(attributes, serverAttributes(m.Response.Request.URL)...)
	}
	s.span.SetName(clean(chat + " " + m.Name))
	s.span.SetAttributes(attributes...)
}

// EndGeneration ends the span of a run or a model call. errorType, if set, is the type of err.
func (s *Span) EndGeneration(ctx context.Context, usage event.Usage, err error, errorType string) {
	if s == nil {
		return
	}
	if usage != (event.Usage{}) {
		s.span.SetAttributes(
			attribute.Int64("gen_ai.usage.input_tokens", usage.InputTokens),
			attribute.Int64("gen_ai.usage.cache_read.input_tokens", usage.CachedTokens),
			attribute.Int64("gen_ai.usage.output_tokens", usage.OutputTokens))
	}
	if errorType == "" {
		errorType = typeOf(ctx, err, OtherError)
	}
	s.end(errorType)
}

// Message is one message of a conversation, in the conventions' form.
type Message struct {
	Role         string `json:"role"`
	Parts        []Part `json:"parts"`
	FinishReason string `json:"finish_reason,omitempty"`
}

// Part is a piece of a Message.
type Part map[string]any

// TextPart is what a user or a model wrote.
func TextPart(content string) Part { return Part{"type": "text", "content": clean(content)} }

// CallPart is a call that a model asked for.
func CallPart(id, name, arguments string) Part {
	part := Part{"type": "tool_call", "id": clean(id), "name": clean(name), "arguments": clean(arguments)}
	if value := json.RawMessage(clean(arguments)); json.Valid(value) {
		part["arguments"] = value
	}
	return part
}

// AnswerPart is the answer to a call.
func AnswerPart(id, response string) Part {
	return Part{"type": "tool_call_response", "id": clean(id), "response": clean(response)}
}

// RecordMessages adds what a model read and wrote, if the user has opted in. Only then does it call gather.
func (s *Span) RecordMessages(gather func() (system string, input, output []Message)) {
	if !s.captures() {
		return
	}
	record := func(key string, value any) {
		encoded, _ := json.Marshal(value) // it is strings and valid JSON
		s.span.SetAttributes(attribute.String(key, string(encoded)))
	}
	system, input, output := gather()
	if system != "" {
		record("gen_ai.system_instructions", []Part{TextPart(system)})
	}
	record("gen_ai.input.messages", input)
	if len(output) > 0 {
		record("gen_ai.output.messages", output)
	}
}
