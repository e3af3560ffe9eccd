package openai_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/agent/openai"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

func refusal(format string, arguments ...any) string {
	return fmt.Sprintf(`{"error":{"message":%q,"type":"invalid_request_error"}}`, fmt.Sprintf(format, arguments...))
}

// judgeTools has OpenAI's rules for both APIs, from its errors as users quote them
// (nspady/google-calendar-mcp issue 39, and "array_above_max_length").
func judgeTools(tools []rawjson.Value) (refused string) {
	if len(tools) > 128 {
		return refusal("Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length %d instead.", len(tools))
	}
	for _, t := range tools {
		if function := t.Get("function"); function != nil {
			t = function
		}
		for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
			if t.Get("parameters").Get(keyword) != nil {
				return refusal("Invalid schema for function: schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.")
			}
		}
		wiretest.Walk(t, func(v rawjson.Value) {
			if v.Get("type").Is("array") && v.Get("items") == nil {
				refused = refusal("Invalid schema for function: array schema missing items.")
			}
		})
	}
	return refused
}

// judgeResponses has the fields of responses/response.go in OpenAI's SDK. The rules on ids are its errors
// as quoted in pydantic/pydantic-ai issues 3230 and 4608. An item's id ends in its place in its reply.
func judgeResponses(path string, request rawjson.Value) string {
	if path != "/v1/responses" {
		return refusal("Function tools with reasoning_effort are not supported in /v1/chat/completions.")
	}
	for key := range request.Members() {
		if !slices.ContainsFunc([]string{"model", "input", "instructions", "tools", "store", "include", "reasoning", "max_output_tokens", "stream", "temperature"}, key.Is) {
			return refusal("Unknown parameter: %s.", key)
		}
	}
	if string(request.Get("store")) != "false" {
		return refusal("(this test's own rule) it would be stored")
	}
	tools := wiretest.List(request.Get("tools"))
	if slices.ContainsFunc(tools, func(t rawjson.Value) bool { return t.Get("name") == nil || string(t.Get("strict")) != "false" }) {
		return refusal("A function needs name and strict.")
	}
	input, open := wiretest.List(request.Get("input")), map[string]bool{}
	for i, item := range input {
		kind, id, call := string(item.Get("type").Text()), string(item.Get("id").Text()), string(item.Get("call_id").Text())
		switch {
		case kind == "reasoning" && (id == "" || item.Get("summary") == nil):
			return refusal("Missing required parameter: 'input[%d].summary'.", i)
		case kind == "reasoning" && item.Get("encrypted_content") == nil:
			return refusal("Item with id '%s' not found. Items are not persisted when `store` is set to false.", id)
		case kind == "reasoning" && !item.Get("encrypted_content").Is("sealed"):
			return refusal("The encrypted content for item %s could not be verified.", id)
		case kind == "reasoning" && (i+1 == len(input) || input[i+1].Get("id") == nil):
			return refusal("Item '%s' of type 'reasoning' was provided without its required following item.", id)
		case strings.HasSuffix(id, "1") && !input[i-1].Get("type").Is("reasoning"):
			return refusal("Item '%s' was provided without its required 'reasoning' item.", id)
		case item.Get("role").Is("assistant") && strings.Contains(string(item), "input_text"):
			return refusal("Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.")
		case kind == "function_call":
			open[call] = true
		case kind == "function_call_output" && (!open[call] || item.Get("output") == nil):
			return refusal("No tool call found for function call output with call_id %s.", call)
		case kind == "function_call_output":
			delete(open, call)
		}
	}
	if len(open) > 0 {
		return refusal("No tool output found for function call.")
	}
	return judgeTools(tools)
}

func sse(kind, rest string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q,%s}\n\n", kind, rest)
}

// output streams items. The SDK warns that an item's reasoning is whole only once it is done.
func output(ending string, items ...string) (stream string) {
	for i, item := range items {
		stream += sse("response.output_item.added", fmt.Sprintf(`"output_index":%d,"item":%s`, i, strings.ReplaceAll(item, "sealed", "se")))
		for part := range rawjson.Value(item).Get("content").Items() {
			stream += sse("response.output_text.delta", `"delta":`+string(part.Get("text")))
		}
		stream += sse("response.output_item.done", fmt.Sprintf(`"output_index":%d,"item":%s`, i, item))
	}
	status, details := "completed", "null"
	if ending != "" {
		status, details = "incomplete", `{"reason":"`+ending+`"}`
	}
	return stream + sse("response."+status, `"response":{"id":"resp","status":"`+status+`","error":null,"incomplete_details":`+details+`,"output":[`+strings.Join(items, ",")+
		`],"usage":{"input_tokens":30,"input_tokens_details":{"cached_tokens":20},"output_tokens":7}}`)
}

const (
	thinks = `{"type":"reasoning","id":"rs_0","summary":[],"encrypted_content":"sealed"}`
	says   = `{"type":"message","id":"msg_1","role":"assistant","status":"completed","phase":"commentary","content":[{"type":"output_text","text":"Voilà.","annotations":[]}]}`
	plain  = `{"type":"message","id":"msg_0","role":"assistant","status":"completed","content":[{"type":"output_text","text":"Done.","annotations":[]}]}`
)

