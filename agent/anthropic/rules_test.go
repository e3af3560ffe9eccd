package anthropic_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/anthropic"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	cacheMark = `"cache_control":{"type":"ephemeral"}`
	window    = 30000 // bytes
)

func refusal(message string) string { return failure(400, "invalid_request_error", message).Body }

// signature binds a block to the system prompt, the tools and the messages before it, whatever their marks for the cache.
func signature(request rawjson.Value, messages []rawjson.Value) string {
	prefix := fmt.Sprintf("%s%s%s", request.Get("system"), request.Get("tools"), messages)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.NewReplacer(cacheMark+",", "", ","+cacheMark, "").Replace(prefix))))
}

var propertyName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

// judge has the rules of Anthropic's pages "Preserved thinking" and "Prompt caching". Those on
// schemas are its errors as users quote them, as in anthropics/claude-code issue 5319.
func judge(_ string, request rawjson.Value) (refused string) {
	if len(request) > window {
		return refusal("prompt is too long: 210000 tokens > 200000 maximum")
	}
	if strings.Count(string(request), cacheMark) > 4 {
		return refusal("A maximum of 4 blocks with cache_control may be provided.")
	}
	for t := range request.Get("tools").Items() {
		schema := t.Get("input_schema")
		if schema.Get("oneOf") != nil || schema.Get("anyOf") != nil || schema.Get("allOf") != nil {
			return refusal("input_schema does not support oneOf, allOf, or anyOf at the top level")
		}
		wiretest.Walk(schema, func(v rawjson.Value) {
			for name := range v.Get("properties").Members() {
				if !propertyName.Match(name.Text()) {
					refused = refusal("Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'")
				}
			}
		})
	}
	messages := wiretest.List(request.Get("messages"))
	for i, message := range messages {
		for j, b := range wiretest.List(message.Get("content")) {
			if b.Get("type").Is("thinking") && !b.Get("signature").Is(signature(request, messages[:i])) && !b.Get("signature").Is("unbound") {
				return refusal(fmt.Sprintf("messages.%d.content.%d: Invalid `signature` in `thinking` block. The block is bound to a different conversation.", i, j))
			}
		}
	}
	return refused
}

// thinker thinks before each reply. It makes the calls, which are "name arguments", one to a reply, and then answers.
func thinker(calls ...string) func(int, rawjson.Value) string {
	return func(n int, request rawjson.Value) string {
		stream := begin + block(0, `{"type":"thinking","thinking":"","signature":""}`,
			`{"type":"signature_delta","signature":"`+signature(request, wiretest.List(request.Get("messages")))+`"}`)
		if n >= len(calls) {
			return stream + block(1, `{"type":"text","text":"Done."}`) + finish("end_turn")
		}
		name, arguments, _ := strings.Cut(calls[n], " ")
		return stream + block(1, fmt.Sprintf(`{"type":"tool_use","id":"c%d","name":%q,"input":{}}`, n, name),
			fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, arguments)) + finish("tool_use")
	}
}

func modelAt(server *wiretest.Strict, settings anthropic.Settings) agent.Model {
	return anthropic.NewWith("m", settings, option.WithoutEnvironmentDefaults(), option.WithBaseURL(server.URL), option.WithAPIKey("test-key"))
}

