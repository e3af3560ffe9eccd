package config

import (
	"net/url"
	"slices"

	"github.com/sandboa/sandboa/tool"
)

// The keys of agent_configuration, the form in which agents of the Zeta Alpha SDK are configured.
const (
	foreignRoot    = "agent_configuration"
	foreignREPL    = "repl_provider_configuration"
	foreignTools   = "tools_provider_configuration"
	foreignSandbox = "monty_repl_sandbox_configuration"
)

type decoder struct {
	*Config
	given map[string]node // the sections that have two spellings
}

func (d *document) rootNode() node {
	return node{Value: &d.root, document: d, offset: d.root.StartOffset}
}

func (d *document) decode() (*Config, error) {
	c := decoder{defaults(), map[string]node{}}
	c.Path, c.guarded = d.path, append(c.guarded, absolute(d.path))
	foreign := []field{
		{foreignREPL, c.switchedOff(c.once("repl", func(n node) error { c.REPL.Enabled = false; return c.readREPL(n) }))},
		{foreignTools, c.once("tools", c.readTools)},
		{foreignSandbox, c.switchedOff(func(n node) error { return c.readSandbox(n, embedded, false) })},
	}
	servers := func(n node) error { return n.eachMember(c.readServer) }
	err := d.rootNode().section(slices.Concat([]field{
		{"repl", c.once("repl", c.readREPL)},
		{"sandboxes", c.once("sandboxes", c.readSandboxes)},
		{"tools", c.once("tools", c.readTools)},
		{"rules", func(n node) error { return n.eachItem(c.readRule) }},
		{"mcpServers", servers},
		{"model", c.readModel},
		{"agent", c.readAgent},
		{foreignRoot, c.switchedOff(func(n node) error { return n.section(foreign...) })},
	}, foreign, []field{
		// VS Code's mcp.json, and the same inside its settings.json.
		{"servers", servers},
		{"inputs", ignored},
		{"mcp", func(n node) error { return n.section(field{"servers", servers}, field{"inputs", ignored}) }},
		{"$schema", ignored},
	})...)
	if err != nil {
		return nil, err
	}
	if _, given := c.given["repl"]; c.foreign && !given {
		c.REPL.Enabled = false
	}
	if _, given := c.given["sandboxes"]; !given && len(c.Sandboxes) == 0 {
		c.Sandboxes = []Sandbox{newSandbox(embedded, d.dir, !c.foreign)}
	}
	return c.Config, nil
}

// switchedOff marks a section of agent_configuration, where the REPL and the sandbox are off unless set.
func (c decoder) switchedOff(read reader) reader {
	return func(n node) error {
		c.foreign = true
		return read(n)
	}
}

func (c decoder) once(section string, read reader) reader {
	return func(n node) error {
		if earlier, given := c.given[section]; given {
			return n.errorf("it sets the same thing as %s; remove one", earlier.path)
		}
		c.given[section] = n
		return read(n)
	}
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

func (c decoder) readRule(n node) error {
	var patterns []string
	var action, reason string
	err := n.section(
		field{"tools", list(&patterns, text)},
		field{"action", choice(&action, "hide", "ask", "deny")},
		field{"reason", text(&reason)},
	)
	if err == nil && (len(patterns) == 0 || slices.Contains(patterns, "") || action == "") {
		return n.errorf(`a rule needs "tools" and "action", as in { "tools": "delete_*", "action": "ask" }`)
	}
	if err == nil {
		err = checkPatterns(n, patterns)
	}
	actions := map[string]tool.Action{"hide": tool.Hide, "ask": tool.Ask, "deny": tool.Deny}
	c.Rules = append(c.Rules, tool.Glob(tool.Verdict{Action: actions[action], Reason: reason}, patterns...))
	c.Tools.ruled = append(c.Tools.ruled, patterns...)
	return err
}

func (c decoder) readModel(n node) error {
	m := &c.Model
	later := func(read reader) reader {
		return func(n node) error {
			n.unset = &m.Err
			return read(n)
		}
	}
	return n.section(
		field{"provider", choice(&m.Provider, "openai", "anthropic")},
		field{"name", later(text(&m.Name))},
		field{"base_url", later(webAddress(&m.BaseURL))},
		field{"api_key", later(text(&m.APIKey))},
		field{"max_tokens", later(count(&m.MaxTokens))},
	)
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
