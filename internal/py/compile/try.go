package compile

import "github.com/sandboa/sandboa/internal/py/syntax"

// protect generates code whose exceptions go to a handler that catch places
// later, and arrive in a register that is the next temporary there.
func (u *unit) protect(register int32, generate func()) (handler int32) {
	outer := u.handler
	handler = int32(len(u.code.Handlers))
	u.code.Handlers = append(u.code.Handlers, Handler{Register: register})
	u.handler = handler
	generate()
	u.handler = outer
	return handler
}

// catch generates a handler, inside which its exception counts as being handled.
func (u *unit) catch(handler int32, generate func(exception int32)) {
	u.code.Handlers[handler].Target = u.here()
	outer, mark := u.handling, u.code.Handlers[handler].Register
	u.top = mark
	u.handling = u.temporary()
	generate(u.handling)
	u.handling, u.top = outer, mark
}

// guarded generates body, and cleanup on every way out of it: its end, a jump, and an exception.
func (u *unit) guarded(body, cleanup func()) {
	mark, outside := u.top, u.protection
	var handler int32
	ended := u.branch(func() {
		handler = u.protect(mark, func() { u.inside(&block{outside: outside, cleanup: cleanup}, body) })
	})
	var done label
	u.top = mark
	cleaned := u.branch(cleanup)
	u.jump(&done, Instr{Op: Jump})
	u.catch(handler, func(exception int32) {
		u.branch(cleanup)
		u.emit(Instr{Op: Reraise, A: exception})
	})
	u.place(done)
	u.join(ended)
	u.unreachable = u.unreachable || cleaned.unreachable
}

func (u *unit) try(s *syntax.Try) {
	body := func() { u.tryExcept(s) }
	if len(s.Handlers) == 0 {
		body = func() { u.statements(s.Body) }
	}
	if len(s.FinalBody) == 0 {
		body()
		return
	}
	u.guarded(body, func() { u.statements(s.FinalBody) })
}

func (u *unit) tryExcept(s *syntax.Try) {
	var handler int32
	var done label
	outcomes := []outcome{u.branch(func() {
		handler = u.protect(u.top, func() { u.statements(s.Body) })
		u.statements(s.OrElse)
		u.jump(&done, Instr{Op: Jump})
	})}
	u.catch(handler, func(exception int32) {
		if s.IsStar {
			u.starClauses(s.Handlers, exception)
			outcomes = append(outcomes, outcome{})
			return
		}
		for i, h := range s.Handlers {
			var next label
			if u.at(h); h.Type != nil {
				u.jump(&next, Instr{Op: JumpIfUncaught, A: exception, B: u.value(h.Type)})
				u.top = exception + 1
			} else if i < len(s.Handlers)-1 {
				u.fail(h, "default 'except:' must be last")
			}
			outcomes = append(outcomes, u.branch(func() { u.exceptClause(h, exception) }))
			u.jump(&done, Instr{Op: Jump})
			u.place(next)
		}
		u.emit(Instr{Op: Reraise, A: exception})
	})
	u.place(done)
	u.join(outcomes...)
}

func (u *unit) exceptClause(h *syntax.ExceptHandler, exception int32) {
	if h.Name == "" {
		u.statements(h.Body)
		return
	}
	u.storeName(h.Name, exception, false)
	u.guarded(func() { u.statements(h.Body) }, func() {
		u.storeConstant(h.Name, nil) // the clause may have deleted it
		u.deleteName(h.Name)
	})
}

// starClauses generates the clauses of except*, with the registers that FinishGroup expects.
func (u *unit) starClauses(clauses []*syntax.ExceptHandler, exception int32) {
	raised := u.buildFromRegisters(BuildList, nil, none)
	rest := u.result(u.top, none, Instr{Op: Move, B: exception})
	caught := u.load(nil, none)
	for _, h := range clauses {
		var next label
		u.at(h)
		u.jump(&next, Instr{Op: SplitGroup, A: rest, B: u.value(h.Type)})
		u.top, u.handling = caught+1, caught
		handler := u.protect(u.top, func() {
			u.inside(&block{sealed: true}, func() { u.branch(func() { u.exceptClause(h, caught) }) })
		})
		u.handling = exception
		u.jump(&next, Instr{Op: Jump})
		u.catch(handler, func(escaped int32) { u.emit(Instr{Op: ListAppend, A: raised, B: escaped}) })
		u.place(next)
	}
	u.emit(Instr{Op: FinishGroup, A: exception})
}

func (u *unit) with(s *syntax.With, items []*syntax.WithItem) {
	if len(items) == 0 {
		u.statements(s.Body)
		return
	}
	if u.err == nil {
		u.err = u.budget.Enter() // the items of one statement nest without limit
	}
	if u.err != nil {
		return
	}
	defer u.budget.Leave()

	item, exit, outside := items[0], u.top, u.protection
	u.at(item.ContextExpr)
	u.emit(Instr{Op: PrepareWith, X: flag(s.IsAsync), A: exit, B: u.value(item.ContextExpr)})
	u.top = exit
	entered := u.temporaries(4) + 2
	u.result(entered, none, Instr{Op: CallMethod, B: entered})
	if s.IsAsync {
		u.await(entered, none, entered, AwaitEnter)
	}
	callExit := func(exception int32) int32 {
		u.at(item.ContextExpr)
		r := u.temporaries(5)
		u.emit(Instr{Op: PrepareExit, A: r, B: exit, C: exception})
		u.result(r, none, Instr{Op: CallMethod, N: 3, B: r})
		if s.IsAsync {
			u.await(r, none, r, AwaitExit)
		}
		return r
	}
	leave := func() { u.top = callExit(none) }

	var done label
	var handler int32
	u.branch(func() {
		handler = u.protect(entered, func() {
			if item.OptionalVars != nil {
				u.store(item.OptionalVars, entered, true)
			}
			u.top = entered
			u.inside(&block{outside: outside, cleanup: leave}, func() { u.with(s, items[1:]) })
		})
	})
	u.top = entered
	leave()
	u.jump(&done, Instr{Op: Jump})
	u.catch(handler, func(exception int32) {
		u.jump(&done, Instr{Op: JumpIf, X: 1, A: callExit(exception)})
		u.emit(Instr{Op: Reraise, A: exception})
	})
	u.place(done)
}
