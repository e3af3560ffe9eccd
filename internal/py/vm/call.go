package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// argumentsOf returns the registers of a call's arguments, with a method's receiver first.
func argumentsOf(in *compile.Instr, regs []value) []value {
	first := uint(in.IndexB()) + 1
	end := first + uint(in.N)
	if in.Op == compile.CallMethod || in.X != 0 {
		if end++; regs[first].Absent() {
			first++
		}
	}
	return regs[first:end]
}

// callNative calls anything but a Python function.
func (m *machine) callNative(f *frame, in *compile.Instr) error {
	t := m.t
	if t.Due() {
		return m.call(f, in)
	}
	callee, args := &f.regs[in.IndexB()], argumentsOf(in, f.regs)
	b, ok := callee.Object().(*object.Builtin)
	if !ok {
		// A type, or the receiver of a bound method, goes in the register before the arguments.
		before := int(in.IndexB()) + int(in.Op-compile.Call)
		switch c := callee.Object().(type) {
		case *object.Type:
			if !c.Frozen() || len(args) != int(in.N) {
				return m.construct(f, in, c, args, nil)
			}
			f.regs[before] = *callee
			result, err := t.Construct(c, f.regs[before:][:len(args)+1])
			return f.set(in.A, result, err)
		case *object.BoundMethod:
			if b, ok = c.Func.Object().(*object.Builtin); ok && len(args) == int(in.N) {
				f.regs[before], args = c.Self, f.regs[before:][:len(args)+1]
				break
			}
			return m.invoke(f, in, *callee, args, nil)
		default:
			return m.invoke(f, in, *callee, args, nil)
		}
	}
	if b.Shortcut != nil {
		if result := b.Shortcut(t, args); result.Present() && b.ShortcutMakesNew {
			f.takeNew(t, result)
			return nil
		} else if result.Present() {
			return f.set(in.A, result, nil)
		}
	}
	result, err := b.CallPadding(t, args)
	return f.set(in.A, result, err)
}

func (m *machine) call(f *frame, in *compile.Instr) error {
	if err := m.t.Tick(); err != nil {
		return err
	}
	if m.t.Interruptions() != 0 {
		if err := m.interrupt(f, true); err != nil {
			return err
		}
	}
	var names []*object.Str
	if in.Op == compile.CallKeywords {
		names = f.code.consts[in.C].Object().(*keywords).names
	}
	callee, args := f.regs[in.B], argumentsOf(in, f.regs)
	if class, ok := callee.Object().(*object.Type); ok && in.X == 0 && in.Op == compile.CallKeywords {
		if constructor := class.SoleConstructor(); constructor != nil {
			result, err := constructor.Call(m.t, f.regs[in.B:][:len(args)+1], names)
			return f.set(in.A, result, err)
		}
	}
	return m.invoke(f, in, callee, args, names)
}

// leave returns from a frame to the one that called it.
func (m *machine) leave(f *frame, in *compile.Instr) error {
	if f.generator != nil {
		if asker := f.back.current(); asker.Op == compile.Delegate {
			f.back.regs[asker.A] = f.regs[in.A]
		}
		return m.endInline(f, nil)
	}
	result, caller, instance := f.regs[in.A], f.back, f.instance
	m.pop(f)
	f.release()
	if instance != nil {
		if !result.IsNone() {
			return object.InitReturned(result)
		}
		result = object.Ref(instance)
	}
	return caller.set(caller.current().A, result, nil)
}

// invoke calls callee for an instruction whose register A gets the result. A
// Python function is only entered: the dispatch loop goes on in its frame.
func (m *machine) invoke(f *frame, in *compile.Instr, callee value, args []value, names []*object.Str) error {
	t := m.t
	switch c := callee.Object().(type) {
	case *object.Builtin:
		result, err := c.Call(t, args, names)
		return f.set(in.A, result, err)
	case *Function:
		return m.enter(f, in, c, value{}, args, names)
	case *object.BoundMethod:
		if fn, ok := c.Func.Object().(*Function); ok {
			return m.enter(f, in, fn, c.Self, args, names)
		}
	case *object.Type:
		return m.construct(f, in, c, args, names)
	}
	return m.callOutside(f, in, callee, args, names)
}

// construct is invoke for a class.
func (m *machine) construct(f *frame, in *compile.Instr, class *object.Type, args []value, names []*object.Str) error {
	init, ok := m.t.PlainInit(class).(*Function)
	if !ok && len(args) > 0 && len(names) == 0 && class.RowWidth() == len(args) {
		return f.set(in.A, m.t.NewNamedRow(class, args), nil)
	}
	if !ok || init.code.Kind != compile.Plain {
		return m.callOutside(f, in, object.Ref(class), args, names)
	}
	if next := init.code.spare; next != nil && class.Native == object.ObjectType && len(args)+1 == init.code.inlineArgs &&
		len(names) == 0 && m.depth < m.t.RecursionLimit {
		instance := m.t.NewInstance(class)
		m.pushSpare(init, next)
		next.regs[0], next.instance = object.Ref(instance), instance
		for i := range args {
			next.regs[1+i] = args[i]
		}
		return nil
	}
	instance := m.t.NewBlank(class, args[:len(args)-len(names)])
	err := m.enter(f, in, init, object.Ref(instance), args, names)
	if err == nil {
		m.frame.instance = instance
	}
	return err
}

