package telemetry

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

// The conventions have no span for running code, so these names are our own.

// StartScript opens the span of a session's script.
func StartScript(ctx context.Context, sessionID, scriptID, code string) (context.Context, *Span) {
	if !enabled() {
		return ctx, nil
	}
	return startCode(ctx, "run_script", code, text("sandboa.session.id", sessionID), text("sandboa.script.id", scriptID))
}

// StartSnippet opens the span of code that runs on its own, in a sandbox of that type.
func StartSnippet(ctx context.Context, sandboxType, code string) (context.Context, *Span) {
	if !enabled() {
		return ctx, nil
	}
	return startCode(ctx, "run_snippet", code, text("sandboa.sandbox.type", sandboxType))
}

func startCode(ctx context.Context, name, code string, attributes ...attribute.KeyValue) (context.Context, *Span) {
	ctx, s := start(ctx, roleScript, name, trace.WithAttributes(attributes...))
	if s.captures() {
		s.span.SetAttributes(text("sandboa.script.code", code))
	}
	return ctx, s
}

// EndScript ends the span of a script or a snippet. err is the sandbox's, and fault is the
// type of the code's own failure, if it had one. It must be a name that the code cannot choose.
func (s *Span) EndScript(ctx context.Context, exitCode int, fault string, err error) {
	if s == nil {
		return
	}
	if err != nil {
		s.end(typeOf(ctx, err, "sandbox_error"))
		return
	}
	s.span.SetAttributes(attribute.Int("sandboa.script.exit_code", exitCode))
	s.end(fault)
}
