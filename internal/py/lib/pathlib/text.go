package pathlib

import (
	"path"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// withText adapts a function of a POSIX path in normal form, or of one name.
func withText(function func(t *object.Thread, s *object.Str) (object.Value, error)) object.Func {
	return func(t *object.Thread, a []object.Value) (object.Value, error) {
		s, ok := object.As[*object.Str](a[0])
		if !ok {
			return object.Value{}, object.WrongArgument("a path's text", "str", a[0])
		}
		if err := t.Spend(len(s.String()) / 16); err != nil {
			return object.Value{}, err
		}
		return function(t, s)
	}
}

func lastName(t *object.Thread, s *object.Str) (object.Value, error) {
	return t.Substring(s, strings.LastIndexByte(s.String(), '/')+1, len(s.String())), nil
}

func suffixStart(name string) int { return len(name) - len(path.Ext(strings.TrimLeft(name, "."))) }

func stem(t *object.Thread, s *object.Str) (object.Value, error) {
	return t.Substring(s, 0, suffixStart(s.String())), nil
}

func suffix(t *object.Thread, s *object.Str) (object.Value, error) {
	return t.Substring(s, suffixStart(s.String()), len(s.String())), nil
}

// parts returns the tuple of the root, if there is one, and the names.
func parts(t *object.Thread, s *object.Str) (object.Value, error) {
	text := s.String()
	names := strings.TrimLeft(text, "/")
	at := len(text) - len(names)
	count := min(at, 1) + min(len(names), 1) + strings.Count(names, "/")
	if count == 0 {
		return object.Ref(object.EmptyTuple), nil
	}
	tuple, err := t.NewTupleLen(count)
	if err != nil {
		return object.Value{}, err
	}
	items := tuple.Items
	if at > 0 {
		items[0], items = t.Substring(s, 0, at), items[1:]
	}
	for i := range items {
		if err := t.Tick(); err != nil {
			return object.Value{}, err
		}
		name, _, _ := strings.Cut(text[at:], "/")
		items[i] = t.Substring(s, at, at+len(name))
		at += len(name) + 1
	}
	return object.Ref(tuple), nil
}