// callOutside is invoke for what the dispatch loop cannot enter.
func (m *machine) callOutside(f *frame, in *compile.Instr, callee value, args []value, names []*object.Str) error {
	scope := m.t.OpenScope()
	result, err := m.t.CallKeywords(callee, args, names)
	m.t.CloseScope(scope)
	return f.set(in.A, result, err)
}

// enter starts a call of fn from the dispatch loop; self may be absent.
func (m *machine) enter(f *frame, in *compile.Instr, fn *Function, self value, args []value, names []*object.Str) error {
	first, defaults := 0, fn.defaultValues()
	if self.Present() {
		first = 1
	}
	next, omitted := fn.code.spare, fn.code.inlineArgs-first-len(args)
	if next != nil && uint(omitted) <= uint(len(defaults)) && len(names) == 0 && m.depth < m.t.RecursionLimit {
		m.pushSpare(fn, next)
		if first == 1 {
			next.regs[0] = self
		}
		for i := range args {
			next.regs[first+i] = args[i]
		}
		for ; omitted > 0; omitted-- {
			next.regs[fn.code.inlineArgs-omitted] = defaults[len(defaults)-omitted]
		}
		return nil
	}
	callee, err := m.bind(fn, self, args, names)
	if err != nil {
		return err
	}
	if fn.code.Kind != compile.Plain {
		result := m.newSuspended(callee)
		next := &f.instrs[f.pc]
		if next.Op == compile.DropGenerator {
			next = next.next
		}
		if (next.Op == compile.StartLoop || next.Op == compile.GetAsyncIter) && next.B == in.A && int(in.A) >= f.code.Locals {
			suspendedOf(result).loopOwned = in.Op != compile.GetAttr
		}
		return f.set(in.A, result, nil)
	}
	return m.push(callee)
}

// onlyStarred returns the positional arguments of callee(*iterable).
func onlyStarred(t *thread, iterable, callee value) (value, error) {
	if _, ok := iterable.ExactItems(); !ok && !t.IsIterable(iterable) {
		return value{}, object.TypeErrorf("%s argument after * must be an iterable, not %s", calleeName(t, callee), iterable.TypeName())
	}
	list, err := t.ToList(iterable)
	return object.Ref(list), err
}

// onlyKeywords returns the keywords of callee(**mapping), for a call that follows at once.
func onlyKeywords(t *thread, mapping, callee value) (value, error) {
	d := t.NewDict()
	return object.Ref(d), addKeywords(t, d, mapping, callee)
}

// passOn is OnlyStarred and OnlyKeywords, which mostly pass on a function's own *args and **kwargs.
func (m *machine) passOn(f *frame, in *compile.Instr) error {
	given := f.regs[in.IndexB()]
	_, isTuple := given.Object().(*object.Tuple)
	_, isDict := given.Object().(*object.Dict)
	if isTuple && in.Op == compile.OnlyStarred || isDict && in.Op == compile.OnlyKeywords {
		return f.set(in.A, given, nil)
	}
	return m.executeRare(f, in)
}

func (m *machine) callUnpacked(f *frame, in *compile.Instr) error {
	var keywords *object.Dict
	if in.X != 0 {
		keywords, _ = f.regs[in.IndexB()+2].Object().(*object.Dict)
	}
	args, _ := f.regs[in.IndexB()+1].ExactItems()
	if keywords != nil && keywords.Len() > 0 {
		scope := m.t.OpenScope()
		err := m.callWithKeywords(f, in, args, keywords)
		m.t.CloseScope(scope)
		return err
	}
	if err := m.t.Spend(1 + len(args)); err != nil {
		return err
	}
	return m.invoke(f, in, f.regs[in.IndexB()], args, nil)
}

func (m *machine) callWithKeywords(f *frame, in *compile.Instr, args []value, keywords *object.Dict) error {
	all, err := m.t.NewListCap(len(args) + keywords.Len())
	if err != nil {
		return err
	}
	all.Items = append(all.Items, args...)
	names := make([]*object.Str, 0, keywords.Len())
	for key, v := range keywords.All() {
		name, ok := object.As[*object.Str](key)
		if !ok {
			return object.TypeErrorf("keywords must be strings")
		}
		all.Items, names = append(all.Items, v), append(names, name)
	}
	if err := m.t.Spend(1 + len(all.Items)); err != nil {
		return err
	}
	return m.invoke(f, in, f.regs[in.B], all.Items, names)
}

func addKeywords(t *thread, d *object.Dict, mapping, callee value) error {
	if other, ok := mapping.Object().(*object.Dict); ok && d.Len() == 0 {
		return d.Merge(t, other)
	}
	isMapping, err := t.EachPair(mapping, func(key, v value) error {
		size := d.Len()
		if err := d.Set(t, key, v); err != nil || d.Len() > size {
			return err
		}
		name, err := t.Str(key)
		if err != nil {
			return err
		}
		return object.TypeErrorf("%s got multiple values for keyword argument '%s'", calleeName(t, callee), name)
	})
	if !isMapping {
		return object.TypeErrorf("%s argument after ** must be a mapping, not %s", calleeName(t, callee), mapping.TypeName())
	}
	return err
}

// calleeName names a callable in an error about its arguments.
func calleeName(t *thread, callee value) string {
	qualName, _ := t.OptionalAttr(callee, object.NameQualName)
	name, ok := object.As[*object.Str](qualName)
	if !ok {
		return t.Describe(callee)
	}
	moduleName, _ := t.OptionalAttr(callee, object.NameModule)
	if module, ok := object.As[*object.Str](moduleName); ok && module.String() != "builtins" {
		return module.String() + "." + name.String() + "()"
	}
	return name.String() + "()"
}
