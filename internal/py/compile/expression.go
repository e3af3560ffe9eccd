package compile

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// value evaluates an expression and returns its register, which may be a variable's.
func (u *unit) value(e syntax.Expr) int32 { return u.expression(e, none) }

// push evaluates an expression into the next temporary.
func (u *unit) push(e syntax.Expr) int32 {
	mark := u.top
	r := u.valueOrNone(e)
	if r != mark || u.top == mark {
		r = u.result(mark, none, Instr{Op: Move, B: r})
	}
	return r
}

func (u *unit) valueOrNone(e syntax.Expr) int32 {
	if e == nil {
		return u.load(nil, none)
	}
	return u.value(e)
}

// expression evaluates into dst, which is written only once nothing else can be read or fail.
func (u *unit) expression(expr syntax.Expr, dst int32) int32 {
	if u.err != nil {
		return u.temporary()
	}
	outer := u.line
	u.at(expr)
	r := u.evaluate(expr, dst)
	u.line = outer
	return r
}

func (u *unit) evaluate(expr syntax.Expr, dst int32) int32 {
	if value, ok := constantOf(expr); ok {
		return u.load(value, dst)
	}
	mark := u.top
	switch e := expr.(type) {
	case *syntax.Name:
		if u.scope.kind == annotationScope && u.scope.description == "an annotation" {
			return u.orForwardRef(e.ID, dst, func() int32 { return u.loadName(e.ID, none) })
		}
		return u.loadName(e.ID, dst)
	case *syntax.BinOp:
		return u.binary(mark, dst, e.Op, 0, u.operand(e.Left), e.Right)
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			return u.result(mark, dst, Instr{Op: Not, B: u.value(e.Operand)})
		}
		return u.result(mark, dst, Instr{Op: Unary, N: uint16(unaryOperators[e.Op]), B: u.value(e.Operand)})
	case *syntax.BoolOp:
		return u.settle(mark, dst, u.shortCircuit(e))
	case *syntax.IfExp:
		return u.conditional(e, dst)
	case *syntax.Compare:
		return u.comparison(e, dst)
	case *syntax.NamedExpr:
		r := u.push(e.Value)
		u.storeName(e.Target.ID, r, false)
		return u.settle(mark, dst, r)
	case *syntax.Attribute:
		return u.attribute(e, dst)
	case *syntax.Subscript:
		return u.subscript(mark, dst, u.value(e.Value), e.Slice)
	case *syntax.Slice:
		u.push(e.Lower)
		u.push(e.Upper)
		u.push(e.Step)
		return u.result(mark, dst, Instr{Op: BuildSlice, B: mark})
	case *syntax.Call:
		return u.call(e, dst)
	case *syntax.Lambda:
		return u.lambda(e, dst)
	case *syntax.List:
		return u.list(e.Elts, dst)
	case *syntax.Tuple:
		return u.tuple(e.Elts, dst)
	case *syntax.Set:
		return u.set(e.Elts, dst)
	case *syntax.Dict:
		return u.dict(e, dst)
	case *syntax.ListComp, *syntax.SetComp, *syntax.DictComp:
		return u.settle(mark, dst, u.comprehension(e))
	case *syntax.GeneratorExp:
		return u.generatorExpression(e, dst, Instr{})
	case *syntax.JoinedStr:
		return u.formattedString(e, dst)
	case *syntax.TemplateStr:
		return u.templateString(e, dst)
	case *syntax.Await:
		return u.await(mark, dst, u.value(e.Value), AwaitExpression)
	case *syntax.Yield:
		return u.result(mark, dst, Instr{Op: Yield, B: u.valueOrNone(e.Value)})
	case *syntax.YieldFrom:
		it := u.result(mark, none, Instr{Op: GetYieldFrom, B: u.value(e.Value)})
		return u.result(mark, dst, Instr{Op: Delegate, B: it})
	}
	u.fail(expr, "can't use starred expression here")
	return u.temporary()
}

func (u *unit) await(mark, dst, awaitable int32, source uint8) int32 {
	it := u.result(mark, none, Instr{Op: GetAwaitable, X: source, B: awaitable})
	return u.result(mark, dst, Instr{Op: Delegate, B: it})
}

var unaryOperators = [...]op.Unary{syntax.Invert: op.Invert, syntax.UAdd: op.Pos, syntax.USub: op.Neg}

