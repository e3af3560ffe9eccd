// Package spantest records the spans of a test. It sets the global provider, so such a test cannot be parallel.
package spantest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
)

// CaptureVariable is the opt-in to content.
const CaptureVariable = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"

// Recorder holds the spans that have ended.
type Recorder struct {
	*tracetest.SpanRecorder
	t *testing.T
}

// Record records spans until the test ends.
func Record(t *testing.T) Recorder {
	t.Setenv(CaptureVariable, "")
	r, before := Recorder{tracetest.NewSpanRecorder(), t}, otel.GetTracerProvider()
	otel.SetTracerProvider(sdk.NewTracerProvider(sdk.WithSpanProcessor(r)))
	t.Cleanup(func() { otel.SetTracerProvider(before) })
	return r
}

// ExpectTree checks the spans' names, each indented under its parent and followed by its error type.
func (r Recorder) ExpectTree(want string) {
	r.t.Helper()
	spans := r.Ended()
	slices.SortStableFunc(spans, func(a, b sdk.ReadOnlySpan) int { return a.StartTime().Compare(b.StartTime()) })
	children := map[trace.SpanID][]sdk.ReadOnlySpan{}
	for _, span := range spans {
		parent := span.Parent().SpanID()
		if !slices.ContainsFunc(spans, func(s sdk.ReadOnlySpan) bool { return s.SpanContext().SpanID() == parent }) {
			parent = trace.SpanID{}
		}
		children[parent] = append(children[parent], span)
	}
	var tree strings.Builder
	var draw func(trace.SpanID, string)
	draw = func(parent trace.SpanID, indent string) {
		for _, span := range children[parent] {
			tree.WriteString("\n" + indent + span.Name())
			if span.Status().Code == codes.Error {
				tree.WriteString(" !" + attributeOf(span, "error.type"))
			}
			draw(span.SpanContext().SpanID(), indent+"  ")
		}
	}
	draw(trace.SpanID{}, "")
	if tree.String() != want {
		r.t.Errorf("the spans are:%s\nwant:%s", &tree, want)
	}
}

// Expect checks attributes, given as key=value, of the first span of that name to have ended, and returns it.
func (r Recorder) Expect(name string, attributes ...string) sdk.ReadOnlySpan {
	r.t.Helper()
	spans := r.Ended()
	i := slices.IndexFunc(spans, func(s sdk.ReadOnlySpan) bool { return s.Name() == name })
	if i < 0 {
		r.t.Fatalf("there is no span %q", name)
	}
	for _, pair := range attributes {
		key, want, _ := strings.Cut(pair, "=")
		if got := attributeOf(spans[i], key); got != want {
			r.t.Errorf("%s: %s is %q, want %q", name, key, got, want)
		}
	}
	return spans[i]
}

// ExpectNo checks that no span holds a text anywhere.
func (r Recorder) ExpectNo(text string) {
	r.t.Helper()
	for _, span := range r.Ended() {
		all := fmt.Sprint(span.Name(), span.Status(), span.Events())
		for _, a := range span.Attributes() {
			all += fmt.Sprint(" ", a.Key, "=", a.Value.AsInterface())
		}
		if strings.Contains(all, text) {
			r.t.Errorf("a span holds %q: %s", text, all)
		}
	}
}

func attributeOf(span sdk.ReadOnlySpan, key string) string {
	set := attribute.NewSet(span.Attributes()...)
	if value, ok := set.Value(attribute.Key(key)); ok {
		return fmt.Sprint(value.AsInterface())
	}
	return ""
}
