package openai_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/agent/openai"
)

func delta(delta string) string {
	return `data: {"id":"c","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":` + delta + `,"finish_reason":null}],"usage":null}` + "\n\n"
}

func finish(reason string) string {
	return `data: {"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}]}` + "\n\n" +
		`data: {"choices":[],"usage":{"prompt_tokens":30,"completion_tokens":7,"total_tokens":37,"prompt_tokens_details":{"cached_tokens":20}}}` +
		"\n\ndata: [DONE]\n\n"
}

func serve(t *testing.T, replies ...wiretest.Reply) (agent.Model, <-chan wiretest.Request) {
	url, requests := wiretest.Serve(t, replies...)
	return openai.New("m", option.WithBaseURL(url+"/v1"), option.WithAPIKey("test-key")), requests
}

var hello = agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Text: "hi"}}}

func TestTextStreams(t *testing.T) {
	seen := make(chan string, 2)
	model, _ := serve(t, wiretest.Reply{Body: ": keep-alive\n\n" + delta(`{"role":"assistant","content":""}`) + delta(`{"content":"Hel"}`), Then: func(w http.ResponseWriter) {
		_, _ = io.WriteString(w, delta(`{"content":"lo, `+<-seen+`"}`)+finish("stop")) // only once the first piece has been seen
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
	model, requests := serve(t, wiretest.Reply{Body: delta(`{"reasoning_content":"hmm"}`) +
		delta(`{"tool_calls":[{"index":0,"id":"a","type":"function","function":{"name":"f","arguments":""}}]}`) +
		delta(`{"tool_calls":[{"index":1,"id":"b","type":"function","function":{"name":"f","arguments":"{\"z\":"}}]}`) +
		delta(`{"tool_calls":[{"index":0,"function":{"arguments":"{\"z\":9007199"}}]}`) +
		delta(`{"tool_calls":[{"index":0,"function":{"arguments":"254740993}"}}]}`) + finish("length")},
		wiretest.Reply{Body: finish("stop")})
	const schema = `{"type":"object","properties":{"z":{},"a":{}}}`
	request := agent.Request{System: "Be brief.", Messages: hello.Messages, Tools: []agent.Definition{{Name: "f", Description: "F.", InputSchema: []byte(schema)}}}
	got, err := model.Generate(t.Context(), request)
	want := []agent.ToolCall{{ID: "a", Name: "f", Arguments: `{"z":9007199254740993}`}, {ID: "b", Name: "f", Arguments: `{"z":`}}
	if err != nil || !reflect.DeepEqual(got.Message.Calls, want) || !got.Truncated {
		t.Fatalf("%+v, %v", got, err)
	}
	request.Messages = []agent.Message{hello.Messages[0], got.Message, {Role: agent.RoleTool, CallID: "a"}, {Role: agent.RoleTool, CallID: "b", Text: "Error: cut", Failed: true}}
	if _, err := model.Generate(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	if first := <-requests; first.Path != "/v1/chat/completions" || first.Header.Get("Authorization") != "Bearer test-key" || !strings.Contains(first.Body, schema) {
		t.Errorf("%+v", first)
	}
	wiretest.SameJSON(t, (<-requests).Body, `{"model":"m","stream":true,"stream_options":{"include_usage":true},
		"tools":[{"type":"function","function":{"name":"f","description":"F.","parameters":`+schema+`}}],
		"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"hi"},
			{"role":"assistant","reasoning_content":"hmm","tool_calls":[
				{"id":"a","type":"function","function":{"name":"f","arguments":"{\"z\":9007199254740993}"}},
				{"id":"b","type":"function","function":{"name":"f","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"a","content":""},{"role":"tool","tool_call_id":"b","content":"Error: cut"}]}`)
}

func TestCallsThatShareAnIndex(t *testing.T) {
	model, _ := serve(t, wiretest.Reply{Body: delta(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]}`) +
		delta(`{"tool_calls":[{"index":0,"id":"b","function":{"name":"g","arguments":"{"}},{"index":0,"function":{"arguments":"}"}}]}`) + finish("stop")})
	got, err := model.Generate(t.Context(), hello)
	if want := []agent.ToolCall{{ID: "a", Name: "f", Arguments: "{}"}, {ID: "b", Name: "g", Arguments: "{}"}}; err != nil || !reflect.DeepEqual(got.Message.Calls, want) {
		t.Errorf("%+v, %v", got, err)
	}
}

var rateLimited = wiretest.Reply{Status: 429, Body: `{"error":{"message":"Slow down.","type":"requests","param":null,"code":"rate_limit_exceeded"}}`}

func TestRateLimitIsRetried(t *testing.T) {
	model, _ := serve(t, rateLimited, wiretest.Reply{Body: delta(`{"content":"ok"}`) + finish("stop")})
	if got, err := model.Generate(t.Context(), hello); err != nil || got.Message.Text != "ok" {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestFailures(t *testing.T) {
	half := delta(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]}`)
	const full = "context window"
	for _, c := range []struct {
		want    string
		replies []wiretest.Reply
	}{
		{"429 Too Many Requests (a rate limit or a quota; try again later): Slow down.", []wiretest.Reply{rateLimited, rateLimited, rateLimited}},
		{"(check the API key): Wrong key.", []wiretest.Reply{{Status: 401, Body: `{"error":{"message":"Wrong key."}}`}}},
		{"base URL): no such model", []wiretest.Reply{{Status: 404, Body: `{"error":"no such model"}`}}},
		{"base URL): page not found", []wiretest.Reply{{Status: 404, Body: "page not found\n"}}},
		{"not a stream of events", []wiretest.Reply{{Status: 200, Body: `{}`}}},
		{"broke off", []wiretest.Reply{{Body: half}}},
		{"broke off", []wiretest.Reply{{Body: half + `data: {"choi`, Then: wiretest.Drop}}},
		{"error in its reply: Overloaded.", []wiretest.Reply{{Body: half + `data: {"error":{"message":"Overloaded."}}` + "\n\n"}}},
		{"content filter", []wiretest.Reply{{Body: finish("content_filter")}}},
		{full, []wiretest.Reply{{Status: 400, Body: `{"error":{"message":"Too long.","code":"context_length_exceeded"}}`}}},
		{full, []wiretest.Reply{{Status: 400, Body: `{"error":{"code":400,"message":"too long","type":"exceed_context_size_error"}}`}}},
		{full, []wiretest.Reply{{Status: 400, Body: `{"object":"error","message":"This model's maximum context length is 4096 tokens."}`}}},
	} {
		model, _ := serve(t, c.replies...)
		got, err := model.Generate(t.Context(), hello)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, agent.ErrContextFull) != (c.want == full) || got.Message.Calls != nil {
			t.Errorf("want %q, got %+v, %v", c.want, got, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	model, _ := serve(t, wiretest.Reply{Body: delta(`{"content":"a"}`), Then: func(http.ResponseWriter) { <-t.Context().Done() }})
	request := hello
	request.OnText = func(string) { cancel() }
	if _, err := model.Generate(ctx, request); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

var drawn = []agent.Message{
	{Role: agent.RoleUser, Text: "like this", Images: []agent.Image{{MediaType: "image/png", Data: []byte("own")}}},
	{Role: agent.RoleAssistant, Calls: []agent.ToolCall{{ID: "a", Name: "f"}, {ID: "b", Name: "f"}}},
	{Role: agent.RoleTool, CallID: "a", Text: "drawn", Images: []agent.Image{{MediaType: "image/png", Data: []byte("png")}}},
	{Role: agent.RoleTool, CallID: "b", Text: "plain"},
}

func TestImagesFollowTheAnswers(t *testing.T) {
	model, requests := serve(t, wiretest.Reply{Body: finish("stop")})
	if _, err := model.Generate(t.Context(), agent.Request{Messages: drawn}); err != nil {
		t.Fatal(err)
	}
	wiretest.SameJSON(t, (<-requests).Body, `{"model":"m","stream":true,"stream_options":{"include_usage":true},"messages":[
		{"role":"user","content":[{"type":"text","text":"like this"},{"type":"image_url","image_url":{"url":"data:image/png;base64,b3du"}}]},
		{"role":"assistant","tool_calls":[
			{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}},{"id":"b","type":"function","function":{"name":"f","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"a","content":"drawn"},{"role":"tool","tool_call_id":"b","content":"plain"},
		{"role":"user","content":[{"type":"text","text":"The images from tool call a:"},{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}}]}]}`)
}

func TestServerThatTakesOnlyText(t *testing.T) {
	refusal := wiretest.Reply{Status: 400, Body: `{"error":{"message":"m is not a multimodal model"}}`}
	broken, answer := wiretest.Reply{Status: 500, Body: `{"error":{"message":"image input is not supported"}}`}, wiretest.Reply{Body: finish("stop")}
	for name, c := range map[string]struct {
		replies []wiretest.Reply
		works   bool
	}{
		"400":             {[]wiretest.Reply{refusal, answer}, true},
		"500":             {[]wiretest.Reply{broken, broken, broken, answer}, true},
		"in the stream":   {[]wiretest.Reply{{Body: "data: " + broken.Body + "\n\n"}, answer}, true},
		"another fault":   {[]wiretest.Reply{refusal, refusal}, false},
		"a limit on rate": {[]wiretest.Reply{rateLimited, rateLimited, rateLimited}, false},
	} {
		model, requests := serve(t, c.replies...)
		a, _ := agent.New(agent.Options{Model: model})
		chat := a.NewChat(agent.ChatOptions{})
		chat.SetHistory(drawn)
		_, err := chat.Run(t.Context(), agent.Input{})
		if dropped := chat.History()[2].Images == nil; (err == nil) != c.works || dropped != c.works {
			t.Errorf("%s: %v; dropped: %t", name, err, dropped)
		}
		var last string
		for range c.replies {
			last = (<-requests).Body
		}
		if c.works && (strings.Contains(last, "image_url") || !strings.Contains(last, "could not be shown")) {
			t.Errorf("%s: %s", name, last)
		}
	}
}

func TestErrorsDoNotQuoteTheKey(t *testing.T) {
	model, _ := serve(t, wiretest.Reply{Status: 401, Body: `{"error":{"message":"Received API Key = test-key."}}`})
	if _, err := model.Generate(t.Context(), hello); err == nil || !strings.HasSuffix(err.Error(), "Received API Key = [redacted].") {
		t.Error(err)
	}
}
