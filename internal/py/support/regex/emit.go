package regex

import (
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// emitter turns an analysed tree into a program.
//
// Each node is emitted knowing its follow set, the bytes at which the rest of
// the pattern can match. With it, the matcher skips choices that must fail.
type emitter struct {
	budget *budget.Budget
	re     *Regexp
	tables map[byteSet]*byteTable
	// optional counts the enclosing nodes that a match may skip or repeat.
	optional int
}

func emitProgram(b *budget.Budget, re *Regexp, tree *node, readsGroups bool) error {
	e := emitter{budget: b, re: re, tables: map[byteSet]*byteTable{}}
	re.registers = 2 * (re.groups + 1)
	if readsGroups {
		e.optional++
	}
	e.node(tree, allBytes)
	e.add(instruction{op: opMatch})
	re.start = e.planStart(tree, readsGroups)
	re.size += 256 + cap(re.program)*instructionBytes + len(e.tables)*len(byteTable{})
	for _, group := range re.names {
		re.size += 64 + len(group.Name)
	}
	return b.Charge(re.size)
}

func (e *emitter) add(in instruction) int {
	e.budget.Owe(8)
	e.re.program = append(e.re.program, in)
	return len(e.re.program) - 1
}

// land makes the next instruction the target of an earlier one.
func (e *emitter) land(from int) { e.re.program[from].target = int32(len(e.re.program)) }

func (e *emitter) registerPair() int32 {
	e.re.registers += 2
	return int32(e.re.registers - 2)
}

func (e *emitter) table(set byteSet) *byteTable {
	t := e.tables[set]
	if t == nil {
		t = set.table()
		e.tables[set] = t
	}
	return t
}

// startTable is table for bytes that are tried as the start of a character.
func (e *emitter) startTable(set byteSet) *byteTable {
	if !e.re.bytes {
		set = set.intersect(startBytes)
	}
	return e.table(set)
}

func (e *emitter) test(class *charClass) charTest {
	narrow := class.narrow(e.re.bytes)
	t := charTest{table: e.table(narrow), class: class, reach: class.reach(e.re.bytes)}
	outside := narrow.complement()
	if t.reach == allWide {
		outside = outside.intersect(asciiBytes)
	}
	if stopper, ok := outside.only(); ok {
		t.stopper = string([]byte{stopper})
	}
	t.everything = outside == byteSet{}
	e.re.size += 32 + 8*cap(class.ranges)
	return t
}

func (e *emitter) node(n *node, follow byteSet) {
	switch n.kind {
	case nodeLiteral:
		e.literal(n.text)
	case nodeClass:
		e.add(instruction{op: opChar, test: e.test(n.class)})
	case nodeSequence:
		e.sequence(n.children, follow)
	case nodeAlternation:
		e.alternation(n.children, follow)
	case nodeCapture:
		e.capture(n, follow)
	case nodeRepeat:
		e.repeat(n, follow)
	case nodeAtomic:
		e.atomic(n.children[0])
	case nodeAnchor:
		e.add(instruction{op: n.op, negated: n.negated})
	case nodeLook:
		e.look(n)
	case nodeReference:
		e.add(instruction{op: opReference, register: int32(2 * n.group), fold: n.fold})
	case nodeCondition:
		test := e.add(instruction{op: opIfGroup, register: int32(2 * n.group)})
		e.node(n.children[0], follow)
		exit := e.add(instruction{op: opJump})
		e.land(test)
		e.node(n.children[1], follow)
		e.land(exit)
	}
}

func (e *emitter) literal(text []byte) {
	if len(text) == 1 {
		e.add(instruction{op: opByte, char: text[0]})
		return
	}
	e.add(instruction{op: opText, text: string(text)})
	e.re.size += len(text)
}

func (e *emitter) sequence(items []*node, follow byteSet) {
	follows := make([]byteSet, len(items))
	for i := len(items) - 1; i >= 0; i-- {
		follows[i] = follow
		follow = items[i].before(follow)
	}
	for i, item := range items {
		e.node(item, follows[i])
	}
}

func (e *emitter) split(op opcode, next, other byteSet) int {
	return e.add(instruction{op: op, next: e.table(next), other: e.table(other)})
}

func (e *emitter) alternation(branches []*node, follow byteSet) {
	e.optional++
	last := len(branches) - 1
	later := make([]byteSet, len(branches))
	for i := last; i > 0; i-- {
		later[i-1] = later[i].union(branches[i].before(follow))
	}
	exits := make([]int, last)
	for i, branch := range branches[:last] {
		split := e.split(opSplit, branch.before(follow), later[i])
		e.node(branch, follow)
		exits[i] = e.add(instruction{op: opJump})
		e.land(split)
	}
	e.node(branches[last], follow)
	for _, exit := range exits {
		e.land(exit)
	}
	e.optional--
}

func (e *emitter) capture(n *node, follow byteSet) {
	// Marks that every match passes once need no undoing: the path that succeeds overwrites them.
	begin, end := opMark, opClose
	if e.optional > 0 {
		begin, end = opUndoableMark, opUndoableClose
	}
	e.add(instruction{op: begin, register: int32(2 * n.group)})
	e.node(n.children[0], follow)
	e.add(instruction{op: end, register: int32(2*n.group + 1)})
}

func (e *emitter) barrier() int32 {
	register := e.registerPair()
	e.add(instruction{op: opBarrier, register: register})
	return register
}

// atomic emits a body whose first match is final. What follows must not steer its choices.
func (e *emitter) atomic(body *node) {
	register := e.barrier()
	e.node(body, allBytes)
	e.add(instruction{op: opCommit, register: register})
}

func (e *emitter) look(n *node) {
	body := n.children[0]
	register := e.barrier()
	escape := 0
	if n.negated {
		e.optional++
		starts := allBytes
		if !n.behind {
			starts = body.before(allBytes)
		}
		escape = e.split(opSplit, starts, allBytes)
	}
	if n.behind {
		e.add(instruction{op: opStepBack, min: clampCount(body.shortest)})
	}
	e.node(body, allBytes)
	if n.negated {
		e.add(instruction{op: opReject, register: register})
		e.land(escape)
		e.optional--
		return
	}
	e.add(instruction{op: opCommit, register: register})
	e.add(instruction{op: opRewind, register: register})
}

func clampCount(n int64) int32 { return int32(min(n, unbounded)) }

func (e *emitter) repeat(n *node, follow byteSet) {
	body := n.children[0]
	if class := body.singleChar(e.re.bytes); class != nil {
		e.run(n, class, follow)
		return
	}
	e.optional++
	if n.greed == possessive {
		// Each turn is final, as well as the whole.
		turn := wrap(nodeAtomic, body)
		analyseSequence(turn)
		register := e.barrier()
		e.loop(n, turn, allBytes)
		e.add(instruction{op: opCommit, register: register})
	} else {
		e.loop(n, body, follow)
	}
	e.optional--
}

func (e *emitter) run(n *node, class *charClass, follow byteSet) {
	in := instruction{op: opGreedyRun, min: clampCount(n.min), max: clampCount(n.max), test: e.test(class)}
	if n.greed != possessive && n.min != n.max {
		in.yieldsNarrow = class.narrow(e.re.bytes).overlaps(follow)
		in.yieldsWide = n.first.overlaps(follow)
	}
	if in.yieldsWide {
		// Otherwise only the longest run can be followed, so a lazy one is the same as a greedy one.
		in.next = e.startTable(follow)
		if n.greed == lazy {
			in.op = opLazyRun
		}
	}
	e.add(in)
}

func (e *emitter) loop(n, body *node, follow byteSet) {
	again := body.first.union(follow)
	enter := body.before(again)
	split, counted := opSplit, opGreedyLoop
	if n.greed == lazy {
		split, counted = opLazySplit, opLazyLoop
	}
	top := int32(len(e.re.program))
	var exit int
	switch plain := body.shortest > 0 && n.max == maxCount; {
	case n.min == 0 && n.max == 1:
		exit = e.split(split, body.before(follow), follow)
		e.node(body, follow)
	case plain && n.min == 0:
		exit = e.split(split, enter, follow)
		e.node(body, again)
		e.add(instruction{op: opJump, target: top})
	case plain && n.min == 1:
		e.node(body, again)
		exit = e.split(split, enter, follow)
		e.add(instruction{op: opJump, target: top})
	default:
		register := e.registerPair()
		e.add(instruction{op: opLoopEnter, register: register})
		exit = e.add(instruction{op: counted, register: register, min: clampCount(n.min), max: clampCount(n.max)})
		e.node(body, again)
		e.add(instruction{op: opJump, target: int32(exit)})
	}
	e.land(exit)
}
