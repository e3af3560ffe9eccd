package containment

import (
	"flag"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	rounds      = flag.Int("sweep.rounds", 20, "hostile calls for each parameter of each function")
	seed        = flag.Uint64("sweep.seed", 1, "seed of the choice of arguments")
	only        = flag.String("sweep.only", "", "make hostile calls only of functions whose name matches this `regexp`")
	uncharged   = flag.Int64("sweep.uncharged", memoryLimit, "`bytes` of garbage that a call may make without charging them")
	longestCall = flag.Duration("sweep.longest", time.Second, "CPU time after which a call counts as hung")
)

// target is something to call: a native function, a type, an accessor of an attribute, or a statement.
type target struct {
	name   string
	native object.Value
	recipe *recipe // if native is absent
	// family is the module whose types are likely arguments.
	family string
	// receiver is the type that the first argument must be an instance of; first is the other way to choose it.
	receiver *object.Type
	first    []*recipe
	// least and most count positional arguments.
	least, most int
	keywords    []*object.Str
}

// sweep goes through the native modules, and every native type that they or any call's result lead to.
type sweep struct {
	ordinary, hostile, large []*recipe
	types                    []*object.Type
	// instances holds recipes by the native types that their values are instances of, and families by those types' modules.
	instances map[*object.Type][]*recipe
	families  map[string][]*recipe
	harvested map[*object.Type]int
	examples  map[string][][]*recipe // working arguments, by the name of the target
	seen      map[any]bool
	only      *regexp.Regexp
	running   atomic.Pointer[call]
	working   [][]*call // for each target, calls that worked
	calls     int
}

// TestSweep calls all native code with wrong types, huge sizes, endless
// iterators, deep and cyclic values, and callbacks that meddle or raise.
// A module or type needs no entry here, unless no ordinary call makes its instances.
func TestSweep(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 20))
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	w := &sweep{
		instances: map[*object.Type][]*recipe{}, families: map[string][]*recipe{}, harvested: map[*object.Type]int{},
		examples: map[string][][]*recipe{}, seen: map[any]bool{}, only: regexp.MustCompile(*only),
	}
	defer w.watch()()
	s := newSession(t)
	w.loadRecipes(t, s)

	var statements []*target
	for _, text := range s.table(t, "STATEMENTS") {
		r := &recipe{expression: fmt.Sprintf("statement(%q)", text.expression), large: true}
		count, err := s.evaluate(r.expression + ".__code__.co_argcount")
		if err != nil {
			t.Fatalf("%s: %v", r, err)
		}
		n := int(count.SmallInt())
		statements = append(statements, &target{name: r.expression, recipe: r, least: n, most: n})
	}
	w.run(t, "statements", statements)
	for _, name := range object.StandardModuleNames() {
		w.run(t, name, w.moduleTargets(t, s, name))
	}
	// A type waits until something has returned an instance of it.
	for progress := true; progress; {
		progress = false
		for i := 0; i < len(w.types); i++ {
			if typ := w.types[i]; len(w.instances[typ]) > 0 && w.first([1]any{typ}) {
				w.run(t, typ.FullName(), w.methodTargets(s, typ))
				progress = true
			}
		}
	}
	for _, typ := range w.types {
		if len(w.instances[typ]) == 0 && len(w.methodTargets(s, typ)) > 0 {
			t.Errorf("no instance of %s was found; add one to INSTANCES in arguments.py", typ.FullName())
		}
	}
	t.Logf("%d calls, %d types", w.calls, len(w.types))
	clear(s.large)
	t.Run("costs", w.weighAll)
}

