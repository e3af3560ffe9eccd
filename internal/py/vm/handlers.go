package vm

import (
	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// handler executes an instruction in full. One that keeps or reserves anything opens a scope for it.
type handler func(m *machine, f *frame, in *compile.Instr) error

var handlers [256]handler

func init() {
	for i := range handlers {
		handlers[i] = (*machine).executeRare
	}
	handle := func(h handler, opcodes ...compile.Opcode) {
		for _, opcode := range opcodes {
			handlers[opcode] = h
		}
	}
	handle((*machine).binary, compile.Binary, compile.Add, compile.Sub, compile.Mul, compile.TrueDiv, compile.Mod)
	handle((*machine).binaryInt, compile.BinaryInt, compile.AddInt, compile.SubInt, compile.MulInt, compile.FloorDivInt, compile.ModInt)
	handle((*machine).unary, compile.Unary)
	handle((*machine).not, compile.Not)
	handle((*machine).compare, compile.Compare)
	handle((*machine).compareRows, compile.CompareRows)
	handle((*machine).searchRow, compile.InRow)
	handle((*machine).is, compile.Is)
	handle((*machine).jumpOnIdentity, compile.JumpIs)
	handle((*machine).contains, compile.In)
	handle((*machine).jumpOnMembership, compile.JumpIn)
	handle((*machine).jumpOnTruth, compile.JumpIf)
	handle((*machine).jumpOnComparison, compile.JumpCompare, compile.JumpCompareInt)
	handle((*machine).makeCell, compile.MakeCell)

	handle((*machine).getAttr, compile.GetAttr)
	handle((*machine).setAttr, compile.SetAttr)
	handle((*machine).loadMethod, compile.LoadMethod)
	handle((*machine).loadSuper, compile.LoadSuper)
	handle((*machine).getItem, compile.GetItem)
	handle((*machine).getItemInt, compile.GetItemInt)
	handle((*machine).getItemStr, compile.GetItemStr)
	handle((*machine).getSlice, compile.GetSlice)
	handle((*machine).setItem, compile.SetItem)

	handle((*machine).buildTuple, compile.BuildTuple)
	handle((*machine).buildList, compile.BuildList)
	handle((*machine).newList, compile.NewList)
	handle((*machine).newDict, compile.NewDict)
	handle((*machine).buildRecord, compile.BuildRecord)
	handle((*machine).buildFunction, compile.MakeFunction)
	handle((*machine).buildString, compile.BuildString)
	handle((*machine).formatEarly, compile.FormatEarly)
	handle((*machine).listAppend, compile.ListAppend)
	handle((*machine).setAdd, compile.SetAdd)
	handle((*machine).unpack, compile.Unpack, compile.UnpackPair)

	handle((*machine).call, compile.Call, compile.CallMethod, compile.CallKeywords)
	handle((*machine).tryEntry, compile.TryEntry)
	handle((*machine).tryInstance, compile.TryInstance)
	handle((*machine).callGet, compile.CallGet)
	handle((*machine).makeGenerator, compile.MakeGenerator)
	handle((*machine).dropGenerator, compile.DropGenerator)
	handle((*machine).passOn, compile.OnlyStarred, compile.OnlyKeywords)
	handle((*machine).callUnpacked, compile.CallUnpacked)
	handle((*machine).leave, compile.Return)
	handle((*machine).prepareWith, compile.PrepareWith)
	handle((*machine).prepareExit, compile.PrepareExit)
	handle((*machine).jumpIfUncaught, compile.JumpIfUncaught)
	handle((*machine).yield, compile.Yield)
	handle((*machine).delegate, compile.Delegate)
	handle((*machine).setItemStr, compile.SetItemStr)
	handle((*machine).jumpBack, compile.Loop)
	handle((*machine).reap, compile.Reap)
	handle((*machine).startLoop, compile.StartLoop)
	handle((*machine).leaveLoop, compile.LeaveLoop)
	handle((*machine).startRange, compile.StartRange)
	handle((*machine).adoptLoop, compile.AdoptLoop)
	handle((*machine).startView, compile.StartView)
	handle((*machine).startPairs, compile.StartPairs)
	handle((*machine).noPartner, compile.NoPartner)
	handle((*machine).pairUp, compile.PairUp)
	handle((*machine).advanceLoop, compile.ForNext, compile.ForPair)
	handle((*machine).matchSequence, compile.MatchSequence)
	handle((*machine).getAwaitable, compile.GetAwaitable)
}

func (m *machine) binary(f *frame, in *compile.Instr) error {
	o, mode, left, right := op.Binary(in.N), op.Mode(in.X), &f.regs[in.IndexB()], &f.regs[in.IndexC()]
	if m.t.Calculate(o, mode, left, right, &f.regs[in.IndexA()]) {
		return nil
	}
	if mode&(op.Tested|op.Measured) != 0 && m.skipCombining(f, in) {
		return nil
	}
	result, err := m.t.OperateOnObjects(o, mode, left, right)
	return f.set(in.A, result, err)
}

func (m *machine) binaryInt(f *frame, in *compile.Instr) error {
	o, mode, left, right := op.Binary(in.N), op.Mode(in.X), &f.regs[in.IndexB()], object.Int64(int64(in.C))
	if m.t.Calculate(o, mode, left, &right, &f.regs[in.IndexA()]) {
		return nil
	}
	result, err := m.t.OperateOnObjects(o, mode, left, &right)
	return f.set(in.A, result, err)
}

func (m *machine) unary(f *frame, in *compile.Instr) error {
	result, err := m.t.Unary(op.Unary(in.N), f.regs[in.B])
	return f.set(in.A, result, err)
}

func (m *machine) not(f *frame, in *compile.Instr) error {
	truth, err := m.t.Truth(f.regs[in.B])
	return f.set(in.A, object.Bool(!truth), err)
}

func (m *machine) compare(f *frame, in *compile.Instr) error {
	result, err := m.t.Compare(op.Compare(in.N), f.regs[in.B], f.regs[in.C])
	return f.set(in.A, result, err)
}

func (*machine) jumpOnIdentity(f *frame, in *compile.Instr) error {
	return f.jumpIf(in, f.regs[in.IndexA()].Is(f.regs[in.IndexB()]) == (in.X != 0), nil)
}

func (*machine) is(f *frame, in *compile.Instr) error {
	return f.set(in.A, object.Bool(f.regs[in.IndexB()].Is(f.regs[in.IndexC()]) == (in.X == 0)), nil)
}

func (m *machine) contains(f *frame, in *compile.Instr) error {
	found, err := m.t.Contains(f.regs[in.C], f.regs[in.B])
	return f.set(in.A, object.Bool(found == (in.X == 0)), err)
}

func (m *machine) jumpOnMembership(f *frame, in *compile.Instr) error {
	container, item := f.regs[in.IndexB()], f.regs[in.IndexA()]
	if in.N != compile.FreshKey {
		found, err := m.t.Contains(container, item)
		return f.jumpIf(in, found == (in.X != 0), err)
	}
	loan := m.t.LendKey(container)
	found, err := m.t.Contains(container, item)
	m.t.ReclaimKey(loan, container, item, err)
	return f.jumpIf(in, found == (in.X != 0), err)
}

func (m *machine) jumpOnTruth(f *frame, in *compile.Instr) error {
	truth, err := m.t.Truth(f.regs[in.A])
	return f.jumpIf(in, truth == (in.X != 0), err)
}

func (m *machine) jumpOnComparison(f *frame, in *compile.Instr) error {
	right := object.Int64(int64(in.B))
	if in.Op == compile.JumpCompare {
		right = f.regs[in.B]
	}
	holds, err := m.t.Holds(op.Compare(in.N), f.regs[in.A], right)
	return f.jumpIf(in, holds == (in.X != 0), err)
}

func (m *machine) makeCell(f *frame, in *compile.Instr) error {
	var content value
	if in.X == 0 {
		content = f.regs[in.A]
	}
	return f.set(in.A, object.Ref(m.t.NewCell(content)), nil)
}

func (m *machine) setAttr(f *frame, in *compile.Instr) error {
	return f.code.sites[in.C].Store(m.t, f.regs[in.B], f.regs[in.A])
}

// entryOf returns where a dict has the value of a short str, or nil.
func entryOf(container, key *value) *value {
	name, ok := key.Object().(*object.Str)
	if !ok || len(name.String()) > 64 {
		return nil
	}
	d, ok := container.Object().(*object.Dict)
	if !ok {
		if d = container.HeldDict(); d == nil {
			return nil
		}
	}
	return d.EntryOf(name)
}

func (m *machine) getItem(f *frame, in *compile.Instr) error {
	if entry := entryOf(&f.regs[in.IndexB()], &f.regs[in.IndexC()]); entry != nil {
		return f.set(in.A, *entry, nil)
	}
	if in.N == compile.FreshKey {
		container, key := f.regs[in.IndexB()], f.regs[in.IndexC()]
		loan := m.t.LendKey(container)
		result, err := m.t.GetItem(container, key)
		m.t.ReclaimKey(loan, container, key, err)
		return f.set(in.A, result, err)
	}
	result, err := m.t.GetItem(f.regs[in.IndexB()], f.regs[in.IndexC()])
	return f.set(in.A, result, err)
}

func (m *machine) getItemInt(f *frame, in *compile.Instr) error {
	result, err := m.t.GetItem(f.regs[in.B], object.Int64(int64(in.C)))
	return f.set(in.A, result, err)
}

func (m *machine) getItemStr(f *frame, in *compile.Instr) error {
	site := &f.code.sites[in.C]
	if d, ok := f.regs[in.B].Object().(*object.Dict); ok {
		if v := site.Locate(d); v != nil {
			return f.set(in.A, *v, nil)
		}
	}
	result, err := m.t.GetItem(f.regs[in.B], object.Ref(site.Name))
	return f.set(in.A, result, err)
}

func (m *machine) getSlice(f *frame, in *compile.Instr) error {
	result, err := sliceOf(m.t, &f.regs[in.IndexB()], f.regs[in.IndexC():][:2+in.X])
	return f.set(in.A, result, err)
}

func (m *machine) setItem(f *frame, in *compile.Instr) error {
	container, key := f.regs[in.IndexB()], f.regs[in.IndexC()]
	d, isDict := container.Object().(*object.Dict)
	if !isDict {
		d = f.regs[in.IndexB()].HeldDict()
	}
	if d != nil {
		if name, ok := key.Object().(*object.Str); ok && len(name.String()) <= 64 {
			return d.SetStr(m.t, name, f.regs[in.IndexA()])
		} else if key.IsSmallInt() {
			return d.SetHashed(m.t, key, object.HashInt(key.SmallInt()), f.regs[in.IndexA()])
		}
	}
	if in.N != compile.FreshKey {
		return m.t.SetItem(container, key, f.regs[in.IndexA()])
	}
	loan := m.t.LendKey(container)
	err := m.t.SetItem(container, key, f.regs[in.IndexA()])
	m.t.ReclaimKey(loan, container, key, err)
	return err
}

func (m *machine) setItemStr(f *frame, in *compile.Instr) error {
	site := &f.code.sites[in.C]
	d, ok := f.regs[in.B].Object().(*object.Dict)
	if !ok {
		return m.t.SetItem(f.regs[in.B], object.Ref(site.Name), f.regs[in.A])
	}
	size := d.Len()
	err := d.SetStr(m.t, site.Name, f.regs[in.A])
	if d.Len() == size {
		site.Locate(d)
	}
	return err
}

func (m *machine) buildTuple(f *frame, in *compile.Instr) error {
	items := f.regs[in.IndexB():][:in.IndexC()]
	if in.X != 0 && m.handOver(f, items) {
		return nil
	}
	tuple := m.t.NewRow(len(items))
	for i := range tuple.Items {
		tuple.Items[i] = items[i]
	}
	return f.set(in.A, object.Ref(tuple), nil)
}

func (m *machine) buildList(f *frame, in *compile.Instr) error {
	result, err := m.t.NewListOf(f.regs[in.IndexB():][:in.IndexC()]...)
	return f.set(in.A, result, err)
}

func (m *machine) newList(f *frame, in *compile.Instr) error {
	return f.set(in.A, f.code.sites[in.IndexC()].NewList(m.t), nil)
}

func (m *machine) newDict(f *frame, in *compile.Instr) error {
	return f.set(in.A, f.code.sites[in.IndexC()].NewDict(m.t), nil)
}

func (m *machine) buildRecord(f *frame, in *compile.Instr) error {
	result, err := buildRecord(m.t, f.code, in.C, f.regs[in.IndexB():][:in.N])
	return f.set(in.A, result, err)
}

func (m *machine) buildFunction(f *frame, in *compile.Instr) error {
	return f.set(in.A, object.Ref(m.makeFunction(f, in)), nil)
}

func (m *machine) buildString(f *frame, in *compile.Instr) error {
	tp := f.code.consts[in.IndexC()].Object().(*template)
	if text := tp.buildShort(m.t, f.regs[in.IndexB():]); text != nil {
		return f.set(in.A, object.Ref(text), nil)
	}
	scope := m.t.OpenScope()
	result, err := tp.build(m.t, f.regs[in.B:])
	m.t.CloseScope(scope)
	return f.set(in.A, result, err)
}

func (m *machine) formatEarly(f *frame, in *compile.Instr) error {
	v := &f.regs[in.IndexA()]
	if _, isStr := v.Object().(*object.Str); isStr || v.IsSmallInt() || v.IsFloat() {
		return nil // it cannot change
	}
	return m.executeRare(f, in)
}

func (m *machine) listAppend(f *frame, in *compile.Instr) error {
	list := f.regs[in.A].Object().(*object.List)
	if done := len(list.Items); in.X != 0 && done == cap(list.Items) {
		trusted := max(1<<16, 8*done) // the loop may yet fail
		if err := list.Grow(m.t, min(1+(*loopState)(f.regs[in.A+1:]).remaining(), trusted)); err != nil {
			return err
		}
	}
	return list.Append(m.t, f.regs[in.B])
}

func (m *machine) setAdd(f *frame, in *compile.Instr) error {
	container, item := f.regs[in.IndexA()], f.regs[in.IndexB()]
	if in.N != compile.FreshKey {
		return container.Object().(*object.Set).Add(m.t, item)
	}
	loan := m.t.LendKey(container)
	err := container.Object().(*object.Set).Add(m.t, item)
	m.t.ReclaimKey(loan, container, item, err)
	return err
}

func (m *machine) unpack(f *frame, in *compile.Instr) error {
	if in.Op == compile.UnpackPair {
		return f.unpackPair(m.t, f.regs[in.B], in.A, in.C)
	}
	targets := f.regs[in.A:][:in.C]
	if items, ok := f.regs[in.B].ExactItems(); ok && len(items) == len(targets) {
		for i := range targets {
			targets[i] = items[i]
		}
		return nil
	}
	if len(targets) > compile.MaxUnpackedInPlace {
		return m.t.Unpack(f.regs[in.B], targets)
	}
	return m.t.UnpackAtOnce(f.regs[in.B], targets)
}

func (*machine) startRange(f *frame, in *compile.Instr) error {
	return f.jumpIf(in, f.startRange(in), nil)
}

func (m *machine) getAwaitable(f *frame, in *compile.Instr) error {
	result, err := awaitableOf(m.t, f.regs[in.B], in.X)
	return f.set(in.A, result, err)
}

func (m *machine) matchSequence(f *frame, in *compile.Instr) error {
	if items, ok := f.regs[in.IndexA()].ExactItems(); ok {
		return f.jumpIf(in, len(items) < int(in.B) || len(items) > int(in.B) && in.X == 0, nil)
	}
	return m.executeRare(f, in)
}
