package vm

import "github.com/sandboa/sandboa/internal/py/compile"

// handOver does the `return a, b` or `yield a, b` that f has come to without
// making the tuple, if the frame before only unpacks it. It reports whether it could.
//
// It does the work of three instructions: f's Return or Yield, the caller's taking of the
// result, and the caller's unpacking. The invariant is that no code could have seen the
// tuple between them, and that none of them could have failed. So every test comes
// before the first register is written, and a refusal leaves both frames as they were.
// items are f's own registers: they must be copied before f is put aside and cleared.
func (m *machine) handOver(f *frame, items []value) bool {
	yields := f.instrs[f.pc].Op == compile.Yield
	// Go code that waits for the result needs the tuple, as does the check of what __init__ returns. A frame
	// with rare state has more to release, and a generator's return value is not its caller's next item.
	if f.isEntry || f.instance != nil || f.rare != nil || yields != (f.generator != nil) {
		return false
	}
	caller := f.back
	asker := &caller.instrs[caller.pc-1]
	// `yield from` and `await` pass the tuple on.
	if asker.Op == compile.Delegate || !caller.takeUnpacked(asker, items) {
		return false
	}
	if yields {
		f.pc++ // past the Yield, as if it had run
		m.leaveInline(f)
	} else {
		m.pop(f)
		f.putAside()
	}
	return true
}

// takeUnpacked gives items to a frame whose instruction asks for a tuple of them, if the tuple
// would only be unpacked. It reports whether it has, and otherwise changes nothing.
func (f *frame) takeUnpacked(asker *instruction, items []value) bool {
	unpacker := asker.next
	if asker.Op == compile.ForNext {
		unpacker = asker.target
	}
	switch {
	case asker.Op == compile.ForPair:
		if len(items) != 2 {
			return false
		}
		f.regs[asker.A], f.regs[asker.N], f.pc = items[0], items[1], int(asker.C)
	case unpacker.X != compile.Discarded || unpacker.B != asker.A:
		// The tuple's register is never set, so the unpacking must be its only reader.
		return false
	case unpacker.Op == compile.UnpackPair && len(items) == 2:
		f.regs[unpacker.A], f.regs[unpacker.C], f.pc = items[0], items[1], unpacker.after
	case unpacker.Op == compile.Unpack && len(items) == int(unpacker.C):
		targets := f.regs[unpacker.IndexA():][:len(items)]
		for i := range items { //nolint:staticcheck // for so few, copy costs more
			targets[i] = items[i]
		}
		f.pc = unpacker.after
	default:
		return false
	}
	return true
}

// takeNew is set for a call's result that is a new tuple or list. If that would only be unpacked or indexed, it is reclaimed.
func (f *frame) takeNew(t *thread, result value) {
	call := &f.instrs[f.pc-1]
	items, _ := result.ExactItems()
	// A == B shows that the result is a temporary.
	if next := call.next; next.Op == compile.GetItemInt && next.B == call.A && call.A == call.B {
		if i := int(next.C) + len(items)&int(next.C>>31); uint(i) < uint(len(items)) {
			f.regs[next.IndexA()], f.pc = items[i], next.after
			t.Reclaim(result)
			return
		}
	}
	if f.takeUnpacked(call, items) {
		t.Reclaim(result)
		return
	}
	f.regs[call.IndexA()] = result
}
