package compile

import (
	"math"
	"math/big"
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// unit generates one Code.
//
// Registers above the variables are temporaries, allocated as a stack. An
// expression frees those it used, and leaves its result in the lowest of them,
// unless it was given a destination or is simply a variable.
type unit struct {
	*compiler
	code   *Code
	parent *unit
	// scope is the innermost scope, which may be an inline one.
	scope *scope
	line  int32
	top   int32

	protection
	blocks []*block
	// trail lists the variables marked as assigned, so that a branch can be undone.
	trail []*symbol
	// unreachable is set after a return, raise, break or continue.
	unreachable bool

	constants map[any]int32
	free      []*symbol
	// freeIndex finds a position in free, once that is too long to search.
	freeIndex map[*symbol]int
}

// protection is the exception context of the code being generated; see Note.
type protection struct{ handler, handling int32 }

const (
	// none is no register. As a destination it lets the expression choose.
	none int32 = -1
	// instrSize covers an instruction, its note, and a share of the constants and of slice growth.
	instrSize = 128
	// unitSize covers a unit and its Code, and variableSize one entry of Variables or Free, with slice growth.
	unitSize     = 768
	variableSize = 128
	// maxSearched is the most free variables that are searched one by one.
	maxSearched = 16
)

func (c *compiler) newUnit(parent *unit, s *scope, name string, line int32) *unit {
	c.spend(unitSize)
	code := &Code{Name: name, QualName: name, FirstLine: line, IsFunction: !s.hasNamespace(), IsModule: name == "<module>"}
	switch asynchronous := s.isAsync || s.awaits; {
	case asynchronous && s.yields:
		code.Kind = AsyncGenerator
	case asynchronous:
		code.Kind = Coroutine
	case s.yields:
		code.Kind = Generator
	}
	if parent != nil {
		code.QualName = parent.qualify(name)
	}
	return &unit{compiler: c, code: code, parent: parent, scope: s, line: line, protection: protection{none, none}}
}

// prologue gives the variables their registers and cells.
func (u *unit) prologue() {
	u.budget.Owe(len(u.scope.ordered))
	for _, sym := range slices.Concat(u.scope.ordered, u.scope.hidden) {
		if sym.variable == sym {
			u.declare(sym)
			if sym.assigned = sym.is(parameter); sym.is(captured) {
				u.emit(Instr{Op: MakeCell, A: sym.register})
			}
		}
	}
	u.code.Locals = int(u.top)
	u.liveFromStart()
	if sym := u.scope.symbols[classCell]; sym != nil && sym.variable != nil {
		u.cell(sym.variable) // super() finds it in the closure
	}
}

// liveFromStart marks all registers so far as in use at every instruction so far.
// They hold arguments before the first one runs, and a generator may wait there for long.
func (u *unit) liveFromStart() {
	for i := range u.code.Notes {
		u.code.Notes[i].Live = u.top
	}
}

func (u *unit) declare(sym *symbol) {
	u.spend(variableSize)
	sym.register, sym.assigned = u.temporary(), false
	if sym.scope.hiddenCell(sym.name) != sym {
		u.code.Variables = append(u.code.Variables, Variable{sym.name, sym.register, sym.is(captured), u.here(), math.MaxInt32})
	}
}

// inline generates code inside a scope whose variables are temporaries. The caller frees them.
func (u *unit) inline(s *scope, generate func()) {
	first := len(u.code.Variables)
	for _, sym := range s.ordered {
		if sym.variable != sym {
			continue
		}
		if u.declare(sym); sym.is(captured) {
			u.emit(Instr{Op: MakeCell, X: 1, A: sym.register})
		} else {
			u.emit(Instr{Op: Clear, A: sym.register})
		}
		u.code.Variables[len(u.code.Variables)-1].Start = u.here()
	}
	last, outer := len(u.code.Variables), u.scope
	u.scope = s
	generate()
	u.scope = outer
	for i := first; i < last; i++ {
		u.code.Variables[i].End = u.here()
	}
}

func (u *unit) finish() *Code {
	for _, sym := range u.free {
		if u.err != nil {
			break
		}
		u.code.Free = append(u.code.Free, sym.name)
		u.code.Captures = append(u.code.Captures, u.parent.cell(sym))
	}
	return u.code
}

// cell returns the cell operand of a captured variable.
func (u *unit) cell(variable *symbol) int32 {
	if variable.scope.home == u.scope.home {
		return variable.register
	}
	if i := slices.Index(u.free[:min(len(u.free), maxSearched)], variable); i >= 0 {
		return ^int32(i)
	}
	if i, ok := u.freeIndex[variable]; ok {
		return ^int32(i)
	}
	// Every function between a variable and its use passes it on, so there can be one entry for each pair.
	u.spend(variableSize)
	i := len(u.free)
	u.free = append(u.free, variable)
	if i == maxSearched {
		u.freeIndex = map[*symbol]int{}
	}
	if i >= maxSearched {
		u.freeIndex[variable] = i
	}
	return ^int32(i)
}

func (u *unit) temporary() int32 { return u.temporaries(1) }

func (u *unit) temporaries(n int) int32 {
	first := u.top
	u.top += int32(n)
	u.code.Registers = max(u.code.Registers, int(u.top))
	return first
}

func (u *unit) here() int32 { return int32(len(u.code.Instrs)) }

func (u *unit) at(node syntax.Node) { u.line = node.Position().Line }

func (u *unit) emit(in Instr) int32 {
	u.spend(instrSize)
	if last := len(u.code.Instrs) - 1; last >= 0 && (in.Op == Return || in.Op == Yield) {
		result := in.A
		if in.Op == Yield {
			result = in.B
		}
		if before := &u.code.Instrs[last]; before.Op == BuildTuple && before.A == result && before.A == before.B {
			// The VM may then skip both instructions and make no tuple. A == B shows that
			// the result is a temporary, and not a variable that could be read later.
			before.X = 1
		}
	}
	u.code.Instrs = append(u.code.Instrs, in)
	u.code.Notes = append(u.code.Notes, Note{u.line, u.top, u.handler, u.handling})
	return u.here() - 1
}

// result emits an instruction whose operands are the temporaries from mark
// on, frees those, and returns the register of its result, A.
func (u *unit) result(mark, dst int32, in Instr) int32 {
	at := u.emit(in)
	if u.top = mark; dst == none {
		dst = u.temporary()
	}
	u.code.Instrs[at].A = dst
	return dst
}

// settle frees the temporaries from mark on, and returns where the value in src then is.
func (u *unit) settle(mark, dst, src int32) int32 {
	switch {
	case dst == none && src == mark:
		u.top = mark + 1
	case dst == src || dst == none && src < mark:
		u.top = mark
	default:
		return u.result(mark, dst, Instr{Op: Move, B: src})
	}
	return src
}

// label collects the jumps to a place that has not been generated yet.
type label []int32

func (u *unit) jump(to *label, in Instr) { *to = append(*to, u.emit(in)) }

func (u *unit) place(l label) {
	for _, at := range l {
		u.code.Instrs[at].C = u.here()
	}
}

// floatBits keys a float constant, so that 0.0 and -0.0 stay apart.
type floatBits uint64

func (u *unit) constant(value any) int32 {
	key := value
	switch v := value.(type) {
	case float64:
		key = floatBits(math.Float64bits(v))
	case Tuple, Keywords, *Template, *big.Int, complex128:
		u.spend(constantSize(value))
		u.code.Consts = append(u.code.Consts, value)
		return int32(len(u.code.Consts) - 1)
	}
	i, ok := u.constants[key]
	if !ok {
		if u.constants == nil {
			u.constants = map[any]int32{}
		}
		u.spend(constantSize(value))
		i = int32(len(u.code.Consts))
		u.constants[key], u.code.Consts = i, append(u.code.Consts, value)
	}
	return i
}

func (u *unit) site(value any) int32 {
	u.code.Sites = append(u.code.Sites, u.constant(value))
	return int32(len(u.code.Sites) - 1)
}

func (u *unit) load(value any, dst int32) int32 {
	if n, ok := immediate(value); ok {
		return u.result(u.top, dst, Instr{Op: LoadInt, B: n})
	}
	return u.result(u.top, dst, Instr{Op: LoadConst, B: u.constant(value)})
}

func flag(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// support pushes a function of the standard library that the language relies on.
func (u *unit) support(module, name string) int32 {
	r := u.result(u.top, none, Instr{Op: Import, C: u.constant(module)})
	return u.result(r, none, Instr{Op: GetAttr, B: r, C: u.site(name)})
}

// callPushed calls the function in base with all the temporaries after it.
func (u *unit) callPushed(base, dst int32) int32 {
	return u.result(base, dst, Instr{Op: Call, B: base, N: uint16(u.top - base - 1)})
}
