package pickle

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Classes and functions are written as their names, and found again by them.

var (
	nameImport   = object.StaticStr("__import__")
	nameModule   = object.StaticStr("__module__")
	nameQualName = object.StaticStr("__qualname__")
	nameBuiltins = object.StaticStr("builtins")
)

// Protocols below 3 spell names as Python 2 did.
var (
	oldModules  = map[string]string{"__builtin__": "builtins", "copy_reg": "copyreg", "exceptions": "builtins", "_codecs": "codecs"}
	oldBuiltins = map[string]string{"xrange": "range", "unicode": "str", "long": "int"}
)

// imported returns the entry of sys.modules, which is imported if there is none.
func imported(t *thread, name value) (value, error) {
	if text, ok := name.Object().(*object.Str); ok {
		if module := t.Modules.GetStr(text); module.Given() {
			return module, nil
		}
	}
	if _, err := t.Call(t.Builtins.GetStr(nameImport).Or(object.None), name); err != nil {
		return value{}, err
	}
	return t.GetItem(object.Ref(t.Modules), name)
}

// lookUp follows a dotted path from a module.
func lookUp(t *thread, module value, path *object.Str) (value, error) {
	found, err := imported(t, module)
	for from, text := 0, path.String(); err == nil && from <= len(text); {
		part, _, _ := strings.Cut(text[from:], ".")
		if err = t.Tick(); err == nil {
			found, err = t.GetAttr(found, object.Self[*object.Str](t.Substring(path, from, from+len(part))))
		}
		from += len(part) + 1
	}
	return found, err
}

// findNamed is Unpickler.find_class.
func findNamed(t *thread, a []value) (value, error) {
	module, name := a[0], a[1]
	if !name.IsInstance(object.StrType) {
		return value{}, object.TypeErrorf("attribute name must be string, not '%s'", name.TypeName())
	}
	path := object.Self[*object.Str](name)
	if text, ok := object.As[*object.Str](module); ok && text.Len() < 16 {
		if renamed, ok := oldModules[text.String()]; ok {
			module = t.NewASCII(renamed)
		}
		if text.String() == "__builtin__" && path.Len() < 16 && oldBuiltins[path.String()] != "" {
			path = t.MakeStr(oldBuiltins[path.String()])
		}
	}
	return lookUp(t, module, path)
}

// homeOf returns the name of the module in which a reader will find v by its path.
func homeOf(t *thread, v value, path *object.Str) (value, error) {
	t.Owe(len(path.String()) >> 3)
	for part := range strings.SplitSeq(path.String(), ".") {
		if part == "<locals>" {
			return value{}, object.Errorf(picklingError, "Can't pickle local object %s", t.Describe(v))
		}
	}
	module, err := t.OptionalAttr(v, nameModule)
	if err != nil {
		return value{}, err
	}
	if !module.Given() || module.Is(object.Ref(object.EmptyStr)) {
		module = object.Ref(nameBuiltins)
	}
	t.Keep(module)
	found, err := lookUp(t, module, path)
	if err == nil && found.Is(v) {
		return module, nil
	}
	b := t.NewBuilder()
	b.WriteString("Can't pickle ")
	detail, suffix := module, "."+path.String()
	switch {
	case err == nil:
		b.Repr(v)
		b.WriteString(": it's not the same object as ")
	case object.Matches(err, object.AttributeError):
		b.Repr(v)
		b.WriteString(": it's not found as ")
	case object.Matches(err, object.ImportError):
		b.Repr(v)
		b.WriteString(": ")
		detail, suffix = object.Ref(object.Catch(err)), ""
	default:
		return value{}, err
	}
	text, err := t.Str(detail)
	if err != nil {
		return value{}, err
	}
	b.WriteString(text.String())
	b.WriteString(suffix)
	message, err := b.Str()
	if err != nil {
		return value{}, err
	}
	return value{}, object.NewException(picklingError, message)
}
