// Package keyword is Python's keyword module.
package keyword

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	keywords = []string{
		"False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
	}
	softKeywords = []string{"_", "case", "match", "type"}
)

// Is reports whether a name is reserved everywhere.
func Is(name string) bool { return slices.Contains(keywords, name) }

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "keyword", Define: define, Init: addLists})
}

func define(d *object.ModuleDef) {
	d.Doc("The words that Python reserves.")
	d.Func("iskeyword(s, /)", memberOf(keywords))
	d.Func("issoftkeyword(s, /)", memberOf(softKeywords))
	d.Exports("iskeyword", "issoftkeyword", "kwlist", "softkwlist")
}

func memberOf(words []string) object.Func {
	return func(t *object.Thread, a []object.Value) (object.Value, error) {
		if s, ok := object.As[*object.Str](a[0]); ok {
			return object.Bool(slices.Contains(words, s.String())), nil
		}
		_, err := t.HashElement(a[0])
		return object.False, err
	}
}

func addLists(t *object.Thread, m *object.Module) error {
	list := func(words []string) object.Value {
		items := make([]object.Value, len(words))
		for i, word := range words {
			items[i] = t.NewASCII(word)
		}
		return object.Ref(t.NewList(items))
	}
	if err := m.Dict().SetName(t, "kwlist", list(keywords)); err != nil {
		return err
	}
	return m.Dict().SetName(t, "softkwlist", list(softKeywords))
}