// binaryOperators gives each operator's opcodes, for a register and for a number on the right.
var binaryOperators = [...]struct {
	operator         op.Binary
	general, withInt Opcode
}{
	syntax.Add:      {op.Add, Add, AddInt},
	syntax.Sub:      {op.Sub, Sub, SubInt},
	syntax.Mult:     {op.Mul, Mul, MulInt},
	syntax.MatMult:  {op.MatMul, Binary, BinaryInt},
	syntax.Div:      {op.TrueDiv, TrueDiv, BinaryInt},
	syntax.Mod:      {op.Mod, Mod, ModInt},
	syntax.Pow:      {op.Pow, Binary, BinaryInt},
	syntax.LShift:   {op.LShift, Binary, BinaryInt},
	syntax.RShift:   {op.RShift, Binary, BinaryInt},
	syntax.BitOr:    {op.Or, Binary, BinaryInt},
	syntax.BitXor:   {op.Xor, Binary, BinaryInt},
	syntax.BitAnd:   {op.And, Binary, BinaryInt},
	syntax.FloorDiv: {op.FloorDiv, Binary, FloorDivInt},
}

func (u *unit) binary(mark, dst int32, operator syntax.Operator, mode op.Mode, left int32, right syntax.Expr) int32 {
	entry := binaryOperators[operator]
	in := Instr{Op: entry.general, X: uint8(mode), N: uint16(entry.operator), B: left}
	if n, ok := immediateOf(right); ok && n > 0 {
		in.Op, in.C = entry.withInt, n
	} else {
		in.C = u.operand(right)
	}
	return u.result(mark, dst, in)
}

// operand evaluates one side of a binary operation. A nested operation is marked Intermediate, which lets
// the VM overwrite a big int once it has been used. So the register must be read by that operation alone.
func (u *unit) operand(e syntax.Expr) int32 { return u.valueFor(op.Intermediate, e) }

// valueFor is value, and tells a binary operation how its result is used.
func (u *unit) valueFor(use op.Mode, e syntax.Expr) int32 {
	before := u.here()
	r := u.value(e)
	if _, isBinary := e.(*syntax.BinOp); isBinary && u.here() > before {
		if in := &u.code.Instrs[u.here()-1]; in.Op >= Binary && in.Op <= ModInt && u.err == nil { // unless it was folded
			in.X |= uint8(use)
		}
	}
	return r
}

func (u *unit) shortCircuit(e *syntax.BoolOp) int32 {
	mark := u.top
	var done label
	u.operands(e, mark, &done, &done)
	u.place(done)
	return mark
}

// operands evaluates `and` or `or` into register r. An operand that decides it early goes straight
// to ifTrue or ifFalse, so that an enclosing operation does not test its truth a second time.
func (u *unit) operands(e *syntax.BoolOp, r int32, ifTrue, ifFalse *label) {
	isOr := e.Op == syntax.Or
	for i, operand := range e.Values {
		var next label
		onTrue, onFalse, decided := &next, ifFalse, ifFalse
		if isOr {
			onTrue, onFalse, decided = ifTrue, &next, ifTrue
		}
		last := i == len(e.Values)-1
		if last {
			onTrue, onFalse = ifTrue, ifFalse
		}
		u.top = r
		if inner, nested := operand.(*syntax.BoolOp); nested && u.err == nil {
			u.operands(inner, r, onTrue, onFalse)
		} else {
			u.push(operand)
		}
		if !last {
			u.jump(decided, Instr{Op: JumpIf, X: flag(isOr), A: r})
			u.place(next)
		}
	}
}

func (u *unit) conditional(e *syntax.IfExp, dst int32) int32 {
	mark := u.top
	arm := func(value syntax.Expr) int32 {
		if u.top = mark; dst == none {
			return u.push(value)
		}
		return u.expression(value, dst)
	}
	var otherwise, done label
	u.jumpIf(e.Test, false, &otherwise)
	arm(e.Body)
	u.jump(&done, Instr{Op: Jump})
	u.place(otherwise)
	r := arm(e.OrElse)
	u.place(done)
	return r
}

var comparisons = [...]op.Compare{
	syntax.Eq: op.Eq, syntax.NotEq: op.Ne, syntax.Lt: op.Lt, syntax.LtE: op.Le, syntax.Gt: op.Gt, syntax.GtE: op.Ge,
}

