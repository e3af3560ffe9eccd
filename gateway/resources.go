package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// A server's resources are reached through two tools that sandboa adds to its list, so they
// are named, remembered and ruled as its own are. requestKey in a definition marks one of them.
const (
	requestKey                  = "sandboa/request"
	listResources, readResource = "list_resources", "read_resource"
)

var resourceTools = [][2]string{
	{listResources, `"description":"List this server's resources: the documents and data that it offers to read. Fill in a uriTemplate to make a uri.",
		"outputSchema":{"type":"array","items":{"title":"Resource","type":"object","required":["name"],"properties":{"name":{"type":"string"},
		"uri":{"type":"string"},"uriTemplate":{"type":"string"},"description":{"type":"string"},"mimeType":{"type":"string"}}}}`},
	{readResource, `"description":"Read one of this server's resources, or follow a resource_link.",
		"inputSchema":{"type":"object","properties":{"uri":{"type":"string","maxLength":8000}},"required":["uri"]},
		"outputSchema":{"type":["string","array","object"],"description":"text, parsed if its type is JSON; a resource block for bytes; a list of such blocks if several"}`},
}

// withResourceTools adds the tools for resources to a server's own, if it has any resource.
// Many servers declare that they have resources, and have none.
func withResourceTools(ctx context.Context, l *link.Link, definitions []rawjson.Value) []rawjson.Value {
	if !l.Has(link.Resources) || isEmpty(ctx, l, link.Resources) && isEmpty(ctx, l, link.Templates) {
		return definitions
	}
	for _, added := range resourceTools {
		request, rest := added[0], added[1]
		name := request
		for slices.ContainsFunc(definitions, func(other rawjson.Value) bool { return other.Get("name").Is(name) }) {
			name = "mcp_" + name
		}
		definitions = append(definitions, fmt.Appendf(nil, `{"name":%q,%q:%q,"annotations":{"readOnlyHint":true},%s}`, name, requestKey, request, rest))
	}
	return definitions
}

// isEmpty is false for a list that fails, so that a script is told why.
func isEmpty(ctx context.Context, l *link.Link, list link.List) bool {
	for _, err := range l.Items(ctx, list) {
		return isUnknownMethod(err)
	}
	return true
}

func isUnknownMethod(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && refusal.Code == jsonrpc.CodeMethodNotFound
}

// resourceHandler returns the handler for a definition that withResourceTools made, and nil for any other.
func (u *upstream) resourceHandler(definition rawjson.Value) tool.Handler {
	switch request := definition.Get(requestKey); {
	case request.Is(listResources):
		return u.reading(allResources)
	case request.Is(readResource):
		return u.reading(func(ctx context.Context, l *link.Link, arguments rawjson.Value) (json.RawMessage, error) {
			answer, _, err := l.ReadResource(ctx, string(arguments.Get("uri").Text()))
			defer answer.Release()
			return resourceValue(answer.Result.Get("contents")), err
		})
	}
	return nil
}

// reading returns a handler for a request that has no effect, and so is made again if its connection is lost.
func (u *upstream) reading(read func(context.Context, *link.Link, rawjson.Value) (json.RawMessage, error)) tool.Handler {
	return func(ctx context.Context, text json.RawMessage) (json.RawMessage, error) {
		ctx, cancel := u.server.withTimeout(ctx)
		defer cancel()
		arguments, _ := rawjson.Parse(text)
		for retried := false; ; retried = true {
			l, err := u.connection(ctx)
			if err != nil {
				return nil, err
			}
			switch value, err := read(ctx, l, arguments); {
			case err == nil:
				return value, nil
			case ctx.Err() != nil:
				return nil, context.Cause(ctx)
			case retried || l.Usable():
				return nil, errors.New(u.secrets.explain(err))
			}
		}
	}
}

func allResources(ctx context.Context, l *link.Link, _ rawjson.Value) (json.RawMessage, error) {
	all := []byte("[")
	for _, list := range []link.List{link.Resources, link.Templates} {
		for item, err := range l.Items(ctx, list) {
			if isUnknownMethod(err) {
				break
			}
			if err != nil {
				return nil, err
			}
			all = append(withComma(all), item...)
		}
	}
	return append(all, ']'), nil
}

func withComma(list []byte) []byte {
	if len(list) > len("[") {
		return append(list, ',')
	}
	return list
}

// resourceValue returns a resource's one text, or else its contents as resource blocks.
func resourceValue(contents rawjson.Value) json.RawMessage {
	const opening, closing = `{"type":"resource","resource":`, "}"
	var last rawjson.Value
	count := 0
	for last = range contents.Items() {
		if last.Get("uri") != nil { // which also bounds what the blocks add
			count++
		}
	}
	if text := last.Get("text"); count <= 1 && text.Kind() == rawjson.String {
		if mediaType, _, _ := strings.Cut(string(last.Get("mimeType").Text()), ";"); mediaType == "application/json" || strings.HasSuffix(mediaType, "+json") {
			if parsed, err := rawjson.Parse(text.Text()); err == nil {
				return json.RawMessage(parsed)
			}
		}
		return json.RawMessage(text)
	}
	list := append(make([]byte, 0, len(contents)+count*len(opening+closing)), '[')
	for part := range contents.Items() {
		if part.Get("uri") != nil {
			list = append(append(append(withComma(list), opening...), part...), closing...)
		}
	}
	if count == 1 {
		return list[1:]
	}
	return append(list, ']')
}