func TestPrefixStaysFixedAndRulesDoNot(t *testing.T) {
	server := wiretest.NewStrict(t, judge, thinker("erase {}", `run_python {"code":"[await erase(), await late()]"}`, "vault {}", `run_python {"code":"await vault()"}`, "late {}"))
	var approved atomic.Bool
	chat := wiretest.NewChat(t, agent.Options{
		Model: modelAt(server, anthropic.Settings{}), Code: &sandboa.Options{}, Tools: []*tool.Tool{wiretest.Echo("erase", ""), wiretest.Echo("vault", "")},
		MoreTools: func(context.Context) ([]*tool.Tool, error) {
			if approved.Load() {
				return []*tool.Tool{wiretest.Echo("late", "")}, nil
			}
			return nil, nil
		},
		Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Ask}, "erase"), tool.RuleFuncs{Tool: func(_ context.Context, t *tool.Tool) (tool.Verdict, error) {
			if t.Name == "vault" && approved.Load() {
				return tool.Verdict{Action: tool.Hide}, nil
			}
			return tool.Verdict{}, nil
		}}},
		Approve: func(context.Context, tool.Call, string) (tool.Answer, error) {
			approved.Store(true)
			return tool.ForChat, nil
		},
	}, "")
	stored := wiretest.Say(t, chat, "hi")
	server.ExpectRefusals(t, 0)
	for i, want := range []string{"{}", "=> [{}, {}]", `Error: there is no tool named "vault"`, "Error: NameError", "{}"} {
		if got := chat.History()[2+2*i].Text; !strings.HasPrefix(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	last := string(server.Accepted()[5])
	for _, news := range []string{"no longer be called directly: vault.", "shows each: erase, late.", "call the tool late directly"} {
		if strings.Count(last, news) != 1 || !strings.Contains(stored, news) {
			t.Errorf("%q is not once in %s", news, last)
		}
	}

	// The next run has the new prefix, which costs the old thinking, once.
	wiretest.Say(t, chat, "more")
	wiretest.Say(t, chat, "more")
	server.ExpectRefusals(t, 1)
	if sent := server.Accepted()[7]; strings.Contains(string(sent.Get("tools")), "vault") || strings.Count(string(sent), `"signature"`) != 1 {
		t.Errorf("%s", sent)
	}
}

func TestHistoryIsCached(t *testing.T) {
	server := wiretest.NewStrict(t, judge, thinker("f {}", "f {}", "f {}"))
	wiretest.Say(t, wiretest.NewChat(t, agent.Options{Model: modelAt(server, anthropic.Settings{}), Instructions: "Be brief.", Tools: []*tool.Tool{wiretest.Echo("f", "")}}, ""), "hi")
	server.ExpectRefusals(t, 0)
	var marked []int
	for i, message := range wiretest.List(server.Accepted()[3].Get("messages")) {
		if strings.Contains(string(message), cacheMark) {
			marked = append(marked, i)
		}
	}
	if fmt.Sprint(marked) != "[4 6]" {
		t.Error(marked)
	}
}

// "Change tools or instructions without failing the prefix check" asks for each reply's whole content, in order.
func TestBlocksGoBackInOrder(t *testing.T) {
	blocks := []string{
		`{"type":"thinking","thinking":"","signature":"unbound"}`, `{"type":"text","text":"Voilà."}`, `{"type":"thinking","thinking":"so","signature":"unbound"}`,
		`{"type":"text","text":"Two."}`, `{"type":"tool_use","id":"a","name":"f","input":{}}`, `{"type":"text","text":"Three."}`,
	}
	stream := begin
	for i, b := range blocks {
		stream += block(i, b)
	}
	server := wiretest.NewStrict(t, judge, wiretest.InOrder(stream+finish("tool_use"), begin+finish("end_turn")))
	wiretest.Say(t, wiretest.NewChat(t, agent.Options{Model: modelAt(server, anthropic.Settings{})}, ""), "hi")
	wiretest.SameJSON(t, string(wiretest.List(server.Accepted()[1].Get("messages"))[1].Get("content")), "["+strings.Join(blocks, ",")+"]")
}

func TestReleasedHistoryGoesOn(t *testing.T) {
	// It has the form in which the first release stored a chat.
	const history = `[{"role":"user","text":"hi"},{"role":"assistant","text":"Looking.","calls":[{"id":"a","name":"f","arguments":"{}"},{"id":"b","name":"f","arguments":"{}"}],
		"opaque":{"anthropic":[{"before":0,"thinking":"hmm","signature":"unbound"},{"before":2,"redacted":"xyz"}]}},
		{"role":"tool","text":"1","call_id":"a"},{"role":"tool","text":"Error: no","call_id":"b","failed":true}]`
	for refusals, c := range []struct{ signature, want string }{
		{"unbound", "thinking text tool_use redacted_thinking tool_use "}, {"stale", "text tool_use tool_use "},
	} {
		server := wiretest.NewStrict(t, judge, thinker("f {}"))
		wiretest.Say(t, wiretest.NewChat(t, agent.Options{Model: modelAt(server, anthropic.Settings{})}, strings.Replace(history, "unbound", c.signature, 1)), "")
		server.ExpectRefusals(t, refusals)
		var got string
		for b := range wiretest.List(server.Accepted()[1].Get("messages"))[1].Get("content").Items() {
			got += string(b.Get("type").Text()) + " "
		}
		if got != c.want {
			t.Error(got)
		}
	}
}

func TestOddSchema(t *testing.T) {
	odd := wiretest.Echo("odd", `{"oneOf":[{"properties":{"$filter":{"properties":{"a b":{}}}},"required":["$filter"]},{"properties":{"id":{}},"required":["id"]}]}`)
	server := wiretest.NewStrict(t, judge, thinker(`odd {"_filter":{"a_b":1}}`, `odd {"_filter":{},"id":1}`))
	chat := wiretest.NewChat(t, agent.Options{Model: modelAt(server, anthropic.Settings{}), Tools: []*tool.Tool{odd}}, "")
	wiretest.Say(t, chat, "hi")
	server.ExpectRefusals(t, 0)
	if h := chat.History(); h[2].Text != `{"$filter":{"a b":1}}` || !strings.HasPrefix(h[4].Text, "Error: invalid arguments") ||
		!strings.Contains(string(server.Accepted()[2]), `"input":{"_filter":{"a_b":1}}`) {
		t.Errorf("%+v", h)
	}
}

func TestFullContextWithSignedThinking(t *testing.T) {
	const long = `run_python {"code":"x = 7; print('word ' * 2000)"}`
	server := wiretest.NewStrict(t, judge, thinker(long, long, long, `run_python {"code":"x"}`))
	chat := wiretest.NewChat(t, agent.Options{Model: modelAt(server, anthropic.Settings{}), Code: &sandboa.Options{}}, "")
	wiretest.Say(t, chat, "hi")
	server.ExpectRefusals(t, 2) // too long, and then bound to the longer results
	if h := chat.History(); len(h[2].Text) < 10000 || h[8].Text != "=> 7" || !strings.Contains(string(server.Accepted()[4]), "still hold their data") {
		t.Errorf("%.200v", h)
	}
}

// The kinds of model and their errors are those of Anthropic's page "Troubleshooting thinking". The SDK gives the budget's bounds.
func TestEffort(t *testing.T) {
	for _, c := range []struct {
		refuses  string
		settings anthropic.Settings
		want     string
	}{
		{"enabled", anthropic.Settings{}, `8192`},
		{"enabled", anthropic.Settings{ReasoningEffort: "xhigh"}, `32000{"type":"adaptive"}{"effort":"xhigh"}`},
		{"enabled", anthropic.Settings{ReasoningEffort: "minimal", MaxTokens: 99}, `99{"type":"adaptive"}{"effort":"low"}`},
		{"enabled", anthropic.Settings{ReasoningEffort: "none"}, `32000{"type":"disabled"}`},
		{"disabled", anthropic.Settings{ReasoningEffort: "none"}, `32000{"effort":"low"}`},
		{"adaptive", anthropic.Settings{ReasoningEffort: "medium"}, `32000{"budget_tokens":8192,"type":"enabled"}`},
		{"adaptive", anthropic.Settings{ReasoningEffort: "max", MaxTokens: 4000}, `4000{"budget_tokens":3000,"type":"enabled"}`},
	} {
		server := wiretest.NewStrict(t, func(_ string, request rawjson.Value) string {
			thinking := request.Get("thinking")
			budget, _ := strconv.Atoi(string(thinking.Get("budget_tokens")))
			limit, _ := strconv.Atoi(string(request.Get("max_tokens")))
			switch {
			case thinking.Get("type").Is(c.refuses) && c.refuses == "adaptive":
				return refusal("adaptive thinking is not supported on this model")
			case thinking.Get("type").Is(c.refuses):
				return refusal(`"thinking.type.` + c.refuses + `" is not supported for this model.`)
			case thinking.Get("type").Is("enabled") && (budget < 1024 || budget >= limit):
				return refusal("the budget is out of range")
			}
			return ""
		}, thinker())
		if _, err := modelAt(server, c.settings).Generate(t.Context(), hello); err != nil {
			t.Fatal(c, err)
		}
		sent := server.Accepted()[0]
		if got := fmt.Sprintf("%s%s%s", sent.Get("max_tokens"), sent.Get("thinking"), sent.Get("output_config")); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
	if _, err := modelAt(wiretest.NewStrict(t, judge, thinker()), anthropic.Settings{ReasoningEffort: "lots"}).Generate(t.Context(), hello); err == nil {
		t.Error("an unknown effort was taken")
	}
}
