package checkpoint

import (
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/sys"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// place is an object as importing the standard library leaves it. It never changes, so sessions can share it.
type place struct {
	// value is the object in the session that the catalog was made from.
	value value
	// A namespace knows a child by its label. Anything else knows it by a position: from 0 up in its state, from -1 down in its arguments.
	parent   *place
	label    string
	position int
	// module is the one from which the place is reached, and homes lists the public names of a module's own member.
	module, homes string

	tag         byte
	recipe      string
	args, state []child
	// keys gives the positions in a namespace's state, which has only its values. It is nil for anything else.
	keys map[string]int
}

// child is a place, or else a constant.
type child struct {
	place    *place
	constant value
}

// catalog is all the places of a session that has only imported standard modules. The first is sys.modules.
type catalog struct {
	places []*place
	// constants has the module and name of each str that is a module's member. Some are told from other text by `is`.
	constants map[*object.Header][2]string
}

func isConstant(v value) bool {
	switch v.Object().(type) {
	case *object.Str, *object.Bytes, *object.BigInt, *vm.Code:
		return true
	}
	return v.IsShared()
}

func sameConstant(a, b value) bool {
	switch x := a.Object().(type) {
	case *object.Str:
		y, ok := b.Object().(*object.Str)
		return ok && x.String() == y.String()
	case *object.Bytes:
		y, ok := b.Object().(*object.Bytes)
		return ok && x.String() == y.String()
	case *object.BigInt:
		y, ok := b.Object().(*object.BigInt)
		return ok && x.Big().Cmp(y.Big()) == 0
	case *vm.Code:
		y, ok := b.Object().(*vm.Code)
		return ok && x.IsLike(y)
	}
	return a.Is(b)
}

// namespaceOf returns v as a dict whose keys are all names, or nil.
func (s describer) namespaceOf(v value) *object.Dict {
	d, ok := v.Object().(*object.Dict)
	if !ok || d == s.globals {
		return nil
	}
	for key := range d.All() {
		if text, _ := textOf(key); text == "" {
			return nil
		}
	}
	return d
}

// newCatalog goes breadth first, so that each place has a short path.
func newCatalog(s describer) *catalog {
	root := &place{value: object.Ref(s.t.Modules), module: "sys"}
	c, known := &catalog{[]*place{root}, map[*object.Header][2]string{}}, map[*object.Header]*place{&s.t.Modules.Header: root}
	childOf := func(parent *place, v value, label string, position int) child {
		owner := parent.parent
		isMember := owner != nil && owner.parent == root
		if isConstant(v) {
			if isMember && v.Present() && v.IsShared() && v.Type() == object.StrType && !object.IsDunder(label) {
				c.constants[object.HeaderOf(v)] = [2]string{owner.label, label}
			}
			return child{constant: v}
		}
		p := known[object.HeaderOf(v)]
		if p == nil {
			p = &place{value: v, parent: parent, label: label, position: position, module: parent.module}
			if parent == root {
				p.module = publicName(s.t, label, "")
			}
			known[object.HeaderOf(v)], c.places = p, append(c.places, p)
		}
		if isMember && p.parent != root && strings.Count(p.homes, " ") < 4 {
			p.homes = strings.TrimSpace(p.homes + " " + publicName(s.t, owner.label, label) + ":" + label)
		}
		return child{place: p}
	}
	for next := 0; next < len(c.places); next++ {
		p := c.places[next]
		if namespace := s.namespaceOf(p.value); namespace != nil {
			p.tag, p.keys = tagDict, make(map[string]int, namespace.Len())
			for key, v := range namespace.All() {
				label, _ := textOf(key)
				p.keys[label], p.state = len(p.state), append(p.state, childOf(p, v, label, 0))
			}
			continue
		}
		d := s.describe(p.value)
		p.tag, p.recipe = d.tag, d.name
		for i, v := range d.args {
			p.args = append(p.args, childOf(p, v, "", -1-i))
		}
		for i, v := range d.state {
			p.state = append(p.state, childOf(p, v, "", i))
		}
	}
	return c
}

// publicName returns the module that scripts know a member of a private one from. Any member will do if it is "".
func publicName(t *thread, module, member string) string {
	if !strings.HasPrefix(module, "_") && !strings.Contains(module, "._") {
		return module
	}
	for _, v := range t.Modules.All() {
		m, ok := v.Object().(*object.Module)
		if !ok || m.Spec() == nil {
			continue
		}
		forwards := func(name string) bool { return m.ForwardSource(name) == module }
		if forwards(member) || member == "" && slices.ContainsFunc(m.ForwardedNames(), forwards) {
			return m.Spec().Name
		}
	}
	return module
}

// member returns a module's member if it has the same text, and otherwise that text.
func (c *catalog) member(module, name, text value) value {
	if m, ok := c.find([]value{module}).Object().(*object.Module); ok && name.Type() == object.StrType {
		if own := m.Dict().GetStr(object.Self[*object.Str](name)); sameConstant(text, own) {
			return own
		}
	}
	return text
}

// find returns the object at the end of a path, or absent. A function that was in Python when it was saved may be native now.
func (c *catalog) find(path []value) value {
	p := c.places[0]
	for i, step := range path {
		children, position := p.state, int(step.SmallInt())
		if label, isLabel := textOf(step); isLabel {
			var found bool
			if position, found = p.keys[label]; !found {
				return value{}
			}
		} else if position < 0 {
			children, position = p.args, -1-position
		}
		if position >= len(children) {
			return value{}
		}
		if found := children[position]; found.place == nil {
			if _, isNative := found.constant.Object().(*object.Builtin); isNative && p.keys != nil && i == len(path)-1 {
				return found.constant
			}
			return value{}
		}
		p = children[position].place
	}
	return p.value
}

// rehash mends the library's own tables once their keys have been given other ids.
func (c *catalog) rehash(t *thread) error {
	for _, p := range c.places {
		var err error
		switch table := p.value.Object().(type) {
		case *object.Dict:
			if p.keys == nil && p.tag == tagDict {
				err = fillDictAfresh(t, table, describer{t: t}.describeDict(table).state)
			}
		case *object.Set:
			err = fillSetAfresh(t, table, describer{t: t}.describeSet(table).state[stateOwn+setHeader:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// importedModules returns the standard modules in sys.modules, in the order in which they were imported.
func importedModules(t *thread) (names []string) {
	for key, v := range t.Modules.All() {
		name, _ := textOf(key)
		if m, ok := v.Object().(*object.Module); ok && m.Spec() != nil && m.Spec() == object.StandardModule(name) && name != "builtins" {
			names = append(names, name)
		}
	}
	return names
}

// freshCatalogs holds the latest results of freshCatalog, since a session saves the same imports after each call.
var freshCatalogs struct {
	sync.Mutex
	byImports map[string]*catalog
}

// freshCatalog returns the catalog of a new session that has imported some modules. The library bounds the work.
func freshCatalog(modules, path []string) (*catalog, error) {
	const maxKept = 16
	key := strings.Join(modules, " ") + "\x00" + strings.Join(path, "\x00")
	freshCatalogs.Lock()
	c := freshCatalogs.byImports[key]
	freshCatalogs.Unlock()
	if c != nil {
		return c, nil
	}
	twin := interp.New(new(mutedHost), budget.Limits{})
	sys.SettingsOf(twin.Thread).Path = path
	for _, name := range modules {
		if _, err := twin.Import(name); err != nil {
			return nil, err
		}
	}
	c = newCatalog(describer{twin.Thread, twin.Globals})
	freshCatalogs.Lock()
	defer freshCatalogs.Unlock()
	if freshCatalogs.byImports == nil || len(freshCatalogs.byImports) >= maxKept {
		freshCatalogs.byImports = map[string]*catalog{}
	}
	freshCatalogs.byImports[key] = c
	return c, nil
}