func compareInstr(operator syntax.CmpOperator, left, right int32) Instr {
	switch operator {
	case syntax.Is, syntax.IsNot:
		return Instr{Op: Is, X: flag(operator == syntax.IsNot), B: left, C: right}
	case syntax.In, syntax.NotIn:
		return Instr{Op: In, X: flag(operator == syntax.NotIn), B: left, C: right}
	default:
		return Instr{Op: Compare, N: uint16(comparisons[operator]), B: left, C: right}
	}
}

// comparand evaluates the i-th right operand.
func (u *unit) comparand(e *syntax.Compare, i int) int32 {
	if i == len(e.Ops)-1 && e.Ops[i] >= syntax.In {
		return u.readOnly(e.Comparators[i])
	}
	return u.value(e.Comparators[i])
}

// comparedRows returns the items of `(a, b) < (c, d)` and its like, whose tuples need not be made.
func comparedRows(e *syntax.Compare) (left, right []syntax.Expr, ok bool) {
	first, leftOK := e.Left.(*syntax.Tuple)
	second, rightOK := e.Comparators[0].(*syntax.Tuple)
	if !leftOK || !rightOK || len(e.Ops) > 1 || e.Ops[0] >= syntax.Is || len(first.Elts) != len(second.Elts) {
		return nil, nil, false
	}
	return first.Elts, second.Elts, fitsRegisters(first.Elts) && fitsRegisters(second.Elts)
}

// searchedRow returns the items of `x in (a, b)`, unless they are constants.
func searchedRow(e *syntax.Compare) (row []syntax.Expr, ok bool) {
	if len(e.Ops) > 1 || e.Ops[0] < syntax.In {
		return nil, false
	}
	row, ok = itemsOf(e.Comparators[0])
	_, isConstant := foldAll(row, maxFoldDepth)
	return row, ok && fitsRegisters(row) && !isConstant
}

func (u *unit) comparison(e *syntax.Compare, dst int32) int32 {
	mark := u.top
	if left, right, ok := comparedRows(e); ok {
		for _, item := range slices.Concat(left, right) {
			u.push(item)
		}
		return u.result(mark, dst, Instr{Op: CompareRows, N: uint16(comparisons[e.Ops[0]]), B: mark, C: int32(len(left))})
	}
	if row, ok := searchedRow(e); ok {
		u.push(e.Left)
		for _, item := range row {
			u.push(item)
		}
		return u.result(mark, dst, Instr{Op: InRow, X: flag(e.Ops[0] != syntax.In), B: mark, C: int32(len(row))})
	}
	if len(e.Ops) == 1 {
		left := u.value(e.Left)
		return u.result(mark, dst, compareInstr(e.Ops[0], left, u.comparand(e, 0)))
	}
	outcome, left := u.temporary(), u.value(e.Left)
	var done label
	for i, operator := range e.Ops {
		right := u.comparand(e, i)
		u.result(u.top, outcome, compareInstr(operator, left, right))
		if left = right; i < len(e.Ops)-1 {
			u.jump(&done, Instr{Op: JumpIf, A: outcome})
		}
	}
	u.place(done)
	return u.settle(mark, dst, outcome)
}

// jumpIf jumps when the truth of an expression is sense, without making the bool where it can.
func (u *unit) jumpIf(expr syntax.Expr, sense bool, to *label) {
	mark, line := u.top, u.line
	defer func() { u.top, u.line = mark, line }()
	u.at(expr)
	switch e := expr.(type) {
	case *syntax.Constant:
		if truth, ok := e.Value.(bool); ok {
			if truth == sense {
				u.jump(to, Instr{Op: Jump})
			}
			return
		}
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			u.jumpIf(e.Operand, !sense, to)
			return
		}
	case *syntax.BoolOp:
		u.jumpOnSeries(len(e.Values), e.Op == syntax.Or, sense, to, func(i int, sense bool, to *label) {
			u.jumpIf(e.Values[i], sense, to)
		})
		return
	case *syntax.IfExp:
		var otherwise, done label
		u.jumpIf(e.Test, false, &otherwise)
		u.jumpIf(e.Body, sense, to)
		u.jump(&done, Instr{Op: Jump})
		u.place(otherwise)
		u.jumpIf(e.OrElse, sense, to)
		u.place(done)
		return
	case *syntax.Compare:
		_, _, comparesRows := comparedRows(e)
		if _, searchesRow := searchedRow(e); comparesRows || searchesRow {
			break
		}
		left := u.value(e.Left)
		u.jumpOnSeries(len(e.Ops), false, sense, to, func(i int, sense bool, to *label) {
			left = u.jumpOnComparison(e, i, left, sense, to)
		})
		return
	}
	u.jump(to, Instr{Op: JumpIf, X: flag(sense), A: u.valueFor(op.Tested, expr)})
}

