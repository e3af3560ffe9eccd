package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// argumentsOf returns the registers of a call's arguments, with a method's receiver first.
func argumentsOf(in *compile.Instr, regs []value) []value {
	first := int(in.B) + 1
	end := first + int(in.N)
	if in.Op == compile.CallMethod {
		if end++; regs[first].Absent() {
			first++
		}
	}
	return regs[first:end]
}

// call handles the plainest call of a Python function. Like leave, it hands all
// else on with its own arguments, so that Go saves nothing on the stack.
func (m *machine) call(f *frame, in *compile.Instr) error {
	fn, ok := f.regs[in.B].Object().(*Function)
	if !ok {
		return m.callNative(f, in)
	}
	first, count := int(in.B)+1, int(in.N)
	if in.Op == compile.CallMethod {
		if f.regs[first].Absent() {
			first++
		} else {
			count++
		}
	}
	code := fn.code
	next := code.spare
	if next == nil || count != code.inlineArgs || in.C >= 0 || m.depth >= m.t.RecursionLimit || m.t.Due() {
		return m.callAny(f, in)
	}
	code.spare, next.back = next.back, f
	if next.function != fn {
		next.function, next.globals = fn, fn.globals
	}
	for i := range count {
		next.regs[i] = f.regs[first+i]
	}
	m.depth++
	m.frame = next
	return nil
}

func (m *machine) callNative(f *frame, in *compile.Instr) error {
	b, ok := f.regs[in.B].Object().(*object.Builtin)
	if !ok || in.C >= 0 || m.t.Due() {
		return m.callAny(f, in)
	}
	args := argumentsOf(in, f.regs)
	if b.Shortcut != nil {
		if result := b.Shortcut(m.t, args); result.Present() {
			return f.set(in.A, result, nil)
		}
	}
	result, err := b.CallPadding(m.t, args)
	return f.set(in.A, result, err)
}

func (m *machine) callAny(f *frame, in *compile.Instr) error {
	if err := m.t.Tick(); err != nil {
		return err
	}
	callee, args := f.regs[in.B], argumentsOf(in, f.regs)
	if in.C >= 0 {
		return m.invoke(f, in, callee, args, f.code.consts[in.C].Object().(*keywords).names)
	}
	if typ, ok := callee.Object().(*object.Type); ok && typ.Frozen() && in.Op == compile.Call {
		result, err := m.t.Construct(typ, f.regs[in.B:][:len(args)+1])
		return f.set(in.A, result, err)
	}
	return m.invoke(f, in, callee, args, nil)
}

// leave returns from a frame to the one that called it.
func (m *machine) leave(f *frame, in *compile.Instr) error {
	if f.generator != nil || f.instance != nil || f.rare != nil {
		return m.leaveAny(f, in)
	}
	caller := f.back
	caller.regs[caller.code.instrs[caller.pc-1].A] = f.regs[in.A]
	m.pop(f)
	f.putAside()
	return nil
}

func (m *machine) leaveAny(f *frame, in *compile.Instr) error {
	if f.generator != nil {
		return m.endInLoop(f, nil)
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
	return caller.set(caller.code.instrs[caller.pc-1].A, result, nil)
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
		if init, ok := t.PlainInit(c).(*Function); ok && init.code.Kind == compile.Plain {
			instance := t.NewInstance(c)
			err := m.enter(f, in, init, object.Ref(instance), args, names)
			if err == nil {
				m.frame.instance = instance
			}
			return err
		}
	}
	scope := t.OpenScope()
	result, err := t.CallKeywords(callee, args, names)
	t.CloseScope(scope)
	return f.set(in.A, result, err)
}

// enter starts a call of fn from the dispatch loop; self may be absent.
func (m *machine) enter(f *frame, in *compile.Instr, fn *Function, self value, args []value, names []*object.Str) error {
	callee, err := m.bind(fn, self, args, names)
	if err != nil {
		return err
	}
	if fn.code.Kind != compile.Plain {
		result := m.newSuspended(callee)
		if next := &f.code.instrs[f.pc]; (next.Op == compile.StartLoop || next.Op == compile.GetAsyncIter) && next.B == in.A && int(in.A) >= f.code.Locals {
			suspendedOf(result).loopOwned = in.Op != compile.GetAttr
		}
		return f.set(in.A, result, nil)
	}
	return m.push(callee)
}

func (m *machine) callUnpacked(f *frame, in *compile.Instr) error {
	list := object.Self[*object.List](f.regs[in.B+1]) // made for this call, so it can take the keywords too
	var names []*object.Str
	if in.X != 0 {
		for key, v := range object.Self[*object.Dict](f.regs[in.B+2]).All() {
			name, ok := object.As[*object.Str](key)
			if !ok {
				return object.TypeErrorf("keywords must be strings")
			}
			if err := list.Append(m.t, v); err != nil {
				return err
			}
			names = append(names, name)
		}
	}
	if err := m.t.Tick(); err != nil {
		return err
	}
	return m.invoke(f, in, f.regs[in.B], list.Items, names)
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
