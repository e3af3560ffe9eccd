package openai_test

import (
	"testing"

	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/agent/openai"
)

func TestKeysStayAtHome(t *testing.T) {
	for _, api := range []openai.API{"", openai.Responses, openai.Chat} {
		t.Run(string(api), func(t *testing.T) { keysStayAtHome(t, api) })
	}
}

func keysStayAtHome(t *testing.T, api openai.API) {
	const secret = wiretest.Secret
	wiretest.KeysStayAtHome(t, wiretest.Provider{
		Prefix: "OPENAI_", Host: "api.openai.com",
		Environments: []map[string]string{{"API_KEY": secret, "ADMIN_KEY": secret, "ORG_ID": secret, "PROJECT_ID": secret}},
		New: func(baseURL, key string) agent.Model {
			var options []option.RequestOption
			if baseURL != "" {
				options = append(options, option.WithBaseURL(baseURL))
			}
			if key != "" {
				options = append(options, option.WithAPIKey(key))
			}
			return openai.NewWith("m", openai.Settings{API: api}, options...)
		},
	})
}
