package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/sandbox"
)

// API is an entry of the openapi section, ready for [openapi.Load]. Its Name is the entry's key.
type API struct {
	openapi.Options
	// Err says why this API cannot be loaded, such as an unset variable. It does not concern the others.
	Err error
}

func (c decoder) readAPI(n node) error {
	api := API{Options: openapi.Options{Name: n.key}}
	n.unset = &api.Err
	enabled := true
	err := n.section(
		field{"spec", pathOrAddress(&api.Spec)},
		field{"base_url", webAddress(&api.BaseURL)},
		field{"headers", table(&api.Headers)},
		field{"query", table(&api.Query)},
		field{"redirect_origins", list(&api.RedirectOrigins, webAddress)},
		field{"external_refs", boolean(&api.ExternalRefs)},
		field{"timeout", parsed(&api.Timeout, "a number of seconds", units.Seconds)},
		field{"max_response_bytes", parsed(&api.MaxResponseBytes, "a size", units.Size)},
		field{"enabled", boolean(&enabled)},
	)
	switch {
	case err != nil:
		return err
	case api.Name == "":
		return n.errorf("an API needs a name")
	case n.member("spec").isNull():
		return n.errorf(`an API needs "spec", the path or the address of its OpenAPI document`)
	}
	if api.Timeout < 0 {
		api.Timeout = math.MaxInt64
	}
	if api.MaxResponseBytes < 0 {
		api.MaxResponseBytes = math.MaxInt64
	}
	if written := n.member("base_url"); !written.isNull() && api.BaseURL == "" { // the document would decide, unseen by the trust
		api.Err = cmp.Or(api.Err, written.errorf("the address is empty"))
	}
	isFile := api.Spec != "" && !openapi.IsAddress(api.Spec)
	if isFile {
		c.guarded = append(c.guarded, api.Spec)
	}
	if !enabled {
		return nil
	}
	if isFile && api.BaseURL == "" && api.Err == nil && !n.document.sealed {
		if api.Document, err = n.document.readSpec(api.Spec); err != nil {
			api.Err = fmt.Errorf("%s: %w", api.Spec, err)
		}
	}
	c.APIs = append(c.APIs, api)
	return nil
}

func pathOrAddress(into *string) reader {
	return func(n node) error {
		if err := text(into)(n); err != nil || *n.unset != nil || openapi.IsAddress(*into) {
			return err
		}
		return hostPath(into)(n)
	}
}

// checkAPINames keeps a rule for one source from covering another's tools.
func (c decoder) checkAPINames() error {
	for _, api := range c.APIs {
		if slices.ContainsFunc(c.Servers, func(s Server) bool { return s.Name == api.Name }) {
			return fmt.Errorf("%s: %q names both an MCP server and an API; rename one", c.Path, api.Name)
		}
	}
	return nil
}

// readSpec reads a document once, so that the servers that are used are those that were trusted.
func (d *document) readSpec(path string) ([]byte, error) {
	key := "spec " + path
	file, read := d.files[key]
	if !read {
		file.stored, file.err = openapi.ReadFile(path)
		d.files[key] = file
	}
	return file.stored, file.err
}

// checkAPI needs trust for the whole entry, and for where a local document sends the requests if the entry leaves that to it.
func (a *allowList) checkAPI(n node) {
	spec, base := n.member("spec"), n.member("base_url")
	lenient := spec
	lenient.unset = new(error)
	written, _ := lenient.text() // decoding reports what is wrong
	var servers []string
	target := "nowhere, since its document cannot be read or names no server"
	switch path, known := spec.hostPath(); {
	case !base.isNull():
		target = base.shown()
	case openapi.IsAddress(written):
		target = "the host of " + spec.shown()
	case known && a.onAnotherHost(path):
		servers, target = []string{"remote"}, "the servers that its document names"
	case known:
		if stored, err := a.readSpec(path); err == nil {
			servers, _ = openapi.Servers(stored) // such a document gives no tools either
		}
		if len(servers) > 0 {
			target = fmt.Sprint(withoutSecrets(strings.Join(servers, " and "), false))
		}
	}
	text := append([]string{"lets scripts send requests, with these settings, to " + target}, describeMembers(n, "base_url")...)
	a.need(n, "openapi."+n.key, text, servers...)
}

// CheckAPIFile is for [openapi.Options.CheckFile]. It refuses a file that a script in this sandbox could change.
func (c *Config) CheckAPIFile(path string, s sandbox.Config) error {
	return (&Config{guarded: []string{path}}).CheckWorkspace(s)
}
