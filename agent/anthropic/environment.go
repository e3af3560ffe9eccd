package anthropic

import (
	"context"
	"os"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sandboa/sandboa/agent/internal/wire"
)

var home = wire.Home{Host: "api.anthropic.com", Variable: "ANTHROPIC_BASE_URL"}

// withDefaults lets the SDK use the environment and the user's profiles, unless the options lead to an address that these are not meant for.
func withDefaults(options []option.RequestOption) []option.RequestOption {
	bare := []option.RequestOption{option.WithoutEnvironmentDefaults()}
	if named := os.Getenv(home.Variable); named != "" && !option.HasWithoutEnvironmentDefaults(options) {
		bare = append(bare, option.WithBaseURL(named))
	}
	// The default profile stays out of this: an address that it names is the one that its credential is for.
	address := wire.Address(func(first wire.Middleware) error {
		client := sdk.NewClient(slices.Concat([]option.RequestOption{option.WithMiddleware(first)}, bare, options)...)
		return client.Get(context.Background(), "", nil, nil, option.WithoutOpenTelemetry())
	})
	// The agent has a span for the call, and the SDK's own would count its tokens twice.
	options = slices.Concat([]option.RequestOption{option.WithHTTPClient(wire.NewHTTPClient()), option.WithoutOpenTelemetry()}, options)
	if home.Contains(address) {
		return options
	}
	return slices.Concat(bare, options)
}
