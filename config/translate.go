package config

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/sandbox"
)

// The keys of the form in which agents of the Zeta Alpha SDK are configured.
const (
	zetaRoot    = "agent_configuration"
	zetaREPL    = "repl_provider_configuration"
	zetaTools   = "tools_provider_configuration"
	zetaSandbox = "monty_repl_sandbox_configuration"
)

var blanksAndComments = lazy.Regexp(`^(?:\s+|//.*|/\*(?s:.*?)\*/)*`)

// withBraces encloses a section that was pasted on its own. It adds no line, so errors keep their line numbers.
func withBraces(text []byte) []byte {
	leading := blanksAndComments().Find(text)
	rest := text[len(leading):]
	if !bytes.HasPrefix(rest, []byte(`"`)) {
		return text
	}
	return slices.Concat(leading, []byte("{"), rest, []byte("}"+lineEnd(text)))
}

// translation is a document in the one schema that decoding and the review for trust know.
type translation struct {
	root node
	// zeta tells that the file has Zeta Alpha's form, where the REPL and the sandbox are off unless set.
	zeta bool

	sections, sandboxes, servers []node
	listsSandboxes               bool
	given                        map[slot]string // the path of what fills each
}

type slot struct {
	list *[]node
	key  string
}

// translate turns the spellings of Zeta Alpha and of VS Code into the schema's. A node
// that is moved gets the schema's key, and keeps the path and line that errors name.
func (d *document) translate() (*translation, error) {
	t, root := &translation{given: map[slot]string{}}, d.rootNode()
	servers := func(n node) error {
		return n.eachMember(func(entry node) error { t.servers = append(t.servers, entry); return nil })
	}
	var fields []field
	for _, section := range (decoder{}).sections() {
		switch section.key {
		case "sandboxes":
			section.read = t.addSandboxes
		case "mcpServers":
			section.read = servers
		default:
			section.read = func(n node) error { return t.add(&t.sections, section.key, n) }
		}
		fields = append(fields, section)
	}
	zeta := []field{
		{zetaREPL, t.offUnlessSet(&t.sections, "repl")},
		{zetaTools, func(n node) error { return t.add(&t.sections, "tools", n) }},
		{zetaSandbox, t.offUnlessSet(&t.sandboxes, embedded)},
	}
	fields = append(append(fields, field{zetaRoot, func(n node) error { t.zeta = true; return n.section(zeta...) }}), zeta...)
	// VS Code's mcp.json, and the same inside its settings.json.
	vsCode := []field{{"servers", servers}, {"inputs", ignored}}
	if d.has("servers") {
		// Its rules concern only the servers that ask to be confined, and those are refused.
		vsCode = append(vsCode, field{"sandbox", func(n node) error { return n.section(field{"filesystem", ignored}, field{"network", ignored}) }})
	}
	fields = append(append(fields, vsCode...), field{"mcp", func(n node) error { return n.section(vsCode...) }}, field{"$schema", ignored})
	if err := root.section(fields...); err != nil {
		return nil, err
	}

	if t.zeta && !slices.ContainsFunc(t.sections, hasKey("repl")) {
		t.sections = append(t.sections, root.object("repl", root.literal("enabled", hujson.Bool(false))))
	}
	if !t.listsSandboxes && len(t.sandboxes) == 0 {
		t.sandboxes = []node{root.literal(embedded, hujson.Bool(!t.zeta))}
	}
	t.root = root.object("", append(t.sections, root.object("sandboxes", t.sandboxes...), root.object("mcpServers", t.servers...))...)
	return t, nil
}

func (t *translation) addSandboxes(n node) error {
	t.listsSandboxes = true
	return n.eachMember(func(entry node) error { return t.add(&t.sandboxes, sandbox.CanonicalName(entry.key), entry) })
}

func (t *translation) offUnlessSet(into *[]node, key string) reader {
	return func(n node) error {
		t.zeta = true
		if n.kind() != '{' {
			return t.add(into, key, n)
		}
		members, err := n.members()
		if err != nil {
			return err
		}
		members = slices.DeleteFunc(members, func(member node) bool { return hasKey("enabled")(member) && member.isNull() })
		if !slices.ContainsFunc(members, hasKey("enabled")) {
			members = append(members, n.literal("enabled", hujson.Bool(false)))
		}
		return t.add(into, key, n.object(key, members...))
	}
}

// add gives a section or a sandbox the schema's key, which only one may have.
func (t *translation) add(into *[]node, key string, n node) error {
	if earlier, given := t.given[slot{into, key}]; given {
		return n.errorf("it sets the same thing as %s; remove one", visible(earlier))
	}
	n.key, t.given[slot{into, key}] = key, n.path
	*into = append(*into, n)
	return nil
}

// object makes an object that the file does not spell out, at n's place.
func (n node) object(key string, members ...node) node {
	n.Value, n.key, n.translated = &hujson.Value{Value: new(hujson.Object)}, key, members
	return n
}

// literal makes a value that the file does not spell out, at n's place.
func (n node) literal(key string, value hujson.Literal) node {
	n.Value, n.key, n.translated = &hujson.Value{Value: value}, key, nil
	return n
}

// respell is the way back, for an edit: it leads the schema's keys to Zeta Alpha's sections, in a file that uses those.
func (d *document) respell(keys []string) []string {
	section, depth := "", 1
	switch {
	case keys[0] == "repl":
		section = zetaREPL
	case keys[0] == "tools":
		section = zetaTools
	case keys[0] == "sandboxes" && len(keys) > 1 && sandbox.CanonicalName(keys[1]) == embedded:
		section, depth = zetaSandbox, 2
	}
	switch {
	case section == "" || d.has(keys[:depth]...):
		return keys
	case d.has(section), d.isZeta() && !d.has(zetaRoot):
		return append([]string{section}, keys[depth:]...)
	case d.has(zetaRoot):
		return append([]string{zetaRoot, section}, keys[depth:]...)
	}
	return keys
}

func (d *document) isZeta() bool {
	return d.has(zetaRoot) || d.has(zetaREPL) || d.has(zetaSandbox)
}
