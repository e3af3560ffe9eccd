// Package contextvars is Python's contextvars module. Each asyncio task runs in a Context of its own.
package contextvars

import (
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
	entered  bool
	length   int
	bindings *Bindings
}

const contextSize = 24

// Active knows a session's current context.
type Active struct {
	current *Context
	// variables counts those that have been made.
	variables uint64
}

// Of returns the session's Active.
func Of(t *object.Thread) *Active { return object.State[Active](t) }

// Walk implements object.Walkable.
func (a *Active) Walk(w *object.Walker) { object.Visit(w, a.current) }

// Exchange implements object.PerThread: a new thread starts with an empty context.
func (a *Active) Exchange(incoming object.Walkable) object.Walkable {
	outgoing := a.Current()
	parked, _ := incoming.(parkedContext)
	a.current = parked.context
	return parkedContext{outgoing}
}

type parkedContext struct{ context *Context }

func (p parkedContext) Walk(w *object.Walker) { w.Object(p.context) }

// Current returns the context that variables are read from and set in.
func (a *Active) Current() *Context {
	if a.current == nil {
		a.current = new(Context)
	}
	return a.current
}

// Version returns a token that stays the same for as long as every Get gives the same value. It is nil while nothing is set.
func (a *Active) Version() *Bindings { return a.Current().bindings }

// Get returns the value of a ContextVar in the current context, or absent.
func (a *Active) Get(variable object.Value) object.Value {
	return a.Current().get(variable)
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
	w.Add(contextSize)
	object.Visit(w, c.bindings)
}

// Copy returns an independent context with the same values.
func (c *Context) Copy(t *object.Thread) *Context {
	t.Note(contextSize)
	return &Context{length: c.length, bindings: c.bindings}
}

func (c *Context) get(key object.Value) object.Value {
	return c.bindings.get(object.Self[*variable](key))
}

// bind sets a variable, or unsets it if value is absent.
func (c *Context) bind(t *object.Thread, key, value object.Value) error {
	v := object.Self[*variable](key)
	if c.bindings.get(v).Present() {
		c.length--
	}
	if value.Present() {
		c.length++
	}
	c.bindings = c.bindings.with(t, v, value, v.serial)
	return t.Tick()
}

// snapshot returns the bindings as a dict.
func snapshot(t *object.Thread, self object.Value) (*object.Dict, error) {
	d := t.NewDict()
	return d, object.Self[*Context](self).bindings.addTo(t, d)
}

func lookUp(t *object.Thread, a []object.Value) (object.Value, error) {
	if a[1].Type() != variableType {
		return object.Value{}, object.TypeErrorf("a ContextVar key was expected, got %s", t.Describe(a[1]))
	}
	return object.Self[*Context](a[0]).get(a[1]), nil
}

func defineContext(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		if len(a) > 2 || a[1].Present() {
			return object.Value{}, object.TypeErrorf("Context() does not accept any arguments")
		}
		t.Note(contextSize)
		return object.Ref(new(Context)), nil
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
	for _, name := range [...]string{"keys", "values", "items", "__iter__"} {
		d.Method(name+"(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			bindings, err := snapshot(t, a[0])
			if err != nil {
				return object.Value{}, err
			}
			return t.CallMethod(object.Ref(bindings), t.MakeStr(name))
		})
	}
	d.Method("__len__(self, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Int(object.Self[*Context](a[0]).length), nil
	})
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
