package contextvars

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	variableType = object.NewType("_contextvars.ContextVar", nil, 0)
	tokenType    = object.NewType("_contextvars.Token", nil, 0)
	missingType  = object.NewType("Token.MISSING", nil, 0)
)

type variable struct {
	object.Header
	serial         uint64
	name, fallback object.Value
	hidden         bool // from checkpoints
}

func (*variable) Type() *object.Type { return variableType }

func (v *variable) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(v.name, v.fallback)
}

// token undoes one call of set.
type token struct {
	object.Header
	used          bool
	context       *Context
	variable, old object.Value
}

func (*token) Type() *object.Type { return tokenType }

func (k *token) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(k.variable, k.old)
	object.Visit(w, k.context)
}

type missing struct{ object.Header }

func (*missing) Type() *object.Type  { return missingType }
func (*missing) Walk(*object.Walker) {}

func defineMissing(d *object.TypeDef) {
	d.Method("__repr__(self, /)", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return t.NewASCII("<Token.MISSING>"), nil
	})
}

func defineVariable(d *object.TypeDef) {
	d.Generic()
	d.New("(cls, name, /, *, default=?)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if !a[1].IsInstance(object.StrType) {
			return object.Value{}, object.TypeErrorf("context variable name must be a str")
		}
		t.Note(64)
		active := Of(t)
		active.variables++
		return object.Ref(&variable{serial: active.variables, name: a[1], fallback: a[2]}), nil
	})
	d.Getter("name", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*variable](self).name, nil
	})
	d.Method("get(self, default=?, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		v := Of(t).Current().get(a[0]).Or(a[1]).Or(object.Self[*variable](a[0]).fallback)
		if v.Absent() {
			return v, object.NewException(object.LookupError, a[0])
		}
		return v, nil
	})
	d.Method("set(self, value, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		c := Of(t).Current()
		t.Note(64)
		k := &token{context: c, variable: a[0], old: c.get(a[0])}
		return object.Ref(k), c.bind(t, a[0], a[1])
	})
	d.Method("reset(self, token, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.None, reset(t, a[0], a[1])
	})
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		v, b := object.Self[*variable](a[0]), t.NewBuilder()
		b.WriteString("<ContextVar name=")
		b.Repr(v.name)
		if v.fallback.Present() {
			b.WriteString(" default=")
			b.Repr(v.fallback)
		}
		b.WriteString(fmt.Sprintf(" at %#x>", t.ID(a[0])))
		return b.Str()
	})
}

func reset(t *object.Thread, variable, v object.Value) error {
	k, ok := v.Object().(*token)
	switch {
	case !ok:
		return object.TypeErrorf("expected an instance of Token, got %s", t.Describe(v))
	case k.used:
		return object.RuntimeErrorf("%s has already been used once", t.Describe(v))
	case !k.variable.Is(variable):
		return object.ValueErrorf("%s was created by a different ContextVar", t.Describe(v))
	case k.context != Of(t).Current():
		return object.ValueErrorf("%s was created in a different Context", t.Describe(v))
	}
	k.used = true
	return k.context.bind(t, variable, k.old)
}

func defineToken(d *object.TypeDef) {
	unset := new(missing)
	unset.Freeze()
	d.Value("MISSING", object.Ref(unset))
	d.Generic()
	d.Unhashable()
	d.New("(cls, /, *args, **kwargs)", func(*object.Thread, []object.Value) (object.Value, error) {
		return object.Value{}, object.RuntimeErrorf("Tokens can only be created by ContextVars")
	})
	d.Getter("var", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*token](self).variable, nil
	})
	d.Getter("old_value", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*token](self).old.Or(object.Ref(unset)), nil
	})
	d.Method("__enter__(self, /)", object.ReturnSelf)
	d.Method("__exit__(self, type, value, traceback, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.None, reset(t, object.Self[*token](a[0]).variable, a[0])
	})
	d.Method("__repr__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		k, used := object.Self[*token](a[0]), ""
		if k.used {
			used = " used"
		}
		return t.NewStr(fmt.Sprintf("<Token%s var=%s at %#x>", used, t.Describe(k.variable), t.ID(a[0]))), nil
	})
}
