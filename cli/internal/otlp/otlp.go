// Package otlp sends the binary's spans to an OpenTelemetry collector, when the standard variables ask for it.
package otlp

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

const (
	// flushTimeout is the longest that a collector can delay the program's end.
	flushTimeout = 2 * time.Second
	// queueSize is far above the SDK's 2048, since a script makes that many calls in a few milliseconds.
	queueSize = 1 << 15
)

// Start sets the global provider, and returns the function to call before the program
// ends. That is nil if there is nothing to export. No fault stops the program: warn is told.
func Start(version string, warn func(...string)) (flush func()) {
	on, err := wanted()
	var collector *client
	if on {
		collector, err = newClient()
	}
	if err != nil {
		warn("no traces are sent: " + err.Error())
	}
	if collector == nil {
		return nil
	}

	var warned sync.Map // a collector that is down fails every few seconds
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) {
		if _, repeated := warned.LoadOrStore(fmt.Sprintf("%.60s", err), true); !repeated {
			warn("tracing: " + err.Error())
		}
	}))
	service, err := resource.New(context.Background(), resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "sandboa"), attribute.String("service.version", version)), resource.WithFromEnv())
	if err != nil { // it has all that could be read
		otel.Handle(err)
	}
	var batching []sdk.BatchSpanProcessorOption
	if variable("OTEL_BSP_MAX_QUEUE_SIZE") == "" {
		batching = append(batching, sdk.WithMaxQueueSize(queueSize))
	}
	spans := &ledger{SpanProcessor: sdk.NewBatchSpanProcessor(otlptrace.NewUnstarted(collector), batching...), open: map[trace.SpanID]trace.Span{}}
	provider := sdk.NewTracerProvider(sdk.WithResource(service), sdk.WithSpanProcessor(spans))
	otel.SetTracerProvider(provider)

	return sync.OnceFunc(func() {
		ended := spans.endAll()
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		_ = provider.Shutdown(ctx) // the count below says what that cost
		if lost := ended - collector.delivered.Load(); lost > 0 {
			warn(fmt.Sprintf("tracing: %d of %d spans did not reach the collector at %s", lost, ended, collector.url.Host))
		}
	})
}

// ledger knows which spans are open, and counts those that have ended.
type ledger struct {
	sdk.SpanProcessor

	lock  sync.Mutex
	open  map[trace.SpanID]trace.Span
	ended int64
}

func (l *ledger) OnStart(ctx context.Context, span sdk.ReadWriteSpan) {
	l.SpanProcessor.OnStart(ctx, span)
	l.lock.Lock()
	defer l.lock.Unlock()
	l.open[span.SpanContext().SpanID()] = span
}

func (l *ledger) OnEnd(span sdk.ReadOnlySpan) {
	l.SpanProcessor.OnEnd(span)
	l.lock.Lock()
	defer l.lock.Unlock()
	delete(l.open, span.SpanContext().SpanID())
	l.ended++
}

// endAll ends the spans of work that the program's end cuts short, so that
// their children are not left without a parent. It returns how many have ended in all.
func (l *ledger) endAll() int64 {
	l.lock.Lock()
	open := l.open
	l.open = map[trace.SpanID]trace.Span{}
	l.lock.Unlock()
	for _, span := range open {
		span.SetAttributes(attribute.String("error.type", "terminated"))
		span.SetStatus(codes.Error, "")
		span.End()
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	return l.ended
}
