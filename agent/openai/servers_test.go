package openai_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/agent/openai"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// releasedHistory has the form in which the first release stored a chat.
const releasedHistory = `[{"role":"user","text":"hi"},
	{"role":"assistant","calls":[{"id":"a","name":"f","arguments":"{}"}],"opaque":{"openai":"old thought"}},
	{"role":"tool","text":"1","images":[{"media_type":"image/png","data":"cG5n"}],"call_id":"a"},{"role":"assistant","text":"One."},
	{"role":"user","text":"more"},{"role":"assistant","calls":[{"id":"b","name":"f","arguments":""}]},{"role":"tool","call_id":"b","failed":true}]`

func chatAt(t *testing.T, server *wiretest.Strict, settings openai.Settings, history string, tools ...*tool.Tool) *agent.Chat {
	return wiretest.NewChat(t, agent.Options{Model: openai.NewWith("m", settings, option.WithBaseURL(server.URL)), Tools: append(tools, justF...)}, history)
}

// eachReply judges the assistant's messages.
func eachReply(judge func(message rawjson.Value) string) wiretest.Judge {
	return func(_ string, request rawjson.Value) string {
		for message := range request.Get("messages").Items() {
			if message.Get("role").Is("assistant") && judge(message) != "" {
				return judge(message)
			}
		}
		return judgeTools(wiretest.List(request.Get("tools")))
	}
}

var (
	callsF  = delta(`{"tool_calls":[{"index":0,"id":"c","function":{"name":"f","arguments":"{}"}}]}`) + finish("tool_calls")
	answers = delta(`{"content":"Done."}`) + finish("stop")
)

// DeepSeek's guide "Thinking Mode": with tools, the reasoning of every reply goes back.
// An empty one must too (deepseek-ai/deepseek-harness discussion 739).
var deepSeek = eachReply(func(message rawjson.Value) string {
	if message.Get("reasoning_content").Kind() != rawjson.String {
		return refusal("The `reasoning_content` in the thinking mode must be passed back to the API.")
	}
	return ""
})

// vLLM's page "Reasoning Outputs", and Ollama's openai/openai.go, call the field "reasoning".
func TestReasoningGoesBackUnderItsOwnName(t *testing.T) {
	for field, other := range map[string]string{"reasoning_content": "reasoning", "reasoning": "reasoning_content"} {
		judge := deepSeek
		if field == "reasoning" {
			judge = eachReply(func(rawjson.Value) string { return "" })
		}
		think := func(text string) string { return delta(fmt.Sprintf(`{%q:%q,%q:null}`, field, text, other)) }
		server := wiretest.NewStrict(t, judge, wiretest.InOrder(think("h")+think("mm")+callsF, think("")+callsF, think("so")+answers))
		settings := openai.Settings{ReasoningEffort: "high"}
		stored := wiretest.Say(t, chatAt(t, server, settings, ""), "hi")
		wiretest.Say(t, chatAt(t, server, settings, stored), "more")
		server.ExpectRefusals(t, 0)
		var got string
		for message := range server.Accepted()[3].Get("messages").Items() {
			got += string(message.Get(field)) + string(message.Get(other))
		}
		if got != `"hmm""""so"` || !server.Accepted()[3].Get("reasoning_effort").Is("high") {
			t.Errorf("%s: %s", field, server.Accepted()[3])
		}
	}
}

// Google's page "Thought signatures": the first call of each reply has a signature, which goes back
// in extra_content. Its chunks may have no index and no id, and its errors are a list.
var gemini = eachReply(func(message rawjson.Value) string {
	if made := wiretest.List(message.Get("tool_calls")); len(made) > 0 {
		switch signature := made[0].Get("extra_content").Get("google").Get("thought_signature"); {
		case signature == nil:
			return "[" + refusal("Function call is missing a thought_signature in functionCall parts.") + "]"
		case !signature.Is("sig") && !signature.Is("skip_thought_signature_validator"):
			return "[" + refusal("Corrupted thought signature.") + "]"
		}
	}
	return ""
})

func TestGeminiGetsItsSignaturesBack(t *testing.T) {
	const signed = `"extra_content":{"google":{"thought_signature":"sig"}}`
	server := wiretest.NewStrict(t, gemini, wiretest.InOrder(
		delta(`{"tool_calls":[{"id":"",`+signed+`,"function":{"name":"f","arguments":"{\"n\":1}"}}]}`)+
			delta(`{"tool_calls":[{"id":"","function":{"name":"f","arguments":"{\"n\":2}"}}]}`)+finish("stop"), answers))
	chat := chatAt(t, server, openai.Settings{}, "")
	stored := wiretest.Say(t, chat, "hi")
	server.ExpectRefusals(t, 0)
	if sent := string(server.Accepted()[1]); strings.Count(sent, signed) != 1 || chat.History()[3].Text != `{"n":2}` {
		t.Error(sent)
	}
	chat = chatAt(t, server, openai.Settings{}, strings.Replace(stored, `"sig"`, `"another's"`, 1))
	wiretest.Say(t, chat, "more")
	wiretest.Say(t, chat, "more")
	server.ExpectRefusals(t, 2)
}

func TestReleasedHistoryGoesOn(t *testing.T) {
	// Groq's refusal, as its users quote it.
	groq := eachReply(func(message rawjson.Value) string {
		if message.Get("reasoning_content") != nil {
			return refusal("'messages.1' : for 'role:assistant' the following must be satisfied[('messages.1' : property 'reasoning_content' is unsupported)]")
		}
		return ""
	})
	for name, judge := range map[string]wiretest.Judge{"DeepSeek": deepSeek, "Gemini": gemini, "Groq": groq} {
		server := wiretest.NewStrict(t, judge, wiretest.InOrder(callsF, answers))
		stored := wiretest.Say(t, chatAt(t, server, openai.Settings{}, releasedHistory), "")
		server.ExpectRefusals(t, 1)
		sent := string(server.Accepted()[1])
		if strings.Contains(sent, `"reasoning_content":"old thought"`) != (name != "Groq") || !strings.Contains(sent, "cG5n") || !strings.Contains(stored, "old thought") {
			t.Errorf("%s: %s", name, sent)
		}
	}
}

