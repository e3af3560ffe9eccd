package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/config"
)

func TestModelAPIAndEffort(t *testing.T) {
	c := load(t, t.TempDir(), `{"model": {"api": "Responses", "reasoningEffort": "xhigh"}}`)
	if c.Model != (config.Model{Provider: "openai", API: "responses", ReasoningEffort: "xhigh"}) {
		t.Errorf("%+v", c.Model)
	}
	for section, want := range map[string]string{
		`{"api": "response"}`:                      `Did you mean "responses"?`,
		`{"reasoning_effort": "lots"}`:             "Valid values: none, minimal, low",
		`{"api": "chat", "provider": "anthropic"}`: `model.api: it is only for the provider "openai"`,
	} {
		path := filepath.Join(t.TempDir(), config.DefaultFile)
		if err := os.WriteFile(path, []byte(`{"model": `+section+`}`), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", section, err)
		}
	}
}
