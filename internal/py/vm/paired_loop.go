package vm

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// `for a, b in zip(x, y)` runs as a loop over x, with a partner that goes through y. For enumerate,
// the partner is a range. If the name is not the built-in's, there is no partner, and the items are unpacked.

// pairedState is the registers of such a loop.
type pairedState [compile.PairedItem + 1]value

func (state *pairedState) partner() *loopState { return (*loopState)(state[compile.LoopRegisters:]) }

func (m *machine) startPairs(f *frame, in *compile.Instr) error {
	state := (*pairedState)(f.regs[in.IndexA():])
	callee, _ := state[0].Object().(*object.Type)
	source, other := state[1], object.Int(0)
	if in.N == 2 {
		other = state[2]
	}
	// The registers hold the call until both states are ready, since __iter__ may walk them.
	var first, second loopState
	switch start := other.SmallInt(); {
	case in.X == 0 && callee == object.EnumerateType && other.IsSmallInt() && start < safeBound:
		second.count(math.MaxInt64, start, 1)
	case in.X == 0 || callee != object.ZipType:
		return nil
	}
	err := m.begin(&first, source, false)
	if in.X != 0 && err == nil {
		state[0] = first[loopSource]
		err = m.begin(&second, other, false)
	}
	for i := range first {
		state[i], state.partner()[i] = first[i], second[i]
	}
	state[compile.PairedItem].Unbind()
	return f.jumpIf(in, true, err)
}

func (*machine) noPartner(f *frame, in *compile.Instr) error {
	clear(f.regs[in.IndexA():][compile.LoopRegisters : compile.PairedItem+1])
	return nil
}

func (m *machine) pairUp(f *frame, in *compile.Instr) (err error) {
	state := (*pairedState)(f.regs[in.IndexB():])
	partner, item := state.partner(), &state[compile.PairedItem]
	source, position := &partner[loopSource], partner[loopPosition].SmallInt()
	if in.X == 0 && source.IsSmallInt() {
		partner[loopPosition].SetSmallInt(position + 1)
		f.regs[in.IndexA()].PutInt(position)
		f.regs[in.N] = *item
		item.Unbind()
		return nil
	}
	var other value
	if items := source.ItemsField(); items != nil && position < int64(len(*items)) {
		partner[loopPosition].SetSmallInt(position + 1)
		other = (*items)[position]
	} else if it, ok := source.Object().(object.Iterator); ok {
		other, err = m.t.Next(it)
	} else if source.Absent() {
		return f.unpackPair(m.t, *item, in.A, int32(in.N))
	} else {
		other = partner.next(m.t)
	}
	if err != nil || other.Absent() {
		return f.jumpIf(in, true, err)
	}
	f.regs[in.IndexA()], f.regs[in.N] = *item, other
	item.Unbind()
	return nil
}
