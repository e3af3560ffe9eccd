package syntax

// These methods recognise common mistakes in expressions, in the second pass.
// Each leaves the cursor where it was unless it ends the parse.

// quietly parses without looking for mistakes.
func (p *parser) quietly(parse rule) Expr {
	diagnosing := p.diagnosing
	p.diagnosing = false
	e := parse(p)
	p.diagnosing = diagnosing && p.err == nil && p.mayReread()
	return e
}

func (p *parser) diagnoseExpressionStart() {
	mark := p.at
	switch p.kind {
	case tokString:
		p.diagnoseQuotesInString()
	case kwPass, kwBreak, kwContinue:
		word := p.next()
		if p.accept(kwIf) && p.disjunction() != nil && p.accept(kwElse) && p.enter() {
			if p.simpleStatement() != nil {
				p.diagnose(word.Pos, "expected expression before 'if', but statement is given")
			}
			p.leave()
		}
	default:
		return
	}
	p.rewind(mark)
}

// diagnoseQuotesInString recognises "say "hello" twice".
func (p *parser) diagnoseQuotesInString() {
	p.next()
	var first, last Expr
	for p.kind != tokString {
		if last = p.quietly((*parser).expression); last == nil {
			return
		}
		if first == nil {
			first = last
		}
	}
	if first != nil {
		p.diagnose(between(first.Position(), last.Position()), "invalid syntax. Is this intended to be part of the string?")
	}
}

// diagnoseAdjacentExpression recognises a missing comma after e, and Python 2's print.
func (p *parser) diagnoseAdjacentExpression(start int, e Expr) {
	mark, first := p.at, &p.tokens[start]
	name, _ := e.(*Name)
	wasStatement := name != nil && (name.ID == "print" || name.ID == "exec")
	looksPrefixed := first.kind == tokName && (p.tokens[start+1].kind == tokString || isSoftKeyword(p.text(first)))
	var second Expr
	if !looksPrefixed {
		second = p.quietly((*parser).expression)
		if second != nil && !wasStatement && p.tokens[p.at-1].brackets > 0 {
			p.diagnose(between(e.Position(), second.Position()), "invalid syntax. Perhaps you forgot a comma?")
		}
		p.rewind(mark)
	}
	if first.kind != tokName || mark != start+1 || p.kind == tokLParen || !p.diagnosing || !p.enter() {
		return
	}
	var rest Expr
	if second != nil {
		rest = p.quietly((*parser).starExpressions)
	} else {
		rest = p.starExpressions()
	}
	if rest != nil && wasStatement {
		p.diagnose(between(first.Pos, rest.Position()), "Missing parentheses in call to '%[1]s'. Did you mean %[1]s(...)?", name.ID)
	}
	p.leave()
	p.rewind(mark)
}

func isSoftKeyword(word string) bool {
	return word == "match" || word == "case" || word == "type" || word == "_"
}

// diagnoseAssignmentInExpression recognises "=" or a misused ":=" after e.
func (p *parser) diagnoseAssignmentInExpression(start int, e Expr) {
	mark := p.at
	if p.tokens[start].kind == tokName && p.tokens[start+1].kind == tokWalrus {
		return
	}
	switch {
	case p.accept(tokWalrus):
		if p.expression() != nil {
			p.diagnose(e.Position(), "cannot use assignment expressions with %s", describe(e))
		}
	case p.kind == tokAssign && p.couldBeCompared(start, mark):
		p.next()
		value := p.bitwiseOr()
		switch {
		case value == nil || p.kind == tokAssign || p.kind == tokWalrus:
		case mark == start+1 && p.tokens[start].kind == tokName:
			p.diagnose(between(e.Position(), value.Position()), msgMaybeComparison)
		default:
			p.diagnose(e.Position(), "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(e))
		}
	}
	p.rewind(mark)
}

// couldBeCompared reports whether the tokens from start to end, the cursor, are a likely operand of "==".
func (p *parser) couldBeCompared(start, end int) bool {
	defer p.rewind(end)
	p.rewind(start)
	switch p.kind {
	case kwTrue, kwFalse, kwNone:
		return false
	case tokLParen, tokLBracket:
		switch e := p.quietly((*parser).atom).(type) {
		case *List, *Tuple, *GeneratorExp:
			if e.Position() == p.since(start) {
				return false
			}
		}
		p.rewind(start)
	}
	return p.quietly((*parser).bitwiseOr) != nil && p.at == end
}

func (p *parser) diagnoseNotAfterOperator() {
	if !p.diagnosing {
		return
	}
	mark := p.at
	not := p.next()
	if operand := p.operation(precNot); operand != nil {
		p.diagnose(between(not.Pos, operand.Position()), "'not' after an operator must be parenthesized")
	}
	p.rewind(mark)
}
