package telemetry

import (
	"context"
	"net/url"
	"strconv"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const methodCall = "tools/call"

// Connection describes the way to an MCP peer. It has no session id, since that opens the session.
type Connection struct {
	Revision string
	OverHTTP bool
	// URL is a server's. Only its host and port are recorded.
	URL string
}

func (c Connection) attributes() []attribute.KeyValue {
	attributes := []attribute.KeyValue{text("mcp.method.name", methodCall), text("gen_ai.operation.name", executeTool)}
	if c.Revision != "" {
		attributes = append(attributes, text("mcp.protocol.version", c.Revision))
	}
	if !c.OverHTTP {
		return append(attributes, text("network.transport", "pipe"))
	}
	attributes = append(attributes, text("network.transport", "tcp"), text("network.protocol.name", "http"))
	if address, err := url.Parse(c.URL); err == nil {
		attributes = append(attributes, serverAttributes(address)...)
	}
	return attributes
}

func serverAttributes(address *url.URL) []attribute.KeyValue {
	if address.Host == "" {
		return nil
	}
	port, err := strconv.Atoi(address.Port())
	if err != nil {
		port = map[string]int{"http": 80, "https": 443}[address.Scheme]
	}
	return []attribute.KeyValue{text("server.address", address.Hostname()), attribute.Int("server.port", port)}
}

// propagator returns the program's, or else W3C Trace Context, which is the format that MCP names.
func propagator() propagation.TextMapPropagator {
	if configured := otel.GetTextMapPropagator(); !isPlaceholder(configured) {
		return configured
	}
	return propagation.TraceContext{}
}

// Meta returns the entries of params._meta that carry ctx's trace to a server, or nil.
func Meta(ctx context.Context) (meta map[string]any) {
	carrier := propagation.MapCarrier{}
	propagator().Inject(ctx, carrier)
	for key, value := range carrier {
		if meta == nil {
			meta = map[string]any{}
		}
		meta[key] = value
	}
	return meta
}

// StartServing opens the span of a client's tools/call, in the trace that its params._meta names.
// Even with no provider, the context that it returns passes that trace on to other servers.
func StartServing(ctx context.Context, meta map[string]any, from Connection) (context.Context, *Span) {
	carrier := propagation.MapCarrier{}
	for key, value := range meta {
		if value, ok := value.(string); ok {
			carrier[key] = value
		}
	}
	ambient := trace.SpanContextFromContext(ctx)
	ctx = propagator().Extract(ctx, carrier)
	if !enabled() {
		return ctx, nil
	}
	options := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(from.attributes()...)}
	if ambient.IsValid() && !ambient.Equal(trace.SpanContextFromContext(ctx)) {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: ambient}))
	}
	// StartCall adds the tool's name, once it is known to be one.
	return start(ctx, roleServer, methodCall, options...)
}

// StartRequest opens the span of a tools/call to a server. If that tool's call
// has a span already, the conventions say to add to that one, which this does.
func StartRequest(ctx context.Context, source, name string, to Connection) (context.Context, *Span) {
	if !enabled() {
		return ctx, nil
	}
	if call := innermost(ctx); call.is(roleTool) && !call.borrowed && call.source == source && call.tool == name {
		call.span.SetAttributes(to.attributes()...)
		return ctx, &Span{span: call.span, role: roleClient, parent: call, borrowed: true}
	}
	attributes := append(to.attributes(), text("gen_ai.tool.name", name), text("sandboa.tool.source", source))
	return start(ctx, roleClient, methodCall+" "+name, trace.WithSpanKind(trace.SpanKindClient), trace.WithAttributes(attributes...))
}

// Reply is how a tools/call ended.
type Reply struct {
	// IsError is that of the result.
	IsError bool
	// Err is set if there is no result, and Code too if it is a JSON-RPC error.
	Err  error
	Code int64
}

// EndMCP ends the span of StartServing or StartRequest.
func (s *Span) EndMCP(ctx context.Context, reply Reply) {
	if s == nil {
		return
	}
	failure := typeOf(ctx, reply.Err, OtherError)
	switch {
	case reply.Code != 0:
		failure = strconv.FormatInt(reply.Code, 10)
		s.span.SetAttributes(text("rpc.response.status_code", failure))
	case reply.IsError:
		failure = s.toolFailure()
	}
	s.end(failure)
}
