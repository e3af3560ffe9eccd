package spantest

import (
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// Collector is a handler that decodes OTLP over HTTP.
type Collector struct {
	T *testing.T

	lock  sync.Mutex
	spans []string
}

func (c *Collector) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	var body io.Reader = r.Body
	var err error
	if r.Header.Get("Content-Encoding") == "gzip" {
		body, err = gzip.NewReader(r.Body)
	}
	var payload []byte
	if err == nil {
		payload, err = io.ReadAll(body)
	}
	var data tracepb.TracesData
	if err != nil || proto.Unmarshal(payload, &data) != nil || r.Header.Get("Content-Type") != "application/x-protobuf" {
		c.T.Errorf("this is not OTLP: %v, %q", err, payload)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, resource := range data.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				line := valueOf(resource.GetResource().GetAttributes(), "service.name") + ": " + span.GetName()
				if span.GetStatus().GetCode() == tracepb.Status_STATUS_CODE_ERROR {
					line += " !" + valueOf(span.GetAttributes(), "error.type")
				}
				c.spans = append(c.spans, line)
			}
		}
	}
}

// Take returns the spans that have arrived since the last call, sorted, one to a line as "service: name !error".
func (c *Collector) Take() string {
	c.lock.Lock()
	defer c.lock.Unlock()
	spans := c.spans
	c.spans = nil
	slices.Sort(spans)
	return strings.Join(spans, "\n")
}

func valueOf(attributes []*commonpb.KeyValue, key string) string {
	for _, a := range attributes {
		if a.GetKey() == key {
			return a.GetValue().GetStringValue()
		}
	}
	return ""
}
