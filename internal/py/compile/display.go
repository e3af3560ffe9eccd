package compile

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// maxPushed is the most items that are evaluated into registers before their container is made.
const maxPushed = 32

func isStarred(e syntax.Expr) bool {
	_, ok := e.(*syntax.Starred)
	return ok
}

func fitsRegisters(items []syntax.Expr) bool {
	return len(items) <= maxPushed && !slices.ContainsFunc(items, isStarred)
}

func (u *unit) buildFromRegisters(opcode Opcode, items []syntax.Expr, dst int32) int32 {
	mark := u.top
	if len(items) == 0 && (opcode == BuildList || opcode == NewDict) {
		return u.newContainer(opcode == NewDict, dst)
	}
	for _, item := range items {
		u.push(item)
	}
	return u.result(mark, dst, Instr{Op: opcode, B: mark, C: int32(len(items))})
}

// newContainer makes an empty dict or list.
func (u *unit) newContainer(isDict bool, dst int32) int32 {
	in := Instr{Op: NewList, C: u.site(nil)}
	if isDict {
		in.Op = NewDict
	}
	return u.result(u.top, dst, in)
}

// buildStepwise makes an empty list or set and adds the items one by one.
func (u *unit) buildStepwise(build, addOne, addMany Opcode, items []syntax.Expr) int32 {
	container := u.buildFromRegisters(build, nil, none)
	for _, item := range items {
		if starred, ok := item.(*syntax.Starred); ok {
			u.emit(Instr{Op: addMany, A: container, B: u.value(starred.Value)})
		} else {
			u.emit(Instr{Op: addOne, A: container, B: u.value(item)})
		}
		u.top = container + 1
	}
	return container
}

func (u *unit) list(items []syntax.Expr, dst int32) int32 {
	mark := u.top
	if constants, ok := foldAll(items, maxFoldDepth); ok && len(items) > 4 {
		list := u.buildFromRegisters(BuildList, nil, none)
		u.emit(Instr{Op: ListExtend, A: list, B: u.load(constants, none)})
		return u.settle(mark, dst, list)
	}
	if fitsRegisters(items) {
		return u.buildFromRegisters(BuildList, items, dst)
	}
	return u.settle(mark, dst, u.buildStepwise(BuildList, ListAppend, ListExtend, items))
}

func (u *unit) tuple(items []syntax.Expr, dst int32) int32 {
	if fitsRegisters(items) {
		return u.buildFromRegisters(BuildTuple, items, dst)
	}
	mark := u.top
	return u.result(mark, dst, Instr{Op: ListToTuple, B: u.list(items, none)})
}

func (u *unit) set(items []syntax.Expr, dst int32) int32 {
	mark := u.top
	// CPython copies such a set from a frozenset, which shows in the order of its elements.
	if constants, ok := foldAll(items, maxFoldDepth); ok && len(items) > 2 {
		set := u.buildFromRegisters(BuildSet, nil, none)
		u.emit(Instr{Op: SetUpdate, A: set, B: u.result(u.top, none, Instr{Op: LoadConstSet, C: u.site(constants)})})
		return u.settle(mark, dst, set)
	}
	if fitsRegisters(items) {
		return u.buildFromRegisters(BuildSet, items, dst)
	}
	return u.settle(mark, dst, u.buildStepwise(BuildSet, SetAdd, SetUpdate, items))
}

// readOnly evaluates a container that is only searched or iterated, so a constant one need not be built again.
func (u *unit) readOnly(expr syntax.Expr) int32 {
	switch e := expr.(type) {
	case *syntax.List:
		if constants, ok := foldAll(e.Elts, maxFoldDepth); ok {
			return u.load(constants, none)
		}
	case *syntax.Set:
		if constants, ok := foldAll(e.Elts, maxFoldDepth); ok {
			return u.result(u.top, none, Instr{Op: LoadConstSet, C: u.site(constants)})
		}
	}
	return u.value(expr)
}

