// Package contextvars is Python's contextvars module. Each asyncio task runs in a Context of its own.
package contextvars

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

var contextType = object.NewType("_contextvars.Context", nil, 0)

func init() {
	contextType.Define(defineContext)
	variableType.Define(defineVariable)
	tokenType.Define(defineToken)
	missingType.Define(defineMissing)
	object.RegisterModule(&object.ModuleSpec{Name: "contextvars", Define: func(d *object.ModuleDef) {
		d.Doc("Variables whose values belong to the running task.")
		d.Type(contextType, variableType, tokenType)
		d.Func("copy_context()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
			return object.Ref(Of(t).Current().Copy(t)), nil
		})
		d.Exports("Context", "ContextVar", "Token", "copy_context")
	}})
}

// Context maps context variables to values.
type Context struct {
	object.Header
	entered bool
	// bindings alternates variables and values. Copies share it, so it is replaced and never changed.
	bindings *object.Tuple
}

// Active knows a session's current context.
type Active struct{ current *Context }

// Of returns the session's Active.
func Of(t *object.Thread) *Active { return object.State[Active](t) }

// Walk implements object.Walkable.
func (a *Active) Walk(w *object.Walker) { object.Visit(w, a.current) }

// Current returns the context that variables are read from and set in.
func (a *Active) Current() *Context {
	if a.current == nil {
		a.current = &Context{bindings: object.EmptyTuple}
	}
	return a.current
}

// Version returns a token that stays the same for as long as every Get gives the same value.
func (a *Active) Version() *object.Tuple { return a.Current().bindings }

// Get returns the value of a ContextVar in the current context, or absent.
func (a *Active) Get(t *object.Thread, variable object.Value) object.Value {
	return a.Current().get(t, variable)
}

// Set gives a ContextVar a value in the current context.
func (a *Active) Set(t *object.Thread, variable, value object.Value) error {
	return a.Current().bind(t, variable, value)
}

// Switch makes c current, and returns the context that was.
func (a *Active) Switch(c *Context) *Context {
	previous := a.Current()
	a.current = c
	return previous
}

// Type implements object.Object.
func (*Context) Type() *object.Type { return contextType }

// Walk implements object.Object.
func (c *Context) Walk(w *object.Walker) {
	w.Add(16)
	object.Visit(w, c.bindings)
}

// Copy returns an independent context with the same values.
func (c *Context) Copy(t *object.Thread) *Context {
	t.Note(16)
	return &Context{bindings: c.bindings}
}

// find returns the position of a variable's binding, or -1.
func (c *Context) find(t *object.Thread, key object.Value) int {
	items := c.bindings.Items
	t.Owe(len(items) / 8)
	wanted, _ := key.Object().(*variable)
	for i := 0; i < len(items); i += 2 {
		if bound, _ := items[i].Object().(*variable); bound == wanted {
			return i
		}
	}
	return -1
}

func (c *Context) get(t *object.Thread, variable object.Value) object.Value {
	if i := c.find(t, variable); i >= 0 {
		return c.bindings.Items[i+1]
	}
	return object.Value{}
}

// bind sets a variable, or unsets it if value is absent.
func (c *Context) bind(t *object.Thread, variable, value object.Value) error {
	old := c.bindings.Items
	if err := t.ChargeItems(len(old)+4, object.ValueSize); err != nil {
		return err
	}
	items := append(make([]object.Value, 0, len(old)+2), old...)
	switch i := c.find(t, variable); {
	case i >= 0 && value.Absent():
		items = slices.Delete(items, i, i+2)
	case i >= 0:
		items[i+1] = value
	case value.Present():
		items = append(items, variable, value)
	}
	c.bindings = &object.Tuple{Items: items}
	return nil
}

// snapshot returns the bindings as a dict.
func snapshot(t *object.Thread, self object.Value) (d *object.Dict, err error) {
	d = t.NewDict()
	items := object.Self[*Context](self).bindings.Items
	for i := 0; i < len(items) && err == nil; i += 2 {
		err = d.Set(t, items[i], items[i+1])
	}
	t.Owe(len(items))
	return d, err
}

func lookUp(t *object.Thread, a []object.Value) (object.Value, error) {
	if a[1].Type() != variableType {
		return object.Value{}, object.TypeErrorf("a ContextVar key was expected, got %s", t.Describe(a[1]))
	}
	return object.Self[*Context](a[0]).get(t, a[1]), nil
}

func defineContext(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if len(a) > 2 || a[1].Present() {
			return object.Value{}, object.TypeErrorf("Context() does not accept any arguments")
		}
		t.Note(16)
		return object.Ref(&Context{bindings: object.EmptyTuple}), nil
	})
	d.Method("run(self, callable, /, *args, **kwargs)", runInContext)
	d.Method("copy(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.Ref(object.Self[*Context](a[0]).Copy(t)), nil
	})
	d.Method("get(self, key, default=None, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		v, err := lookUp(t, a)
		return v.Or(a[2]), err
	})
	d.Method("__getitem__(self, key, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		v, err := lookUp(t, a)
		if err == nil && v.Absent() {
			err = object.KeyErrorFor(a[1])
		}
		return v, err
	})
	d.Method("__contains__(self, key, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		v, err := lookUp(t, a)
		return object.Bool(v.Present()), err
	})
	for _, name := range [...]string{"keys", "values", "items", "__iter__", "__len__"} {
		d.Method(name+"(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			bindings, err := snapshot(t, a[0])
			if err != nil {
				return object.Value{}, err
			}
			return t.CallMethod(object.Ref(bindings), t.MakeStr(name))
		})
	}
	d.Method("__eq__(self, value, /)", contextsEqual)
	d.Unhashable()
}

func contextsEqual(t *object.Thread, a []object.Value) (object.Value, error) {
	if a[1].Type() != contextType {
		return object.NotImplemented, nil
	}
	left, err := snapshot(t, a[0])
	if err != nil {
		return object.Value{}, err
	}
	right, err := snapshot(t, a[1])
	if err != nil {
		return object.Value{}, err
	}
	equal, err := t.Equal(object.Ref(left), object.Ref(right))
	return object.Bool(equal), err
}

func runInContext(t *object.Thread, a []object.Value) (object.Value, error) {
	c, active := object.Self[*Context](a[0]), Of(t)
	if c.entered || c == active.Current() {
		return object.Value{}, object.RuntimeErrorf("cannot enter context: %s is already entered", t.DefaultRepr(a[0]))
	}
	previous := active.Switch(c)
	t.Keep(object.Ref(previous))
	c.entered = true
	result, err := t.CallWith(a[1], a[3:], a[2])
	c.entered = false
	active.Switch(previous)
	return result, err
}
