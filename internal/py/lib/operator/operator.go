// Package operator is Python's operator module.
package operator

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() { object.RegisterModule(&object.ModuleSpec{Name: "operator", Define: define}) }

// definer adds the module's functions, and collects their names.
type definer struct {
	*object.ModuleDef
	names []string
}

func (d *definer) plain(signature string, fn object.Func) *object.Builtin {
	b := d.Func(signature, fn)
	d.names = append(d.names, b.Name)
	return b
}

// special adds a function under a second name too, with double underscores.
func (d *definer) special(signature string, fn object.Func) {
	b := d.plain(signature, fn)
	d.Value("__"+strings.TrimSuffix(b.Name, "_")+"__", object.Ref(b))
}

func define(module *object.ModuleDef) {
	d := &definer{ModuleDef: module, names: []string{"attrgetter", "itemgetter", "methodcaller"}}
	d.Doc("Python's operators as functions.")
	d.Type(attrGetterType, itemGetterType, methodCallerType)
	defineArithmetic(d)
	defineTests(d)
	defineSequenceOperators(d)
	d.special("call(obj, /, *args, **kwargs)", func(t *thread, a []value) (value, error) { return t.CallWith(a[0], a[2:], a[1]) })
	d.Exports(d.names...)
}

func defineArithmetic(d *definer) {
	for o := range op.DivMod {
		name := o.Stem()
		if o == op.And || o == op.Or {
			name += "_"
		}
		d.special(name+"(a, b, /)", func(t *thread, a []value) (value, error) { return t.Binary(o, a[0], a[1]) })
		d.special("i"+o.Stem()+"(a, b, /)", func(t *thread, a []value) (value, error) { return t.InPlace(o, a[0], a[1]) })
	}
	for o, names := range [...][]string{op.Neg: {"neg"}, op.Pos: {"pos"}, op.Invert: {"inv", "invert"}, op.Abs: {"abs"}} {
		for _, name := range names {
			d.special(name+"(a, /)", func(t *thread, a []value) (value, error) { return t.Unary(op.Unary(o), a[0]) })
		}
	}
	d.special("index(a, /)", func(t *thread, a []value) (value, error) { return t.Index(a[0]) })
}

func defineTests(d *definer) {
	for o := op.Lt; o <= op.Ge; o++ {
		name := strings.Trim(object.CompareName(o).String(), "_")
		d.special(name+"(a, b, /)", func(t *thread, a []value) (value, error) { return t.Compare(o, a[0], a[1]) })
	}
	d.plain("truth(a, /)", func(t *thread, a []value) (value, error) {
		truth, err := t.Truth(a[0])
		return object.Bool(truth), err
	})
	d.special("not_(a, /)", func(t *thread, a []value) (value, error) {
		truth, err := t.Truth(a[0])
		return object.Bool(!truth), err
	})
	d.plain("is_(a, b, /)", func(_ *thread, a []value) (value, error) { return object.Bool(a[0].Is(a[1])), nil })
	d.plain("is_not(a, b, /)", func(_ *thread, a []value) (value, error) { return object.Bool(!a[0].Is(a[1])), nil })
	d.plain("is_none(a, /)", func(_ *thread, a []value) (value, error) { return object.Bool(a[0].IsNone()), nil })
	d.plain("is_not_none(a, /)", func(_ *thread, a []value) (value, error) { return object.Bool(!a[0].IsNone()), nil })
}

func defineSequenceOperators(d *definer) {
	d.special("getitem(a, b, /)", func(t *thread, a []value) (value, error) { return t.GetItem(a[0], a[1]) })
	d.special("setitem(a, b, c, /)", func(t *thread, a []value) (value, error) { return object.None, t.SetItem(a[0], a[1], a[2]) })
	d.special("delitem(a, b, /)", func(t *thread, a []value) (value, error) { return object.None, t.DelItem(a[0], a[1]) })
	d.special("contains(a, b, /)", func(t *thread, a []value) (value, error) {
		found, err := t.Contains(a[0], a[1])
		return object.Bool(found), err
	})
	d.special("concat(a, b, /)", concatenation((*thread).Binary))
	d.special("iconcat(a, b, /)", concatenation((*thread).InPlace))
	d.plain("countOf(a, b, /)", func(t *thread, a []value) (value, error) {
		count := 0
		err := eachMatch(t, a[0], a[1], func(int) error {
			count++
			return nil
		})
		return object.Int(count), err
	})
	d.plain("indexOf(a, b, /)", func(t *thread, a []value) (position value, err error) {
		err = eachMatch(t, a[0], a[1], func(i int) error {
			position = object.Int(i)
			return object.ErrBreak
		})
		if err == nil && position.Absent() {
			err = object.ValueErrorf("sequence.index(x): x not in sequence")
		}
		return position, err
	})
	d.plain("length_hint(obj, default=0, /)", lengthHint)
}

func concatenation(apply func(*thread, op.Binary, value, value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		if t.Lookup(a[0].Type(), object.NameGetItem).Absent() || a[0].IsInstance(object.DictType) {
			return value{}, object.TypeErrorf("'%s' object can't be concatenated", a[0].TypeName())
		}
		return apply(t, op.Add, a[0], a[1])
	}
}

// eachMatch calls visit with each position at which an iterable has an item.
func eachMatch(t *thread, iterable, item value, visit func(int) error) error {
	if !t.IsIterable(iterable) {
		return object.TypeErrorf("argument of type '%s' is not iterable", iterable.TypeName())
	}
	i := -1
	return t.Each(iterable, func(v value) error {
		i++
		if same, err := t.Equal(v, item); !same || err != nil {
			return err
		}
		return visit(i)
	})
}

func lengthHint(t *thread, a []value) (value, error) {
	fallback, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	if n, err := t.Len(a[0]); !object.Matches(err, object.TypeError) {
		return object.Int(n), err
	}
	hint, err := t.CallSpecial(a[0], object.NameLengthHint)
	switch {
	case err != nil && !object.Matches(err, object.TypeError):
		return value{}, err
	case err != nil || hint.Absent() || hint.IsNotImplemented():
		return object.Int(fallback), nil
	case !hint.IsInstance(object.IntType):
		return value{}, object.TypeErrorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	}
	n, err := t.ToInt(hint)
	if err == nil && n < 0 {
		err = object.ValueErrorf("__length_hint__() should return >= 0")
	}
	return object.Int(n), err
}
