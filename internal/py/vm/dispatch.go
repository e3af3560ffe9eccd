package vm

import (
	"errors"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// errSuspended leaves dispatch when the entry frame yields what it has delegated for, which is in machine.passing.
var errSuspended = errors.New("suspended")

// run executes from the running frame, entry, until that returns, yields or
// fails; the caller pops it. If thrown is not nil, it is raised first.
func (m *machine) run(entry *frame, thrown error) (result value, yielded bool, err error) {
	entry.isEntry = true
	for err = thrown; ; {
		if err != nil {
			if err = m.unwind(entry, err); err != nil {
				return value{}, false, err
			}
		}
		var in *compile.Instr
		switch in, err = m.dispatch(); {
		case err == nil && in.Op == compile.Return:
			return entry.regs[in.A], false, nil
		case err == nil:
			return entry.regs[in.B], true, nil
		case m.passing.Present():
			result, m.passing = m.passing, value{}
			return result, true, nil
		}
	}
}

// dispatch executes instructions up to an error, or a Return or Yield of the
// entry frame, which it returns. The common cases of the common instructions
// are here, and the rest goes through handlers.
//
// Two things keep it fast. It reloads its state after every call, so that Go
// holds that state in machine registers. And it stays below the size at which
// Go stops inlining into a function, which a test checks.
func (m *machine) dispatch() (*compile.Instr, error) {
reload:
	f := m.frame
	regs := f.regs
	for next := &f.instrs[f.pc]; ; {
		in := next
		next = in.next
		switch in.Op {
		case compile.Move:
			regs[in.IndexA()] = regs[in.IndexB()]
			continue
		case compile.LoadConst:
			regs[in.IndexA()] = f.code.consts[in.IndexB()]
			continue
		case compile.LoadInt:
			regs[in.IndexA()].PutInt(int64(in.B))
			continue
		case compile.Clear:
			regs[in.IndexA()] = value{}
			continue
		case compile.CheckBound:
			if regs[in.IndexA()].Present() {
				continue
			}

		case compile.LoadName:
			if f.hasNamespace {
				break
			}
			fallthrough
		case compile.LoadGlobal:
			site := &f.code.sites[in.IndexC()]
			v := site.Entry(f.globals)
			if v == nil {
				v = site.Builtin(f.globals, m.t.Builtins)
			}
			if v != nil && v.Present() {
				regs[in.IndexA()] = *v
				continue
			}
		case compile.StoreName:
			if f.hasNamespace {
				break
			}
			fallthrough
		case compile.StoreGlobal:
			if v := f.code.sites[in.IndexC()].Entry(f.globals); v != nil && v.Present() {
				if *v = regs[in.IndexA()]; in.X != 0 {
					regs[in.IndexA()] = value{}
				}
				continue
			}
		case compile.LoadCell:
			if cell, ok := regs[in.IndexB()].Object().(*object.Cell); ok && cell.Value.Present() {
				regs[in.IndexA()] = cell.Value
				continue
			}
		case compile.LoadFree:
			if v := &f.function.closure[in.IndexB()].Value; v.Present() {
				regs[in.IndexA()] = *v
				continue
			}

		case compile.StoreCell:
			f.cell(in.B).Value = regs[in.IndexA()]
			continue

		case compile.Add:
			a, b := &regs[in.IndexB()], &regs[in.IndexC()]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.AddInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.IndexA()].PutInt(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.IndexA()].PutFloat(a.Float() + b.Float())
				continue
			} else if x, y, ok := intAndFloat(a, b); ok {
				regs[in.IndexA()].PutFloat(x + y)
				continue
			}
		case compile.Sub:
			a, b := &regs[in.IndexB()], &regs[in.IndexC()]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.SubInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.IndexA()].PutInt(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.IndexA()].PutFloat(a.Float() - b.Float())
				continue
			}
		case compile.Mul:
			a, b := &regs[in.IndexB()], &regs[in.IndexC()]
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := object.MulInts(a.SmallInt(), b.SmallInt()); ok {
					regs[in.IndexA()].PutInt(n)
					continue
				}
			} else if a.IsFloat() && b.IsFloat() {
				regs[in.IndexA()].PutFloat(a.Float() * b.Float())
				continue
			} else if x, y, ok := intAndFloat(a, b); ok {
				regs[in.IndexA()].PutFloat(x * y)
				continue
			}
		case compile.TrueDiv:
			if a, b := &regs[in.IndexB()], &regs[in.IndexC()]; a.IsFloat() && b.IsFloat() && b.Float() != 0 {
				regs[in.IndexA()].PutFloat(a.Float() / b.Float())
				continue
			}
		case compile.Mod:
			if a, b := &regs[in.IndexB()], &regs[in.IndexC()]; a.IsSmallInt() && b.IsSmallInt() && b.SmallInt() > 0 {
				_, remainder := divModPositive(a.SmallInt(), b.SmallInt())
				regs[in.IndexA()].PutInt(remainder)
				continue
			}
		case compile.AddInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() && a.SmallInt()+int64(in.C) > a.SmallInt() {
				regs[in.IndexA()].PutInt(a.SmallInt() + int64(in.C))
				continue
			}
		case compile.SubInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() && a.SmallInt()-int64(in.C) < a.SmallInt() {
				regs[in.IndexA()].PutInt(a.SmallInt() - int64(in.C))
				continue
			}
		case compile.MulInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() {
				if n, ok := object.MulInts(a.SmallInt(), int64(in.C)); ok {
					regs[in.IndexA()].PutInt(n)
					continue
				}
			}
		case compile.FloorDivInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() {
				quotient, _ := divModPositive(a.SmallInt(), int64(in.C))
				regs[in.IndexA()].PutInt(quotient)
				continue
			}
		case compile.ModInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() {
				_, remainder := divModPositive(a.SmallInt(), int64(in.C))
				regs[in.IndexA()].PutInt(remainder)
				continue
			}

		case compile.Binary:
			if a, b := &regs[in.IndexB()], &regs[in.IndexC()]; a.IsSmallInt() && b.IsSmallInt() {
				if op.Binary(in.N) == op.And {
					regs[in.IndexA()].PutInt(a.SmallInt() & b.SmallInt())
					continue
				} else if op.Binary(in.N) == op.Xor {
					regs[in.IndexA()].PutInt(a.SmallInt() ^ b.SmallInt())
					continue
				}
			}
		case compile.BinaryInt:
			if a := &regs[in.IndexB()]; a.IsSmallInt() && op.Binary(in.N) == op.And {
				regs[in.IndexA()].PutInt(a.SmallInt() & int64(in.C))
				continue
			} else if a.IsSmallInt() && op.Binary(in.N) == op.RShift {
				regs[in.IndexA()].PutInt(a.SmallInt() >> uint32(in.C))
				continue
			}

		case compile.Jump:
			next = in.target
			continue
		case compile.Loop:
			if !m.t.RoundDue() {
				next = in.target
				continue
			}
		case compile.JumpIf:
			if a := &regs[in.IndexA()]; a.IsBool() || a.IsSmallInt() || a.IsNone() {
				if a.Bool() == (in.X != 0) {
					next = in.target
				}
				continue
			} else if n := a.PlainLen(); n >= 0 {
				if (n != 0) == (in.X != 0) {
					next = in.target
				}
				continue
			}
		case compile.JumpIfNone:
			if regs[in.IndexA()].IsNone() == (in.X != 0) {
				next = in.target
			}
			continue
		case compile.JumpCompare:
			a, b := &regs[in.IndexA()], &regs[in.IndexB()]
			var holds bool
			if a.IsSmallInt() && b.IsSmallInt() {
				holds = op.Compare(in.N).Ints(a.SmallInt(), b.SmallInt())
			} else if a.IsFloat() && b.IsFloat() {
				holds = op.Compare(in.N).Floats(a.Float(), b.Float())
			} else if x, y, ok := charCodes(a, b); ok {
				holds = op.Compare(in.N).Ints(x, y)
			} else {
				break
			}
			if holds == (in.X != 0) {
				next = in.target
			}
			continue
		case compile.JumpCompareInt:
			if a := &regs[in.IndexA()]; a.IsSmallInt() {
				if op.Compare(in.N).Ints(a.SmallInt(), int64(in.B)) == (in.X != 0) {
					next = in.target
				}
				continue
			}
		case compile.Compare:
			if a, b := &regs[in.IndexB()], &regs[in.IndexC()]; a.IsSmallInt() && b.IsSmallInt() {
				regs[in.IndexA()] = object.Bool(op.Compare(in.N).Ints(a.SmallInt(), b.SmallInt()))
				continue
			}

		case compile.TryLen:
			if b, ok := regs[in.IndexB()].Object().(*object.Builtin); ok && b.Intrinsic == object.IntrinsicLen {
				if n := regs[in.N].PlainLen(); n >= 0 {
					regs[in.IndexA()].PutInt(int64(n))
					next = in.target
					continue
				}
			}
			continue
		case compile.TryAppend:
			if b, ok := regs[in.IndexB()].Object().(*object.Builtin); ok && b.Intrinsic == object.IntrinsicAppend {
				if list, ok := regs[in.IndexB()+1].Object().(*object.List); ok && list.AppendInRoom(&regs[in.N]) {
					regs[in.IndexA()] = object.None
					next = in.target
				}
			}
			continue

		case compile.GetAttr:
			if instance, ok := regs[in.IndexB()].Object().(*object.Instance); ok {
				if v := f.code.sites[in.IndexC()].For(instance).Own(m.t, instance); v != nil && v.Present() {
					regs[in.IndexA()] = *v
					continue
				}
			}
		case compile.SetAttr:
			if instance, ok := regs[in.IndexB()].Object().(*object.Instance); ok {
				site := f.code.sites[in.IndexC()].For(instance)
				if v := site.Own(m.t, instance); v != nil && v.Present() {
					*v = regs[in.IndexA()]
					continue
				} else if site.Extend(m.t, instance, &regs[in.IndexA()]) {
					continue
				}
			}
		case compile.LoadMethod:
			site, receiver := &f.code.sites[in.IndexC()], &regs[in.IndexB()]
			var known bool
			if instance, ok := receiver.Object().(*object.Instance); ok {
				site = site.For(instance)
				known = site.HasMethod(m.t, instance)
			} else {
				known = site.HasMethodOf(*receiver)
			}
			if known {
				regs[in.IndexA()+1] = *receiver
				regs[in.IndexA()] = site.Value
				continue
			}
		case compile.GetItem:
			container, key := &regs[in.IndexB()], &regs[in.IndexC()]
			if !key.IsSmallInt() {
				break
			}
			if items := container.ItemsField(); items != nil {
				if uint64(key.SmallInt()) < uint64(len(*items)) {
					regs[in.IndexA()] = (*items)[key.SmallInt()]
					continue
				}
			} else if char := container.ASCIIAt(key.SmallInt()); char != nil {
				regs[in.IndexA()] = object.Ref(char)
				continue
			}
		case compile.GetItemInt:
			if items := regs[in.IndexB()].ItemsField(); items != nil {
				if i := int(in.C) + len(*items)&int(in.C>>31); uint(i) < uint(len(*items)) {
					regs[in.IndexA()] = (*items)[i]
					continue
				}
			}
		case compile.GetItemStr:
			if dict, ok := regs[in.IndexB()].Object().(*object.Dict); ok {
				if v := f.code.sites[in.IndexC()].Entry(dict); v != nil && v.Present() {
					regs[in.IndexA()] = *v
					continue
				}
			}
		case compile.SetItemStr:
			if dict, ok := regs[in.IndexB()].Object().(*object.Dict); ok {
				if v := f.code.sites[in.IndexC()].Entry(dict); v != nil && v.Present() {
					*v = regs[in.IndexA()]
					continue
				}
			}
		case compile.SetItem:
			if list, ok := regs[in.IndexB()].Object().(*object.List); ok {
				if key := &regs[in.IndexC()]; key.IsSmallInt() && uint64(key.SmallInt()) < uint64(len(list.Items)) {
					list.Items[key.SmallInt()] = regs[in.IndexA()]
					continue
				}
			}
		case compile.ListAppend:
			if list, ok := regs[in.IndexA()].Object().(*object.List); ok && list.AppendInRoom(&regs[in.IndexB()]) {
				continue
			}

		case compile.UnpackPair:
			if pair, ok := regs[in.IndexB()].Object().(*object.Tuple); ok && len(pair.Items) == 2 {
				regs[in.IndexA()], regs[in.IndexC()] = pair.Items[0], pair.Items[1]
				continue
			}

		case compile.StartLoop:
			if regs[in.IndexB()].ItemsField() != nil {
				regs[in.IndexA()+loopSource] = regs[in.IndexB()]
				regs[in.IndexA()+loopPosition].PutInt(0)
				regs[in.IndexA()+loopStep].PutInt(0)
				continue
			}
		case compile.AdoptLoop:
			if regs[0].Absent() {
				continue
			}
		case compile.ForNext:
			if m.t.RoundDue() {
				break
			}
			source, position := &regs[in.IndexB()+loopSource], &regs[in.IndexB()+loopPosition]
			if source.IsSmallInt() {
				if left := source.SmallInt(); left > 0 {
					source.SetSmallInt(left - 1)
					item := position.SmallInt()
					position.SetSmallInt(item + regs[in.IndexB()+loopStep].SmallInt())
					regs[in.IndexA()].PutInt(item)
					next = in.target
				}
				continue
			}
			if items := source.ItemsField(); items != nil {
				if i := position.SmallInt(); uint64(i) < uint64(len(*items)) {
					regs[in.IndexA()] = (*items)[i]
					position.SetSmallInt(i + 1)
					next = in.target
				}
				continue
			}
			if char := source.ASCIIAtOffset(position.SmallInt()); char != nil {
				position.SetSmallInt(position.SmallInt() + 1)
				regs[in.IndexA()] = object.Ref(char)
				next = in.target
				continue
			}
			if data, ok := source.Object().(*object.Bytes); ok && uint64(position.SmallInt()) < uint64(len(data.String())) {
				regs[in.IndexA()].PutInt(int64(data.String()[position.SmallInt()]))
				position.SetSmallInt(position.SmallInt() + 1)
				next = in.target
				continue
			}
			if g, ok := source.Object().(*generator); ok && g.isAfterYield() && m.depth < m.t.RecursionLimit {
				f.pc = in.after
				m.enterInline(&g.suspended)
				goto reload
			}
		case compile.ForPair:
			source, position := &regs[in.IndexB()+loopSource], &regs[in.IndexB()+loopPosition]
			items, i := source.ItemsField(), position.SmallInt()
			if items == nil || m.t.RoundDue() {
				break
			}
			if uint64(i) >= uint64(len(*items)) {
				continue
			}
			if pair, ok := (*items)[i].Object().(*object.Tuple); ok && len(pair.Items) == 2 {
				position.SetSmallInt(i + 1)
				regs[in.IndexA()] = pair.Items[0]
				regs[in.N] = pair.Items[1]
				next = in.target
				continue
			}

		case compile.Call, compile.CallMethod:
			f.pc = in.after
			fn, ok := regs[in.IndexB()].Object().(*Function)
			if !ok {
				if err := m.callNative(f, &in.Instr); err != nil {
					return nil, err
				}
				goto reload
			}
			first, count := int(in.IndexB())+1, int(in.N)
			if in.Op == compile.CallMethod {
				if count++; regs[first].Absent() {
					first, count = first+1, count-1
				}
			}
			callee := fn.code.spare
			if callee == nil || count != fn.code.inlineArgs || m.depth >= m.t.RecursionLimit {
				break
			}
			if m.t.RoundDue() {
				break
			}
			m.pushSpare(fn, callee)
			for i := range count {
				callee.regs[i] = regs[first+i]
			}
			goto reload
		case compile.Return:
			if f.pc = in.after; f.isEntry {
				return &in.Instr, nil
			}
			if f.instance != nil && f.rare == nil && regs[in.IndexA()].IsNone() {
				f.back.regs[f.back.current().IndexA()], f.instance = object.Ref(f.instance), nil
				m.pop(f)
				f.putAside()
				goto reload
			}
			if f.generator == nil && f.instance == nil && f.rare == nil {
				f.back.regs[f.back.current().IndexA()] = regs[in.IndexA()]
				m.pop(f)
				f.putAside()
				goto reload
			}
		case compile.Yield:
			if f.sink.Kind == object.SinkItems && in.X == compile.Discarded && f.sink.List.AppendInRoom(&regs[in.IndexB()]) {
				continue
			} else if f.sink.Kind != object.SinkNothing {
				break
			}
			if f.pc = in.after; f.isEntry {
				return &in.Instr, nil
			}
			if loop := f.back; loop.current().Op == compile.ForNext {
				loop.regs[loop.current().IndexA()], loop.pc = regs[in.IndexB()], int(loop.current().IndexC())
				m.leaveInline(f)
				goto reload
			}
		default:
		}
		f.pc = in.after
		if err := handlers[in.Op](m, f, &in.Instr); err != nil {
			return nil, err
		}
		goto reload
	}
}

// intAndFloat returns an int and a float, in either order, for an operation in which the order does not matter.
func intAndFloat(a, b *value) (x, y float64, ok bool) {
	if a.IsFloat() {
		a, b = b, a
	}
	return float64(a.SmallInt()), b.Float(), a.IsSmallInt() && b.IsFloat()
}

// charCodes returns the codes of two strs if each is one ASCII character.
func charCodes(a, b *value) (x, y int64, ok bool) {
	s, _ := a.Object().(*object.Str)
	r, _ := b.Object().(*object.Str)
	if s == nil || r == nil || len(s.String()) != 1 || len(r.String()) != 1 {
		return 0, 0, false
	}
	return int64(s.String()[0]), int64(r.String()[0]), true
}

// divModPositive is // and % for a positive divisor.
func divModPositive(a, b int64) (quotient, remainder int64) {
	if uint64(a|b)>>32 == 0 { // much faster on many processors
		return int64(uint32(a) / uint32(b)), int64(uint32(a) % uint32(b))
	}
	quotient, remainder = a/b, a%b
	return quotient + remainder>>63, remainder + b&(remainder>>63)
}
