package wiretest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// Strict is a server that judges each request by a provider's rules, and gives its next reply to one that passes.
type Strict struct {
	URL string

	lock     sync.Mutex
	accepted []rawjson.Value
	refusals []string
}

// Judge returns the body of a 400, or nothing.
type Judge func(path string, request rawjson.Value) (refusal string)

// NewStrict starts a server. reply is given the number of an accepted request, from 0, and returns a stream of events.
func NewStrict(t *testing.T, judge Judge, reply func(n int, request rawjson.Value) string) *Strict {
	s := new(Strict)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, err := rawjson.Parse(body)
		if err != nil {
			t.Errorf("%v: %s", err, body)
		}
		s.lock.Lock()
		defer s.lock.Unlock()
		if refusal := judge(r.URL.Path, request); refusal != "" {
			s.refusals = append(s.refusals, refusal)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, refusal)
			return
		}
		s.accepted = append(s.accepted, request)
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, reply(len(s.accepted)-1, request))
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Accepted returns the requests that passed.
func (s *Strict) Accepted() []rawjson.Value {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.accepted)
}

// ExpectRefusals fails the test unless so many requests have been refused.
func (s *Strict) ExpectRefusals(t *testing.T, want int) {
	t.Helper()
	s.lock.Lock()
	defer s.lock.Unlock()
	if len(s.refusals) != want {
		t.Errorf("want %d refusals, got %q", want, s.refusals)
	}
}

// RoundTrip sends a request to this server, whatever address it has.
func (s *Strict) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = "http", s.URL[len("http://"):]
	return http.DefaultTransport.RoundTrip(request)
}

// InOrder gives the replies in turn, and then the last one again.
func InOrder(replies ...string) func(int, rawjson.Value) string {
	return func(n int, _ rawjson.Value) string { return replies[min(n, len(replies)-1)] }
}

// List returns an array's elements.
func List(value rawjson.Value) []rawjson.Value { return slices.Collect(value.Items()) }

// Walk visits a value and all that is within it.
func Walk(value rawjson.Value, visit func(rawjson.Value)) {
	visit(value)
	for _, member := range value.Members() {
		Walk(member, visit)
	}
	for item := range value.Items() {
		Walk(item, visit)
	}
}

// Echo is a tool that returns its arguments.
func Echo(name, schema string) *tool.Tool {
	return &tool.Tool{Name: name, InputSchema: []byte(schema), Handler: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		return arguments, nil
	}}
}

// NewChat starts a chat, from a history in JSON if one is given.
func NewChat(t *testing.T, options agent.Options, history string) *agent.Chat {
	t.Helper()
	a, err := agent.New(options)
	if err != nil {
		t.Fatal(err)
	}
	chat := a.NewChat(agent.ChatOptions{Workspace: t.TempDir()})
	if history != "" {
		var messages []agent.Message
		if err := json.Unmarshal([]byte(history), &messages); err != nil {
			t.Fatal(err)
		}
		chat.SetHistory(messages)
	}
	return chat
}

// Say runs a turn that must succeed, and returns the history as JSON.
func Say(t *testing.T, chat *agent.Chat, text string) string {
	t.Helper()
	if _, err := chat.Run(t.Context(), agent.Input{Text: text}); err != nil {
		t.Fatal(err)
	}
	stored, err := json.MarshalIndent(chat.History(), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(stored)
}
