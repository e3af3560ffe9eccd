// Package openapi turns an OpenAPI 3.0 or 3.1 document into tools, one for each operation.
//
// Credentials stay in the host: they are added to each request after its
// arguments have been escaped, go to no other origin, and are removed from
// answers that repeat them. A tool whose method is not GET or HEAD asks first.
package openapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/sandboa/sandboa/tool"
)

const (
	// MaxDocumentBytes bounds a document, together with the files that it refers to.
	MaxDocumentBytes = 64 << 20

	defaultTimeout          = time.Minute
	defaultMaxResponseBytes = 16_000_000
	// maxDirectTools keeps a large API's definitions out of every request to the model. Providers take as few as 128.
	maxDirectTools = 20
)

// Options say where an API is described and how to reach it. Only Spec or Document is required.
type Options struct {
	// Name is the source of the tools: see [tool.Tool.Source].
	Name string
	// Spec is the document's path, or its http or https address. It may be JSON or YAML.
	Spec string
	// Document, if set, is the document's content, and Spec is not read.
	Document []byte
	// BaseURL is where every request goes. Without it the document's servers decide,
	// and a document that was fetched may name only the origin that it came from.
	BaseURL string
	// Headers and Query are sent with every request. Parameters of those names are left out of the tools.
	Headers, Query map[string]string
	// RedirectOrigins, such as https://files.example, are the other origins to which a
	// download may be redirected. They get none of the request's headers.
	RedirectOrigins []string
	// ExternalRefs lets a $ref read the documents in Spec's directory and below it.
	ExternalRefs bool
	// CheckFile, if set, may refuse a local file that ExternalRefs allows.
	CheckFile func(path string) error
	// Timeout bounds one request, with its answer. The default is a minute.
	Timeout time.Duration
	// MaxResponseBytes bounds the body of an answer, after decompression. The default is 16 MB.
	MaxResponseBytes int64
	// Transport sends the requests. The default is [http.DefaultTransport]. One that
	// adds credentials sees the requests for Spec and for RedirectOrigins too.
	Transport http.RoundTripper
}

// API is a loaded document.
type API struct {
	// Tools are in the document's order. If there are more than 20, only scripts may call them.
	Tools []*tool.Tool
	// Warnings name each operation that was left out or has no result type, and say why.
	Warnings []string
}

// Load reads a document and makes its tools. It fails if no operation can be used.
func Load(ctx context.Context, options Options) (*API, error) {
	client, err := newClient(options)
	if err != nil {
		return nil, err
	}
	d, err := open(ctx, options, client)
	if err != nil {
		return nil, err
	}
	client.secrets = secretsOf(options, d)
	d.servers = d.ownServers()
	operations, warnings := d.operations()
	api, schemas := &API{Warnings: warnings}, newConverter(d)
	for _, o := range operations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t, untyped, err := o.tool(client, schemas)
		if err != nil {
			api.Warnings = append(api.Warnings, fmt.Sprintf("%s is left out: %v", o, err))
			continue
		}
		if untyped != nil {
			api.Warnings = append(api.Warnings, fmt.Sprintf("the result of %s has no type: %v", o, untyped))
		}
		t.Source = options.Name
		api.Tools = append(api.Tools, t)
	}
	if len(api.Tools) == 0 {
		return nil, fmt.Errorf("%s: %s", d.root.file.name(), cmp.Or(append(api.Warnings, "it has no operations under paths")...))
	}
	if len(api.Tools) > maxDirectTools {
		for _, t := range api.Tools {
			t.Callers = tool.Sandbox
		}
	}
	return api, nil
}

// Servers returns, sorted, every address to which the tools of a local document send requests when no BaseURL is set.
func Servers(content []byte) ([]string, error) {
	d, err := open(context.Background(), Options{Document: content}, nil)
	if err != nil {
		return nil, err
	}
	return d.ownServers(), nil
}

// ownServers lists the addresses that can be told without reading another file.
func (d *document) ownServers() (addresses []string) {
	alone := *d
	alone.options.ExternalRefs = false
	add := func(servers node) {
		if address, err := d.server(servers); err == nil {
			addresses = append(addresses, address.String())
		}
	}
	add(d.root.get("servers"))
	operations, _ := alone.operations() // Load reports what is left out
	for _, o := range operations {
		add(o.servers())
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
