package vm

import (
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Import implements object.Engine.
func (m *machine) Import(name string) (value, error) {
	t := m.t
	t.Owe(len(name) >> 5)
	if module := t.Modules.GetName(name); module.IsNone() {
		return value{}, notFound(t, name, "import of "+name+" halted; None in sys.modules")
	} else if module.Present() {
		return module, nil
	}
	if name == "" {
		return value{}, object.ValueErrorf("Empty module name")
	}
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	defer t.Leave()
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return m.load(name, value{})
	}
	parent, err := m.Import(name[:dot])
	if err != nil {
		return value{}, err
	}
	if module := t.Modules.GetName(name); module.Present() {
		return module, nil // the package has imported it
	}
	module, err := m.load(name, parent)
	if err != nil {
		return value{}, err
	}
	return module, t.SetAttr(parent, t.MakeStr(strings.Clone(name[dot+1:])), module)
}

// load finds and runs a module whose parent, if it has one, is loaded. No file can stand in for a standard module.
func (m *machine) load(name string, parent value) (value, error) {
	if spec := object.StandardModule(name); spec != nil {
		return m.loadStandard(spec)
	}
	return m.loadSource(name, parent)
}

func notFound(t *thread, name, message string) error {
	e := object.Errorf(object.ModuleNotFoundError, "%s", message)
	return e.With("msg", e.Args.Items[0]).With("name", t.NewStr(strings.Clone(name)))
}

// initialise runs a new module's body, during which sys.modules has it already.
func (m *machine) initialise(name string, module *object.Module, body func() error) (value, error) {
	t, key := m.t, m.t.MakeStr(strings.Clone(name))
	if err := t.Modules.SetStr(t, key, object.Ref(module)); err != nil {
		return value{}, err
	}
	if err := body(); err != nil {
		_, _ = t.Modules.Delete(t, object.Ref(key)) // the body's error matters more
		return value{}, err
	}
	return t.Modules.GetStr(key).Or(object.Ref(module)), nil
}

func (m *machine) loadStandard(spec *object.ModuleSpec) (value, error) {
	t, module := m.t, spec.New(m.t)
	return m.initialise(spec.Name, module, func() error {
		if spec.Init != nil {
			if err := spec.Init(t, module); err != nil {
				return err
			}
		}
		if spec.Source == "" {
			return nil
		}
		p, err := libraryProgram(t, spec)
		if err == nil {
			_, err = Run(t, newCode(t, p), module.Dict(), value{})
		}
		if err == nil {
			_, err = module.Dict().Delete(t, object.Ref(nameTypeChecking))
		}
		return err
	})
}

// nameTypeChecking guards the imports that only annotations need. It is no part of a library module's surface.
var nameTypeChecking = object.StaticStr("TYPE_CHECKING")

// libraryPrograms holds the compiled Source of each *object.ModuleSpec.
var libraryPrograms sync.Map

// libraryProgram compiles outside any session's budget: all share the result, and none must see who was first.
func libraryProgram(t *thread, spec *object.ModuleSpec) (*program, error) {
	if p, ok := libraryPrograms.Load(spec); ok {
		return p.(*program), nil
	}
	src := &source{filename: "<" + spec.Name + ">", text: spec.Source, isLibrary: true, isShared: true}
	p, err := compileProgram(object.NewThread(t.Host, budget.Limits{}), src, compile.Options{SkipAnnotations: true})
	if err != nil {
		return nil, err
	}
	shared, _ := libraryPrograms.LoadOrStore(spec, p)
	return shared.(*program), nil
}

// absoluteName resolves a relative import against the importing module's globals.
func absoluteName(globals *object.Dict, name string, level int) (string, error) {
	if level == 0 {
		return name, nil
	}
	var base string
	if own, ok := object.As[*object.Str](globals.GetStr(object.NamePackage)); ok {
		base = own.String()
	}
	if base == "" {
		return "", object.Errorf(object.ImportError, "attempted relative import with no known parent package")
	}
	for ; level > 1; level-- {
		dot := strings.LastIndexByte(base, '.')
		if dot < 0 {
			return "", object.Errorf(object.ImportError, "attempted relative import beyond top-level package")
		}
		base = base[:dot]
	}
	return strings.TrimSuffix(base+"."+name, "."), nil
}

var nameImport = object.StaticStr("__import__")

