package vm

import "github.com/sandboa/sandboa/internal/py/compile"

// handOver does the `return a, b` or `yield a, b` that f has come to without
// making the tuple, if the frame before only unpacks it. It reports whether it could.
func (m *machine) handOver(f *frame, items []value) bool {
	yields := f.instrs[f.pc].Op == compile.Yield
	if f.isEntry || f.instance != nil || f.rare != nil || yields != (f.generator != nil) {
		return false
	}
	caller := f.back
	asker := &caller.instrs[caller.pc-1]
	unpacker := asker.next
	if yields {
		unpacker = asker.target
	}
	switch {
	case asker.Op == compile.Delegate:
		return false
	case asker.Op == compile.ForPair:
		if len(items) != 2 {
			return false
		}
		caller.regs[asker.A], caller.regs[asker.N], caller.pc = items[0], items[1], int(asker.C)
	case unpacker.X != compile.Discarded || unpacker.B != asker.A:
		return false
	case unpacker.Op == compile.UnpackPair && len(items) == 2:
		caller.regs[unpacker.A], caller.regs[unpacker.C], caller.pc = items[0], items[1], unpacker.after
	case unpacker.Op == compile.Unpack && len(items) == int(unpacker.C):
		for i := range items {
			caller.regs[int(unpacker.A)+i] = items[i]
		}
		caller.pc = unpacker.after
	default:
		return false
	}
	if yields {
		f.pc++
		m.leaveInline(f)
	} else {
		m.pop(f)
		f.putAside()
	}
	return true
}
