package compile

import "github.com/sandboa/sandboa/internal/py/syntax"

func (u *unit) statements(body []syntax.Stmt) {
	for _, stmt := range body {
		if !u.spend(0) { // statements that generate nothing take time too
			return
		}
		mark := u.top
		u.at(stmt)
		u.reap()
		u.statement(stmt)
		u.top = mark
	}
}

func (u *unit) reap() {
	if u.Reaping == ReapEverywhere || u.Reaping == ReapAtTopLevel && !u.code.IsFunction {
		u.emit(Instr{Op: Reap, X: flag(u.Reaping == ReapAtTopLevel)})
	}
}

func (u *unit) statement(stmt syntax.Stmt) {
	switch s := stmt.(type) {
	case *syntax.ExprStmt:
		if u.Mode == syntax.Single && u.scope.kind == moduleScope {
			u.emit(Instr{Op: Display, A: u.value(s.Value)})
		} else if _, yields := s.Value.(*syntax.Yield); yields {
			u.value(s.Value)
			u.code.Instrs[u.here()-1].X = Discarded
		} else if _, constant := s.Value.(*syntax.Constant); !constant {
			u.value(s.Value)
		}
	case *syntax.Assign:
		u.assign(s.Targets, s.Value)
	case *syntax.AugAssign:
		u.augmentedAssign(s)
	case *syntax.AnnAssign:
		u.annotatedAssign(s)
	case *syntax.Delete:
		for _, target := range s.Targets {
			u.delete(target)
		}
	case *syntax.If:
		u.ifStatement(s)
	case *syntax.While:
		u.whileLoop(s)
	case *syntax.For:
		u.forLoop(s)
	case *syntax.Break:
		u.leaveLoop(s, true)
	case *syntax.Continue:
		u.leaveLoop(s, false)
	case *syntax.Return:
		u.returnStatement(s)
	case *syntax.Raise:
		u.raise(s)
	case *syntax.Assert:
		u.assert(s)
	case *syntax.Try:
		u.try(s)
	case *syntax.With:
		u.with(s, s.Items)
	case *syntax.Match:
		u.match(s)
	case *syntax.FunctionDef:
		u.functionDefinition(s)
	case *syntax.ClassDef:
		u.classDefinition(s)
	case *syntax.TypeAlias:
		u.typeAlias(s)
	case *syntax.Import:
		u.importModules(s)
	case *syntax.ImportFrom:
		u.importNames(s)
	}
}

func (u *unit) ifStatement(s *syntax.If) {
	var otherwise, done label
	u.jumpIf(s.Test, false, &otherwise)
	then := u.branch(func() { u.statements(s.Body) })
	if len(s.OrElse) > 0 && !then.unreachable {
		u.jump(&done, Instr{Op: Jump})
	}
	u.place(otherwise)
	u.join(then, u.branch(func() { u.statements(s.OrElse) }))
	u.place(done)
}

func (u *unit) raise(s *syntax.Raise) {
	in := Instr{Op: Raise, A: none, B: none}
	if s.Exc != nil {
		in.A = u.value(s.Exc)
	}
	if s.Cause != nil {
		in.B = u.value(s.Cause)
	}
	u.emit(in)
	u.unreachable = true
}

func (u *unit) assert(s *syntax.Assert) {
	var holds label
	u.jumpIf(s.Test, true, &holds)
	message := none
	if s.Msg != nil {
		message = u.value(s.Msg)
	}
	u.emit(Instr{Op: FailAssert, A: message})
	u.place(holds)
}

func (u *unit) importModules(s *syntax.Import) {
	mark := u.top
	for _, alias := range s.Names {
		module := u.result(mark, none, Instr{Op: Import, X: flag(alias.AsName == ""), C: u.constant(Tuple{u.mangle(u.scope, alias.Name)})})
		u.storeName(boundName(alias), module, true)
	}
}

func (u *unit) importNames(s *syntax.ImportFrom) {
	names := Tuple{s.Module}
	for _, alias := range s.Names {
		names = append(names, alias.Name)
	}
	module := u.result(u.top, none, Instr{Op: Import, B: int32(s.Level), C: u.constant(names)})
	for _, alias := range s.Names {
		if alias.Name == "*" {
			u.emit(Instr{Op: ImportStar, A: module})
			continue
		}
		value := u.result(module+1, none, Instr{Op: ImportFrom, B: module, C: u.constant(u.mangle(u.scope, alias.Name))})
		u.storeName(boundName(alias), value, true)
	}
}
