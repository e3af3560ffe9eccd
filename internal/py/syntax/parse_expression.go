package syntax

// precedence orders expressions from the loosest to the tightest.
type precedence uint8

const (
	precTuple precedence = iota
	precConditional
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precUnary
	precPower
	precAwait
	precAtom
)

var infixPrecedence = [256]precedence{
	kwOr: precOr, kwAnd: precAnd,
	tokEq: precCompare, tokNotEq: precCompare, tokLt: precCompare, tokLtE: precCompare, tokGt: precCompare, tokGtE: precCompare,
	kwIs: precCompare, kwIn: precCompare, kwNot: precCompare,
	tokPipe: precBitOr, tokCaret: precBitXor, tokAmpersand: precBitAnd, tokLShift: precShift, tokRShift: precShift,
	tokPlus: precSum, tokMinus: precSum,
	tokStar: precProduct, tokSlash: precProduct, tokDoubleSlash: precProduct, tokPercent: precProduct, tokAt: precProduct,
	tokDoubleStar: precPower,
}

// rule is a method that parses one kind of expression.
type rule func(*parser) Expr

// optional parses what may be absent.
func (p *parser) optional(parse rule) Expr {
	mark := p.at
	e := parse(p)
	if e == nil {
		p.rewind(mark)
	}
	return e
}

// optionalAfter parses a token and an expression, or neither.
func (p *parser) optionalAfter(kind tokenKind, parse rule) Expr {
	if p.kind != kind {
		return nil
	}
	mark := p.at
	p.next()
	e := parse(p)
	if e == nil {
		p.rewind(mark)
	}
	return e
}

// listAfter parses the rest of a comma-separated list, with any trailing comma.
func (p *parser) listAfter(first Expr, item rule) []Expr {
	mark := p.exprs.mark()
	for e := first; e != nil; e = p.optional(item) {
		p.exprs.push(e)
		if !p.accept(tokComma) {
			break
		}
	}
	return p.exprs.take(mark)
}

// tupleOf parses one item, or a tuple of them without parentheses.
func (p *parser) tupleOf(item rule) Expr {
	start := p.at
	first := item(p)
	if first == nil || p.kind != tokComma {
		return first
	}
	elts := p.listAfter(first, item)
	return &Tuple{p.since(start), elts}
}

func (p *parser) starExpressions() Expr { return p.tupleOf((*parser).starExpression) }