// jumpOnSeries is jumpIf for n tests, of which the first whose truth is decisive settles the whole.
func (u *unit) jumpOnSeries(n int, decisive, sense bool, to *label, test func(i int, sense bool, to *label)) {
	var past label
	early := &past
	if decisive == sense {
		early = to
	}
	for i := range n - 1 {
		test(i, decisive, early)
	}
	test(n-1, sense, to)
	u.place(past)
}

// jumpOnComparison tests the i-th link of a comparison, and returns its right operand if a next link needs it.
func (u *unit) jumpOnComparison(e *syntax.Compare, i int, left int32, sense bool, to *label) int32 {
	operator, last := e.Ops[i], i == len(e.Ops)-1
	if n, ok := immediateOf(e.Comparators[i]); ok && last && operator < syntax.Is {
		u.jump(to, Instr{Op: JumpCompareInt, X: flag(sense), N: uint16(comparisons[operator]), A: left, B: n})
		return none
	}
	if last && (operator == syntax.Is || operator == syntax.IsNot) && isNone(e.Comparators[i]) {
		u.jump(to, Instr{Op: JumpIfNone, X: flag(sense == (operator == syntax.Is)), A: left})
		return none
	}
	right := u.comparand(e, i)
	if operator < syntax.Is {
		u.jump(to, Instr{Op: JumpCompare, X: flag(sense), N: uint16(comparisons[operator]), A: left, B: right})
	} else if operator >= syntax.In {
		in := Instr{Op: JumpIn, X: flag(sense == (operator == syntax.In)), A: left, B: right}
		if i == 0 {
			in.N = freshness(e.Left)
		}
		u.jump(to, in)
	} else {
		u.jump(to, Instr{Op: JumpIs, X: flag(sense == (operator == syntax.Is)), A: left, B: right})
	}
	return right
}

// isImplicitSuper reports whether e is `super()` inside a method.
func (u *unit) isImplicitSuper(e syntax.Expr) (*syntax.Name, bool) {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Args)+len(call.Keywords) > 0 {
		return nil, false
	}
	name, ok := call.Func.(*syntax.Name)
	return name, ok && name.ID == "super" && u.scope.home.kind == functionScope
}

func (u *unit) attribute(e *syntax.Attribute, dst int32) int32 {
	mark, in := u.top, Instr{Op: GetAttr}
	if super, ok := u.isImplicitSuper(e.Value); ok && e.Attr != classCell {
		in.Op, in.B = LoadSuper, u.value(super)
	} else {
		in.B = u.value(e.Value)
	}
	u.line, in.C = e.EndLine, u.site(u.mangle(u.scope, e.Attr))
	return u.result(mark, dst, in)
}

func (u *unit) subscript(mark, dst, container int32, key syntax.Expr) int32 {
	if n, ok := immediateOf(key); ok {
		return u.result(mark, dst, Instr{Op: GetItemInt, B: container, C: n})
	}
	if s, ok := stringOf(key); ok {
		return u.result(mark, dst, Instr{Op: GetItemStr, B: container, C: u.site(s)})
	}
	if slice, ok := key.(*syntax.Slice); ok {
		bounds := u.push(slice.Lower)
		u.push(slice.Upper)
		if slice.Step != nil {
			u.push(slice.Step)
		}
		return u.result(mark, dst, Instr{Op: GetSlice, X: flag(slice.Step != nil), B: container, C: bounds})
	}
	return u.result(mark, dst, Instr{Op: GetItem, N: freshness(key), B: container, C: u.value(key)})
}

// freshness returns FreshKey for a tuple that is built where it is used, so that nothing else refers to it.
// The VM then overwrites the tuple for its next use. So it must not be a constant, and no later instruction may read it.
func freshness(key syntax.Expr) uint16 {
	if tuple, ok := key.(*syntax.Tuple); ok && fitsRegisters(tuple.Elts) {
		if _, constant := constantOf(key); !constant {
			return FreshKey
		}
	}
	return 0
}
