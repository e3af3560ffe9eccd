// Package telemetry opens OpenTelemetry spans for agent runs, model calls, scripts
// and tool calls, by the GenAI and MCP semantic conventions.
//
// It uses only the API and the global provider. Until a provider is set, every
// Start function returns a nil *Span, whose methods do nothing, and allocates nothing.
// A span has names, ids, counts and the type of an error. It never has an error's
// text, and has code, arguments, results and messages only if the user opts in.
package telemetry

import (
	"context"
	"errors"
	"os"
	"reflect"
	"strings"
	"sync/atomic"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

const (
	scope = "github.com/sandboa/sandboa"

	captureVariable = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
	// maxTextBytes keeps one large result from making a collector refuse a whole batch.
	maxTextBytes = 16 << 10

	// OtherError is the conventions' type for an error that has no better one.
	OtherError = "_OTHER"
)

// noProvider is what the API returns until a provider is set. It is nil if an earlier init has set one.
var noProvider = func() trace.TracerProvider {
	if provider := otel.GetTracerProvider(); isPlaceholder(provider) {
		return provider
	}
	return nil
}()

// isPlaceholder reports whether one of the API's globals has not been set. The API has no call for that.
func isPlaceholder(global any) bool {
	t := reflect.TypeOf(global)
	return t != nil && t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "go.opentelemetry.io/otel/internal/global"
}

func enabled() bool { return otel.GetTracerProvider() != noProvider }

// role says what a span stands for.
type role int

const (
	roleRun role = iota + 1
	roleModel
	roleScript
	roleTool
	roleServer
	roleClient
)

// Span is work under way. A nil Span records nothing.
type Span struct {
	span   trace.Span
	role   role
	parent *Span
	// borrowed means that the span is the parent's, which ends it.
	borrowed bool
	// noted is the type of the error that a borrower of this span met.
	noted atomic.Pointer[string]
	// source and tool are those of a tool call.
	source, tool string
}

type spanKey struct{}

func start(ctx context.Context, r role, name string, options ...trace.SpanStartOption) (context.Context, *Span) {
	s := &Span{role: r, parent: innermost(ctx)}
	ctx, s.span = otel.Tracer(scope).Start(ctx, clean(name), options...)
	return context.WithValue(ctx, spanKey{}, s), s
}

// innermost returns the last span of ours that ctx has passed through, or nil.
func innermost(ctx context.Context) *Span {
	s, _ := ctx.Value(spanKey{}).(*Span)
	return s
}

func (s *Span) is(r role) bool { return s != nil && s.role == r }

// captures reports whether the span is to have code, arguments, results and messages.
func (s *Span) captures() bool {
	if s == nil || !s.span.IsRecording() {
		return false
	}
	switch strings.ToLower(strings.TrimSpace(os.Getenv(captureVariable))) {
	case "true", "span_only", "span_and_event":
		return true
	}
	return false
}

// end ends the span. It has failed unless errorType is empty.
func (s *Span) end(errorType string) {
	if s.borrowed {
		s.parent.noted.Store(&errorType)
		return
	}
	if errorType != "" {
		s.span.SetAttributes(text("error.type", errorType))
		s.span.SetStatus(codes.Error, "")
	}
	s.span.End()
}

// toolFailure is the type of a failed call's error: what a borrower of the span noted, or else the conventions' own.
func (s *Span) toolFailure() string {
	if noted := s.noted.Load(); noted != nil && *noted != "" {
		return *noted
	}
	return "tool_error"
}

// typeOf names an error without its text. The method ErrorType is OpenTelemetry's convention for Go.
func typeOf(ctx context.Context, err error, otherwise string) string {
	if err == nil {
		return ""
	}
	if ctx.Err() != nil { // whatever err says, as the cause of a cancellation can be any error
		err = ctx.Err()
	}
	return recovering(otherwise, func() string {
		var typed interface{ ErrorType() string }
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return "timeout"
		case errors.Is(err, context.Canceled):
			return "cancelled"
		case errors.As(err, &typed) && typed.ErrorType() != "":
			return typed.ErrorType()
		}
		return otherwise
	})
}

// recovering survives the methods of an error that is a nil pointer, which a tool may return.
func recovering(otherwise string, find func() string) (found string) {
	defer func() {
		if recover() != nil {
			found = otherwise
		}
	}()
	return find()
}

func text(key, value string) attribute.KeyValue { return attribute.String(key, clean(value)) }

// clean bounds a text and makes it UTF-8, without which OTLP cannot encode the batch that holds it.
func clean(value string) string {
	if len(value) > maxTextBytes {
		value = value[:maxTextBytes] + "…"
	}
	return strings.ToValidUTF8(value, "\uFFFD")
}