func calls(place int, name, arguments string) string {
	return fmt.Sprintf(`{"type":"function_call","id":"fc_%d","call_id":"call_%[1]d","name":%q,"arguments":%q}`, place, name, arguments)
}

// atOpenAI has OpenAI's own address, and its requests go to server.
func atOpenAI(server *wiretest.Strict, settings openai.Settings, options ...option.RequestOption) agent.Model {
	return openai.NewWith("m", settings, append(options, option.WithBaseURL("https://api.openai.com/v1"),
		option.WithAPIKey("test-key"), option.WithHTTPClient(&http.Client{Transport: server}))...)
}

var justF = []*tool.Tool{wiretest.Echo("f", "")}

func TestResponsesSendReasoningBack(t *testing.T) {
	call := calls(2, "f", `{"z":9007199254740993}`)
	server := wiretest.NewStrict(t, judgeResponses, wiretest.InOrder(output("", thinks, says, call), output("", plain)))
	options := agent.Options{Model: atOpenAI(server, openai.Settings{ReasoningEffort: "low", MaxTokens: 99}), Instructions: "Be brief.", Tools: justF}
	chat := wiretest.NewChat(t, options, "")
	var streamed []string
	result, err := chat.Run(t.Context(), agent.Input{Text: "hi", OnEvent: func(e agent.Event) { streamed = append(streamed, e.Text) }})
	if err != nil || result.Text != "Done." || strings.Join(streamed, "") != "Voilà.Done." || result.Usage != (agent.Usage{InputTokens: 60, CachedTokens: 40, OutputTokens: 14}) {
		t.Fatalf("%+v, %q, %v", result, streamed, err)
	}
	wiretest.SameJSON(t, string(server.Accepted()[1]), `{"model":"m","stream":true,"store":false,"include":["reasoning.encrypted_content"],
		"reasoning":{"effort":"low"},"max_output_tokens":99,"instructions":"Be brief.",
		"tools":[{"type":"function","name":"f","strict":false,"parameters":{"type":"object","properties":{}}}],
		"input":[{"type":"message","role":"user","content":"hi"},`+thinks+`,`+says+`,`+call+`,
			{"type":"function_call_output","call_id":"call_2","output":"{\"z\":9007199254740993}"}]}`)

	stored := wiretest.Say(t, chat, "more")
	for name, c := range map[string]struct {
		history  string
		kept     bool
		refusals int
	}{
		"restored":          {stored, true, 0},
		"edited":            {strings.Replace(stored, "Voilà.", "x", 1), false, 0},
		"not encrypted":     {strings.Replace(stored, "sealed", "", 1), false, 0},
		"another account's": {strings.Replace(stored, "sealed", "other", 1), false, 1},
		"the first release": {releasedHistory, false, 0},
	} {
		server := wiretest.NewStrict(t, judgeResponses, wiretest.InOrder(output("", plain)))
		options.Model = atOpenAI(server, openai.Settings{})
		chat := wiretest.NewChat(t, options, c.history)
		wiretest.Say(t, chat, "again")
		wiretest.Say(t, chat, "and again")
		server.ExpectRefusals(t, c.refusals)
		if last := string(server.Accepted()[1]); strings.Contains(last, "sealed") != c.kept || !strings.Contains(last, "function_call_output") {
			t.Errorf("%s: %s", name, last)
		}
	}
}

func TestResponsesCutOffWhileReasoning(t *testing.T) {
	server := wiretest.NewStrict(t, judgeResponses, wiretest.InOrder(output("max_output_tokens", thinks), output("", plain)))
	chat := wiretest.NewChat(t, agent.Options{Model: atOpenAI(server, openai.Settings{})}, "")
	if result, err := chat.Run(t.Context(), agent.Input{Text: "hi"}); err != nil || !result.Truncated {
		t.Errorf("%+v, %v", result, err)
	}
	wiretest.Say(t, chat, "go on")
	server.ExpectRefusals(t, 0)
}

// The refusal is quoted in pydantic/pydantic-ai issue 2865.
func TestResponsesWithAModelThatDoesNotReason(t *testing.T) {
	server := wiretest.NewStrict(t, func(path string, request rawjson.Value) string {
		if request.Get("include") != nil {
			return refusal("Encrypted content is not supported with this model.")
		}
		return judgeResponses(path, request)
	}, wiretest.InOrder(output("", calls(0, "f", "{}")), output("", plain)))
	wiretest.Say(t, wiretest.NewChat(t, agent.Options{Model: atOpenAI(server, openai.Settings{}), Tools: justF}, ""), "hi")
	server.ExpectRefusals(t, 1)
}