// importInstruction imports directly, unless the script has replaced __import__.
func (m *machine) importInstruction(f *frame, in *compile.Instr) (value, error) {
	// A bare name is a module that the syntax itself relies on, which no hook may replace.
	if support, ok := f.code.consts[in.C].Object().(*object.Str); ok {
		return m.importStatement(f.globals, support.String(), 0, false)
	}
	t, names := m.t, object.Self[*object.Tuple](f.code.consts[in.C]).Items
	name := object.Self[*object.Str](names[0]).String()
	hook, err := lookupIn(t, m.builtinsOf(f), nameImport)
	if err != nil {
		return value{}, err
	} else if hook.Absent() {
		return value{}, object.Errorf(object.ImportError, "__import__ not found")
	} else if native, ok := hook.Object().(*object.Builtin); ok && native.QualName() == nameImport.String() {
		return m.importStatement(f.globals, name, int(in.B), in.X != 0)
	}
	locals, from := object.None, object.None
	if !f.code.IsFunction {
		locals = f.namespace().Or(object.Ref(f.globals))
	}
	if len(names) > 1 {
		from = t.NewTuple(names[1:]...)
	}
	module, err := t.Call(hook, names[0], object.Ref(f.globals), locals, from, object.Int(int(in.B)))
	if from.IsNone() && in.X == 0 { // import a.b as c
		_, rest, more := strings.Cut(name, ".")
		for more && err == nil {
			var part string
			part, rest, more = strings.Cut(rest, ".")
			module, err = m.importFrom(module, t.MakeStr(strings.Clone(part)))
		}
	}
	return module, err
}

func (m *machine) importStatement(globals *object.Dict, name string, level int, wantsTop bool) (value, error) {
	name, err := absoluteName(globals, name, level)
	if err != nil {
		return value{}, err
	}
	module, err := m.Import(name)
	if top, _, dotted := strings.Cut(name, "."); err == nil && dotted && wantsTop {
		return m.Import(top)
	}
	return module, err
}

// ImportLike is __import__; globals may be nil.
func ImportLike(t *thread, globals *object.Dict, name string, level int, from []value) (value, error) {
	if globals == nil {
		globals = new(object.Dict)
	}
	m := machineOf(t)
	module, err := m.importStatement(globals, name, level, len(from) == 0)
	for i := 0; err == nil && i < len(from); i++ {
		if attribute, ok := object.As[*object.Str](from[i]); ok {
			_, err = m.attributeOrSubmodule(module, attribute)
		}
	}
	return module, err
}

func strAttribute(t *thread, v value, name *object.Str) string {
	attribute, _ := t.OptionalAttr(v, name)
	if s, ok := object.As[*object.Str](attribute); ok {
		return s.String()
	}
	return ""
}

// attributeOrSubmodule returns what `from module import name` means, or absent.
func (m *machine) attributeOrSubmodule(module value, name *object.Str) (value, error) {
	t := m.t
	v, err := t.OptionalAttr(module, name)
	if err != nil || v.Present() {
		return v, err
	}
	full := strAttribute(t, module, object.NameName) + "." + name.String()
	v, err = m.Import(full)
	if e := object.Catch(err); e != nil && e.Type() == object.ModuleNotFoundError {
		if missing, ok := object.As[*object.Str](e.Field("name")); ok && missing.String() == full {
			return value{}, nil
		}
	}
	return v, err
}

func (m *machine) importFrom(module value, name *object.Str) (value, error) {
	t := m.t
	v, err := m.attributeOrSubmodule(module, name)
	if err != nil || v.Present() {
		return v, err
	}
	moduleName, location, path := strAttribute(t, module, object.NameName), "unknown location", object.None
	if file := fileOf(t, module); file != "" {
		location, path = file, t.NewStr(file)
	}
	origin := "'" + moduleName + "'"
	if isInitialising(t, module) {
		origin = "partially initialized module " + origin + " (most likely due to a circular import)"
	}
	e := object.Errorf(object.ImportError, "cannot import name '%s' from %s (%s)", name, origin, location)
	e = e.With("msg", e.Args.Items[0]).With("name", t.NewStr(moduleName)).With("name_from", object.Ref(name)).With("path", path)
	return value{}, withAdvice(t, e, moduleName+"."+name.String(), "")
}

// publicNames returns the names that `from module import *` binds.
func publicNames(t *thread, module value) (value, error) {
	if all, err := t.OptionalAttr(module, object.NameAll); err != nil || all.Present() {
		return all, err
	}
	namespace := object.DictOf(module)
	if namespace == nil {
		return value{}, object.Errorf(object.ImportError, "from-import-* object has no __dict__ and no __all__")
	}
	names := t.NewList(nil)
	for key := range namespace.All() {
		if s, ok := object.As[*object.Str](key); !ok || !strings.HasPrefix(s.String(), "_") {
			if err := names.Append(t, key); err != nil {
				return value{}, err
			}
		}
	}
	if own, ok := module.Object().(*object.Module); ok {
		for _, name := range own.ForwardedNames() {
			if !strings.HasPrefix(name, "_") {
				names.Items = append(names.Items, t.NewStr(name))
			}
		}
	}
	return object.Ref(names), nil
}

func (m *machine) importStar(f *frame, module value) error {
	t, namespace := m.t, f.namespace().Or(object.Ref(f.globals))
	names, err := publicNames(t, module)
	if err != nil {
		return err
	}
	return t.Each(names, func(key value) error {
		name, ok := object.As[*object.Str](key)
		if !ok {
			return object.TypeErrorf("Item in %s.__all__ must be str, not %s", strAttribute(t, module, object.NameName), key.TypeName())
		}
		v, err := m.attributeOrSubmodule(module, name)
		if err == nil && v.Absent() {
			err = object.NoAttribute(module, name)
		}
		if err != nil {
			return err
		}
		return t.SetItem(namespace, key, v)
	})
}
