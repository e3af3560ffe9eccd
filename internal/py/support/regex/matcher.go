package regex

import (
	"math"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Mode says where a match must lie.
type Mode uint8

const (
	// Search finds the first match at or after the position.
	Search Mode = iota
	// SearchOn is Search after an empty match at the position, which it does not find again.
	SearchOn
	// Prefix finds a match that starts at the position.
	Prefix
	// PrefixOn is Prefix for a match that is not empty.
	PrefixOn
	// Whole finds a match from the position to the end.
	Whole
)

// NotEmpty turns Search into SearchOn, and Prefix into PrefixOn.
func (mode Mode) NotEmpty() Mode { return mode | 1 }

// Subject is text to match against. Cut Text short to set an end position.
type Subject struct {
	Text string
	// ASCII promises that Text is all ASCII, which makes matching quicker.
	ASCII bool
	// CutBefore and CutAfter say that Text, for a bytes pattern, is an excerpt of a
	// subject that goes on at that end. Find then fails with ErrExcerpt unless the rest cannot matter.
	CutBefore, CutAfter bool
}

const (
	scannedPerStep = 8
	choiceBytes    = 16
	// keptChoices is the most stack that a matcher holds on to between calls.
	keptChoices = 1024
)

// Matcher runs patterns, and keeps its scratch memory from one call to the
// next. The zero value is ready. It is not safe for concurrent use.
type Matcher struct {
	// registers hold the spans of the groups, then the state of loops and barriers.
	registers []int32
	groups    int
	lastGroup int32
	stack     []choice

	// These are set only during Find.
	budget *budget.Budget
	re     *Regexp
	text   string
	// narrow says that every character is one byte long.
	narrow bool
	// A match may not end before minEnd.
	minEnd              int
	cutBefore, cutAfter bool
	// headroom is the room on the stack below which attempt calls replenish: for an excerpt, always.
	headroom int
}

// maxPushed is the most choices that one instruction pushes.
const maxPushed = 2

// Find looks for a match from byte offset pos, which is at a character's start
// or the end. It fails only with ErrExcerpt or an error of the budget.
func (m *Matcher) Find(b *budget.Budget, re *Regexp, subject Subject, pos int, mode Mode) (found bool, err error) {
	if pos > len(subject.Text) {
		return false, nil
	}
	if cap(m.registers) < re.registers {
		m.registers = make([]int32, re.registers)
	}
	m.registers, m.groups, m.lastGroup = m.registers[:re.registers], re.groups, 0
	spans := m.Spans()
	for i := range spans {
		spans[i] = -1
	}
	m.budget, m.re, m.text, m.narrow = b, re, subject.Text, subject.ASCII || re.bytes
	m.cutBefore, m.cutAfter, m.headroom = subject.CutBefore, subject.CutAfter, maxPushed
	if m.cutBefore || m.cutAfter {
		m.headroom = math.MaxInt
	}
	switch mode {
	case SearchOn, PrefixOn:
		m.minEnd = pos + 1
	case Whole:
		m.minEnd = len(subject.Text)
	default:
		m.minEnd = 0
	}

	reserved := b.Reserved()
	if mode <= SearchOn {
		found, err = m.search(pos)
		if !found && err == nil && m.cutAfter && re.start.strategy != atTextStart {
			err = ErrExcerpt
		}
	} else {
		found, err = m.attempt(pos)
	}
	b.ReleaseTo(reserved)
	m.re, m.text = nil, ""
	if cap(m.stack) > keptChoices {
		m.stack = nil
	}
	if err != nil {
		return false, err
	}
	return found, b.Spend(1 + len(spans)/scannedPerStep)
}

// Spans returns the start and end of the last match, then those of each group,
// -1 for a group that did not match. The next Find overwrites it.
func (m *Matcher) Spans() []int32 { return m.registers[:2*(m.groups+1)] }

// LastGroup returns the number of the group that closed last, or 0.
func (m *Matcher) LastGroup() int { return int(m.lastGroup) }

// Size returns the bytes of scratch memory that the matcher holds between calls.
func (m *Matcher) Size() int { return 4*cap(m.registers) + choiceBytes*min(cap(m.stack), keptChoices) }

// attempt runs the program from one position. If it fails, groups that a match may skip are unset again.
//
//nolint:gocyclo,gocognit,funlen // One switch over the opcodes is the quickest form.
func (m *Matcher) attempt(start int) (bool, error) {
	program, s, registers := m.re.program, m.text, m.registers
	m.stack = m.stack[:0]
	pc, pos := 0, start
	for {
		if m.budget.Due() || cap(m.stack)-len(m.stack) < m.headroom {
			if err := m.replenish(pc, pos); err != nil {
				return false, err
			}
		}
		in := &program[pc]
		pc++
		// An instruction that succeeds continues; one that fails leaves the switch.
		switch in.op {
		case opMatch:
			if pos >= m.minEnd {
				registers[0], registers[1] = int32(start), int32(pos)
				return true, nil
			}
		case opByte:
			if pos < len(s) && s[pos] == in.char {
				pos++
				continue
			}
		case opText:
			m.budget.Owe(len(in.text) / 64)
			if end := pos + len(in.text); end <= len(s) && s[pos] == in.text[0] && s[pos:end] == in.text {
				pos = end
				continue
			}
		case opChar:
			if pos < len(s) {
				if in.test.table[s[pos]] {
					pos++
					continue
				}
				if pos = in.test.stepWide(s, pos); pos >= 0 {
					continue
				}
			}
		case opGreedyRun:
			if pos = m.greedyRun(in, pc, pos); pos >= 0 {
				continue
			}
		case opLazyRun:
			if pos = m.lazyRun(in, pc, pos); pos >= 0 {
				continue
			}
		case opJump:
			pc = int(in.target)
			continue
		case opSplit:
			if pos < len(s) && !in.next[s[pos]] {
				pc = int(in.target)
			} else if pos == len(s) || in.other[s[pos]] {
				m.push(resume, in.target, pos, 0)
			}
			continue
		case opLazySplit:
			if pos < len(s) && !in.other[s[pos]] {
				continue
			}
			if pos == len(s) || in.next[s[pos]] {
				m.push(resume, int32(pc), pos, 0)
			}
			pc = int(in.target)
			continue
		case opLoopEnter:
			m.setLoop(in.register, 0, -1)
			continue
		case opGreedyLoop, opLazyLoop:
			pc = m.turn(in, pc, pos)
			continue
		case opMark:
			registers[in.register] = int32(pos)
			continue
		case opClose:
			registers[in.register], m.lastGroup = int32(pos), in.register/2
			continue
		case opUndoableMark, opUndoableClose:
			m.push(restoreMark, in.register, int(registers[in.register]), m.lastGroup)
			registers[in.register] = int32(pos)
			if in.op == opUndoableClose {
				m.lastGroup = in.register / 2
			}
			continue
		case opReference:
			if from, to := registers[in.register], registers[in.register+1]; 0 <= from && from <= to {
				m.budget.Owe(min(int(to-from), len(s)-pos) / scannedPerStep)
				if pos = matchFolded(s, pos, s[from:to], in.fold); pos >= 0 {
					continue
				}
			}
		case opIfGroup:
			if from := registers[in.register]; from < 0 || registers[in.register+1] < from {
				pc = int(in.target)
			}
			continue
		case opBarrier:
			registers[in.register], registers[in.register+1] = int32(len(m.stack)), int32(pos)
			continue
		case opCommit:
			m.commit(int(registers[in.register]))
			continue
		case opRewind:
			pos = int(registers[in.register+1])
			continue
		case opReject:
			// Only undoing is left above the barrier, and failing does that.
			m.commit(int(registers[in.register]))
		case opStepBack:
			if pos = m.stepBack(pos, int(in.min)); pos >= 0 {
				continue
			}
		case opTextStart:
			if pos == 0 {
				continue
			}
		case opTextEnd:
			if pos == len(s) {
				continue
			}
		case opLineStart:
			if pos == 0 || s[pos-1] == '\n' {
				continue
			}
		case opLineEnd:
			if pos == len(s) || s[pos] == '\n' {
				continue
			}
		case opLastLineEnd:
			if pos == len(s) || pos == len(s)-1 && s[pos] == '\n' {
				continue
			}
		case opBoundary, opWideBoundary:
			if atBoundary(s, pos, in.op == opWideBoundary) != in.negated {
				continue
			}
		}
		if len(m.stack) == 0 {
			return false, nil
		}
		if pc, pos = m.backtrack(); pc < 0 {
			return false, nil
		}
	}
}

// replenish settles the budget, makes room on the stack, and checks that an instruction stays within an excerpt.
func (m *Matcher) replenish(pc, pos int) error {
	if m.headroom > maxPushed && m.mayReachCut(&m.re.program[pc], pos) {
		return ErrExcerpt
	}
	if cap(m.stack)-len(m.stack) < maxPushed {
		size := max(32, 2*cap(m.stack))
		if err := m.budget.Reserve(budget.Product(size-cap(m.stack), choiceBytes)); err != nil {
			return err
		}
		m.stack = append(make([]choice, 0, size), m.stack...)
	}
	return m.budget.Tick()
}

func (m *Matcher) stepBack(pos, count int) int {
	if m.narrow || count > pos {
		return pos - count
	}
	m.budget.Owe(count / scannedPerStep)
	for ; count > 0; count-- {
		if pos == 0 {
			return -1
		}
		pos = previous(m.text, pos)
	}
	return pos
}

var asciiWord = byteSet{0x3FF << '0', 0x3FFFFFF<<('A'-64) | 1<<('_'-64) | 0x3FFFFFF<<('a'-64)}

func atBoundary(s string, pos int, wide bool) bool {
	var before, after bool
	if pos > 0 {
		if before = asciiWord.has(s[pos-1]); wide && s[pos-1] >= utf8.RuneSelf {
			r, _ := decode(s, previous(s, pos))
			before = isWideWord(r)
		}
	}
	if pos < len(s) {
		if after = asciiWord.has(s[pos]); wide && s[pos] >= utf8.RuneSelf {
			r, _ := decode(s, pos)
			after = isWideWord(r)
		}
	}
	return before != after
}
