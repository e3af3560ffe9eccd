package object

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Module is a Python module.
type Module struct {
	Header
	dict *Dict
	spec *ModuleSpec
	// class is set once a script has assigned to __class__.
	class *Type
}

// NewModule makes a module around a namespace.
func (t *Thread) NewModule(namespace *Dict) *Module {
	t.Note(32)
	return &Module{dict: namespace}
}

// Type implements Object.
func (m *Module) Type() *Type { return cmp.Or(m.class, ModuleType) }

// SetType makes the module an instance of a subclass of ModuleType that has no slots.
func (m *Module) SetType(class *Type) { m.class = class }

// Walk implements Object.
func (m *Module) Walk(w *Walker) {
	w.Add(32)
	Visit(w, m.dict)
	Visit(w, m.class)
}

// Dict returns the module's namespace.
func (m *Module) Dict() *Dict { return m.dict }

// Name returns __name__, or "?".
func (m *Module) Name() string {
	if s, ok := As[*Str](m.dict.GetStr(NameName)); ok {
		return s.s
	}
	return "?"
}

// Spec returns what a standard module was made from, or nil.
func (m *Module) Spec() *ModuleSpec { return m.spec }

// ForwardedNames returns the attributes that are loaded on first use, sorted.
func (m *Module) ForwardedNames() []string {
	if m.spec == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(m.spec.forwards))
}

// builtInEverywhere lists the modules that have no __file__. The others name one that does not exist,
// since packages look at its folder to tell the standard library from other code.
var builtInEverywhere = strings.Fields("atexit builtins errno faulthandler gc itertools marshal pwd sys time")

func (m *Module) missingAttr(t *Thread, name *Str) (Value, error) {
	if m.spec != nil {
		if source, ok := m.spec.forwards[name.s]; ok {
			v, err := t.Import(source)
			if err == nil && source != m.spec.Name+"."+name.s {
				v, err = t.GetAttr(v, name)
			}
			if err == nil {
				err = m.dict.SetStr(t, name, v)
			}
			return v, err
		}
	}
	if m.spec != nil && name.s == NameFile.s && !slices.Contains(builtInEverywhere, m.spec.Name) {
		return t.NewStr("/usr/lib/python3.14/" + strings.ReplaceAll(m.spec.Name, ".", "/") + ".py"), nil
	}
	if hook := m.dict.GetStr(NameGetAttr); hook.Present() {
		return t.Call(hook, Ref(name))
	}
	return Value{}, nil
}

// ModuleSpec describes a standard module, once for all sessions. A session's
// copy gets the members from Define, then runs Init, then Source. Each is optional.
type ModuleSpec struct {
	// Name is the full dotted name. One that starts with an underscore is not listed to the model.
	Name   string
	Define func(*ModuleDef)
	Init   func(t *Thread, m *Module) error
	// Source is Python, compiled once a process.
	Source string
	// Unlisted is for a module that packages need and scripts seldom do. It is not named to the model, and a tool may take its name.
	Unlisted bool
	// Refuses is for a module that exists only so that it can be imported, and raises an error on use. It is unlisted too.
	Refuses bool

	once     sync.Once
	members  *Dict
	forwards map[string]string
}

// Members returns the frozen namespace that Define builds.
func (s *ModuleSpec) Members() *Dict {
	s.once.Do(func() {
		d := &ModuleDef{spec: s}
		d.Value("__name__", Ref(StaticStr(s.Name)))
		for _, name := range [...]string{"__doc__", "__package__", "__loader__", "__spec__"} {
			d.Value(name, None)
		}
		if s.Define != nil {
			s.Define(d)
		}
		s.members = d.members.finish()
	})
	return s.members
}

// New makes a session's copy of the module, without running Init or Source.
func (s *ModuleSpec) New(t *Thread) *Module {
	m := t.NewModule(t.NewDictLike(s.Members(), s.members.values))
	m.spec = s
	return m
}

// ModuleDef collects the members of a native module.
type ModuleDef struct {
	spec    *ModuleSpec
	members frozenDictBuilder
}

// Value adds an attribute, which must be inline or frozen.
func (d *ModuleDef) Value(name string, value Value) { d.members.add(StaticStr(name), value) }

// Doc sets __doc__.
func (d *ModuleDef) Doc(text string) { d.Value("__doc__", Ref(StaticStr(text))) }

// Func adds a function; the signature is as for NewBuiltin.
func (d *ModuleDef) Func(signature string, fn Func) *Builtin {
	b := NewBuiltin(signature, fn)
	b.Module = d.spec.Name
	d.Value(b.Name, Ref(b))
	return b
}

// Type adds native types under their own names.
func (d *ModuleDef) Type(types ...*Type) {
	for _, typ := range types {
		d.Value(typ.Name, Ref(typ))
	}
}

// Forward adds attributes that come from another module, which is imported
// when one of them is first used. It keeps a cold part from slowing the import.
func (d *ModuleDef) Forward(module string, names ...string) {
	if d.spec.forwards == nil {
		d.spec.forwards = map[string]string{}
	}
	for _, name := range names {
		d.spec.forwards[name] = module
	}
}

// Submodules makes modules of this package its attributes, imported when they are first used.
func (d *ModuleDef) Submodules(names ...string) {
	for _, name := range names {
		d.Forward(d.spec.Name+"."+name, name)
	}
}

// Exports sets __all__.
func (d *ModuleDef) Exports(names ...string) {
	items := make([]Value, len(names))
	for i, name := range names {
		items[i] = Ref(StaticStr(name))
	}
	d.Value("__all__", Ref(StaticTuple(items...)))
}

var standardModules = map[string]*ModuleSpec{}

// RegisterModule adds modules to the standard library. Call it from init.
func RegisterModule(specs ...*ModuleSpec) {
	for _, spec := range specs {
		standardModules[spec.Name] = spec
	}
}

// StandardModule returns the module with a full dotted name, or nil.
func StandardModule(name string) *ModuleSpec { return standardModules[name] }

// StandardModuleNames returns the name of every standard module, sorted.
func StandardModuleNames() []string { return slices.Sorted(maps.Keys(standardModules)) }
