package anthropic_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/anthropic"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
)

func TestKeysStayAtHome(t *testing.T) {
	const secret = wiretest.Secret
	profiles := t.TempDir()
	for dir, text := range map[string]string{
		"configs":     `{"authentication": {"type": "user_oauth"}, "workspace_id": "` + secret + `"}`,
		"credentials": `{"type": "oauth_token", "access_token": "` + secret + `"}`,
	} {
		if err := os.Mkdir(filepath.Join(profiles, dir), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(profiles, dir, "default.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	wiretest.KeysStayAtHome(t, wiretest.Provider{
		Prefix: "ANTHROPIC_", Host: "api.anthropic.com",
		Environments: []map[string]string{{"API_KEY": secret}, {"AUTH_TOKEN": secret}, {"CONFIG_DIR": profiles}},
		New: func(baseURL, key string) agent.Model {
			var options []option.RequestOption
			if baseURL != "" {
				options = append(options, option.WithBaseURL(baseURL))
			}
			if key != "" {
				options = append(options, option.WithAPIKey(key))
			}
			return anthropic.New("m", options...)
		},
	})
}
