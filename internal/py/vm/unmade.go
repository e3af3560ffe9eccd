package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// These instructions do without a container that their source spells out, where nothing could have seen it.

func isIntrinsic(callee *value, intrinsic object.Intrinsic) bool {
	b, ok := callee.Object().(*object.Builtin)
	return ok && b.Intrinsic == intrinsic
}

func (m *machine) compareRows(f *frame, in *compile.Instr) error {
	left, right := f.regs[in.IndexB():][:in.IndexC()], f.regs[in.IndexB()+in.IndexC():][:in.IndexC()]
	result, err := m.t.CompareItems(op.Compare(in.N), &left, &right)
	return f.set(in.A, result, err)
}

func (m *machine) searchRow(f *frame, in *compile.Instr) error {
	row := f.regs[in.IndexB()+1:][:in.IndexC()]
	i, err := m.t.FindItem(&row, f.regs[in.IndexB()], 0, len(row))
	return f.set(in.A, object.Bool((i >= 0) == (in.X == 0)), err)
}

// skipCombining does `if a & b` or `len(a | b)` and their like without making the set, and reports whether it could.
func (m *machine) skipCombining(f *frame, in *compile.Instr) bool {
	user := &f.instrs[f.pc]
	isMeasured := op.Mode(in.X)&op.Measured != 0
	if isMeasured && !isIntrinsic(&f.regs[user.IndexB()], object.IntrinsicLen) {
		return false
	}
	n, ok := m.t.CombinedLen(op.Binary(in.N), &f.regs[in.IndexB()], &f.regs[in.IndexC()])
	if ok && isMeasured {
		f.regs[user.IndexA()], f.pc = object.Int(n), int(user.C)
	} else if ok {
		f.regs[in.IndexA()] = object.Int(n)
	}
	return ok
}

func (m *machine) tryInstance(f *frame, in *compile.Instr) error {
	call := f.regs[in.IndexB():][:2+in.N]
	if !isIntrinsic(&call[0], object.IntrinsicIsInstance) {
		return nil
	}
	if yes, known := m.t.IsPlainlyInstance(call[1], call[2:]); known {
		f.regs[in.IndexA()], f.pc = object.Bool(yes), int(in.C)
	}
	return nil
}

func (*machine) tryEntry(f *frame, in *compile.Instr) error {
	call := f.regs[in.IndexB():][:3]
	if !isIntrinsic(&call[0], object.IntrinsicGet) && !isIntrinsic(&call[0], object.IntrinsicSetDefault) {
		return nil
	}
	if d := call[1].HeldDict(); d != nil {
		if entry := d.PlainEntry(&call[2]); entry != nil {
			f.regs[in.IndexA()], f.pc = *entry, int(in.C)
		}
	}
	return nil
}

func (m *machine) callGet(f *frame, in *compile.Instr) error {
	call := f.regs[in.IndexB():][:2+in.N]
	method, isNative := call[0].Object().(*object.Builtin)
	d, isDict := call[1].Object().(*object.Dict)
	if !isDict && isNative {
		d, isDict = object.As[*object.Dict](call[1])
	}
	if !isNative || !isDict || method.Intrinsic != object.IntrinsicGet {
		return m.call(f, in)
	}
	var found value
	var err error
	if in.C == compile.FreshKey {
		loan := m.t.LendKey(object.Ref(d))
		found, err = d.Get(m.t, call[2])
		m.t.ReclaimKey(loan, object.Ref(d), call[2], err)
	} else {
		found, err = d.Get(m.t, call[2])
	}
	if found.Absent() {
		if found = object.None; len(call) > 3 {
			found = call[3]
		}
	}
	return f.set(in.A, found, err)
}
