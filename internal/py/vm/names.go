package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// NameBuiltins is the global that says where a namespace's built-ins come from.
var NameBuiltins = object.StaticStr("__builtins__")

func undefinedName(t *thread, name *object.Str) error {
	e := object.Errorf(object.NameError, "name '%s' is not defined", name).With("name", object.Ref(name))
	// A traceback keeps no variables, and needs this one to suggest self.name.
	if f := machineOf(t).frame; f != nil && f.code.Positional > 0 && f.code.Variables[0].Name == "self" {
		return e.With("self", f.firstArgument())
	}
	return e
}

func unboundLocal(name *object.Str) error {
	return object.Errorf(object.UnboundLocalError, "cannot access local variable '%s' where it is not associated with a value", name)
}

func unboundCell(f *frame, cell, constant int32) error {
	name := f.code.str(constant)
	if cell >= 0 {
		return unboundLocal(name)
	}
	return object.Errorf(object.NameError, "cannot access free variable '%s' where it is not associated with a value in enclosing scope", name).
		With("name", object.Ref(name))
}

func (f *frame) cell(operand int32) *object.Cell {
	if operand < 0 {
		return f.function.closure[^operand]
	}
	return f.regs[operand].Object().(*object.Cell)
}

// lookupIn returns mapping[name], or absent.
func lookupIn(t *thread, mapping value, name *object.Str) (value, error) {
	if d, ok := mapping.Object().(*object.Dict); ok {
		return d.GetStr(name), nil
	}
	v, err := t.GetItem(mapping, object.Ref(name))
	if object.Matches(err, object.KeyError) {
		return value{}, nil
	}
	return v, err
}

// namespaceFor returns the mapping that an instruction looks in before the globals, or absent.
func (f *frame) namespaceFor(in *compile.Instr) value {
	if in.Op == compile.LoadName || in.Op == compile.StoreName || in.Op == compile.DeleteName {
		return f.namespace()
	}
	return value{}
}

func (m *machine) loadName(f *frame, in *compile.Instr) (value, error) {
	site := &f.code.sites[in.C]
	if namespace := f.namespaceFor(in); namespace.Present() {
		if v, err := lookupIn(m.t, namespace, site.Name); err != nil || v.Present() {
			return v, err
		}
	}
	site.Forget()
	if v := site.Locate(f.globals); v != nil {
		return *v, nil
	}
	if builtins := m.builtinsOf(f); !builtins.Is(object.Ref(m.t.Builtins)) {
		if v, err := lookupIn(m.t, builtins, site.Name); err != nil || v.Present() {
			return v, err
		}
	} else if v := site.LocateBuiltin(f.globals, m.t.Builtins); v != nil {
		return *v, nil
	} else if m.provide != nil && m.provide(site.Name.String()) {
		return m.t.Builtins.GetStr(site.Name).Or(object.None), nil
	}
	return value{}, undefinedName(m.t, site.Name)
}

func (m *machine) builtinsOf(f *frame) value {
	builtins := f.globals.GetStr(NameBuiltins)
	if module, ok := builtins.Object().(*object.Module); ok {
		return object.Ref(module.Dict())
	}
	return builtins.Or(object.Ref(m.t.Builtins))
}

func (m *machine) storeName(f *frame, in *compile.Instr) (err error) {
	site := &f.code.sites[in.C]
	if namespace := f.namespaceFor(in); namespace.Present() {
		err = m.t.SetItem(namespace, object.Ref(site.Name), f.regs[in.A])
	} else if err = f.globals.SetStr(m.t, site.Name, f.regs[in.A]); err == nil {
		site.Locate(f.globals)
	}
	if in.X != 0 {
		f.regs[in.A] = value{}
	}
	return err
}

func (m *machine) deleteName(f *frame, in *compile.Instr) error {
	name := f.code.sites[in.C].Name
	namespace := f.namespaceFor(in).Or(object.Ref(f.globals))
	if d, ok := namespace.Object().(*object.Dict); ok {
		old, err := d.Delete(m.t, object.Ref(name))
		if err == nil && old.Absent() {
			return undefinedName(m.t, name)
		}
		return err
	}
	err := m.t.DelItem(namespace, object.Ref(name))
	if object.Matches(err, object.KeyError) {
		return undefinedName(m.t, name)
	}
	return err
}

// locals returns the frame's namespace, or a snapshot of its variables.
func (f *frame) locals(t *thread) (value, error) {
	namespace := f.namespace().Or(object.Ref(f.globals))
	var snapshot *object.Dict
	add := func(name string, v value) (err error) {
		if v.Absent() || isHiddenName(name) {
			return nil
		}
		if snapshot == nil { // a comprehension's variables, on top of a namespace
			snapshot = t.NewDict()
			err = updateDict(t, snapshot, namespace)
		}
		if err != nil {
			return err
		}
		return snapshot.SetName(t, name, v)
	}
	if f.code.IsFunction {
		snapshot = t.NewDict()
	}
	t.Owe(len(f.code.Variables))
	for _, variable := range f.code.Variables {
		if int(variable.Register) >= f.code.Locals && (f.pc <= int(variable.Start) || f.pc > int(variable.End)) {
			continue
		}
		v := f.regs[variable.Register]
		if cell, ok := v.Object().(*object.Cell); ok && variable.IsCell && f.pc > 0 {
			v = cell.Value
		}
		if err := add(variable.Name, v); err != nil {
			return value{}, err
		}
	}
	for i := 0; f.code.IsFunction && i < len(f.code.Free); i++ {
		if err := add(f.code.Free[i], f.function.closure[i].Value); err != nil {
			return value{}, err
		}
	}
	if snapshot == nil {
		return namespace, nil
	}
	return object.Ref(snapshot), nil
}

// Locals returns locals() of the innermost Python frame.
func Locals(t *thread) (value, error) {
	if f := machineOf(t).frame; f != nil {
		return f.locals(t)
	}
	return value{}, object.RuntimeErrorf("no Python frame is running")
}
