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
	// loopStep is a range's step. For an iterator, it is 1 if NextPair may be used.
	loopStep
)

// sourceOfLoop is iter(iterable) for a loop that starts later, as a generator expression's does.
func sourceOfLoop(t *thread, iterable value) (value, error) {
	switch iterable.Object().(type) {
	case *object.List, *object.Tuple, *object.Str, *object.Range:
		return iterable, nil
	}
	it, err := t.Iter(iterable)
	if err != nil {
		return value{}, err
	}
	return object.IteratorValue(it), nil
}

func (m *machine) startLoop(f *frame, in *compile.Instr) error {
	t, source, state := m.t, f.regs[in.B], (*loopState)(f.regs[in.A:])
	var step int64
	switch iterable := source.Object().(type) {
	case *object.List, *object.Tuple, *object.Str, *object.Bytes, *generator:
	case *object.Range:
		state.count(iterable.Count, iterable.Start, iterable.Step)
		return nil
	default:
		it, ok := object.Iterator(nil), false
		if in.B == 0 && f.code.program.Name == "<genexpr>" {
			it, ok = t.AsIterator(source) // the caller has called __iter__
		}
		if !ok {
			var err error
			if it, err = t.Iter(source); err != nil {
				return err
			}
		}
		source = object.Ref(it)
		if pairs, ok := it.(object.PairIterator); ok && pairs.YieldsPairs() {
			step = 1
		}
	}
	state[loopSource] = source
	state[loopPosition].PutInt(0)
	state[loopStep].PutInt(step)
	return nil
}

func (state *loopState) count(items, start, step int64) {
	state[loopSource].PutInt(items)
	state[loopPosition].PutInt(start)
	state[loopStep].PutInt(step)
}

// startRange starts a loop over `range(...)` without calling range, and reports whether it could.
func (f *frame) startRange(in *compile.Instr) bool {
	const safe = 1 << 61 // differences of such numbers cannot overflow
	if typ, _ := f.regs[in.A].Object().(*object.Type); typ != object.RangeType {
		return false
	}
	bounds := [3]int64{0, 0, 1}
	args := f.regs[in.A+1:][:in.N]
	for i, arg := range args {
		if n := arg.SmallInt(); !arg.IsSmallInt() || n > safe || n < -safe {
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
func (state *loopState) next(t *thread) (value, error) {
	s, isStr := state[loopSource].Object().(*object.Str)
	if err := t.Tick(); err != nil {
		return value{}, err
	}
	position := state[loopPosition].SmallInt()
	if isStr && position < int64(len(s.String())) {
		char, size := object.DecodeRune(s.String()[position:])
		state[loopPosition].SetSmallInt(position + int64(size))
		return t.NewChar(char), nil
	}
	if b, ok := state[loopSource].Object().(*object.Bytes); ok && position < int64(len(b.String())) {
		state[loopPosition].SetSmallInt(position + 1)
		return object.Int(int(b.String()[position])), nil
	}
	if items, ok := state[loopSource].ExactItems(); ok && position < int64(len(items)) {
		state[loopPosition].SetSmallInt(position + 1)
		return items[position], nil
	} else if left := state[loopSource].SmallInt(); !ok && left > 0 {
		state[loopSource].SetSmallInt(left - 1)
		state[loopPosition].SetSmallInt(position + state[loopStep].SmallInt())
		return object.Int64(position), nil
	}
	return value{}, nil
}

func (m *machine) advanceLoop(f *frame, in *compile.Instr) error {
	t, state := m.t, (*loopState)(f.regs[in.IndexB():])
	if t.Interruptions() != 0 {
		if err := m.interrupt(f, false); err != nil {
			return err
		}
	}
	source := state[loopSource].Object()
	if in.Op == compile.ForPair && state[loopStep].SmallInt() == 1 {
		if pairs, ok := source.(object.PairIterator); ok {
			return f.advancePairs(t, in, pairs)
		}
	}
	var item value
	var err error
	if g, ok := source.(*generator); ok && !t.Due() && g.prepareNext(m) {
		m.enterInline(&g.suspended)
		return nil
	} else if it, ok := source.(object.Iterator); ok {
		item, err = t.Next(it)
	} else {
		item, err = state.next(t)
	}
	if err != nil || item.Absent() {
		return err
	}
	return f.nextRound(t, in, item)
}

func (f *frame) nextRound(t *thread, in *compile.Instr, item value) error {
	if in.Op == compile.ForPair {
		return f.jumpIf(in, true, f.unpackPair(t, item, in.A, int32(in.N)))
	}
	f.regs[in.A], f.pc = item, int(in.C)
	return nil
}

func (f *frame) advancePairs(t *thread, in *compile.Instr, pairs object.PairIterator) error {
	if err := t.Tick(); err != nil {
		return err
	}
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
