package openai

import (
	"cmp"
	"context"
	"os"
	"slices"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent/internal/wire"
)

var home = wire.Home{Host: "api.openai.com", Variable: "OPENAI_BASE_URL"}

// withDefaults adds what the SDK takes from the environment, unless the options lead to an address that it is not meant for.
func withDefaults(options []option.RequestOption) []option.RequestOption {
	defaults, bare := sdk.DefaultClientOptions(), []option.RequestOption{option.WithEnvironmentProduction()}
	if named, set := os.LookupEnv(home.Variable); set {
		// The SDK would take an empty variable for an address. A service's options are a layer, which later options may override.
		bare = sdk.NewChatCompletionService(option.WithBaseURL(cmp.Or(named, "https://"+home.Host+"/v1"))).Options
	}
	address := wire.Address(func(first wire.Middleware) error {
		client := sdk.Client{Options: slices.Concat([]option.RequestOption{option.WithMiddleware(first)}, bare, options)}
		return client.Get(context.Background(), "", nil, nil)
	})
	if !home.Contains(address) {
		defaults = []option.RequestOption{option.WithHTTPClient(wire.NewHTTPClient())}
	}
	return slices.Concat(defaults, bare, options)
}
