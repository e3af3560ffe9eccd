package regex

import "errors"

// ErrExcerpt says that a match depends on text beyond the excerpt that it was given.
var ErrExcerpt = errors.New("the excerpt is too short")

// mayReachCut reports whether an instruction at pos may look at a cut end of the text. A run that
// gets as far as the end needs no check of its own, since the instruction after it starts there.
func (m *Matcher) mayReachCut(in *instruction, pos int) bool {
	// Anchors look one byte back, and $ asks whether the next byte is the last.
	behind, ahead := 1, 2
	switch in.op {
	case opText:
		ahead += len(in.text)
	case opGreedyRun, opLazyRun:
		ahead += int(in.min)
	case opReference:
		ahead += max(int(m.registers[in.register+1]-m.registers[in.register]), 0)
	case opStepBack:
		behind += int(in.min)
	default:
	}
	return m.cutBefore && pos < behind || m.cutAfter && ahead > len(m.text)-pos
}
