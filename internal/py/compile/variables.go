package compile

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

func (u *unit) lookup(name string) *symbol {
	name = u.mangle(u.scope, name)
	return u.scope.viewOf(name).symbol(name)
}

// inNamespace reports whether a name that is no variable is looked for in the frame's namespace.
func (u *unit) inNamespace(sym *symbol) bool {
	if sym.scope.kind == comprehensionScope && sym.scope.home.kind == moduleScope {
		sym = sym.scope.home.symbol(sym.name)
	}
	return sym.scope.hasNamespace() && !sym.is(declaredGlobal)
}

func (u *unit) loadName(name string, dst int32) int32 {
	if name == "__debug__" {
		return u.load(true, dst)
	}
	sym := u.lookup(name)
	if sym.scope.kind == classScope && sym.variable != nil && !sym.is(declaredNonlocal) {
		return u.loadFromClass(none, sym, dst)
	}
	if class := sym.scope.visibleClass(); class != nil && (sym.variable == nil || sym.variable.scope.kind != typeParamScope || sym.variable.scope.home != class) {
		own := class.symbols[sym.name]
		if own != nil && own.is(bound|declaredGlobal) && !own.is(declaredNonlocal) {
			sym = &symbol{name: sym.name, scope: sym.scope} // as in the class body, globals come next
		}
		if own == nil || !own.is(declaredGlobal) {
			mark := u.top
			namespace := u.loadVariable(class.hiddenCell(classDictCell), none)
			return u.settle(mark, dst, u.loadFromClass(namespace, sym, none))
		}
	}
	return u.loadSymbol(sym, dst)
}

func (u *unit) loadFromClass(namespace int32, sym *symbol, dst int32) int32 {
	mark := u.top
	r := u.result(mark, none, Instr{Op: LoadFromClass, B: namespace, C: u.site(sym.name)})
	var found label
	u.jump(&found, Instr{Op: JumpIfBound, A: r})
	u.loadSymbol(sym, r)
	u.place(found)
	return u.settle(mark, dst, r)
}

func (u *unit) loadSymbol(sym *symbol, dst int32) int32 {
	switch {
	case sym.variable != nil:
		return u.loadVariable(sym.variable, dst)
	case u.inNamespace(sym):
		return u.result(u.top, dst, Instr{Op: LoadName, C: u.site(sym.name)})
	}
	return u.result(u.top, dst, Instr{Op: LoadGlobal, C: u.site(sym.name)})
}

func (u *unit) loadVariable(v *symbol, dst int32) int32 {
	if v.is(captured) {
		if cell := u.cell(v); cell < 0 {
			return u.result(u.top, dst, Instr{Op: LoadFree, B: ^cell, C: u.constant(v.name)})
		}
		return u.result(u.top, dst, Instr{Op: LoadCell, B: v.register, C: u.constant(v.name)})
	}
	if !v.assigned || v.is(deleted) {
		u.emit(Instr{Op: CheckBound, A: v.register, B: u.constant(v.name)})
	}
	if v.is(volatile) {
		return u.result(u.top, dst, Instr{Op: Move, B: v.register})
	}
	return u.settle(u.top, dst, v.register)
}

// registerOf returns the register of a target that is a plain local variable, or none.
func (u *unit) registerOf(target syntax.Expr) int32 {
	if name, ok := target.(*syntax.Name); ok {
		if v := u.lookup(name.ID).variable; v != nil && !v.is(captured) {
			return v.register
		}
	}
	return none
}

// storeName binds a name. If spent is set, nothing reads src afterwards.
func (u *unit) storeName(name string, src int32, spent bool) {
	sym := u.lookup(name)
	switch v := sym.variable; {
	case v == nil:
		opcode := StoreGlobal
		if u.inNamespace(sym) {
			opcode = StoreName
		}
		u.emit(Instr{Op: opcode, X: flag(spent), A: src, C: u.site(sym.name)})
	case v.is(captured):
		u.emit(Instr{Op: StoreCell, A: src, B: u.cell(v)})
	default:
		if src != v.register {
			u.emit(Instr{Op: Move, A: v.register, B: src})
		}
		if !v.assigned && !v.is(volatile) {
			v.assigned, u.trail = true, append(u.trail, v)
		}
	}
}

func (u *unit) storeConstant(name string, value any) {
	mark := u.top
	u.storeName(name, u.load(value, none), false)
	u.top = mark
}

// storeInNamespace binds a name that the script's source does not mention, and frees src.
func (u *unit) storeInNamespace(name string, src int32) {
	u.emit(Instr{Op: StoreName, X: 1, A: src, C: u.site(name)})
	u.top = src
}

func (u *unit) deleteName(name string) {
	sym := u.lookup(name)
	switch v := sym.variable; {
	case v == nil && u.inNamespace(sym):
		u.emit(Instr{Op: DeleteName, C: u.site(sym.name)})
	case v == nil:
		u.emit(Instr{Op: DeleteGlobal, C: u.site(sym.name)})
	case v.is(captured):
		u.emit(Instr{Op: DeleteCell, B: u.cell(v), C: u.constant(v.name)})
	default:
		u.emit(Instr{Op: CheckBound, A: v.register, B: u.constant(v.name)})
		u.emit(Instr{Op: Clear, A: v.register})
	}
}

// outcome is what is known at the end of a branch.
type outcome struct {
	assigned    []*symbol
	unreachable bool
}

// branch generates code that may not run, so the variables that it binds do not count as assigned afterwards.
func (u *unit) branch(generate func()) outcome {
	mark, unreachable := len(u.trail), u.unreachable
	generate()
	u.budget.Owe(len(u.trail) - mark)
	if !u.spend(0) {
		u.trail = u.trail[:mark]
	}
	o := outcome{slices.Clone(u.trail[mark:]), u.unreachable}
	for _, v := range o.assigned {
		v.assigned = false
	}
	u.trail, u.unreachable = u.trail[:mark], unreachable
	return o
}

// join continues after branches of which exactly one has run.
func (u *unit) join(outcomes ...outcome) {
	outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.unreachable })
	if len(outcomes) == 0 {
		u.unreachable = true
		return
	}
	counts := map[*symbol]int{}
	for _, o := range outcomes {
		for _, v := range o.assigned {
			if counts[v]++; counts[v] == len(outcomes) {
				v.assigned, u.trail = true, append(u.trail, v)
			}
		}
	}
}
