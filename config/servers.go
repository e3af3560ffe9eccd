package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/tool"
)

// Server is an entry of mcpServers. It has a Command or a URL.
type Server struct {
	// Name is the entry's key, and the source of its tools.
	Name string
	// Type is "stdio", "http" (streamable), "sse" or "ws".
	Type string
	// Command is a name to look up in PATH, or an absolute path.
	Command string
	Args    []string
	// Env holds env, and beneath it the variables of envFile.
	Env map[string]string
	// Dir is cwd. The default is the configuration's directory.
	Dir     string
	URL     string
	Headers map[string]string
	// HeadersHelper is a shell command, as it is written, that prints more headers.
	HeadersHelper string
	OAuth         OAuth
	// Timeout is the longest that a call may take. Zero sets no limit.
	Timeout time.Duration
	// Err says why this server cannot be started, such as an unset variable or a confinement
	// that sandboa cannot give. It does not concern the others.
	Err error
}

func (c decoder) readServer(n node) error {
	s := Server{Name: n.key, Dir: n.document.projectDir()}
	n.unset = &s.Err
	var envFile string
	enabled, disabled := true, false
	confined := !n.member("sandbox").isNull() && !n.member("sandbox").isFalse() // unless sandboxEnabled says otherwise
	var allowed, hidden, policies, permissions []node
	var requestTimeout time.Duration
	collect := func(into *[]node) reader { return func(n node) error { *into = append(*into, n); return nil } }
	transport := choice(&s.Type, "stdio", "http", "streamable-http", "sse", "ws")
	fields := []field{
		{"type", transport},
		{"command", text(&s.Command)},
		{"args", list(&s.Args, word)},
		{"env", table(&s.Env)},
		{"envFile", hostPath(&envFile)},
		{"cwd", hostPath(&s.Dir)},
		{"url", webOrSocketAddress(&s)},
		{"headers", table(&s.Headers)},
		{"headersHelper", shellLine(&s.HeadersHelper)},
		{"oauth", c.readOAuth(&s.OAuth)},
		{"auth", c.readOAuth(&s.OAuth)},
		{"timeout", c.readMilliseconds(&s.Timeout)},
		{"request_timeout_ms", c.readMilliseconds(&requestTimeout)},
		{"tools", collect(&policies)},
		{"toolPermissions", collect(&permissions)},
		{"enabled", boolean(&enabled)},
		{"disabled", boolean(&disabled)},
		{"disabledTools", collect(&hidden)},
		{"autoApprove", collect(&allowed)},
		{"alwaysAllow", collect(&allowed)},
		{"sandboxEnabled", boolean(&confined)},
		{"sandbox", ignored},
	}
	err := n.openSection(fields, func(member node) error {
		switch foldKey(member.key) {
		case "transport", "transporttype":
			return transport(member)
		case "serverurl":
			return webOrSocketAddress(&s)(member)
		case "name", "description", "version", "gallery", "dev", "alwaysload", "displayname", "discoverycache", "role", "bareelicitationcapability":
			// These are for a client's own interface.
		default:
			return n.unknownKey(member, fields)
		}
		return nil
	})
	if err != nil || disabled || !enabled {
		return err
	}
	if err := c.completeServer(n, &s); err != nil {
		return err
	}
	if confined && s.Command != "" {
		s.Err = n.errorf(`it asks to be confined, which sandboa cannot do for a server; ` +
			`put a confining program such as a container in "command", or set "sandboxEnabled": false to run it with all your rights`)
	}
	if envFile != "" && !n.document.sealed {
		c.guarded = append(c.guarded, envFile)
		if variables, err := n.document.readEnvFile(envFile); err != nil {
			s.Err = cmp.Or(s.Err, n.errorf("envFile: %w", err))
		} else {
			maps.Copy(variables, s.Env)
			s.Env = variables
		}
	}
	if s.HeadersHelper != "" && s.URL != "" {
		c.completeHelper(n.document, &s)
	}
	s.Timeout = cmp.Or(s.Timeout, min(requestTimeout, maxRequestTimeout))
	err = cmp.Or(
		c.addServerRules(s.Name, hidden, allowed),
		n.readAll(policies, func(n node) error { return c.readToolPolicies(s.Name, n) }),
		n.readAll(permissions, func(n node) error { return c.readToolPermissions(s.Name, n) }),
	)
	c.Servers = append(c.Servers, s)
	return err
}

func (c decoder) addServerRules(server string, hidden, allowed []node) error {
	for _, n := range hidden {
		if err := c.addServerRule(server, n, tool.Hide); err != nil {
			return err
		}
	}
	for _, n := range allowed {
		switch n.kind() {
		case 'f':
		case '[', '"':
			if err := c.addServerRule(server, n, tool.Permit); err != nil {
				return err
			}
		default:
			c.Warnings = append(c.Warnings, n.errorf(`this allows nothing; list the tools' names, or "*" for all`).Error())
		}
	}
	return nil
}

func (c decoder) completeServer(n node, s *Server) error {
	if s.Type == "streamable-http" || s.Type == "" && s.Command == "" {
		s.Type = "http"
	}
	s.Type = cmp.Or(s.Type, "stdio")
	switch {
	case slices.ContainsFunc(c.Servers, func(other Server) bool { return other.Name == s.Name }):
		return n.errorf("it is given twice; remove one")
	case s.Name == "":
		return n.errorf("a server needs a name")
	case (s.Command == "") == (s.URL == ""):
		return n.errorf(`a server needs either "command" or "url"`)
	case s.Type == "stdio" && s.Command == "":
		return n.errorf(`a server of type stdio needs "command"`)
	case s.Type != "stdio" && s.URL == "":
		return n.errorf(`a server of type %s needs "url"`, s.Type)
	}
	if strings.ContainsAny(s.Command, `/\`) {
		program := (&document{dir: n.document.projectDir()}).resolve(s.Command)
		if c.guarded = append(c.guarded, program); !strings.Contains(s.Command, " ") {
			s.Command = program
		}
	}
	return nil
}

func webOrSocketAddress(s *Server) reader {
	return func(n node) error {
		if err := text(&s.URL)(n); err != nil || strings.HasPrefix(s.URL, "ws://") || strings.HasPrefix(s.URL, "wss://") {
			return err
		}
		return webAddress(&s.URL)(n)
	}
}

// word reads a string, or a number or boolean as its text.
func word(into *string) reader {
	return func(n node) (err error) {
		*into, err = n.scalar("a string")
		return err
	}
}

func table(into *map[string]string) reader {
	return func(n node) error {
		*into = map[string]string{}
		return n.eachMember(func(member node) (err error) {
			if !member.isNull() {
				(*into)[member.key], err = member.scalar("a string")
			}
			return err
		})
	}
}
