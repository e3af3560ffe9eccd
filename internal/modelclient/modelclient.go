// Package modelclient makes the client of the model that a configuration names.
package modelclient

import (
	"errors"
	"fmt"
	"os"
	"strings"

	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	openaioption "github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/anthropic"
	"github.com/sandboa/sandboa/agent/openai"
	"github.com/sandboa/sandboa/config"
)

// New returns the client, or an error that says what the configuration lacks.
func New(m config.Model) (agent.Model, error) {
	switch {
	case m.Err != nil:
		return nil, m.Err
	case m.Name == "":
		return nil, errors.New(`no model is configured; run ` + "`sandboa init`" + `, or add "model": { "provider": "openai", "name": "MODEL" } to ` + config.DefaultFile)
	case m.Provider == "anthropic":
		return anthropicModel(m), nil
	case m.APIKey+m.BaseURL+os.Getenv("OPENAI_API_KEY")+os.Getenv("OPENAI_BASE_URL") == "":
		return nil, fmt.Errorf("the model %s has no API key; set OPENAI_API_KEY, or model.base_url for a server of your own", m.Name)
	}
	return openaiModel(m), nil
}

func openaiModel(m config.Model) agent.Model {
	var options []openaioption.RequestOption
	if m.BaseURL != "" {
		options = append(options, openaioption.WithBaseURL(m.BaseURL))
	}
	if m.APIKey != "" {
		options = append(options, openaioption.WithAPIKey(m.APIKey))
	}
	return openai.NewWith(m.Name, openai.Settings{API: openai.API(m.API), ReasoningEffort: m.ReasoningEffort, MaxTokens: m.MaxTokens}, options...)
}

func anthropicModel(m config.Model) agent.Model {
	var options []anthropicoption.RequestOption
	if m.BaseURL != "" {
		// The SDK adds the version itself.
		options = append(options, anthropicoption.WithBaseURL(strings.TrimSuffix(strings.TrimSuffix(m.BaseURL, "/"), "/v1")))
	}
	if m.APIKey != "" {
		options = append(options, anthropicoption.WithAPIKey(m.APIKey))
	}
	return anthropic.NewWith(m.Name, anthropic.Settings{ReasoningEffort: m.ReasoningEffort, MaxTokens: m.MaxTokens}, options...)
}
