package modelclient

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/config"
)

func TestModelSettingsReachTheServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request map[string]any
		_ = json.NewDecoder(r.Body).Decode(&request)
		http.Error(w, fmt.Sprint(r.URL.Path, " ", request), http.StatusTeapot)
	}))
	defer server.Close()
	for m, wants := range map[config.Model][]string{
		{Provider: "openai"}:                   {"/chat/completions ", "max_tokens:99", "reasoning_effort:low"},
		{Provider: "openai", API: "responses"}: {"/responses ", "max_output_tokens:99", "reasoning:map[effort:low]"},
		{Provider: "anthropic"}:                {"/v1/messages ", "max_tokens:99", "output_config:map[effort:low]"},
	} {
		m.Name, m.BaseURL, m.APIKey, m.MaxTokens, m.ReasoningEffort = "m", server.URL, "test-key", 99, "low"
		model, err := New(m)
		if err != nil {
			t.Fatal(err)
		}
		_, err = model.Generate(t.Context(), agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Text: "hi"}}})
		for _, want := range wants {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("want %q in %v", want, err)
			}
		}
	}
}
