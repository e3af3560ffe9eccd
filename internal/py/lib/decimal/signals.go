package decimal

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	decimalException = object.NewExceptionType("decimal.DecimalException", object.ArithmeticError)
	invalidType      = object.NewExceptionType("decimal.InvalidOperation", decimalException)
	invalidContext   = object.NewExceptionType("decimal.InvalidContext", invalidType)
	subnormalType    = object.NewExceptionType("decimal.Subnormal", decimalException)
	inexactType      = object.NewExceptionType("decimal.Inexact", decimalException)
	roundedType      = object.NewExceptionType("decimal.Rounded", decimalException)
)

type exception struct {
	condition conditions
	typ       *object.Type
}

// exceptions has the type of each condition, the most serious first.
var exceptions = [...]exception{
	{invalidOperation, invalidType},
	{conversionSyntax, object.NewExceptionType("decimal.ConversionSyntax", invalidType)},
	{divisionImpossible, object.NewExceptionType("decimal.DivisionImpossible", invalidType)},
	{divisionUndefined, object.NewExceptionType("decimal.DivisionUndefined", invalidType, object.ZeroDivisionError)},
	{floatOperation, object.NewExceptionType("decimal.FloatOperation", decimalException, object.TypeError)},
	{divisionByZero, object.NewExceptionType("decimal.DivisionByZero", decimalException, object.ZeroDivisionError)},
	{overflow, object.NewExceptionType("decimal.Overflow", inexactType, roundedType)},
	{underflow, object.NewExceptionType("decimal.Underflow", inexactType, roundedType, subnormalType)},
	{subnormal, subnormalType},
	{inexact, inexactType},
	{rounded, roundedType},
	{clamped, object.NewExceptionType("decimal.Clamped", decimalException)},
}

// signals are the exceptions that have a flag and a trap of their own.
var signals = append([]exception{{anyInvalid, invalidType}}, exceptions[4:]...)

func typesOf(table []exception, set conditions) (types []value) {
	for _, e := range table {
		if set&e.condition != 0 {
			types = append(types, object.Ref(e.typ))
		}
	}
	return types
}

func trapError(t *thread, trapped conditions) error {
	signal := object.Self[*object.Type](typesOf(signals, trapped)[0])
	return object.NewException(signal, object.Ref(t.NewList(typesOf(exceptions[:], trapped))))
}

// describe lists signals as the repr of a context does.
func describe(set conditions) string {
	var names []string
	for _, condition := range [...]conditions{clamped, anyInvalid, divisionByZero, inexact, floatOperation, overflow, rounded, subnormal, underflow} {
		if set&condition != 0 {
			names = append(names, object.Self[*object.Type](typesOf(signals, condition)[0]).Name)
		}
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func signalOf(t *thread, key value) (conditions, error) {
	for _, s := range signals {
		if key.Is(object.Ref(s.typ)) {
			return s.condition, nil
		}
	}
	return 0, object.KeyErrorFor(t.NewASCII("valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n" +
		"   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"))
}

// signalSet reads a list of signals, or a mapping from every signal to its state.
func signalSet(t *thread, v value) (set conditions, err error) {
	if view, ok := v.Object().(*signalView); ok {
		return *view.set, nil
	}
	if v.IsInstance(object.ListType) {
		err = t.Each(v.Base(), func(key value) error {
			signal, err := signalOf(t, key)
			set |= signal
			return err
		})
		return set, err
	}
	states, ok := object.As[*object.Dict](v)
	if !ok {
		return 0, object.TypeErrorf("argument must be a signal dict")
	}
	for _, s := range signals {
		state, err := states.Get(t, object.Ref(s.typ))
		if err != nil {
			return 0, err
		}
		if state.Absent() || states.Len() != len(signals) {
			return 0, object.KeyErrorFor(t.NewASCII("invalid signal dict"))
		}
		if on, err := t.Truth(state); err != nil {
			return 0, err
		} else if on {
			set |= s.condition
		}
	}
	return set, nil
}

// signalView is a context's flags or traps, as a mapping.
type signalView struct {
	object.Header
	owner *context
	set   *conditions
}

func (*signalView) Type() *object.Type { return signalsType }

func (v *signalView) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, v.owner)
}

func (v *signalView) store(t *thread, key, state value) error {
	signal, err := signalOf(t, key)
	if err != nil {
		return err
	}
	on, err := t.Truth(state)
	if on {
		*v.set |= signal
	} else if err == nil {
		*v.set &^= signal
	}
	return err
}

func signalDict(t *thread, a []value) (value, error) {
	states := t.NewDict()
	for _, s := range signals {
		if err := states.Set(t, object.Ref(s.typ), object.Bool(*object.Self[*signalView](a[0]).set&s.condition != 0)); err != nil {
			return value{}, err
		}
	}
	return object.Ref(states), nil
}

func defineSignals(d *object.TypeDef) {
	d.Unhashable()
	d.Method("copy(self, /)", signalDict)
	for _, name := range [...]string{"keys", "values", "items", "get", "__iter__", "__len__", "__contains__", "__eq__", "__ne__"} {
		d.Method(name+"(self, /, *args)", func(t *thread, a []value) (value, error) {
			states, err := signalDict(t, a)
			if err != nil {
				return value{}, err
			}
			if len(a) == 2 && a[1].Type() == a[0].Type() && (name == "__eq__" || name == "__ne__") {
				same := *object.Self[*signalView](a[0]).set == *object.Self[*signalView](a[1]).set
				return object.Bool(same == (name == "__eq__")), nil
			}
			return t.CallMethod(states, t.MakeStr(name), a[1:]...)
		})
	}
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		states, err := signalDict(t, a)
		if err != nil {
			return value{}, err
		}
		return t.NewStr(strings.ReplaceAll(t.Describe(states), ": ", ":")), nil
	})
	d.Method("__getitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		signal, err := signalOf(t, a[1])
		return object.Bool(*object.Self[*signalView](a[0]).set&signal != 0), err
	})
	d.Method("__setitem__(self, key, value, /)", func(t *thread, a []value) (value, error) {
		return object.None, object.Self[*signalView](a[0]).store(t, a[1], a[2])
	})
	d.Method("__delitem__(self, key, /)", func(*thread, []value) (value, error) {
		return value{}, object.ValueErrorf("signal keys cannot be deleted")
	})
	d.Method("update(self, other=(), /)", func(t *thread, a []value) (value, error) {
		states, err := t.Call(object.Ref(object.DictType), a[1])
		if err == nil {
			_, err = t.EachPair(states, func(key, state value) error { return object.Self[*signalView](a[0]).store(t, key, state) })
		}
		return object.None, err
	})
}
