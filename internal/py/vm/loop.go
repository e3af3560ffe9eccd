package vm

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// loopState is the registers of a for loop. Lists, tuples and ranges need no iterator object.
type loopState [compile.LoopRegisters]value

const (
	// loopSource is a list, a tuple, a str, a bytes, an iterator, or the count of a range's remaining items.
	loopSource = iota
	// loopPosition is the next index or byte offset, or a range's next item.
	loopPosition
	// loopStep is a range's step. For an iterator, it is 0 or one of the constants below.
	loopStep
)

const (
	// pairIterator is one whose NextPair may be used, and rowIterator an object.RowIterator.
	pairIterator = iota + 1
	rowIterator
	// ownIterator is a dict's iterator that only the loop has, and that serves another once it has ended.
	ownIterator
)

func (m *machine) startLoop(f *frame, in *compile.Instr) error {
	return m.begin((*loopState)(f.regs[in.IndexA():]), f.regs[in.IndexB()], false)
}

// adoptLoop starts the loop of a generator expression that has been called with an iterator, as an asynchronous one is.
func (m *machine) adoptLoop(f *frame, in *compile.Instr) error {
	clear(f.regs[in.A:][:in.C])
	return m.begin((*loopState)(f.regs[in.A:]), f.regs[0], true)
}

// begin writes a loop's state once nothing more can fail. isStarted says that __iter__ has been called already.
func (m *machine) begin(state *loopState, source value, isStarted bool) error {
	var kind int64
	switch iterable := source.Object().(type) {
	case *object.List, *object.Tuple, *object.Str, *object.Bytes, *generator, *object.DictIterator:
	case *object.Range:
		state.count(iterable.Count, iterable.Start, iterable.Step)
		return nil
	case *object.Dict:
		m.beginEntries(state, iterable, object.DictKeys)
		return nil
	default:
		it, ok := object.Iterator(nil), false
		if isStarted {
			it, ok = m.t.AsIterator(source)
		}
		if !ok {
			var err error
			if it, err = m.t.Iter(source); err != nil {
				return err
			}
		}
		source = object.Ref(it)
		if pairs, ok := it.(object.PairIterator); ok && pairs.YieldsPairs() {
			kind = pairIterator
		} else if _, ok := it.(object.RowIterator); ok {
			kind = rowIterator
		}
	}
	state[loopSource] = source
	state[loopPosition].PutInt(0)
	state[loopStep].PutInt(kind)
	return nil
}

func (m *machine) beginEntries(state *loopState, d *object.Dict, part object.DictPart) {
	it := m.spareEntries
	if m.spareEntries = nil; it == nil {
		m.t.Note(32)
		it = new(object.DictIterator)
	}
	it.Start(d, part)
	state[loopSource] = object.Ref(it)
	state[loopPosition].PutInt(0)
	state[loopStep].PutInt(ownIterator)
}

// startView starts a loop over a dict's keys, values or items without making the view, if that is what is being called.
func (m *machine) startView(f *frame, in *compile.Instr) error {
	state := (*loopState)(f.regs[in.IndexA():])
	if method, ok := state[0].Object().(*object.Builtin); ok && method.Intrinsic >= object.IntrinsicView {
		if d, ok := object.As[*object.Dict](state[1]); ok {
			m.beginEntries(state, d, object.DictPart(method.Intrinsic-object.IntrinsicView))
			f.pc = int(in.C)
		}
	}
	return nil
}

func (state *loopState) count(items, start, step int64) {
	state[loopSource].PutInt(items)
	state[loopPosition].PutInt(start)
	state[loopStep].PutInt(step)
}

// safeBound is so small that differences of numbers up to it cannot overflow.
const safeBound = 1 << 61

