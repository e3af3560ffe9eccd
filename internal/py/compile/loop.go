package compile

import "github.com/sandboa/sandboa/internal/py/syntax"

// block is a statement that break, continue and return have to leave in an orderly way.
type block struct {
	outside protection
	// cleanup generates what must run on the way out, if anything.
	cleanup func()
	// exit and next are set for a loop.
	exit, next *label
	// sealed is an except* clause, which cannot be left by a jump.
	sealed bool
}

func (u *unit) inside(b *block, generate func()) {
	u.blocks = append(u.blocks, b)
	generate()
	u.blocks = u.blocks[:len(u.blocks)-1]
}

// leave generates the cleanups of the blocks from the innermost down to depth, then the jump itself.
func (u *unit) leave(at syntax.Node, depth int, jump func()) {
	blocks, protection := u.blocks, u.protection
	u.branch(func() {
		for i := len(blocks) - 1; i >= depth && u.err == nil; i-- {
			if blocks[i].sealed {
				u.fail(at, "'break', 'continue' and 'return' cannot appear in an except* block")
			}
			u.blocks, u.protection = blocks[:i:i], blocks[i].outside
			if blocks[i].cleanup != nil {
				blocks[i].cleanup()
			}
		}
		u.at(at)
		jump()
	})
	u.blocks, u.protection, u.unreachable = blocks, protection, true
}

func (u *unit) leaveLoop(at syntax.Node, isBreak bool) {
	for i := len(u.blocks) - 1; i >= 0; i-- {
		if loop := u.blocks[i]; loop.exit != nil {
			to := loop.next
			if isBreak {
				to = loop.exit
			}
			u.leave(at, i+1, func() { u.jump(to, Instr{Op: Jump}) })
			return
		}
	}
	u.leave(at, 0, func() {}) // being in except* is the first fault
	if isBreak {
		u.fail(at, "'break' outside loop")
	}
	u.fail(at, "'continue' not properly in loop")
}

func (u *unit) returnStatement(s *syntax.Return) {
	if u.scope.kind != functionScope {
		u.fail(s, "'return' outside function")
	}
	if s.Value != nil && u.code.Kind == AsyncGenerator {
		u.fail(s, "'return' with value in async generator")
	}
	evaluate := u.valueOrNone
	for _, b := range u.blocks {
		if b.cleanup != nil {
			evaluate = u.push // the cleanup may rebind the variable
		}
	}
	result := evaluate(s.Value)
	u.leave(s, 0, func() { u.emit(Instr{Op: Return, A: result}) })
}

func (u *unit) loopBody(body []syntax.Stmt, exit, next *label) {
	u.inside(&block{outside: u.protection, exit: exit, next: next}, func() { u.statements(body) })
}

func (u *unit) whileLoop(s *syntax.While) {
	var otherwise, exit, next label
	start := u.here()
	u.jumpIf(s.Test, false, &otherwise)
	u.branch(func() { u.loopBody(s.Body, &exit, &next) })
	u.place(next)
	u.at(s)
	u.emit(Instr{Op: Loop, C: start})
	u.place(otherwise)
	u.branch(func() { u.statements(s.OrElse) })
	u.place(exit)
}

func (u *unit) forLoop(s *syntax.For) {
	var exit label
	started := u.startLoop(s.Iter, s.Target, s.IsAsync)
	state, inLoop := started.state, u.top
	loop := func() {
		u.iterate(started, s.Target, s.IsAsync, func(next *label) { u.loopBody(s.Body, &exit, next) })
	}
	otherwise := func() {
		u.top = state
		u.branch(func() { u.statements(s.OrElse) })
	}
	if _, isCall := s.Iter.(*syntax.Call); !isCall || started.isPlain {
		loop()
		otherwise()
		u.place(exit)
		return
	}

	// CPython closes an abandoned generator as soon as the loop lets go of it.
	leave := func() { u.emit(Instr{Op: LeaveLoop, A: state}) }
	outside := u.protection
	handler := u.protect(u.top, func() { u.inside(&block{outside: outside, cleanup: leave}, loop) })
	otherwise()
	var done label
	u.jump(&done, Instr{Op: Jump})
	u.catch(handler, func(exception int32) {
		u.handling = outside.handling
		leave()
		u.emit(Instr{Op: Reraise, A: exception})
	})
	u.place(exit)
	u.top = inLoop
	leave()
	u.place(done)
}
