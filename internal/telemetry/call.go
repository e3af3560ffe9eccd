package telemetry

import (
	"cmp"
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/sandboa/sandboa/tool"
)

const executeTool = "execute_tool"

type modelCallIDKey struct{}

// WithModelCallID gives the span of the next direct call the id that the model gave that call.
func WithModelCallID(ctx context.Context, id string) context.Context {
	if !enabled() {
		return ctx
	}
	return context.WithValue(ctx, modelCallIDKey{}, id)
}

// StartCall opens the span of a tool call, before the rules judge it. name is what the caller knows the tool by.
func StartCall(ctx context.Context, call *tool.Call, name string) (context.Context, *Span) {
	if !enabled() {
		return ctx, nil
	}
	source, own := "", "unknown" // the name of a tool that does not exist is the model's own text
	if call.Tool != nil {
		source, own = call.Tool.Source, call.Tool.Name
	}
	id, caller := call.ID, "sandbox"
	if call.Caller != tool.Sandbox {
		given, _ := ctx.Value(modelCallIDKey{}).(string)
		id, caller = cmp.Or(given, id), "direct"
	}
	attributes := []attribute.KeyValue{
		text("gen_ai.operation.name", executeTool), text("gen_ai.tool.type", "function"), text("gen_ai.tool.call.id", id),
		text("sandboa.call.id", call.ID), text("sandboa.call.caller", caller),
	}
	if source != "" {
		attributes = append(attributes, text("sandboa.tool.source", source))
	}
	if call.ScriptID != "" {
		attributes = append(attributes, text("sandboa.script.id", call.ScriptID))
	}

	var s *Span
	if server := innermost(ctx); server.is(roleServer) { // an MCP client's request is this very call
		s = &Span{span: server.span, role: roleTool, parent: server, borrowed: true}
		s.span.SetName(clean(methodCall + " " + name))
		s.span.SetAttributes(append(attributes, text("gen_ai.tool.name", name))...)
		ctx = context.WithValue(ctx, spanKey{}, s)
	} else {
		ctx, s = start(ctx, roleTool, executeTool+" "+own, trace.WithAttributes(append(attributes, text("gen_ai.tool.name", own))...))
	}
	s.source, s.tool = source, own
	if s.captures() {
		s.span.SetAttributes(text("gen_ai.tool.call.arguments", head(call.Arguments)))
	}
	return ctx, s
}

// EndCall ends the span of a tool call with what its caller got, after the rules.
func (s *Span) EndCall(ctx context.Context, result *tool.Result, err error) {
	if s == nil {
		return
	}
	if err == nil && s.captures() {
		s.span.SetAttributes(text("gen_ai.tool.call.result", head(result.Value)))
	}
	s.end(s.callFailure(ctx, cmp.Or(err, result.Failure)))
}

func (s *Span) callFailure(ctx context.Context, err error) string {
	// Not errors.As: a tool that wraps such an error from a call of its own has already run.
	switch err := err.(type) {
	case *tool.ArgumentError:
		return "invalid_arguments"
	case *tool.RefusedError:
		if err != nil && err.Ran {
			return "blocked"
		}
		return "refused"
	}
	return typeOf(ctx, err, s.toolFailure())
}

// head copies no more of a value than clean needs.
func head(value []byte) string { return string(value[:min(len(value), maxTextBytes+1)]) }