// recordKeys returns the keys of a display if they are distinct string literals.
func recordKeys(keys []syntax.Expr) (names Tuple, ok bool) {
	if len(keys) == 0 || len(keys) > maxPushed {
		return nil, false
	}
	for _, key := range keys {
		name, ok := stringOf(key)
		if !ok || slices.Contains(names, any(name)) {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}

func (u *unit) dict(e *syntax.Dict, dst int32) int32 {
	mark := u.top
	if keys, ok := recordKeys(e.Keys); ok {
		for _, value := range e.Values {
			u.push(value)
		}
		return u.result(mark, dst, Instr{Op: BuildRecord, N: uint16(len(keys)), B: mark, C: u.site(keys)})
	}
	if len(e.Keys) == 0 {
		return u.newContainer(true, dst)
	}
	dict := u.newContainer(true, none)
	for i, key := range e.Keys {
		if key == nil {
			u.emit(Instr{Op: DictUpdate, A: dict, B: u.value(e.Values[i])})
		} else {
			k := u.value(key)
			u.emit(Instr{Op: SetItem, A: u.value(e.Values[i]), B: dict, C: k})
		}
		u.top = dict + 1
	}
	return u.settle(mark, dst, dict)
}

// comprehension evaluates a list, set or dict comprehension in place, into the next temporary.
func (u *unit) comprehension(expr syntax.Expr) int32 {
	container := u.top
	var build Opcode
	var clauses []*syntax.Comprehension
	var add func()
	var state startedLoop
	switch e := expr.(type) {
	case *syntax.ListComp:
		build, clauses = BuildList, e.Generators
		everyRound := len(clauses) == 1 && len(clauses[0].Ifs) == 0 && !clauses[0].IsAsync
		add = func() {
			u.emit(Instr{Op: ListAppend, X: flag(everyRound && !state.zips), A: container, B: u.value(e.Elt)})
		}
	case *syntax.SetComp:
		build, clauses = BuildSet, e.Generators
		add = func() { u.emit(Instr{Op: SetAdd, N: freshness(e.Elt), A: container, B: u.value(e.Elt)}) }
	case *syntax.DictComp:
		build, clauses = NewDict, e.Generators
		add = func() {
			key := u.value(e.Key)
			u.emit(Instr{Op: SetItem, A: u.value(e.Value), B: container, C: key})
		}
	}
	u.buildFromRegisters(build, nil, none)
	state = u.startLoop(clauses[0].Iter, clauses[0].Target, clauses[0].IsAsync)
	u.inline(u.scopes[scopeKey{expr, comprehensionScope}], func() { u.clauses(clauses, state, add) })
	u.top = container + 1
	return container
}

// clauses generates the nested loops of a comprehension, the first of which has been started.
func (u *unit) clauses(clauses []*syntax.Comprehension, state startedLoop, body func()) {
	clause := clauses[0]
	u.iterate(state, clause.Target, clause.IsAsync, func(next *label) {
		for _, test := range clause.Ifs {
			u.jumpIf(test, false, next)
		}
		if u.err == nil {
			u.err = u.budget.Enter() // the clauses of one comprehension nest without limit
		}
		if u.err != nil {
			return
		}
		defer u.budget.Leave()
		if rest := clauses[1:]; len(rest) > 0 {
			u.clauses(rest, u.startLoop(rest[0].Iter, rest[0].Target, rest[0].IsAsync), body)
		} else {
			body()
		}
	})
}

// generatorExpression takes those operands of MakeGenerator that describe a call around it.
func (u *unit) generatorExpression(e *syntax.GeneratorExp, dst int32, in Instr) int32 {
	first := e.Generators[0]
	inner := u.newUnit(u, u.scopes[scopeKey{e, generatorScope}], "<genexpr>", e.Line)
	inner.code.Positional = 1
	inner.prologue()
	var loop startedLoop
	if inner.code.Kind == Generator {
		loop, _, _ = u.planLoop(first.Iter, first.Target)
	}
	start := GetAsyncIter
	if !first.IsAsync {
		loop.state, start = inner.temporaries(loop.registers()), GetIter
		inner.liveFromStart()
		inner.code.Adopted = Instr{Op: AdoptLoop, A: loop.state, C: int32(loop.registers())}
		inner.emit(inner.code.Adopted)
	}
	inner.clauses(e.Generators, loop, func() {
		mark := inner.top
		inner.result(mark, none, Instr{Op: Yield, X: Discarded, B: inner.value(e.Elt)})
	})
	inner.emit(Instr{Op: Return, A: inner.load(nil, none)})

	if inner.code.Kind == Generator {
		mark := u.top
		u.code.Children = append(u.code.Children, inner.finish())
		in.Op, in.C = MakeGenerator, int32(len(u.code.Children)-1)
		in.B = u.startLoop(first.Iter, first.Target, false).state
		return u.result(mark, dst, in)
	}
	function := u.makeFunction(u.top, none, inner, 0)
	u.result(function+1, none, Instr{Op: start, B: u.readOnly(first.Iter)})
	return u.callPushed(function, dst)
}