// assignedValue parses what may follow "=".
func (p *parser) assignedValue() Expr {
	if p.kind == kwYield {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) starExpression() Expr {
	if p.kind == tokStar {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() Expr {
	if p.kind == tokStar {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

func (p *parser) starred(operand rule) Expr {
	start := p.at
	p.next()
	value := operand(p)
	if value == nil {
		return nil
	}
	return &Starred{p.since(start), value}
}

// namedExpression parses an expression or an assignment expression, where "=" would be a mistake.
func (p *parser) namedExpression() Expr {
	start := p.at
	e := p.walrusOrExpression()
	if e != nil && p.diagnosing {
		p.diagnoseAssignmentInExpression(start, e)
	}
	return e
}

func (p *parser) walrusOrExpression() Expr {
	if p.kind != tokName || p.peek() != tokWalrus {
		return p.expression()
	}
	start := p.at
	target := p.name()
	p.next()
	value := p.expression()
	if value == nil {
		return nil
	}
	return &NamedExpr{p.since(start), target, value}
}

func (p *parser) expression() Expr {
	if p.kind == kwLambda {
		return p.lambda()
	}
	start := p.at
	if p.diagnosing {
		p.diagnoseExpressionStart()
	}
	body := p.operation(precOr)
	if body == nil {
		return nil
	}
	if p.kind == kwIf {
		return p.conditional(start, body)
	}
	if p.diagnosing {
		p.diagnoseAdjacentExpression(start, body)
	}
	return body
}

func (p *parser) conditional(start int, body Expr) Expr {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	mark := p.at
	p.next()
	switch test := p.disjunction(); {
	case test == nil:
	case p.accept(kwElse):
		after := p.here()
		if orElse := p.expression(); orElse != nil {
			return &IfExp{p.since(start), test, body, orElse}
		}
		p.diagnose(after, "expected expression after 'else', but statement is given")
	case p.kind != tokColon:
		p.diagnose(between(body.Position(), test.Position()), "expected 'else' after 'if' expression")
	}
	p.rewind(mark)
	return body
}

func (p *parser) lambda() Expr {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	start := p.at
	p.next()
	args := p.parameters(tokColon)
	if args == nil {
		return nil
	}
	if p.kind == tokFStringText {
		p.diagnose(p.since(start), "%s: lambda expressions are not allowed without parentheses", p.fstringFlags.noun())
	}
	body := p.expression()
	if body == nil {
		return nil
	}
	return &Lambda{p.since(start), args, body}
}

func (p *parser) yield() Expr {
	start := p.at
	p.next()
	if value := p.optionalAfter(kwFrom, (*parser).expression); value != nil {
		return &YieldFrom{p.since(start), value}
	}
	value := p.optional((*parser).starExpressions)
	return &Yield{p.since(start), value}
}

func (p *parser) disjunction() Expr { return p.operation(precOr) }
func (p *parser) bitwiseOr() Expr   { return p.operation(precBitOr) }
func (p *parser) primary() Expr     { return p.operation(precAtom) }

// operation parses an expression whose operators bind at least as tightly as lowest.
func (p *parser) operation(lowest precedence) Expr {
	if !p.enter() {
		return nil
	}
	start, outerPeak := p.at, p.peak
	p.peak = p.depth
	left := p.operand(lowest)
	for left != nil && infixPrecedence[p.kind] >= lowest && p.stalled != p.at {
		if !p.deepen() {
			break
		}
		var longer Expr
		switch infixPrecedence[p.kind] {
		case precOr, precAnd:
			longer = p.boolOp(start, left)
		case precCompare:
			longer = p.comparison(start, left)
		default:
			longer = p.binOp(start, left)
		}
		if longer == nil {
			break
		}
		left = longer
	}
	p.peak = max(p.peak, outerPeak)
	p.leave()
	return left
}

// rightOperand parses what follows the operator that starts at mark. On failure
// it gives the operator back, and notes that it is not worth trying again.
func (p *parser) rightOperand(mark int, lowest precedence) Expr {
	right := p.operation(lowest)
	if right == nil {
		p.rewind(mark)
		p.stalled = mark
	}
	return right
}

func (p *parser) binOp(start int, left Expr) Expr {
	mark, level := p.at, infixPrecedence[p.kind]
	op := Operator(p.next().kind - tokPlus)
	if p.kind == kwNot && (level == precSum || level == precProduct) {
		p.diagnoseNotAfterOperator()
	}
	right := p.rightOperand(mark, min(level+1, precUnary))
	if right == nil {
		return nil
	}
	return &BinOp{p.since(start), left, op, right}
}

func (p *parser) boolOp(start int, left Expr) Expr {
	kind, values := p.kind, p.exprs.mark()
	p.exprs.push(left)
	for p.stalled != p.at && p.accept(kind) {
		right := p.rightOperand(p.at-1, infixPrecedence[kind]+1)
		if right == nil {
			break
		}
		p.exprs.push(right)
	}
	node := &BoolOp{p.since(start), And, p.exprs.take(values)}
	if len(node.Values) == 1 {
		return nil
	}
	if kind == kwOr {
		node.Op = Or
	}
	return node
}

func (p *parser) comparison(start int, left Expr) Expr {
	var ops []CmpOperator
	comparators := p.exprs.mark()
	for p.stalled != p.at && infixPrecedence[p.kind] == precCompare {
		mark := p.at
		op, ok := p.comparisonOperator()
		if !ok {
			p.rewind(mark)
			break
		}
		right := p.rightOperand(mark, precBitOr)
		if right == nil {
			break
		}
		ops = append(ops, op)
		p.exprs.push(right)
	}
	if ops == nil {
		return nil
	}
	return &Compare{p.since(start), left, ops, p.exprs.take(comparators)}
}

func (p *parser) comparisonOperator() (op CmpOperator, ok bool) {
	first := p.next()
	if second := &p.tokens[p.at]; first.kind == tokLt && p.kind == tokGt && first.end == second.start {
		p.diagnose(between(first.Pos, second.Pos), "invalid syntax.  Maybe you meant '!=' instead of '<>'?")
	}
	switch first.kind {
	case kwIn:
		return In, true
	case kwNot:
		return NotIn, p.accept(kwIn)
	case kwIs:
		if p.accept(kwNot) {
			return IsNot, true
		}
		return Is, true
	default:
		return CmpOperator(first.kind - tokEq), true
	}
}

// operand parses a primary with any prefix operators that lowest allows.
func (p *parser) operand(lowest precedence) Expr {
	start := p.at
	var op UnaryOperator
	level := precUnary
	switch p.kind {
	case kwNot:
		op, level = Not, precNot
	case tokMinus:
		op = USub
	case tokPlus:
		op = UAdd
	case tokTilde:
		op = Invert
	case kwAwait:
		return p.await(lowest)
	default:
		return p.trailers(start, p.atom())
	}
	if level < lowest {
		return nil
	}
	p.next()
	if p.kind == kwNot && op != Not {
		p.diagnoseNotAfterOperator()
	}
	operand := p.operation(level)
	if operand == nil {
		return nil
	}
	return &UnaryOp{p.since(start), op, operand}
}

func (p *parser) await(lowest precedence) Expr {
	if lowest > precAwait {
		return nil
	}
	start := p.at
	p.next()
	value := p.primary()
	if value == nil {
		return nil
	}
	return &Await{p.since(start), value}
}

// trailers parses the attributes, calls and subscripts after e.
func (p *parser) trailers(start int, e Expr) Expr {
	for e != nil && (p.kind == tokDot || p.kind == tokLParen || p.kind == tokLBracket) && p.deepen() {
		mark := p.at
		var longer Expr
		switch p.kind {
		case tokDot:
			p.next()
			if attr := p.identifier(); attr != "" {
				longer = p.attributes.new(Attribute{p.since(start), e, attr})
			}
		case tokLParen:
			if args, keywords, ok := p.arguments(true); ok {
				longer = p.calls.new(Call{p.since(start), e, args, keywords})
			}
		case tokLBracket:
			if index := p.subscript(); index != nil {
				longer = &Subscript{p.since(start), e, index}
			}
		}
		if longer == nil {
			p.rewind(mark)
			break
		}
		e = longer
	}
	return e
}

func (p *parser) subscript() Expr {
	p.next()
	index := p.tupleOf((*parser).slice)
	if star, ok := index.(*Starred); ok {
		index = &Tuple{star.Pos, []Expr{star}}
	}
	if index == nil || !p.accept(tokRBracket) {
		return nil
	}
	return index
}

func (p *parser) slice() Expr {
	start := p.at
	var lower Expr
	switch {
	case p.kind == tokStar:
		return p.unpackedArgument()
	case p.kind == tokName && p.peek() == tokWalrus:
		return p.namedExpression()
	case p.kind != tokColon:
		if lower = p.namedExpression(); lower == nil || p.kind != tokColon {
			return lower
		}
	}
	p.next()
	upper := p.optional((*parser).expression)
	var step Expr
	if p.accept(tokColon) {
		step = p.optional((*parser).expression)
	}
	return &Slice{p.since(start), lower, upper, step}
}

func (p *parser) name() *Name {
	pos := p.here()
	return p.names.new(Name{pos, p.identifier()})
}

func (p *parser) atom() Expr {
	switch p.kind {
	case tokName:
		return p.name()
	case tokString, tokFStringStart:
		return p.strings()
	case tokNumber:
		return p.number()
	case kwNone:
		return p.constant(p.next().Pos, nil)
	case kwTrue:
		return p.constant(p.next().Pos, true)
	case kwFalse:
		return p.constant(p.next().Pos, false)
	case tokEllipsis:
		return p.constant(p.next().Pos, Ellipsis{})
	case tokLParen:
		return p.parenthesized()
	case tokLBracket:
		return p.list()
	case tokLBrace:
		return p.dictOrSet()
	default:
		return nil
	}
}

func (p *parser) constant(pos Pos, value any) *Constant {
	return p.constants.new(Constant{Pos: pos, Value: value})
}
