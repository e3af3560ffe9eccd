package compile

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// startedLoop is a loop whose iterable has been evaluated.
type startedLoop struct {
	// state is the first of the temporaries that hold the loop's state.
	state int32
	// isPlain is set for a call of a built-in's name, which is not expected to give a generator.
	isPlain bool
	// A loop over enumerate or zip is one over their first argument, with a partner beside it.
	hasPartner, zips bool
}

// starterOf returns the instruction that may start a loop without making the call that it is written over.
func starterOf(call *syntax.Call, target syntax.Expr) (in Instr, ok bool) {
	if !isDirectCall(call) {
		return in, false
	}
	count := len(call.Args) + len(call.Keywords)
	if method, ok := call.Func.(*syntax.Attribute); ok {
		return Instr{Op: StartView}, count == 0 && slices.Contains([]string{"keys", "values", "items"}, method.Attr)
	}
	name, ok := call.Func.(*syntax.Name)
	if !ok || len(call.Args) == 0 {
		return in, false
	}
	targets, _ := itemsOf(target)
	takesPair := len(targets) == 2 && fitsRegisters(targets)
	switch name.ID {
	case "range":
		return Instr{Op: StartRange, N: uint16(count)}, count <= 3 && len(call.Keywords) == 0
	case "enumerate":
		return Instr{Op: StartPairs, N: uint16(count)}, takesPair && count <= 2 && (len(call.Keywords) == 0 || call.Keywords[0].Arg == "start")
	case "zip":
		return Instr{Op: StartPairs, X: 1, N: 2}, takesPair && count == 2 && len(call.Keywords) == 0
	}
	return in, false
}

// registers returns the size of the loop's state.
func (loop startedLoop) registers() int {
	if loop.hasPartner {
		return PairedItem + 1
	}
	return LoopRegisters
}

// planLoop returns what startLoop would, with the call and the instruction that may stand in for it, if there is one.
func (u *unit) planLoop(iterable, target syntax.Expr) (loop startedLoop, call *syntax.Call, starter Instr) {
	loop.state = u.top
	call, direct := iterable.(*syntax.Call)
	if direct {
		starter, direct = starterOf(call, target)
	}
	if !direct || u.err != nil || u.top >= math.MaxUint16/2 {
		return loop, nil, starter
	}
	loop.isPlain, loop.hasPartner, loop.zips = starter.Op != StartView, starter.Op == StartPairs, starter.X != 0
	return loop, call, starter
}

// startLoop evaluates an iterable.
func (u *unit) startLoop(iterable, target syntax.Expr, isAsync bool) startedLoop {
	if isAsync {
		state := u.top
		u.result(state, none, Instr{Op: GetAsyncIter, B: u.value(iterable)})
		return startedLoop{state: state}
	}
	loop, call, starter := u.planLoop(iterable, target)
	if call == nil {
		u.emit(Instr{Op: StartLoop, A: loop.state, B: u.readOnly(iterable)})
		u.top = loop.state
		u.temporaries(LoopRegisters)
		return loop
	}
	var started label
	line := u.line
	u.at(call)
	in := u.pushCallee(call)
	u.pushArguments(call, &in)
	starter.A = loop.state
	u.jump(&started, starter)
	source := u.finishCall(in, none)
	u.line = line
	u.emit(Instr{Op: StartLoop, A: loop.state, B: source})
	u.top = loop.state
	u.temporaries(LoopRegisters)
	if loop.hasPartner {
		u.emit(Instr{Op: NoPartner, A: loop.state})
		u.temporaries(LoopRegisters + 1)
	}
	u.place(started)
	return loop
}

// iterate generates a loop that has been started. The test is at the bottom, so that a round takes one jump.
func (u *unit) iterate(loop startedLoop, target syntax.Expr, isAsync bool, body func(next *label)) {
	mark, line := u.top, u.line
	defer func() { u.top = mark }()
	if isAsync {
		u.iterateAsync(loop.state, target, body)
		return
	}
	var next, ended label
	u.jump(&next, Instr{Op: Jump})
	advance := Instr{Op: ForNext, A: u.registerOf(target), B: loop.state, C: u.here()}
	u.branch(func() {
		first, second, isPair := u.pairRegisters(target)
		switch {
		case loop.hasPartner:
			if !isPair {
				u.fail(target, "too many variables")
			}
			advance.A = loop.state + PairedItem
			u.jump(&ended, Instr{Op: PairUp, X: flag(loop.zips), A: first, N: uint16(second), B: loop.state})
			u.storePair(target, first, second)
		case isPair:
			advance.Op, advance.A, advance.N = ForPair, first, uint16(second)
			u.storePair(target, first, second)
		default:
			if advance.A == none {
				advance.A = u.temporary()
			}
			u.store(target, advance.A, true)
		}
		u.top = mark
		body(&next)
	})
	u.place(next)
	u.top, u.line = mark, line
	u.emit(advance)
	u.place(ended)
}

func (u *unit) iterateAsync(state int32, target syntax.Expr, body func(next *label)) {
	mark, line, start := u.top, u.line, u.here()
	end := u.protect(mark, func() {
		it := u.result(mark, none, Instr{Op: GetAsyncNext, B: state})
		u.result(mark, none, Instr{Op: Delegate, B: it})
	})
	var next label
	u.branch(func() {
		u.store(target, mark, true)
		u.top = mark
		body(&next)
	})
	u.place(next)
	u.top, u.line = mark, line
	u.emit(Instr{Op: Loop, C: start})
	u.catch(end, func(exception int32) { u.emit(Instr{Op: EndAsyncFor, A: exception}) })
}
