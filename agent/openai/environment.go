package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

var home = wire.Home{Host: "api.openai.com", Variable: "OPENAI_BASE_URL"}

// withDefaults adds what the SDK takes from the environment, unless the options lead to an address that it is not meant for.
// It also returns that address, and the fields that the options add to a request.
func withDefaults(options []option.RequestOption) (_ []option.RequestOption, address *url.URL, fields rawjson.Value) {
	defaults, bare := sdk.DefaultClientOptions(), []option.RequestOption{option.WithEnvironmentProduction()}
	if named, set := os.LookupEnv(home.Variable); set {
		// The SDK would take an empty variable for an address. A service's options are a layer, which later options may override.
		bare = sdk.NewChatCompletionService(option.WithBaseURL(cmp.Or(named, "https://"+home.Host+"/v1"))).Options
	}
	noteFields := func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		body, _ := io.ReadAll(request.Body) // it is in memory
		fields, _ = rawjson.Parse(body)
		return next(request)
	}
	address = wire.Address(func(first wire.Middleware) error {
		client := sdk.Client{Options: slices.Concat([]option.RequestOption{option.WithMiddleware(noteFields, first)}, bare, options)}
		return client.Post(context.Background(), "", json.RawMessage("{}"), nil)
	})
	if !home.Contains(address) {
		defaults = []option.RequestOption{option.WithHTTPClient(wire.NewHTTPClient())}
	}
	return slices.Concat(defaults, bare, options), address, fields
}
