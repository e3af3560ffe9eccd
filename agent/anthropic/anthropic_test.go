package anthropic_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/anthropic"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
)

func event(kind, rest string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, rest)
}

var begin = event("message_start", `,"message":{"id":"msg","type":"message","role":"assistant","model":"m","content":[],"stop_reason":null,`+
	`"usage":{"input_tokens":6,"cache_creation_input_tokens":4,"cache_read_input_tokens":20,"output_tokens":1}}`) + event("ping", "")

func delta(index int, delta string) string {
	return event("content_block_delta", fmt.Sprintf(`,"index":%d,"delta":%s`, index, delta))
}

func start(index int, block string) string {
	return event("content_block_start", fmt.Sprintf(`,"index":%d,"content_block":%s`, index, block))
}

func block(index int, opening string, deltas ...string) string {
	text := start(index, opening)
	for _, d := range deltas {
		text += delta(index, d)
	}
	return text + event("content_block_stop", fmt.Sprintf(`,"index":%d`, index))
}

func finish(reason string) string {
	return event("message_delta", `,"delta":{"stop_reason":"`+reason+`","stop_sequence":null},"usage":{"output_tokens":7}`) + event("message_stop", "")
}

func serve(t *testing.T, replies ...wiretest.Reply) (agent.Model, <-chan wiretest.Request) {
	url, requests := wiretest.Serve(t, replies...)
	return anthropic.New("m", option.WithoutEnvironmentDefaults(), option.WithBaseURL(url), option.WithAPIKey("test-key")), requests
}

var hello = agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Text: "hi"}}}

