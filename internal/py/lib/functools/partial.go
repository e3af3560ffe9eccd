package functools

import (
	"cmp"
	"slices"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	partialType     = object.NewType("functools.partial", nil, object.Subclassable|object.HasDict)
	placeholderType = object.NewType("functools._PlaceholderType", nil, 0)
	thePlaceholder  = newPlaceholder()
)

func init() {
	partialType.Define(definePartial)
	placeholderType.Define(func(d *object.TypeDef) {
		d.New("(cls, /)", func(*thread, []value) (value, error) { return thePlaceholder, nil })
		for _, name := range [...]string{"__repr__", "__reduce__"} {
			d.Method(name+"(self, /)", func(t *thread, _ []value) (value, error) { return t.NewASCII("Placeholder"), nil })
		}
	})
}

// placeholder holds a positional argument's place in a partial.
type placeholder struct{ object.Header }

func newPlaceholder() value {
	p := new(placeholder)
	p.Freeze()
	return object.Ref(p)
}

func (*placeholder) Type() *object.Type  { return placeholderType }
func (*placeholder) Walk(*object.Walker) {}

type partial struct {
	object.Instance
	fn       value
	args     *object.Tuple
	keywords *object.Dict
}

func partialOf(self value) *partial { return object.Self[*partial](self) }

func (p *partial) Walk(w *object.Walker) {
	p.Instance.Walk(w)
	w.Add(40)
	w.Value(p.fn, object.Ref(p.args), object.Ref(p.keywords))
}

func definePartial(d *object.TypeDef) {
	d.Doc("A function with some of its arguments filled in.")
	d.Generic()
	builtins.DefineInstanceDict(d)
	d.New("(cls, /, *args, **keywords)", newPartial)
	d.Getter("func", func(_ *thread, self value) (value, error) { return partialOf(self).fn, nil })
	d.Getter("args", func(_ *thread, self value) (value, error) { return object.Ref(partialOf(self).args), nil })
	d.Getter("keywords", func(_ *thread, self value) (value, error) { return object.Ref(partialOf(self).keywords), nil })
	d.Method("__get__(self, instance, owner=None, /)", func(t *thread, a []value) (value, error) {
		if a[1].IsNone() {
			return a[0], nil
		}
		return t.NewBoundMethod(a[0], a[1]), nil
	})
	d.Method("__call__(self, /, *args, **kwargs)", func(t *thread, a []value) (value, error) { return partialOf(a[0]).call(t, a[2:], a[1]) })
	d.Method("__repr__(self, /)", partialRepr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		p, attributes := partialOf(a[0]), object.None
		if p.Dict().Len() > 0 {
			attributes = object.Ref(p.Dict())
		}
		state := t.NewTuple(p.fn, object.Ref(p.args), object.Ref(p.keywords), attributes)
		return t.NewTuple(object.Ref(p.Type()), t.NewTuple(p.fn), state), nil
	})
	d.Method("__setstate__(self, state, /)", partialSetState)
}

func endsWithPlaceholder(args []value) bool {
	return len(args) > 0 && args[len(args)-1].Is(thePlaceholder)
}

func newPartial(t *thread, a []value) (value, error) {
	switch {
	case len(a) < 3:
		return value{}, object.TypeErrorf("type 'partial' takes at least one argument")
	case !t.IsCallable(a[2]):
		return value{}, object.TypeErrorf("the first argument must be callable")
	case endsWithPlaceholder(a[3:]):
		return value{}, object.TypeErrorf("trailing Placeholders are not allowed")
	}
	p, args := &partial{fn: a[2], keywords: t.NewDict()}, a[3:]
	p.SetType(object.Self[*object.Type](a[0]))
	if inner, ok := p.fn.Object().(*partial); ok && inner.Dict().Len() == 0 && t.Inherits(inner.Type(), object.NameCall, partialType) {
		p.fn = inner.fn
		args, _ = inner.fill(nil, args)
		if err := p.keywords.Merge(t, inner.keywords); err != nil {
			return value{}, err
		}
	}
	if keywords, ok := object.As[*object.Dict](a[1]); ok {
		for _, v := range keywords.All() {
			if v.Is(thePlaceholder) {
				return value{}, object.TypeErrorf("Placeholder cannot be passed as a keyword argument")
			}
		}
		if err := p.keywords.Merge(t, keywords); err != nil {
			return value{}, err
		}
	}
	t.Note(112)
	p.args = object.Self[*object.Tuple](t.NewTuple(args...))
	return object.Ref(p), nil
}

// fill appends the stored arguments to room, with given ones in the placeholders and after them. It counts the places left empty.
func (p *partial) fill(room, given []value) (args []value, empty int) {
	args = append(room, p.args.Items...)
	for i := range args {
		switch {
		case !args[i].Is(thePlaceholder):
		case len(given) == 0:
			empty++
		default:
			args[i], given = given[0], given[1:]
		}
	}
	return append(args, given...), empty
}

// Call implements object.Callable. Anything but a plain call goes through __call__, which a subclass may override.
func (p *partial) Call(t *thread, args []value, names []*object.Str) (value, error) {
	if len(names) == 0 && p.Type() == partialType {
		defer t.CloseScope(t.OpenScope())
		return p.call(t, args, value{})
	}
	method, err := t.Special(object.Ref(p), object.NameCall)
	if err != nil {
		return value{}, err
	}
	return t.CallKeywords(method, args, names)
}

func (p *partial) call(t *thread, given []value, kwargs value) (value, error) {
	var room [6]value
	t.Owe(len(p.args.Items))
	args, empty := p.fill(room[:0], given)
	if empty > 0 {
		return value{}, object.TypeErrorf("missing positional arguments in 'partial' call; expected at least %d, got %d", len(given)+empty, len(given))
	}
	if kwargs.Absent() {
		return t.CallWith(p.fn, args, object.Ref(p.keywords))
	}
	merged, err := p.keywords.Copy(t)
	if err == nil {
		err = merged.Merge(t, object.Self[*object.Dict](kwargs))
	}
	if err != nil {
		return value{}, err
	}
	return t.CallWith(p.fn, args, object.Ref(merged))
}

func partialRepr(t *thread, a []value) (value, error) {
	p := partialOf(a[0])
	if !t.EnterRepr(p) {
		return t.NewASCII("..."), nil
	}
	defer t.LeaveRepr()
	b, args, keywords := t.NewBuilder(), p.args, p.keywords
	b.WriteString(p.Type().FullName() + "(")
	b.Repr(p.fn)
	b.Arguments(", ", args.Items, keywords)
	b.Byte(')')
	return b.Str()
}

func partialSetState(t *thread, a []value) (value, error) {
	state, ok := object.As[*object.Tuple](a[1])
	if !ok || len(state.Items) != 4 || !t.IsCallable(state.Items[0]) || !state.Items[1].IsInstance(object.TupleType) ||
		slices.ContainsFunc(state.Items[2:], func(v value) bool { return !v.IsNone() && !v.IsInstance(object.DictType) }) {
		return value{}, object.TypeErrorf("invalid partial state")
	}
	args := object.Self[*object.Tuple](state.Items[1])
	if endsWithPlaceholder(args.Items) {
		return value{}, object.TypeErrorf("trailing Placeholders are not allowed")
	}
	dictAt := func(i int) *object.Dict { return object.Self[*object.Dict](state.Items[i]) }
	p := partialOf(a[0])
	p.fn, p.args, p.keywords = state.Items[0], args, cmp.Or(dictAt(2), t.NewDict())
	p.SetDict(cmp.Or(dictAt(3), t.NewDict()))
	return object.None, nil
}
