package config

import (
	"errors"
	"net/url"
)

type decoder struct{ *Config }

// sections is the top of the schema.
func (c decoder) sections() []field {
	return []field{
		{"repl", c.readREPL},
		{"sandboxes", func(n node) error { return n.eachMember(c.readSandbox) }},
		{"tools", c.readTools},
		{"rules", func(n node) error { return n.eachItem(c.readRule) }},
		{"mcpServers", func(n node) error { return n.eachMember(c.readServer) }},
		{"openapi", func(n node) error { return n.eachMember(c.readAPI) }},
		{"sessions", c.readSessions},
		{"model", c.readModel},
		{"agent", c.readAgent},
	}
}

func (d *document) decode() (*Config, error) {
	t, err := d.translate()
	if err != nil {
		return nil, err
	}
	c := decoder{defaults()}
	c.Path, c.zeta, c.guarded = d.path, t.zeta, append(c.guarded, absolute(d.path))
	if err := t.root.section(c.sections()...); err != nil && !errors.Is(err, errSealed) {
		return nil, err
	}
	if err := c.checkAPINames(); err != nil {
		return nil, err
	}
	return c.Config, nil
}

// decodeSealed checks a document without reading the environment or another file.
// The result lacks the values that need those, so it is not for use.
func (d *document) decodeSealed() (*Config, error) {
	sealed := *d
	sealed.sealed = true
	return sealed.decode()
}

func (c decoder) readREPL(n node) error {
	r := &c.REPL
	return n.section(
		field{"enabled", boolean(&r.Enabled)},
		field{"sandbox", text(&r.Sandbox)},
		field{"expose_tools", boolean(&r.ExposeTools)},
		field{"max_output_chars", count(&r.MaxOutputChars)},
		field{"approve_in_scripts", boolean(&r.ApproveInScripts)},
	)
}

func (c decoder) readModel(n node) error {
	m := &c.Model
	later := func(read reader) reader {
		return func(n node) error {
			n.unset = &m.Err
			return read(n)
		}
	}
	var api node
	err := n.section(
		field{"provider", choice(&m.Provider, "openai", "anthropic")},
		field{"name", later(text(&m.Name))},
		field{"base_url", later(webAddress(&m.BaseURL))},
		field{"api_key", later(text(&m.APIKey))},
		field{"max_tokens", later(count(&m.MaxTokens))},
		field{"api", func(n node) error {
			api = n
			return choice(&m.API, "responses", "chat")(n)
		}},
		field{"reasoning_effort", choice(&m.ReasoningEffort, "none", "minimal", "low", "medium", "high", "xhigh", "max")},
	)
	if err == nil && m.API != "" && m.Provider == "anthropic" {
		return api.errorf(`it is only for the provider "openai"; remove it`)
	}
	return err
}

func (c decoder) readAgent(n node) error {
	return n.section(field{"instructions", text(&c.Agent.Instructions)}, field{"max_steps", count(&c.Agent.MaxSteps)})
}

func webAddress(into *string) reader {
	return func(n node) error {
		if err := text(into)(n); err != nil || *n.unset != nil || *into == "" {
			return err
		}
		if address, err := url.Parse(*into); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return n.errorf("expected an address that starts with http:// or https://")
		}
		return nil
	}
}
