package vm

import "github.com/sandboa/sandboa/internal/py/compile"

// instruction is a compile.Instr that points to its successors, which spares the dispatch loop an index and its bounds check.
type instruction struct {
	compile.Instr
	// target is where a jump goes, and means nothing otherwise.
	next, target *instruction
	// after is the frame's pc while the instruction runs.
	after int
}

const instructionSize = 40

// linkInstructions works backwards, so that an unconditional jump, which always goes forwards, can be bypassed.
func linkInstructions(instrs []compile.Instr) []instruction {
	linked := make([]instruction, len(instrs))
	arrival := func(at int) *instruction {
		if uint(at) >= uint(len(linked)) {
			return nil
		} else if to := &linked[at]; to.Op != compile.Jump || to.target == nil {
			return to
		}
		return linked[at].target
	}
	for i := len(instrs) - 1; i >= 0; i-- {
		linked[i] = instruction{instrs[i], arrival(i + 1), arrival(int(instrs[i].C)), i + 1}
	}
	return linked
}
