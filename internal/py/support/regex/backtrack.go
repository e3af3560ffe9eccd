package regex

type choiceKind int32

const (
	resume      choiceKind = iota // go on from instruction at, position pos
	shortenRun                    // the run before at ended at pos, and may end as early as extra
	lengthenRun                   // the run before at ended at pos, and may take extra more characters
	takeTurn                      // enter the body, at at, of a lazy loop
	restoreMark                   // register at held pos, and the last group was extra
	restoreLoop                   // the loop registers at at held pos and extra
)

// choice is an entry of the backtracking stack: another way on, or a change to undo.
type choice struct {
	kind           choiceKind
	at, pos, extra int32
}

// push relies on the room that attempt keeps on the stack.
func (m *Matcher) push(kind choiceKind, at int32, pos int, extra int32) {
	top := len(m.stack)
	m.stack = m.stack[:top+1]
	m.stack[top] = choice{kind, at, int32(pos), extra}
}

// backtrack returns the latest way on that is left, or a pc of -1.
func (m *Matcher) backtrack() (pc, pos int) {
	for len(m.stack) > 0 {
		c := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		pc, pos = int(c.at), int(c.pos)
		switch c.kind {
		case resume:
			return pc, pos
		case shortenRun:
			if pos = m.shorten(&m.re.program[pc-1], pc, pos, int(c.extra)); pos >= 0 {
				return pc, pos
			}
		case lengthenRun:
			in := &m.re.program[pc-1]
			if pos = m.lengthen(in, pc, in.test.step(m.text, pos), c.extra-1); pos >= 0 {
				return pc, pos
			}
		case takeTurn:
			register := m.re.program[pc-1].register
			m.setLoop(register, m.registers[register]+1, c.pos)
			return pc, pos
		case restoreMark:
			m.registers[c.at], m.lastGroup = c.pos, c.extra
		case restoreLoop:
			m.registers[c.at], m.registers[c.at+1] = c.pos, c.extra
		}
	}
	return -1, 0
}

// commit drops the choices above a height, but keeps what undoes the marks of groups.
func (m *Matcher) commit(height int) {
	above := m.stack[height:]
	m.budget.Owe(len(above) / scannedPerStep)
	for _, c := range above {
		if c.kind == restoreMark {
			m.stack[height] = c
			height++
		}
	}
	m.stack = m.stack[:height]
}

func (m *Matcher) setLoop(register, count, turnStart int32) {
	state := m.registers[register : register+2]
	m.push(restoreLoop, register, int(state[0]), state[1])
	state[0], state[1] = count, turnStart
}

// turn decides whether a counted loop enters its body, and returns the next pc.
// An optional turn that consumed nothing is the last.
func (m *Matcher) turn(in *instruction, body, pos int) int {
	count, turnStart := m.registers[in.register], m.registers[in.register+1]
	switch {
	case count < in.min:
		m.setLoop(in.register, count+1, turnStart)
		return body
	case count >= in.max || int(turnStart) == pos:
		return int(in.target)
	case in.op == opLazyLoop:
		m.push(takeTurn, int32(body), pos, 0)
		return int(in.target)
	}
	m.push(resume, in.target, pos, 0)
	m.setLoop(in.register, count+1, int32(pos))
	return body
}

// greedyRun consumes the longest run, and returns its end or -1.
func (m *Matcher) greedyRun(in *instruction, next, pos int) int {
	if !m.narrow && in.test.reach != noWide {
		return m.wideGreedyRun(in, next, pos)
	}
	s := m.text
	if int(in.max) < len(s)-pos {
		s = s[:pos+int(in.max)]
	}
	end := len(s)
	if in.test.stopper != "" {
		end = in.test.runToStopper(s, pos)
	} else if !in.test.everything {
		end = in.test.narrowRun(s, pos)
	}
	m.budget.Owe((end - pos) / scannedPerStep)
	if end-pos < int(in.min) {
		return -1
	}
	if floor := pos + int(in.min); in.yieldsNarrow && end > floor {
		m.push(shortenRun, int32(next), end, int32(floor))
	}
	return end
}

func (m *Matcher) wideGreedyRun(in *instruction, next, pos int) int {
	s := m.text
	floor, short := in.test.run(m.budget, s, pos, int(in.min))
	var end int
	switch {
	case short > 0:
		m.budget.Owe(floor - pos)
		return -1
	case in.max == unbounded && in.test.everything:
		end = len(s)
	case in.max == unbounded && in.test.stopper != "":
		end = in.test.runToStopper(s, floor)
	default:
		end, _ = in.test.run(m.budget, s, floor, int(in.max-in.min))
	}
	m.budget.Owe((end - pos) / scannedPerStep)
	if in.yieldsWide && end > floor {
		m.push(shortenRun, int32(next), end, int32(floor))
	}
	return end
}

// shorten returns the latest end of a run before end at which the rest can match, or -1.
func (m *Matcher) shorten(in *instruction, next, end, floor int) int {
	s, follows := m.text, in.next
	pos := end - 1
	for pos >= floor && !follows[s[pos]] {
		pos--
	}
	m.budget.Owe((end - pos) / scannedPerStep)
	if pos < floor {
		return -1
	}
	if pos > floor {
		m.push(shortenRun, int32(next), pos, int32(floor))
	}
	return pos
}

// lazyRun consumes the shortest run after which the rest can match, and returns its end or -1.
func (m *Matcher) lazyRun(in *instruction, next, pos int) int {
	end, short := in.test.run(m.budget, m.text, pos, int(in.min))
	m.budget.Owe((end - pos) / scannedPerStep)
	if short > 0 {
		return -1
	}
	return m.lengthen(in, next, end, in.max-in.min)
}

// lengthen extends a run that ends at from, which may be -1, by up to spare characters.
func (m *Matcher) lengthen(in *instruction, next, from int, spare int32) int {
	s, follows, members := m.text, in.next, in.test.table
	pos, allowed := from, spare
	for uint(pos) < uint(len(s)) && !follows[s[pos]] {
		switch {
		case spare == 0:
			pos = -1
		case members[s[pos]]:
			pos++
		case m.budget.Tick() != nil:
			pos = -1
		default:
			pos = in.test.stepWide(s, pos)
		}
		spare--
	}
	m.budget.Owe(int(allowed-spare) / scannedPerStep)
	if pos >= 0 && spare > 0 {
		m.push(lengthenRun, int32(next), pos, spare)
	}
	return pos
}
