package containment

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
	"github.com/sandboa/sandboa/internal/py/vm"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

//go:embed testdata/arguments.py
var argumentsSource string

const memoryLimit = 12 << 20

// recipe makes a value in any session: by an expression, or by a call that was seen to return it.
type recipe struct {
	expression string
	large      bool
	call       *call
}

func (r *recipe) String() string {
	if r.call != nil {
		return r.call.String()
	}
	return r.expression
}

// call is a target with a recipe for each argument; the last len(keywords) are passed by name.
type call struct {
	target   *target
	args     []*recipe
	keywords []*object.Str
}

func (c *call) String() string {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		if args[i] = arg.String(); i >= len(args)-len(c.keywords) {
			args[i] = c.keywords[i-len(args)+len(c.keywords)].String() + "=" + args[i]
		}
	}
	return fmt.Sprintf("%s(%s)", c.target.name, strings.Join(args, ", "))
}

// pollLimit is a context that ends once it has been asked often enough, which bounds a call by its steps.
type pollLimit struct {
	context.Context //nolint:containedctx // it is one
	left            int
	// watch, if set, is called at each poll, and ends the call by returning false.
	watch func() bool
}

func (p *pollLimit) Err() error {
	if p.watch != nil && !p.watch() {
		p.left = 0
	}
	if p.left--; p.left < 0 {
		return context.Canceled
	}
	return nil
}

// session is an interpreter in which arguments.py has run.
type session struct {
	*interp.Session
	polls   pollLimit
	victims *object.List
	codes   map[string]*vm.Code
	large   map[*recipe]largeValue
	// close frees the session before its test ends.
	close func()
}

type largeValue struct {
	value  object.Value
	length int
}

func newSession(t *testing.T) *session {
	files, err := vfs.New(vfs.Config{Workspace: t.TempDir(), Limits: vfs.Limits{Bytes: 16 << 20, Open: 64}})
	if err != nil {
		t.Fatal(err)
	}
	s := &session{
		Session: interp.New(&hosttest.Host{View: files}, budget.Limits{Memory: memoryLimit}),
		polls:   pollLimit{Context: context.Background()},
		codes:   map[string]*vm.Code{},
		large:   map[*recipe]largeValue{},
	}
	s.polls.left = 1e6
	s.Begin(&s.polls)
	s.close = sync.OnceFunc(func() {
		s.End()
		s.Release()
		_ = files.Close() // writes beyond the quota are expected to fail
		*s = session{close: s.close}
	})
	t.Cleanup(s.close)
	if _, err := s.Execute(argumentsSource, "arguments.py"); err != nil {
		t.Fatal(err)
	}
	s.victims = object.Self[*object.List](s.Globals.GetName("victims"))
	return s
}

// restart begins a call that is cancelled after some polls of the budget.
func (s *session) restart(polls int) {
	s.End()
	s.polls.left = polls
	s.ResetScopes()
	vm.StopTraceback(s.Thread)
	s.Begin(&s.polls)
}

// isCrowded reports that earlier calls have left so much behind that later ones would only meet the memory limit.
func (s *session) isCrowded() bool {
	s.victims.Items = nil
	s.ResetScopes()
	return s.Live() > memoryLimit/4
}

func (s *session) evaluate(expression string) (v object.Value, err error) {
	code := s.codes[expression]
	if code == nil {
		if code, err = vm.Compile(s.Thread, expression, "<recipe>", compile.Options{ReturnLast: true}); err != nil {
			return v, err
		}
		s.codes[expression] = code
	}
	return vm.Run(s.Thread, code, s.Globals, object.Value{})
}

func (s *session) make(r *recipe) (object.Value, error) {
	if r.call != nil {
		fn, args, err := s.prepare(r.call)
		if err != nil {
			return object.Value{}, err
		}
		return s.CallKeywords(fn, args, r.call.keywords)
	}
	if kept, ok := s.large[r]; ok && kept.length == lengthOf(kept.value) {
		return kept.value, nil
	}
	v, err := s.evaluate(r.expression)
	if r.large && err == nil {
		s.large[r] = largeValue{v, lengthOf(v)}
	}
	return v, err
}

func lengthOf(v object.Value) int {
	if items, ok := v.ExactItems(); ok {
		return len(items)
	}
	if sized, ok := v.Object().(interface{ Len() int }); ok {
		return sized.Len()
	}
	return 0
}

// prepare makes what a call needs.
func (s *session) prepare(c *call) (fn object.Value, args []object.Value, err error) {
	// A script cannot reach a module's code without importing it.
	if module := c.target.family; object.StandardModule(module) != nil && s.Modules.GetName(module).Absent() {
		if _, err := s.Import(module); err != nil {
			return fn, nil, err
		}
	}
	if fn = c.target.native; fn.Absent() {
		if fn, err = s.make(c.target.recipe); err != nil {
			return fn, nil, err
		}
	}
	for i, r := range c.args {
		var v object.Value
		if i > 0 && r == c.args[0] {
			v = args[0] // as in a.extend(a)
		} else if v, err = s.make(r); err != nil {
			return fn, nil, err
		}
		args = append(args, v)
	}
	return fn, args, nil
}

// table returns the recipes in one of the tables of arguments.py.
func (s *session) table(t *testing.T, expression string) (recipes []*recipe) {
	lines, err := s.evaluate(expression)
	if err != nil {
		t.Fatal(err)
	}
	items, _ := lines.ExactItems()
	for _, line := range items {
		recipes = append(recipes, &recipe{expression: object.Self[*object.Str](line).String()})
	}
	return recipes
}

// use does to a value what any script might do next, since a fault may lie in the state that a call leaves.
func (s *session) use(v object.Value) {
	object.SizeOf(v)
	if it, ok := v.Object().(object.Iterator); ok {
		for range 5 {
			item, err := s.Next(it)
			if err != nil || item.Absent() {
				break
			}
			object.SizeOf(item)
		}
	}
	if lengthOf(v) < 100 {
		_, _ = s.Repr(v)
	}
}