func TestTextStreams(t *testing.T) {
	seen := make(chan string, 2)
	model, _ := serve(t, wiretest.Reply{Body: begin + start(0, `{"type":"text","text":""}`) + delta(0, `{"type":"text_delta","text":"Hel"}`), Then: func(w http.ResponseWriter) {
		_, _ = io.WriteString(w, delta(0, `{"type":"text_delta","text":"lo, `+<-seen+`"}`)+finish("end_turn")) // only once the first piece has been seen
	}})
	request := hello
	request.OnText = func(text string) { seen <- text }
	got, err := model.Generate(t.Context(), request)
	want := agent.Response{Message: agent.Message{Role: agent.RoleAssistant, Text: "Hello, Hel"}, Usage: agent.Usage{InputTokens: 30, CachedTokens: 20, OutputTokens: 7}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestParallelCallsAndTheirResults(t *testing.T) {
	model, requests := serve(t, wiretest.Reply{Body: begin +
		block(0, `{"type":"thinking","thinking":"","signature":""}`, `{"type":"thinking_delta","thinking":"hmm"}`, `{"type":"signature_delta","signature":"sig"}`) +
		block(1, `{"type":"text","text":""}`, `{"type":"text_delta","text":"Looking."}`) +
		block(2, `{"type":"tool_use","id":"a","name":"f","input":{}}`, `{"type":"input_json_delta","partial_json":"{\"z\":9007199"}`, `{"type":"input_json_delta","partial_json":"254740993}"}`) +
		block(3, `{"type":"redacted_thinking","data":"xyz"}`) +
		block(4, `{"type":"tool_use","id":"b","name":"f","input":{}}`, `{"type":"input_json_delta","partial_json":""}`) +
		block(5, `{"type":"tool_use","id":"c","name":"f","input":{}}`, `{"type":"input_json_delta","partial_json":"{\"z\":"}`) + finish("max_tokens")},
		wiretest.Reply{Body: begin + finish("end_turn")})
	const schema = `{"type":"object","properties":{"z":{},"a":{}}}`
	request := agent.Request{System: "Be brief.", Messages: hello.Messages, Tools: []agent.Definition{{Name: "f", Description: "F.", InputSchema: []byte(schema)}}}
	got, err := model.Generate(t.Context(), request)
	want := []agent.ToolCall{{ID: "a", Name: "f", Arguments: `{"z":9007199254740993}`}, {ID: "b", Name: "f", Arguments: `{}`}, {ID: "c", Name: "f", Arguments: `{"z":`}}
	if err != nil || !reflect.DeepEqual(got.Message.Calls, want) || !got.Truncated {
		t.Fatalf("%+v, %v", got, err)
	}
	request.Messages = []agent.Message{
		hello.Messages[0], got.Message,
		{Role: agent.RoleTool, CallID: "a", Text: "1"}, {Role: agent.RoleTool, CallID: "b"}, {Role: agent.RoleTool, CallID: "c", Text: "Error: cut", Failed: true},
		{Role: agent.RoleAssistant}, {Role: agent.RoleUser, Text: "well?"},
	}
	if _, err := model.Generate(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	first, second := <-requests, <-requests
	if first.Path != "/v1/messages" || first.Header.Get("Authorization") != "Bearer test-key" || first.Header.Get("Anthropic-Version") == "" ||
		!strings.Contains(first.Body, schema) || !strings.Contains(second.Body, "9007199254740993") {
		t.Errorf("%+v\n%s", first, second.Body)
	}
	wiretest.SameJSON(t, second.Body, `{"model":"m","stream":true,"max_tokens":8192,
		"system":[{"type":"text","text":"Be brief.","cache_control":{"type":"ephemeral"}}],
		"tools":[{"name":"f","description":"F.","input_schema":`+schema+`}],
		"messages":[{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]},
			{"role":"assistant","content":[{"type":"thinking","thinking":"hmm","signature":"sig"},{"type":"text","text":"Looking."},
				{"type":"tool_use","id":"a","name":"f","input":{"z":9007199254740993}},{"type":"redacted_thinking","data":"xyz"},
				{"type":"tool_use","id":"b","name":"f","input":{}},{"type":"tool_use","id":"c","name":"f","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":false,"content":[{"type":"text","text":"1"}]},
				{"type":"tool_result","tool_use_id":"b","is_error":false},
				{"type":"tool_result","tool_use_id":"c","is_error":true,"content":[{"type":"text","text":"Error: cut"}]},
				{"type":"text","text":"well?","cache_control":{"type":"ephemeral"}}]}]}`)
}

func failure(status int, kind, message string) wiretest.Reply {
	return wiretest.Reply{Status: status, Body: fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message)}
}

var rateLimited = failure(429, "rate_limit_error", "Slow down.")

func TestRateLimitIsRetried(t *testing.T) {
	model, _ := serve(t, rateLimited, wiretest.Reply{Body: begin + block(0, `{"type":"text","text":"ok"}`) + finish("end_turn")})
	if got, err := model.Generate(t.Context(), hello); err != nil || got.Message.Text != "ok" {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestFailures(t *testing.T) {
	half := begin + block(0, `{"type":"tool_use","id":"a","name":"f","input":{}}`)
	const full = "context window"
	for _, c := range []struct {
		want    string
		replies []wiretest.Reply
	}{
		{"429 Too Many Requests (a rate limit or a quota; try again later): Slow down.", []wiretest.Reply{rateLimited, rateLimited, rateLimited}},
		{"(check the API key): invalid x-api-key", []wiretest.Reply{failure(401, "authentication_error", "invalid x-api-key")}},
		{"broke off", []wiretest.Reply{{Body: half}}},
		{"broke off", []wiretest.Reply{{Body: half + "event: content_bl", Then: wiretest.Drop}}},
		{"error in its reply: Overloaded", []wiretest.Reply{{Body: half + event("error", `,"error":{"type":"overloaded_error","message":"Overloaded"}`)}}},
		{"declined", []wiretest.Reply{{Body: half + finish("refusal")}}},
		{full, []wiretest.Reply{failure(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum")}},
		{full, []wiretest.Reply{{Body: half + finish("model_context_window_exceeded")}}},
	} {
		model, _ := serve(t, c.replies...)
		got, err := model.Generate(t.Context(), hello)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, agent.ErrContextFull) != (c.want == full) || got.Message.Calls != nil {
			t.Errorf("want %q, got %+v, %v", c.want, got, err)
		}
	}
}

func TestImages(t *testing.T) {
	model, requests := serve(t, wiretest.Reply{Body: begin + finish("end_turn")})
	images := []agent.Image{{MediaType: "image/png", Data: []byte("png")}}
	_, err := model.Generate(t.Context(), agent.Request{Messages: []agent.Message{
		{Role: agent.RoleUser, Text: "like this", Images: images},
		{Role: agent.RoleAssistant, Calls: []agent.ToolCall{{ID: "a", Name: "f"}}},
		{Role: agent.RoleTool, CallID: "a", Text: "drawn", Images: images},
	}})
	if err != nil {
		t.Fatal(err)
	}
	const image = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}}`
	wiretest.SameJSON(t, (<-requests).Body, `{"model":"m","max_tokens":8192,"stream":true,"messages":[
		{"role":"user","content":[{"type":"text","text":"like this"},`+strings.TrimSuffix(image, "}")+`,"cache_control":{"type":"ephemeral"}}]},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":false,"cache_control":{"type":"ephemeral"},"content":[{"type":"text","text":"drawn"},`+image+`]}]}]}`)
}
