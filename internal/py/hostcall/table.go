// Package hostcall presents the host's functions to scripts as async
// functions. Arguments and results cross as JSON, under the budget. It also has the built-in display.
package hostcall

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// ToolError is what a host function's failure raises.
var ToolError = object.NewExceptionType("ToolError", object.ExceptionType)

// Declaration describes a host function.
type Declaration struct {
	Name, Signature, Doc string
	Params               []Param
	ExtraKeywords        bool
	// Schema describes the arguments, or is nil. HasBytes is set if any part of it may take bytes.
	Schema   json.Place
	HasBytes bool
}

// Param is a parameter: its keyword in Python, and its key in JSON.
type Param struct {
	Name, Key          string
	Optional, OmitNone bool
}

// Limits bound one call of the session.
type Limits struct {
	// Calls and ResultBytes are no limit unless they are positive.
	Calls, ResultBytes int
	Images, ImageBytes int
}

// Failure is a completion's error that raises another exception than ToolError.
// A TypeError also shows the function's signature.
type Failure struct {
	Type    *object.Type
	Message string
}

func (f *Failure) Error() string { return f.Message }

// table is the host functions of a session's current call, and the images that it has displayed.
type table struct {
	functions map[string]*function
	order     []*function
	limits    Limits
	catalog   Catalog
	starting  *call // the one that the host is being asked to start
	// Calls that were made count even if never started, as each is remembered until the end.
	made, started int
	unstarted     []*call
	images        [][]byte
}

func (b *table) Walk(w *object.Walker) {
	b.forgetStarted()
	w.Add(8*cap(b.unstarted) + 48*len(b.order))
	object.Visit(w, b.order...)
	for _, image := range b.images {
		w.Add(len(image))
	}
	for _, c := range b.unstarted {
		w.Object(c.coroutine)
	}
}

func (b *table) forgetStarted() {
	b.unstarted = slices.DeleteFunc(b.unstarted, func(c *call) bool { return c.coroutine.Touched() })
}

// Begin makes these functions, and no others, the ones that the next call of
// the session can use. They join the built-ins, so that a script's own names come first.
func Begin(t *object.Thread, declarations []Declaration, limits Limits) error {
	b := object.State[table](t)
	*b = table{limits: limits, functions: b.functions, order: b.order}
	if len(declarations)+len(b.order) == 0 {
		return nil
	}
	return Offer(t, declarations)
}

// Offer changes the functions of the call that is running.
func Offer(t *object.Thread, declarations []Declaration) error {
	b := object.State[table](t)
	earlier, order := b.functions, b.order
	b.functions, b.order = make(map[string]*function, len(declarations)), nil
	for i := range declarations {
		f := earlier[declarations[i].Name]
		if f == nil {
			t.Note(functionSize)
			f = new(function)
		}
		f.declaration = &declarations[i]
		b.functions[f.declaration.Name], b.order = f, append(b.order, f)
	}
	for _, f := range order {
		if name := f.declaration.Name; b.functions[name] == nil {
			if _, err := t.Builtins.Delete(t, t.NewStr(name)); err != nil {
				return err
			}
		}
	}
	for _, f := range b.order {
		if err := t.Builtins.SetName(t, f.declaration.Name, object.Ref(f)); err != nil {
			return err
		}
	}
	return t.Builtins.SetName(t, ToolError.Name, object.Ref(ToolError))
}

// End names the functions that the session's call has called and never awaited.
func End(t *object.Thread) (unawaited []string) {
	b := object.State[table](t)
	b.forgetStarted()
	for _, c := range b.unstarted {
		if !slices.Contains(unawaited, c.name) {
			unawaited = append(unawaited, c.name)
		}
	}
	b.unstarted = nil
	return unawaited
}

// lookUp returns what a function's name stands for in the current call.
func (b *table) lookUp(name string) (*Declaration, error) {
	if d := b.offered(name); d != nil {
		return d, nil
	}
	return nil, object.Errorf(object.PermissionError, "%s is not available in this call", name)
}

func (b *table) count(counter *int) error {
	if b.limits.Calls > 0 && *counter >= b.limits.Calls {
		return object.RuntimeErrorf("the script made more than %d tool calls; split the work over several calls", b.limits.Calls)
	}
	*counter++
	return nil
}

func (b *table) newCall(t *object.Thread, name string, arguments []byte) *asyncio.Coroutine {
	c := &call{name: name, arguments: arguments}
	if b.catalog != nil {
		c.filename, c.line = vm.Position(t)
	}
	c.coroutine = asyncio.NewCoroutine(t, name, c)
	if len(b.unstarted) == cap(b.unstarted) {
		b.forgetStarted()
		b.unstarted = slices.Grow(b.unstarted, len(b.unstarted))
	}
	b.unstarted = append(b.unstarted, c)
	return c.coroutine
}
