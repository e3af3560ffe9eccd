package vm

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

func (m *machine) getAttr(f *frame, in *compile.Instr) error {
	t, site := m.t, &f.code.sites[in.IndexC()]
	if entry := site.Cached(t, &f.regs[in.IndexB()]); entry != nil {
		return f.set(in.A, *entry, nil)
	}
	receiver := f.regs[in.IndexB()]
	if descriptor := site.Descriptor(t, receiver); descriptor != nil {
		return m.getThrough(f, in, descriptor)
	}
	result, unbound := site.Resolve(t, receiver)
	if unbound {
		result = t.NewBoundMethod(result, receiver)
	}
	if result.Present() {
		return f.set(in.A, result, nil)
	}
	if descriptor := site.Descriptor(t, receiver); descriptor != nil {
		return m.getThrough(f, in, descriptor)
	}
	result, err := t.GetAttr(receiver, site.Name)
	return f.set(in.A, result, err)
}

func (m *machine) getThrough(f *frame, in *compile.Instr, descriptor object.Descriptor) error {
	t, receiver := m.t, f.regs[in.B]
	if property, ok := descriptor.(*object.Property); ok {
		if getter, ok := property.Getter.Object().(*Function); ok && !t.Due() {
			return m.enter(f, in, getter, receiver, nil, nil)
		}
	}
	result, err := descriptor.Get(t, receiver, receiver.Type())
	return f.set(in.A, result, err)
}

func (m *machine) loadMethod(f *frame, in *compile.Instr) (err error) {
	site, receiver := &f.code.sites[in.C], f.regs[in.B]
	if module, ok := receiver.Object().(*object.Module); ok {
		if v := site.Entry(module.Dict()); v != nil && v.Present() {
			f.regs[in.A], f.regs[in.A+1] = *v, value{}
			return nil
		}
	} else if site.HasNativeMethod(receiver.Type()) {
		f.regs[in.A], f.regs[in.A+1] = site.Value, receiver
		return nil
	}
	result, unbound := site.Resolve(m.t, receiver)
	if result.Absent() {
		if result, err = m.t.GetAttr(receiver, site.Name); err != nil {
			return err
		}
	}
	if !unbound {
		receiver = value{}
	}
	f.regs[in.A], f.regs[in.A+1] = result, receiver
	return nil
}

func (f *frame) firstArgument() value {
	if cell, ok := f.regs[0].Object().(*object.Cell); ok && f.code.Variables[0].IsCell {
		return cell.Value
	}
	return f.regs[0]
}

// ImplicitSuper returns the arguments that `super()` stands for in the innermost Python frame.
func ImplicitSuper(t *thread) (class, self value, err error) {
	f := machineOf(t).frame
	if f == nil || f.code.Positional == 0 {
		return class, self, object.RuntimeErrorf("super(): no arguments")
	}
	if self = f.firstArgument(); self.Absent() {
		return class, self, object.RuntimeErrorf("super(): arg[0] deleted")
	}
	i := slices.Index(f.code.Free, "__class__")
	if i < 0 {
		return class, self, object.RuntimeErrorf("super(): __class__ cell not found")
	}
	if class = f.function.closure[i].Value; class.Absent() {
		return class, self, object.RuntimeErrorf("super(): empty __class__ cell")
	}
	if _, ok := class.Object().(*object.Type); !ok {
		return class, self, object.RuntimeErrorf("super(): __class__ is not a type (%s)", class.TypeName())
	}
	return class, self, nil
}

// superMethod finds the method that `super().name` binds, without making the super object.
func superMethod(t *thread, super value, site *object.Site) (method, self value) {
	if typ, _ := super.Object().(*object.Type); typ != object.SuperType {
		return value{}, value{}
	}
	classValue, self, err := ImplicitSuper(t)
	if err != nil {
		return value{}, value{}
	}
	class := object.Self[*object.Type](classValue)
	if _, isType := self.Object().(*object.Type); !isType {
		if method = site.SuperMethod(t, class, self.Type()); method.Present() {
			return method, self
		}
	}
	return value{}, value{}
}

func (m *machine) loadSuper(f *frame, in *compile.Instr) error {
	t, name := m.t, f.code.sites[in.C].Name
	result, self := superMethod(t, f.regs[in.B], &f.code.sites[in.C])
	if result.Absent() {
		super, err := t.Call(f.regs[in.B])
		if err != nil {
			return err
		}
		if result, err = t.GetAttr(super, name); err != nil {
			return err
		}
	}
	if in.X != 0 {
		f.regs[in.A+1] = self
	} else if self.Present() {
		result = t.NewBoundMethod(result, self)
	}
	return f.set(in.A, result, nil)
}
