// Package openai is an [agent.Model] on OpenAI's Responses API, and on the Chat
// Completions API that Ollama, vLLM, llama.cpp, DeepSeek, Gemini and many others serve.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	provider = "openai"
	maxTools = 128
)

// API is a way to talk to a server.
type API string

// The APIs.
const (
	Responses API = "responses"
	Chat      API = "chat"
)

// Settings are what each API or server spells in its own way. The zero value has the defaults.
type Settings struct {
	// API is by default Responses at OpenAI's own address, and Chat at any other.
	// It is Chat too if the options set a field that only Chat has, such as "stop".
	API API
	// ReasoningEffort is none, minimal, low, medium, high, xhigh or max. Not every model takes each.
	ReasoningEffort string
	// MaxTokens is the most tokens in one reply, reasoning included.
	MaxTokens int
}

// chatOnly are the fields of a Chat Completions request that a Responses request lacks.
var chatOnly = []string{
	"audio", "frequency_penalty", "logit_bias", "logprobs", "modalities", "n", "prediction", "presence_penalty",
	"reasoning_effort", "response_format", "seed", "stop", "verbosity", "web_search_options",
}

type model struct {
	name      string
	settings  Settings
	chat      sdk.ChatCompletionService
	responses responses.ResponseService
	schemas   wire.Schemas
	dialect   atomic.Pointer[dialect]
	ollama    cutDetector
}

// dialect is what a server's refusals have shown it to want.
type dialect struct {
	completionTokens bool // max_completion_tokens, not max_tokens
	needsReasoning   bool // reasoning_content in every message of the assistant
	needsSignatures  bool // a thought signature with every reply's first call
	refusesReasoning bool // none of the fields that hold reasoning
	refusesInclude   bool // no request for encrypted reasoning
}

// New returns the model of that name. The options are the SDK's, such as
// option.WithBaseURL, option.WithAPIKey and option.WithJSONSet("temperature", 0),
// and so are the defaults: OPENAI_API_KEY, OPENAI_BASE_URL, and two retries after a 429 or a 5xx.
//
// What the SDK takes from the environment (keys, the organisation, the project and custom headers)
// goes only to OpenAI or to OPENAI_BASE_URL. Any other address gets only what the options give.
func New(name string, options ...option.RequestOption) agent.Model {
	return NewWith(name, Settings{}, options...)
}

// NewWith is [New] with settings.
func NewWith(name string, settings Settings, options ...option.RequestOption) agent.Model {
	options, address, fields := withDefaults(options)
	own := home.Owns(address)
	if settings.API == "" {
		settings.API = Chat
		if own && !slices.ContainsFunc(chatOnly, func(key string) bool { return fields.Get(key) != nil }) {
			settings.API = Responses
		}
	}
	// Other servers start with max_tokens: some ignore the newer key in silence, and those that need it say so.
	first := dialect{completionTokens: own || fields.Get("max_completion_tokens") != nil}
	for _, key := range []string{"max_tokens", "max_completion_tokens"} {
		if limit := limitIn(fields, key); limit > 0 {
			settings.MaxTokens = cmp.Or(settings.MaxTokens, limit)
			options = append(options, option.WithJSONDel(key))
		}
	}
	m := &model{name: name, settings: settings, chat: sdk.NewChatCompletionService(options...), responses: responses.NewResponseService(options...)}
	m.dialect.Store(&first)
	m.ollama.usualPort = address != nil && address.Port() == ollamaPort
	return m
}

func limitIn(fields rawjson.Value, key string) int {
	limit, _ := strconv.Atoi(string(fields.Get(key))) // the server judges any other value
	return limit
}

// MaxTools implements [agent.ToolLimiter].
func (m *model) MaxTools() int { return maxTools }

// attempt is a request, as far as the server's refusals have changed it.
type attempt struct {
	agent.Request
	dialect
	model            *model
	tools            *wire.Tools
	droppedReasoning bool
	fingerprint      string // of the server that answered
}

func (m *model) Generate(ctx context.Context, request agent.Request) (agent.Response, error) {
	a := &attempt{Request: request, dialect: *m.dialect.Load(), model: m, tools: m.schemas.Adapt(request.Tools)}
	send, concede := a.sendChat, a.concedeInChat
	switch m.settings.API {
	case Chat:
	case Responses:
		send, concede = a.sendResponses, a.concedeInResponses
	default:
		return agent.Response{}, fmt.Errorf("openai: unknown API %q; use %q or %q", m.settings.API, Responses, Chat)
	}
	// Each concession can be made only once, so this ends.
	response, err := send(ctx)
	for complaint := wire.ComplaintIn(err); a.tools.Simplify(complaint) || concede(complaint); complaint = wire.ComplaintIn(err) {
		response, err = send(ctx)
	}
	if err != nil {
		return response, err
	}
	m.dialect.Store(new(a.dialect))
	if err := m.ollama.check(request, a.fingerprint, response.Usage.InputTokens); err != nil {
		return agent.Response{Usage: response.Usage}, err
	}
	response.DroppedReasoning = a.droppedReasoning
	return response, nil
}

// dropReasoning reports whether there was any.
func (a *attempt) dropReasoning() (changed bool) {
	a.Messages, changed = wire.WithoutOpaque(a.Messages)
	a.droppedReasoning = a.droppedReasoning || changed
	return changed
}

// turnOn reports whether the flag was off.
func turnOn(flag *bool) bool {
	was := *flag
	*flag = true
	return !was
}

func dataURL(image agent.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}