// startRange starts a loop over `range(...)` without calling range, and reports whether it could.
func (f *frame) startRange(in *compile.Instr) bool {
	if typ, _ := f.regs[in.A].Object().(*object.Type); typ != object.RangeType {
		return false
	}
	bounds := [3]int64{0, 0, 1}
	args := f.regs[in.A+1:][:in.N]
	for i, arg := range args {
		if n := arg.SmallInt(); !arg.IsSmallInt() || n > safeBound || n < -safeBound {
			return false
		}
		bounds[i] = arg.SmallInt()
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if len(args) == 1 {
		start, stop = 0, start
	}
	count := stop - start
	switch {
	case step == 0:
		return false
	case step > 1:
		count = (count + step - 1) / step
	case step < 0:
		count = (count + step + 1) / step
	}
	(*loopState)(f.regs[in.A:]).count(count, start, step)
	return true
}

// remaining returns how many items are still to come, or 0 if that is not known.
func (state *loopState) remaining() int {
	source, done := state[loopSource], int(state[loopPosition].SmallInt())
	switch o := source.Object().(type) {
	case *object.Str:
		return o.Len() - o.IndexAt(done)
	case *object.Bytes:
		return len(o.String()) - done
	case object.SizedIterator:
		return min(o.Remaining(), math.MaxInt32)
	}
	if items, ok := source.ExactItems(); ok {
		return max(len(items)-done, 0)
	} else if source.IsSmallInt() {
		return int(min(source.SmallInt(), math.MaxInt32))
	}
	return 0
}

// next advances a loop that has no iterator.
func (state *loopState) next(t *thread) value {
	source, position := &state[loopSource], state[loopPosition].SmallInt()
	switch o := source.Object().(type) {
	case *object.Str:
		if position < int64(len(o.String())) {
			char, size := object.DecodeRune(o.String()[position:])
			state[loopPosition].SetSmallInt(position + int64(size))
			return t.NewChar(char)
		}
	case *object.Bytes:
		if position < int64(len(o.String())) {
			state[loopPosition].SetSmallInt(position + 1)
			return object.Int(int(o.String()[position]))
		}
	default:
		if items, ok := source.ExactItems(); ok && position < int64(len(items)) {
			state[loopPosition].SetSmallInt(position + 1)
			return items[position]
		} else if left := source.SmallInt(); !ok && left > 0 {
			source.SetSmallInt(left - 1)
			state[loopPosition].SetSmallInt(position + state[loopStep].SmallInt())
			return object.Int64(position)
		}
	}
	return value{}
}

func (m *machine) advanceLoop(f *frame, in *compile.Instr) error {
	t, state := m.t, (*loopState)(f.regs[in.IndexB():])
	if t.Interruptions() != 0 {
		if err := m.interrupt(f, false); err != nil {
			return err
		}
	}
	if err := t.Tick(); err != nil {
		return err
	}
	var item value
	var err error
	switch source := state[loopSource].Object().(type) {
	case *object.DictIterator:
		if source.YieldsPairs() && in.Op == compile.ForPair {
			return m.advanceEntries(f, in, source)
		}
		if item, err = source.Next(t); item.Absent() && err == nil && state[loopStep].SmallInt() == ownIterator {
			m.spareEntries = source
		}
	case *object.SetIterator:
		item, err = source.Next(t)
	case *object.Bytes, *object.Str:
		item = state.next(t)
	case *generator:
		if source.prepareNext(m) {
			m.enterInline(&source.suspended)
			return nil
		}
		item, err = t.Next(source)
	case object.Iterator:
		kind := state[loopStep].SmallInt()
		if kind == pairIterator && in.Op == compile.ForPair {
			return f.advancePairs(t, in, source.(object.PairIterator))
		}
		if item, err = t.Next(source); kind == rowIterator && item.Present() && err == nil && f.takeRow(in, item) {
			t.Reclaim(item)
			return nil
		}
	default:
		item = state.next(t)
	}
	if err != nil || item.Absent() {
		return err
	}
	if in.Op == compile.ForNext {
		f.regs[in.IndexA()], f.pc = item, int(in.C)
		return nil
	}
	return f.nextRound(t, in, item)
}

func (m *machine) advanceEntries(f *frame, in *compile.Instr, entries *object.DictIterator) error {
	if key, v := entries.Step(); key != nil {
		f.regs[in.IndexA()], f.regs[in.N], f.pc = *key, *v, int(in.C)
		return nil
	}
	key, v, err := entries.NextPair(m.t)
	if key.Present() {
		f.regs[in.IndexA()], f.regs[in.N], f.pc = key, v, int(in.C)
	} else if err == nil && f.regs[in.IndexB()+loopStep].SmallInt() == ownIterator {
		m.spareEntries = entries
	}
	return err
}

// takeRow starts a round with the items of a tuple, if the loop only unpacks it, and reports whether it has.
func (f *frame) takeRow(in *compile.Instr, row value) bool {
	items, _ := row.ExactItems()
	return f.takeUnpacked(&f.instrs[f.pc-1], items)
}

func (f *frame) nextRound(t *thread, in *compile.Instr, item value) error {
	if in.Op == compile.ForPair {
		return f.jumpIf(in, true, f.unpackPair(t, item, in.A, int32(in.N)))
	}
	f.regs[in.A], f.pc = item, int(in.C)
	return nil
}

func (f *frame) advancePairs(t *thread, in *compile.Instr, pairs object.PairIterator) error {
	scope := t.OpenScope()
	first, second, err := pairs.NextPair(t)
	t.CloseScope(scope)
	if err == nil && first.Present() {
		f.regs[in.IndexA()], f.regs[in.N], f.pc = first, second, int(in.C)
	}
	return err
}

// leaveLoop runs the clean-up of a generator that a loop abandons.
func (m *machine) leaveLoop(f *frame, in *compile.Instr) error {
	if g, ok := f.regs[in.A+loopSource].Object().(*asyncGenerator); ok && g.loopOwned && g.listed && g.frame != nil {
		return g.closeSoon(m.t)
	}
	g, ok := f.regs[in.A+loopSource].Object().(*generator)
	if !ok || !g.loopOwned || g.frame == nil || g.frame.note().Handler < 0 && g.delegate().Absent() {
		return nil
	}
	return g.Finalize(m.t)
}
