package stub

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/tool"
)

// Names remembers what each name has meant, so that none ever moves to another tool. The
// zero value is ready to use. It is safe for concurrent use, and must not be copied.
type Names struct {
	lock           sync.Mutex
	python, direct namespace
}

// Naming is what a tool is called. A tool that has a source always has its
// qualified name: as Alias where its bare name exists, and otherwise as Name.
type Naming struct{ Name, Alias string }

// identity tells tools apart. A user's may have the source and name of one of a session's own.
type identity struct {
	source, name string
	own          bool
}

type namespace struct {
	owners map[string]identity
	// The names that each tool has been given.
	qualified, bare map[identity]string
}

// spelling returns the nth candidate, from 1, for a name.
type spelling func(name string, n int) string

// CheckDistinct refuses two tools of one source and name.
func CheckDistinct(tools []*tool.Tool) error {
	seen := make(map[identity]bool, len(tools))
	for _, t := range tools {
		id := identity{source: t.Source, name: t.Name}
		if seen[id] {
			return fmt.Errorf("two tools are named %q", t.Name)
		}
		seen[id] = true
	}
	return nil
}

// Reserve keeps a name in Python for the tool that it has meant in another process, unless it is taken already.
func Reserve(n *Names, name, source, tool string) {
	n.lock.Lock()
	defer n.lock.Unlock()
	n.python.prepare()
	if _, taken := n.python.owners[name]; !taken {
		n.python.owners[name] = identity{source: source, name: tool}
	}
}

func (s *namespace) prepare() {
	if s.owners == nil {
		*s = namespace{map[string]identity{}, map[identity]string{}, map[identity]string{}}
	}
}

// inPython names the tools in Python. No tool takes a name that is reserved.
func (n *Names) inPython(tools []*tool.Tool, reserved func(string) bool) []Naming {
	n.lock.Lock()
	defer n.lock.Unlock()
	return n.python.assign(tools, 0, func(name string, n int) string {
		id := identifier(name)
		if reserved(id) {
			id += "_"
		}
		if n > 1 {
			id = strings.TrimSuffix(id, "_") + "_" + strconv.Itoa(n)
		}
		return id
	})
}

// maxNameLength is the shortest of the providers' limits.
const maxNameLength = 64

// Direct gives the tools names that every provider accepts. A session's own tools come first.
func (n *Names) Direct(own, others []*tool.Tool) ([]Naming, error) {
	if err := CheckDistinct(others); err != nil {
		return nil, err
	}
	n.lock.Lock()
	defer n.lock.Unlock()
	return n.direct.assign(append(own[:len(own):len(own)], others...), len(own), func(name string, n int) string {
		name = strings.Map(func(r rune) rune {
			if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
				return r
			}
			return '_'
		}, name)
		suffix := ""
		if n > 1 {
			suffix = "_" + strconv.Itoa(n)
		}
		return name[:min(len(name), maxNameLength-len(suffix))] + suffix
	}), nil
}

// assign gives out the qualified names before the bare ones, and within each kind
// the names that need no change before the rest. The first own tools are a session's own.
func (s *namespace) assign(tools []*tool.Tool, own int, spell spelling) []Naming {
	s.prepare()
	ids := make([]identity, len(tools))
	for i, t := range tools {
		ids[i] = identity{t.Source, t.Name, i < own}
	}
	for _, unchanged := range []bool{true, false} {
		for _, id := range ids {
			wanted := id.name
			if id.source != "" {
				wanted = id.source + "_" + id.name
			}
			if s.qualified[id] == "" {
				s.qualified[id] = s.claim(id, wanted, spell, unchanged, func(identity) bool { return true })
			}
		}
	}
	hasBare := uncontested(tools)
	for _, unchanged := range []bool{true, false} {
		for i, id := range ids {
			if hasBare[i] && s.bare[id] == "" {
				s.bare[id] = s.claim(id, id.name, spell, unchanged, func(owner identity) bool { return owner.source == id.source })
			}
		}
	}
	names := make([]Naming, len(tools))
	for i, id := range ids {
		names[i] = Naming{Name: s.qualified[id]}
		if hasBare[i] && s.bare[id] != "" {
			names[i] = Naming{Name: s.bare[id], Alias: s.qualified[id]}
		}
	}
	return names
}

// claim takes the first free candidate, passing over those whose owners yield to a number. With unchanged, it takes only wanted itself.
func (s *namespace) claim(id identity, wanted string, spell spelling, unchanged bool, passOver func(owner identity) bool) string {
	for n := 1; ; n++ {
		name := spell(wanted, n)
		owner, taken := s.owners[name]
		switch {
		case taken && owner == id && name != s.qualified[id] && (!unchanged || name == wanted): // it was reserved
			return name
		case unchanged && (taken || name != wanted):
			return ""
		case !taken:
			s.owners[name] = id
			return name
		case !passOver(owner):
			return ""
		}
	}
}

// uncontested reports which tools of a source may also go by their bare name.
func uncontested(tools []*tool.Tool) []bool {
	ids := make([]string, len(tools))
	firstSource, contested := make(map[string]string, len(tools)), map[string]bool{}
	for i, t := range tools {
		ids[i] = identifier(t.Name)
		if source, taken := firstSource[ids[i]]; !taken {
			firstSource[ids[i]] = t.Source
		} else if source != t.Source {
			contested[ids[i]] = true
		}
	}
	hasBare := make([]bool, len(tools))
	for i, t := range tools {
		hasBare[i] = t.Source != "" && !t.Qualified && !contested[ids[i]]
	}
	return hasBare
}

// Meant returns the names of the tools that would have a bare name if it were not in doubt.
func (s *Set) Meant(bare string) (names []string) {
	for _, stub := range s.Stubs {
		if id := identifier(stub.Tool.Name); (id == bare || id+"_" == bare) && stub.Function.Name != bare && stub.Tool.Source != "" {
			names = append(names, stub.Function.Name)
		}
	}
	return names
}

// DirectName returns the name under which the model is offered a stub's tool as one of its own.
func (n *Names) DirectName(stub Stub) string {
	n.lock.Lock()
	defer n.lock.Unlock()
	id := identity{source: stub.Tool.Source, name: stub.Tool.Name}
	if bare := n.direct.bare[id]; bare != "" && stub.Alias != "" {
		return bare
	}
	return cmp.Or(n.direct.qualified[id], stub.Tool.Name)
}