func TestResponsesImages(t *testing.T) {
	server := wiretest.NewStrict(t, judgeResponses, wiretest.InOrder(output("", plain)))
	if _, err := atOpenAI(server, openai.Settings{}).Generate(t.Context(), agent.Request{Messages: drawn}); err != nil {
		t.Fatal(err)
	}
	wiretest.SameJSON(t, string(wiretest.List(server.Accepted()[0].Get("input"))[3]), `{"type":"function_call_output","call_id":"a","output":[
		{"type":"input_text","text":"drawn"},{"type":"input_image","image_url":"data:image/png;base64,cG5n","detail":"auto"}]}`)
}

func TestResponsesFailures(t *testing.T) {
	const full = "context window"
	half := sse("response.output_item.done", `"item":`+calls(0, "f", "{}"))
	for _, c := range []struct{ want, body string }{
		{"broke off", half},
		{"content filter", output("content_filter", calls(0, "f", "{}"))},
		{"in its reply: Boom.", half + sse("error", `"code":"server_error","message":"Boom."`)},
		{"in its reply: Boom.", half + sse("response.failed", `"response":{"status":"failed","error":{"code":"server_error","message":"Boom."}}`)},
		{full, sse("error", `"error":{"code":"context_length_exceeded","message":"Too long."}`)},
		{full, sse("response.failed", `"response":{"status":"failed","error":{"code":"context_length_exceeded","message":"Too long."}}`)},
	} {
		url, _ := wiretest.Serve(t, wiretest.Reply{Body: c.body})
		got, err := openai.NewWith("m", openai.Settings{API: openai.Responses}, option.WithBaseURL(url)).Generate(t.Context(), hello)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, agent.ErrContextFull) != (c.want == full) || got.Message.Calls != nil {
			t.Errorf("want %q, got %+v, %v", c.want, got, err)
		}
	}
}

func TestWhichAPIAndWhichLimit(t *testing.T) {
	const own, other = "https://api.openai.com/v1", "https://other.test/v1"
	limit := openai.Settings{MaxTokens: 99}
	for _, c := range []struct {
		variable, baseURL string
		settings          openai.Settings
		field, want       string
	}{
		{"", "", limit, "", "responses max_output_tokens"},
		{"", "https://eu.api.openai.com/v1", limit, "", "responses max_output_tokens"},
		{"", own, openai.Settings{}, "max_tokens", "responses max_output_tokens"},
		{"", own, limit, "seed", "chat/completions max_completion_tokens"},
		{"", own, openai.Settings{API: openai.Chat, MaxTokens: 99}, "", "chat/completions max_completion_tokens"},
		{"", other, limit, "", "chat/completions max_tokens"},
		{other, "", limit, "", "chat/completions max_tokens"},
		{"", other, openai.Settings{}, "max_completion_tokens", "chat/completions max_completion_tokens"},
		{"", other, openai.Settings{API: openai.Responses, MaxTokens: 99}, "", "responses max_output_tokens"},
	} {
		t.Setenv("OPENAI_BASE_URL", c.variable)
		var got string
		server := wiretest.NewStrict(t, func(path string, request rawjson.Value) string {
			got = strings.TrimPrefix(path, "/v1/")
			for key, value := range request.Members() {
				if strings.HasPrefix(string(key.Text()), "max_") && string(value) == "99" {
					got += " " + string(key.Text())
				}
			}
			return ""
		}, wiretest.InOrder(""))
		options := []option.RequestOption{option.WithAPIKey("test-key"), option.WithHTTPClient(&http.Client{Transport: server})}
		if c.baseURL != "" {
			options = append(options, option.WithBaseURL(c.baseURL))
		}
		if c.field != "" {
			options = append(options, option.WithJSONSet(c.field, 99))
		}
		if _, err := openai.NewWith("m", c.settings, options...).Generate(t.Context(), hello); got != c.want {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
	if _, err := openai.NewWith("m", openai.Settings{API: "soap"}).Generate(t.Context(), hello); err == nil || !strings.Contains(err.Error(), `unknown API "soap"`) {
		t.Error(err)
	}
}

func TestOddAndManyTools(t *testing.T) {
	tools := []*tool.Tool{wiretest.Echo("odd", `{"oneOf":[{"properties":{"a":{"type":"array"}},"required":["a"]},{"properties":{"b":{}},"required":["b"]}]}`)}
	for i := range 150 {
		tools = append(tools, wiretest.Echo(fmt.Sprint("tool", i), ""))
	}
	server := wiretest.NewStrict(t, judgeResponses, wiretest.InOrder(output("", calls(2, "odd", `{"b":1}`), calls(3, "odd", `{"a":[],"b":1}`),
		calls(4, "search_tools", `{"query":"tool149"}`), calls(5, "run_python", `{"code":"await tool149()"}`)), output("", plain)))
	chat := wiretest.NewChat(t, agent.Options{Model: atOpenAI(server, openai.Settings{}), Tools: tools, Code: &sandboa.Options{}}, "")
	wiretest.Say(t, chat, "hi")
	server.ExpectRefusals(t, 0)
	for i, want := range []string{`{"b":1}`, "Error: invalid arguments", "async def tool149(", "=> {}"} {
		if got := chat.History()[2+i].Text; !strings.HasPrefix(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