// OpenAI's SDK says that reasoning models refuse max_tokens, so a proxy in front of one does too.
func TestLimitFollowsTheServer(t *testing.T) {
	server := wiretest.NewStrict(t, func(_ string, request rawjson.Value) string {
		if request.Get("max_tokens") != nil {
			return refusal("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
		}
		return ""
	}, wiretest.InOrder(callsF, answers))
	wiretest.Say(t, chatAt(t, server, openai.Settings{MaxTokens: 99}, ""), "hi")
	server.ExpectRefusals(t, 1)
	if sent := server.Accepted()[1]; string(sent.Get("max_completion_tokens")) != "99" {
		t.Errorf("%s", sent)
	}
}

func TestSchemaThatIsRefusedAnywayIsMadePlain(t *testing.T) {
	server := wiretest.NewStrict(t, func(_ string, request rawjson.Value) string {
		if wiretest.List(request.Get("tools"))[0].Get("function").Get("parameters").Get("properties").Get("s").Get("pattern") != nil {
			return `{"error":{"message":"Invalid schema for function 'odd'.","param":"tools[0].function.parameters","code":"invalid_function_parameters"}}`
		}
		return ""
	}, wiretest.InOrder(strings.Replace(callsF, `"name":"f","arguments":"{}"`, `"name":"odd","arguments":"{\"s\":\"1\"}"`, 1), answers))
	stored := wiretest.Say(t, chatAt(t, server, openai.Settings{}, "", wiretest.Echo("odd", `{"properties":{"s":{"type":"string","pattern":"^\\p{L}$"}}}`)), "hi")
	server.ExpectRefusals(t, 1)
	if !strings.Contains(stored, "invalid arguments") {
		t.Error(stored)
	}
}

// ollama follows server/prompt.go, which drops the oldest messages until the rest fit, and llm/llama_server.go, which
// cuts what is still too long to half. Usage is all that tells of it. A token here is three bytes. It calls f until it has so many results.
func ollama(t *testing.T, window, results int) (server *wiretest.Strict, wasCut *bool) {
	wasCut = new(bool)
	return wiretest.NewStrict(t, eachReply(func(rawjson.Value) string { return "" }), func(_ int, request rawjson.Value) string {
		messages, tokens := wiretest.List(request.Get("messages")), len(request.Get("tools"))/3
		for _, message := range messages {
			tokens += len(message) / 3
		}
		*wasCut = tokens > window
		for ; tokens > window && len(messages) > 1; messages = messages[1:] {
			tokens -= len(messages[0]) / 3
		}
		if tokens > window {
			tokens = window/2 + 2
		}
		reply := callsF
		if strings.Count(string(request), "tool_call_id") >= results {
			reply = answers
		}
		return strings.NewReplacer(`"prompt_tokens":30`, fmt.Sprint(`"prompt_tokens":`, tokens), `"model":"m"`, `"system_fingerprint":"fp_ollama"`).Replace(reply)
	}), wasCut
}

func TestOllamaCutsInSilence(t *testing.T) {
	prose := func(words int) string { return strings.Repeat("lorem ipsum dolor sitam ", words/4) }
	server, _ := ollama(t, 4096, 0)
	wiretest.Say(t, chatAt(t, server, openai.Settings{}, ""), prose(1900))
	described := wiretest.Echo("g", "")
	described.Description = prose(3000)
	for text, chat := range map[string]*agent.Chat{prose(3000): chatAt(t, server, openai.Settings{}, ""), "hi": chatAt(t, server, openai.Settings{}, "", described)} {
		_, err := chat.Run(t.Context(), agent.Input{Text: text})
		if !errors.Is(err, agent.ErrContextFull) || !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") || len(chat.History()) != 1 {
			t.Error(err)
		}
	}

	// Results that pass the context bit by bit show only against the count of the request before.
	server, wasCut := ollama(t, 4096, 9)
	long := tool.New("f", "", func(context.Context, struct{}) (string, error) { return prose(300), nil })
	chat := wiretest.NewChat(t, agent.Options{Model: openai.New("m", option.WithBaseURL(server.URL)), Tools: []*tool.Tool{long}}, "")
	notices := 0
	_, err := chat.Run(t.Context(), agent.Input{Text: "hi", OnEvent: func(e agent.Event) {
		if e.Kind == agent.ContextShortened {
			notices++
		}
		if e.Kind == agent.ModelReplied && *wasCut {
			t.Error("the reply to a cut prompt was used")
		}
	}})
	if err != nil || notices == 0 {
		t.Error(notices, err)
	}
}

// Ollama 0.24 was seen to cut one long message to exactly its context.
func TestOllamaFillsItsContextExactly(t *testing.T) {
	for _, c := range []struct {
		words, counted int
		cut            bool
	}{{3000, 4096, true}, {3000, 4100, false}, {2000, 4096, false}} {
		reply := strings.NewReplacer(`"prompt_tokens":30`, fmt.Sprint(`"prompt_tokens":`, c.counted), `"model":"m"`, `"system_fingerprint":"fp_ollama"`).Replace(answers)
		model, _ := serve(t, wiretest.Reply{Body: reply})
		_, err := model.Generate(t.Context(), agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Text: strings.Repeat("lorem ", c.words)}}})
		if errors.Is(err, agent.ErrContextFull) != c.cut {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
