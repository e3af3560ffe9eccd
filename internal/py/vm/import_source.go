package vm

import "github.com/sandboa/sandboa/internal/py/object"

var (
	nameSpec         = object.StaticStr("__spec__")
	nameInitializing = object.StaticStr("_initializing")
)

// loadSource has importlib find and run a module that is not standard. parent is absent for a top-level one.
func (m *machine) loadSource(name string, parent value) (value, error) {
	t, path := m.t, object.None
	if parent.Present() {
		var err error
		if path, err = t.OptionalAttr(parent, object.NamePath); err != nil {
			return value{}, err
		}
	}
	if path.Absent() {
		if fileOf(t, parent) == "" {
			return value{}, missingModule(t, name)
		}
		return value{}, notFound(t, name, "No module named '"+name+"'; '"+strAttribute(t, parent, object.NameName)+"' is not a package")
	}
	load, err := t.ImportFrom("importlib.machinery", "_load")
	if err != nil {
		return value{}, err
	}
	module, err := t.Call(load, t.NewStr(name), path)
	if err == nil && module.IsNone() {
		err = missingModule(t, name)
	}
	return module, err
}

// fileOf returns the file that a module was loaded from, or "".
func fileOf(t *thread, module value) string {
	if m, ok := module.Object().(*object.Module); ok && m.Spec() != nil {
		return ""
	}
	return strAttribute(t, module, object.NameFile)
}

// isInitialising reports whether a module's source is still running.
func isInitialising(t *thread, module value) bool {
	spec, _ := t.OptionalAttr(module, nameSpec)
	if spec.Absent() {
		return false
	}
	running, _ := t.OptionalAttr(spec, nameInitializing)
	return running.Is(object.True)
}
