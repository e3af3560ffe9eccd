package re

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

var errorType = object.NewExceptionType("re.PatternError", object.ExceptionType)

func init() {
	errorType.Flags |= object.LikeClass
	errorType.Define(func(d *object.TypeDef) {
		d.Method("__init__(self, msg, pattern=None, pos=None)", initError)
	})
}

// pythonError turns a fault that the engine found in source into an exception.
func pythonError(t *object.Thread, err error, source object.Value) error {
	fault, ok := errors.AsType[*regex.Error](err)
	switch {
	case !ok:
		return err
	case fault.Kind == regex.ValueError:
		return object.ValueErrorf("%s", fault.Msg)
	case fault.Kind == regex.OverflowError:
		return object.OverflowErrorf("%s", fault.Msg)
	case fault.Kind == regex.IndexError:
		return object.IndexErrorf("%s", fault.Msg)
	case fault.Pos < 0:
		return t.Raise(object.Ref(errorType), t.NewStr(fault.Msg))
	}
	return t.Raise(object.Ref(errorType), t.NewStr(fault.Msg), source, object.Int(fault.Pos))
}

func initError(t *object.Thread, a []object.Value) (object.Value, error) {
	message, line, column := a[1], object.None, object.None
	if a[2].Given() && a[3].Given() {
		place, err := locate(t, a[2], a[3])
		if err != nil {
			return object.Value{}, err
		}
		text, err := t.Str(message)
		if err != nil {
			return object.Value{}, err
		}
		message, line, column = t.NewStr(text.String()+place.words), object.Int(place.line), object.Int(place.column)
	}
	object.Self[*object.Exception](a[0]).Args = object.TupleOf(message)
	values := [...]object.Value{a[1], a[2], a[3], line, column}
	for i, name := range [...]string{"msg", "pattern", "pos", "lineno", "colno"} {
		if err := t.SetAttr(a[0], t.MakeStr(name), values[i]); err != nil {
			return object.Value{}, err
		}
	}
	return object.None, nil
}

// place is a position in a pattern, and the words that end a message about it.
type place struct {
	line, column int
	words        string
}

func locate(t *object.Thread, source, position object.Value) (place, error) {
	pos, err := t.ToInt(position)
	if err != nil {
		return place{}, err
	}
	s, err := newSubject(source)
	if err == nil && s.excerpt != nil {
		s.excerpt.text, err = t.BytesOf(source)
	}
	if err != nil {
		return place{}, err
	}
	before := s.text()[:s.offset(min(max(pos, 0), s.len()))]
	p := place{
		line:   1 + strings.Count(before, "\n"),
		column: 1 + pos - s.index(strings.LastIndexByte(before, '\n')+1),
		words:  fmt.Sprintf(" at position %d", pos),
	}
	if strings.Contains(s.text(), "\n") {
		p.words += fmt.Sprintf(" (line %d, column %d)", p.line, p.column)
	}
	return p, t.SpendBytes(len(s.text()))
}
