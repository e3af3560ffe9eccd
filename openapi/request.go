package openapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// endpoint is what a call needs of its operation. It keeps no part of the document alive.
type endpoint struct {
	client     *client
	method     string
	base       *url.URL
	path       template
	parameters []parameter
	body       *body
	answers
}

func (e *endpoint) call(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
	var compact bytes.Buffer // some values are sent as their JSON
	if err := json.Compact(&compact, arguments); err != nil && len(arguments) > 0 {
		return nil, &tool.ArgumentError{Problem: err.Error()}
	}
	request, err := e.request(compact.Bytes())
	if err != nil {
		return nil, &tool.ArgumentError{Problem: err.Error()}
	}
	answer, err := e.client.send(ctx, request, e.client.maxResponseBytes)
	if err != nil {
		return nil, err
	}
	if blocks := pagingBlocks(answer.Header); blocks != nil && len(answer.content) > 0 {
		tool.SetBlocks(ctx, e.client.secrets.hide(blocks))
	}
	return e.result(answer)
}

// draft is a request whose parameters are being added. Its texts are escaped.
type draft struct {
	path           map[string]string
	query, cookies []string
	header         http.Header
}

func (e *endpoint) request(arguments rawjson.Value) (*http.Request, error) {
	d := draft{path: map[string]string{}, query: []string{e.base.RawQuery, e.path.query}, header: http.Header{"Accept": {e.accept}}}
	for _, p := range e.parameters {
		if value := arguments.Get(p.argument); value.Kind() != rawjson.Null || p.in == inPath {
			if err := e.add(&d, p, value); err != nil {
				return nil, fmt.Errorf("%s: %w", p.argument, err)
			}
		}
	}
	path := e.path.literals[0]
	for i, name := range e.path.names {
		path += d.path[name] + e.path.literals[i+1]
	}
	if err := checkPath(path); err != nil { // two values, or a value and its style, can make one segment
		return nil, err
	}
	var content []byte
	if value := arguments.Get(bodyArgument); e.body != nil && value != nil {
		mediaType, encoded, err := e.body.encode(value, arguments)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", bodyArgument, err)
		}
		content = encoded
		d.header.Set("Content-Type", mediaType)
	}
	address := e.base.Scheme + "://" + e.base.Host + strings.TrimRight(e.base.EscapedPath(), "/") + path
	request, err := http.NewRequest(e.method, address, bytes.NewReader(content))
	if err != nil {
		return nil, withoutAddress(err)
	}
	if d.cookies != nil {
		d.header.Set("Cookie", strings.Join(d.cookies, "; "))
	}
	request.URL.User, request.Header = e.base.User, d.header
	request.URL.RawQuery = strings.Join(slices.DeleteFunc(d.query, func(text string) bool { return text == "" }), "&")
	e.client.authorize(request)
	return request, nil
}

func (e *endpoint) add(d *draft, p parameter, value rawjson.Value) error {
	switch p.in {
	case inPath:
		text := p.expand(p.name, value, strictly)
		if text == "" || value.Kind() == rawjson.Null {
			return errors.New("it is a part of the path, so it cannot be empty")
		}
		d.path[p.name] = text
		return checkPath(text)
	case inHeader:
		text := p.expand(p.name, value, verbatim)
		if !httpguts.ValidHeaderFieldValue(text) {
			return errors.New("it is a header, so it cannot hold a line break or another control character")
		}
		d.header.Set(p.name, text)
		return nil
	}
	into, esc := &d.query, p.forQuery
	if p.in == inCookie {
		into, esc = &d.cookies, asCookie
	}
	pairs, err := p.pairs(p.name, value, esc)
	for _, pair := range pairs {
		// The keys of an exploded object become names.
		if pair.name != p.name && (e.client.sets(p.in, pair.name) || p.in == inQuery && e.fixesQuery(pair.name)) {
			return fmt.Errorf("the key %.80q is set by the host", pair.name)
		}
	}
	*into = append(*into, encodePairs(pairs)...)
	return err
}

// fixesQuery reports whether a name in the query is the path's or the server's. _method makes many frameworks change the method.
func (e *endpoint) fixesQuery(name string) bool {
	fixed, _ := url.ParseQuery(e.base.RawQuery + "&" + e.path.query) // the pairs that can be read are enough
	return fixed.Has(name) || name == "_method"
}

// checkPath judges an escaped path as a server would that decodes it before it follows the dots.
func checkPath(escaped string) error {
	path, err := url.PathUnescape(escaped)
	if err == nil && hasDotSegment(path) {
		err = errors.New(`a path cannot have "." or ".." as one of its parts`)
	}
	return err
}

func hasDotSegment(path string) bool {
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name, _, _ := strings.Cut(segment, ";"); name == "." || name == ".." {
			return true
		}
	}
	return false
}
