package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/op"
)

// run executes from the running frame, entry, until that returns, yields or
// fails; the caller pops it. If thrown is not nil, it is raised first.
func (m *machine) run(entry *frame, thrown error) (result value, yielded bool, err error) {
	t := m.t
	scope := t.OpenScope()
	for err = thrown; ; {
		if err != nil {
			if err = m.unwind(entry, err); err != nil {
				return value{}, false, err
			}
		}
		in := m.runSimple(entry)
		f := m.frame
		switch in.Op {
		case compile.Return:
			if f == entry {
				return f.regs[in.A], false, nil
			}
			err = m.returnFromInit(f, f.regs[in.A])
		case compile.Yield:
			return f.regs[in.B], true, nil
		case compile.Delegate:
			var done bool
			if result, done, err = t.Resume(f.regs[in.B], object.None, nil); done {
				f.regs[in.A] = result
			} else if err == nil {
				return result, true, nil
			}
		case compile.Call, compile.CallMethod:
			err = m.call(f, in)
		default:
			err = m.execute(f, in)
			t.CloseScope(scope)
		}
	}
}

// runSimple executes the common cases of the common instructions, and returns
// the first instruction that needs more. It calls nothing that it does not
// reload its state after, so that Go keeps that state in machine registers.
func (m *machine) runSimple(entry *frame) *compile.Instr {
	t := m.t
reload:
	f := m.frame
	instrs, regs, pc := f.code.instrs, f.regs, f.pc
	for {
		in := &instrs[pc]
		pc++
		switch in.Op {
		case compile.Move:
			regs[in.A] = regs[in.B]
			continue
		case compile.LoadConst:
			regs[in.A] = f.code.consts[in.B]
			continue
		case compile.LoadInt:
			regs[in.A] = object.Int64(int64(in.B))
			continue
		case compile.Clear:
			regs[in.A] = value{}
			continue
		case compile.CheckBound:
			if regs[in.A].Present() {
				continue
			}

		case compile.LoadName:
			if f.rare != nil {
				break
			}
			fallthrough
		case compile.LoadGlobal:
			site := &f.code.sites[in.C]
			v := site.Entry(f.globals)
			if v == nil {
				v = site.Builtin(f.globals, t.Builtins)
			}
			if v != nil && v.Present() {
				regs[in.A] = *v
				continue
			}
		case compile.StoreName:
			if f.rare != nil {
				break
			}
			fallthrough
		case compile.StoreGlobal:
			if v := f.code.sites[in.C].Entry(f.globals); v != nil && v.Present() {
				if *v = regs[in.A]; in.X != 0 {
					regs[in.A] = value{}
				}
				continue
			}
		case compile.LoadCell:
			if cell, ok := regs[in.B].Object().(*object.Cell); ok && cell.Value.Present() {
				regs[in.A] = cell.Value
				continue
			}
		case compile.LoadFree:
			if v := &f.function.closure[in.B].Value; v.Present() {
				regs[in.A] = *v
				continue
			}

		case compile.Add:
			a, b := &regs[in.B], &regs[in.C]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.AddInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.A] = object.Int64(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.A] = object.Float(a.Float() + b.Float())
				continue
			}
		case compile.Sub:
			a, b := &regs[in.B], &regs[in.C]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.SubInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.A] = object.Int64(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.A] = object.Float(a.Float() - b.Float())
				continue
			}
		case compile.Mul:
			a, b := &regs[in.B], &regs[in.C]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.MulInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.A] = object.Int64(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.A] = object.Float(a.Float() * b.Float())
				continue
			}
		case compile.TrueDiv:
			if a, b := &regs[in.B], &regs[in.C]; a.IsFloat() && b.IsFloat() && b.Float() != 0 {
				regs[in.A] = object.Float(a.Float() / b.Float())
				continue
			}
		case compile.Mod:
			if a, b := &regs[in.B], &regs[in.C]; a.IsSmallInt() && b.IsSmallInt() && b.SmallInt() > 0 {
				_, remainder := divModPositive(a.SmallInt(), b.SmallInt())
				regs[in.A] = object.Int64(remainder)
				continue
			}
		case compile.AddInt:
			if a := &regs[in.B]; a.IsSmallInt() && a.SmallInt()+int64(in.C) > a.SmallInt() {
				regs[in.A] = object.Int64(a.SmallInt() + int64(in.C))
				continue
			}
		case compile.SubInt:
			if a := &regs[in.B]; a.IsSmallInt() && a.SmallInt()-int64(in.C) < a.SmallInt() {
				regs[in.A] = object.Int64(a.SmallInt() - int64(in.C))
				continue
			}
		case compile.MulInt:
			if a := &regs[in.B]; a.IsSmallInt() {
				if n, ok := object.MulInts(a.SmallInt(), int64(in.C)); ok {
					regs[in.A] = object.Int64(n)
					continue
				}
			}
		case compile.FloorDivInt:
			if a := &regs[in.B]; a.IsSmallInt() {
				quotient, _ := divModPositive(a.SmallInt(), int64(in.C))
				regs[in.A] = object.Int64(quotient)
				continue
			}
		case compile.ModInt:
			if a := &regs[in.B]; a.IsSmallInt() {
				_, remainder := divModPositive(a.SmallInt(), int64(in.C))
				regs[in.A] = object.Int64(remainder)
				continue
			}

		case compile.Jump:
			pc = int(in.C)
			continue
		case compile.Loop:
			if !t.Due() {
				pc = int(in.C)
				continue
			}
		case compile.JumpIf:
			if a := &regs[in.A]; a.IsBool() || a.IsSmallInt() {
				if a.Bool() == (in.X != 0) {
					pc = int(in.C)
				}
				continue
			}
		case compile.JumpIfNone:
			if regs[in.A].IsNone() == (in.X != 0) {
				pc = int(in.C)
			}
			continue
		case compile.JumpCompare:
			a, b := &regs[in.A], &regs[in.B]
			var holds bool
			if a.IsSmallInt() && b.IsSmallInt() {
				holds = op.Compare(in.N).Ints(a.SmallInt(), b.SmallInt())
			} else if a.IsFloat() && b.IsFloat() {
				holds = op.Compare(in.N).Floats(a.Float(), b.Float())
			} else {
				break
			}
			if holds == (in.X != 0) {
				pc = int(in.C)
			}
			continue
		case compile.JumpCompareInt:
			if a := &regs[in.A]; a.IsSmallInt() {
				if op.Compare(in.N).Ints(a.SmallInt(), int64(in.B)) == (in.X != 0) {
					pc = int(in.C)
				}
				continue
			}
		case compile.Compare:
			if a, b := &regs[in.B], &regs[in.C]; a.IsSmallInt() && b.IsSmallInt() {
				regs[in.A] = object.Bool(op.Compare(in.N).Ints(a.SmallInt(), b.SmallInt()))
				continue
			}

		case compile.GetAttr:
			if instance, ok := regs[in.B].Object().(*object.Instance); ok {
				if v := f.code.sites[in.C].Own(t, instance); v != nil && v.Present() {
					regs[in.A] = *v
					continue
				}
			}
		case compile.SetAttr:
			if instance, ok := regs[in.B].Object().(*object.Instance); ok {
				if v := f.code.sites[in.C].Own(t, instance); v != nil && v.Present() {
					*v = regs[in.A]
					continue
				}
				f.pc = pc
				if f.code.sites[in.C].Extend(t, instance, regs[in.A]) {
					goto reload
				}
				return in
			}
		case compile.LoadMethod:
			if site := &f.code.sites[in.C]; hasMethod(t, site, &regs[in.B]) {
				regs[in.A+1] = regs[in.B]
				regs[in.A] = site.Value
				continue
			}
		case compile.GetItem:
			if list, ok := regs[in.B].Object().(*object.List); ok {
				if key := &regs[in.C]; key.IsSmallInt() && uint64(key.SmallInt()) < uint64(len(list.Items)) {
					regs[in.A] = list.Items[key.SmallInt()]
					continue
				}
			}
		case compile.GetItemInt:
			if items, _ := regs[in.B].ExactItems(); uint(in.C) < uint(len(items)) {
				regs[in.A] = items[in.C]
				continue
			}
		case compile.GetItemStr:
			if dict, ok := regs[in.B].Object().(*object.Dict); ok {
				if v := f.code.sites[in.C].Entry(dict); v != nil && v.Present() {
					regs[in.A] = *v
					continue
				}
			}
		case compile.SetItem:
			if list, ok := regs[in.B].Object().(*object.List); ok {
				if key := &regs[in.C]; key.IsSmallInt() && uint64(key.SmallInt()) < uint64(len(list.Items)) {
					list.Items[key.SmallInt()] = regs[in.A]
					continue
				}
			}
		case compile.ListAppend:
			if list, ok := regs[in.A].Object().(*object.List); ok && len(list.Items) < cap(list.Items) {
				list.Items = list.Items[:len(list.Items)+1]
				list.Items[len(list.Items)-1] = regs[in.B]
				continue
			}

		case compile.ForNext:
			if t.Due() {
				break
			}
			state := (*loopState)(regs[in.B:])
			if state[loopSource].IsSmallInt() {
				if left := state[loopSource].SmallInt(); left > 0 {
					regs[in.A] = state[loopPosition]
					state[loopSource].SetSmallInt(left - 1)
					state[loopPosition].SetSmallInt(state[loopPosition].SmallInt() + state[loopStep].SmallInt())
					pc = int(in.C)
				}
				continue
			}
			if items, ok := state[loopSource].ExactItems(); ok {
				if i := state[loopPosition].SmallInt(); uint64(i) < uint64(len(items)) {
					regs[in.A] = items[i]
					state[loopPosition].SetSmallInt(i + 1)
					pc = int(in.C)
				}
				continue
			}

		case compile.Call, compile.CallMethod:
			fn, ok := regs[in.B].Object().(*Function)
			if !ok {
				break
			}
			args, callee := argumentsOf(in, regs), fn.code.spare
			if callee == nil || len(args) != fn.code.exactArgs || in.C >= 0 || fn.code.Kind != compile.Plain ||
				m.depth >= t.RecursionLimit || t.Due() {
				break
			}
			fn.code.spare, f.pc = callee.back, pc
			callee.function, callee.globals, callee.back = fn, fn.globals, f
			regs = callee.regs
			for i := range args {
				regs[i] = args[i]
			}
			m.depth++
			m.frame, f, instrs, pc = callee, callee, fn.code.instrs, 0
			continue
		case compile.Return:
			if f == entry || f.instance != nil {
				break
			}
			caller := f.back
			caller.regs[caller.code.instrs[caller.pc-1].A] = regs[in.A]
			m.pop(f)
			f.release()
			goto reload
		default:
		}
		f.pc = pc
		return in
	}
}

// divModPositive is // and % for a positive divisor.
func divModPositive(a, b int64) (quotient, remainder int64) {
	if uint64(a|b)>>32 == 0 { // much faster on many processors
		return int64(uint32(a) / uint32(b)), int64(uint32(a) % uint32(b))
	}
	quotient, remainder = a/b, a%b
	return quotient + remainder>>63, remainder + b&(remainder>>63)
}

func hasMethod(t *thread, site *object.Site, receiver *value) bool {
	instance, ok := receiver.Object().(*object.Instance)
	return ok && site.HasMethod(t, instance)
}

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
