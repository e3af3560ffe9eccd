package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

func (m *machine) call(f *frame, in *compile.Instr) error {
	var names []*object.Str
	if in.C >= 0 {
		names = f.code.consts[in.C].Object().(*keywords).names
	}
	return m.invoke(f, in, f.regs[in.B], argumentsOf(in, f.regs), names)
}

// invoke calls callee for an instruction whose register A gets the result. A
// Python function is only entered: the dispatch loop goes on in its frame.
func (m *machine) invoke(f *frame, in *compile.Instr, callee value, args []value, names []*object.Str) error {
	t := m.t
	switch c := callee.Object().(type) {
	case *object.Builtin:
		if err := t.Tick(); err != nil {
			return err
		}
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
	if err := m.t.Tick(); err != nil {
		return err
	}
	callee, err := m.bind(fn, self, args, names)
	if err != nil {
		return err
	}
	if fn.code.Kind != compile.Plain {
		return f.set(in.A, m.newSuspended(callee), nil)
	}
	return m.push(callee)
}

// returnFromInit ends an __init__ that ran for a call of its class.
func (m *machine) returnFromInit(f *frame, result value) error {
	instance, caller := f.instance, f.back
	m.pop(f)
	f.release()
	if !result.IsNone() {
		return object.InitReturned(result)
	}
	return caller.set(caller.code.instrs[caller.pc-1].A, object.Ref(instance), nil)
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