func (w *sweep) first(key any) bool {
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

// watch ends the process, naming the call, if one never returns.
func (w *sweep) watch() (stop func()) {
	ticker, done := time.NewTicker(30*time.Second), make(chan struct{})
	go func() {
		for last := (*call)(nil); ; {
			select {
			case <-done:
				return
			case <-ticker.C:
				if now := w.running.Load(); now == nil || now != last {
					last = now
					continue
				}
				debug.SetTraceback("all")
				panic(fmt.Sprintf("%s hangs", last))
			}
		}
	}()
	return func() { ticker.Stop(); close(done) }
}

func (w *sweep) loadRecipes(t *testing.T, s *session) {
	w.ordinary, w.large = s.table(t, "lines(ORDINARY)"), s.table(t, "lines(LARGE)")
	w.hostile = slices.Concat(w.ordinary, s.table(t, "lines(HOSTILE)"), w.large)
	for _, line := range s.table(t, "lines(EXAMPLES)") {
		fields := strings.Split(line.expression, " ; ")
		var args []*recipe
		for _, field := range fields[1:] {
			args = append(args, &recipe{expression: field})
		}
		w.examples[fields[0]] = append(w.examples[fields[0]], args)
	}
	for _, r := range w.large {
		r.large = true
	}
	for _, r := range slices.Concat(w.hostile, s.table(t, "lines(INSTANCES)")) {
		s.restart(1e6)
		v, err := s.make(r)
		if err != nil {
			t.Fatalf("%s: %v", r, err)
		}
		w.addInstance(v.Type(), r)
	}
}

func (w *sweep) addType(typ *object.Type) {
	for _, base := range typ.MRO {
		if !base.IsClass() && w.first(base) {
			w.types = append(w.types, base)
		}
	}
}

func (w *sweep) addInstance(typ *object.Type, r *recipe) {
	w.addType(typ)
	for _, base := range typ.MRO {
		if !base.IsClass() {
			w.instances[base] = append(w.instances[base], r)
		}
	}
	w.families[typ.Native.Module] = append(w.families[typ.Native.Module], r)
}

// harvest keeps a few of the calls that return instances of each type, each of another function.
func (w *sweep) harvest(c *call, result object.Value) {
	typ := result.Type()
	if typ.IsClass() {
		typ = typ.Native
	}
	nested := slices.ContainsFunc(c.args, func(r *recipe) bool { return r.large || r.call != nil && len(r.String()) > 100 })
	if w.harvested[typ] < 6 && !nested && w.first([3]any{typ, c.target, len(c.args)}) {
		w.harvested[typ]++
		w.addInstance(result.Type(), &recipe{call: c})
	}
}

func nativeTarget(b *object.Builtin, name, family string) *target {
	target := &target{name: name, native: object.Ref(b), family: family, least: b.Required, most: b.Positional}
	if b.VarArgs {
		target.most += 3
	}
	for _, p := range b.Params[b.Positional:] {
		target.keywords = append(target.keywords, object.StaticStr(p.Name))
	}
	if b.VarKeywords {
		target.keywords = append(target.keywords, object.StaticStr("a"), object.StaticStr("key"))
	}
	return target
}

// constant returns the recipe of a value that all sessions share.
func constant(name string, v object.Value) *recipe {
	get := object.NewBuiltin("get()", func(*object.Thread, []object.Value) (object.Value, error) { return v, nil })
	return &recipe{call: &call{target: &target{name: name, native: object.Ref(get)}}}
}

// moduleTargets returns a module's native functions, and the ways to construct its native types.
func (w *sweep) moduleTargets(t *testing.T, s *session, name string) (targets []*target) {
	s.restart(1e6)
	module, err := s.Import(name)
	if err != nil {
		t.Errorf("import %s: %v", name, err)
		return nil
	}
	namespace := object.DictOf(module)
	if namespace == nil {
		return nil
	}
	for key, v := range namespace.All() {
		member := object.Self[*object.Str](key).String()
		switch o := v.Object().(type) {
		case *object.Builtin:
			if o.Owner == nil && w.first(o) {
				targets = append(targets, nativeTarget(o, name+"."+member, name))
			}
		case *object.Type:
			if w.addType(o); !o.IsClass() && w.first([2]any{o}) {
				targets = append(targets, w.constructors(s, o)...)
			}
		default:
			if typ := v.Type(); !typ.IsClass() && w.first([4]any{typ}) {
				w.addInstance(typ, &recipe{expression: fmt.Sprintf("module(%q).%s", name, member)})
			}
		}
	}
	return targets
}

func typeAndSubclass(typ *object.Type) []*recipe {
	class := constant(typ.FullName(), object.Ref(typ))
	if !typ.Has(object.Subclassable) {
		return []*recipe{class}
	}
	subclass := &target{name: "subclass", recipe: &recipe{expression: "lambda base: type('Derived', (base,), {})"}}
	return []*recipe{class, {call: &call{target: subclass, args: []*recipe{class}}}}
}

var callFirst = &recipe{expression: "lambda cls, /, *args, **kwargs: cls(*args, **kwargs)"}

// constructors returns calls of a type and a subclass, and of __new__ alone, which leaves instances uninitialised.
func (w *sweep) constructors(s *session, typ *object.Type) (targets []*target) {
	for _, name := range [...]*object.Str{object.NameNew, object.NameInit} {
		b, ok := s.Lookup(typ, name).Object().(*object.Builtin)
		if !ok || b.Owner == object.ObjectType && name == object.NameInit {
			continue
		}
		whole := nativeTarget(b, "construct "+typ.FullName(), typ.Module)
		whole.native, whole.recipe, whole.first = object.Value{}, callFirst, typeAndSubclass(typ)
		whole.least = max(whole.least, 1)
		if targets = append(targets, whole); name == object.NameNew {
			half := nativeTarget(b, typ.FullName()+".__new__", typ.Module)
			half.first, half.most = whole.first, half.least
			targets = append(targets, half)
		}
	}
	return targets
}

func (w *sweep) methodTargets(s *session, typ *object.Type) (targets []*target) {
	if w.first([2]any{typ}) {
		targets = w.constructors(s, typ)
	}
	for key, v := range typ.Members().All() {
		name := typ.FullName() + "." + object.Self[*object.Str](key).String()
		switch member := v.Object().(type) {
		case *object.Builtin:
			target := nativeTarget(member, name, typ.Module)
			if member.Kind == object.KindMethod {
				target.receiver = typ
			} else if member.Kind != object.KindFunction {
				target.first = typeAndSubclass(typ)
			}
			targets = append(targets, target)
		case object.DataDescriptor:
			access := object.NewBuiltin("access(self, value=?)", func(t *object.Thread, a []object.Value) (object.Value, error) {
				got, err := member.Get(t, a[0], a[0].Type())
				if member.Set(t, a[0], a[1]) != nil { // without a value, this deletes
					return got, err
				}
				return member.Get(t, a[0], a[0].Type())
			})
			targets = append(targets, &target{name: name, native: object.Ref(access), family: typ.Module, receiver: typ, least: 1, most: 2})
		}
	}
	return targets
}

// run tries the targets in a session of their own.
func (w *sweep) run(t *testing.T, name string, targets []*target) {
	if len(targets) == 0 {
		return
	}
	t.Run(name, func(t *testing.T) {
		s := newSession(t)
		for _, target := range targets {
			faults := 0
			worked := w.newSearch(target, func(c *call) outcome {
				if faults >= 3 {
					return outcome{}
				}
				w.calls++
				w.running.Store(c)
				o := s.attempt(c)
				if o.fault != "" {
					if faults++; w.first(o.place) {
						t.Errorf("%s\n\t%s", c, o.fault)
					}
				} else if o.cheap {
					w.harvest(c, o.result)
				}
				if o.broken || w.calls%256 == 0 && s.isCrowded() {
					s = newSession(t)
				}
				return o
			}).run()
			if !worked {
				t.Logf("no call of %s worked", target.name)
			}
		}
		w.running.Store(nil)
	})
}
