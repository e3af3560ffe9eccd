package syntax

func (p *parser) atComprehension() bool { return p.kind == kwFor || p.kind == kwAsync }

// parenthesized parses a group, a tuple or a generator expression.
func (p *parser) parenthesized() Expr {
	start := p.at
	p.next()
	switch p.kind {
	case tokRParen:
		p.next()
		return &Tuple{Pos: p.since(start)}
	case kwYield:
		if e := p.yield(); p.accept(tokRParen) {
			return e
		}
		return nil
	case tokDoubleStar:
		if stars := p.here(); p.diagnosing && p.optionalAfter(tokDoubleStar, (*parser).expression) != nil && p.kind == tokRParen {
			p.diagnose(stars, "cannot use double starred expression here")
		}
		return nil
	}
	first := p.firstElement()
	switch {
	case first == nil:
	case p.kind == tokComma:
		if elts := p.listAfter(first, (*parser).starNamedExpression); p.accept(tokRParen) {
			return &Tuple{p.since(start), elts}
		}
	case p.atComprehension():
		if generators := p.comprehensionOf(first, tokRParen); generators != nil {
			return &GeneratorExp{p.since(start), first, generators}
		}
	case p.kind != tokRParen:
	case isStarred(first):
		p.diagnose(first.Position(), "cannot use starred expression here")
	default:
		p.next()
		return first
	}
	return nil
}

func isStarred(e Expr) bool {
	_, ok := e.(*Starred)
	return ok
}

// firstElement parses the first element of a display, which may turn out to be a comprehension.
func (p *parser) firstElement() Expr {
	if p.kind == tokStar && p.diagnosing {
		mark := p.at
		if e := p.unpackedArgument(); e != nil {
			p.diagnoseUnpackingInComprehension(e)
		}
		p.rewind(mark)
	}
	return p.starNamedExpression()
}

func (p *parser) diagnoseUnpackingInComprehension(starred Expr) {
	if p.diagnosing && p.generators() != nil {
		p.diagnose(starred.Position(), "iterable unpacking cannot be used in comprehension")
	}
}

func (p *parser) list() Expr {
	start := p.at
	p.next()
	if p.accept(tokRBracket) {
		return &List{Pos: p.since(start)}
	}
	switch first := p.firstElement(); {
	case first == nil:
	case p.atComprehension():
		if generators := p.comprehensionOf(first, tokRBracket); generators != nil {
			return &ListComp{p.since(start), first, generators}
		}
	default:
		if elts := p.elementsAfter(first, tokRBracket); elts != nil {
			return &List{p.since(start), elts}
		}
	}
	return nil
}

// elementsAfter parses the rest of a list or set display.
func (p *parser) elementsAfter(first Expr, closer tokenKind) []Expr {
	elts := p.listAfter(first, (*parser).starNamedExpression)
	if p.accept(closer) {
		return elts
	}
	last := elts[len(elts)-1].Position()
	if len(elts) == 1 {
		last = p.tokens[p.at-1].Pos
	}
	if p.diagnosing && p.generators() != nil {
		p.diagnose(between(first.Position(), last), "did you forget parentheses around the comprehension target?")
	}
	return nil
}

func (p *parser) dictOrSet() Expr {
	start := p.at
	p.next()
	if p.kind == tokRBrace || p.kind == tokDoubleStar {
		return p.dict(start, nil)
	}
	bareWalrus := p.kind == tokName && p.peek() == tokWalrus
	switch first := p.firstElement(); {
	case first == nil:
	case p.kind == tokColon && !bareWalrus && !isStarred(first):
		return p.dict(start, first)
	case p.atComprehension():
		if generators := p.comprehensionOf(first, tokRBrace); generators != nil {
			return &SetComp{p.since(start), first, generators}
		}
	default:
		if elts := p.elementsAfter(first, tokRBrace); elts != nil {
			return &Set{p.since(start), elts}
		}
	}
	return nil
}

// dict parses a dict display or comprehension, whose first key may have been parsed.
func (p *parser) dict(start int, key Expr) Expr {
	var keys, values []Expr
	for ; p.kind != tokRBrace; key = nil {
		var value Expr
		if key == nil && p.accept(tokDoubleStar) {
			value = p.bitwiseOr()
		} else {
			if key == nil {
				key = p.laterDictKey()
			}
			value = p.dictValue(key)
		}
		if value == nil {
			return nil
		}
		if keys == nil && p.atComprehension() {
			return p.dictComprehension(start, key, value)
		}
		keys, values = append(keys, key), append(values, value)
		if !p.accept(tokComma) {
			break
		}
	}
	if !p.accept(tokRBrace) {
		return nil
	}
	return &Dict{p.since(start), keys, values}
}

func (p *parser) laterDictKey() Expr {
	key := p.quietly((*parser).expression)
	if key != nil && p.kind != tokColon {
		pos := key.Position()
		p.diagnose(Pos{pos.Line, pos.EndCol - 1, pos.EndLine, -1}, "':' expected after dictionary key")
	}
	return key
}

func (p *parser) dictValue(key Expr) Expr {
	if key == nil || p.kind != tokColon {
		return nil
	}
	switch colon := p.next(); p.kind {
	case tokRBrace, tokComma:
		p.diagnose(colon.Pos, "expression expected after dictionary key and ':'")
	case tokStar:
		if star := p.here(); p.diagnosing && p.starExpression() != nil {
			p.diagnose(p.upToFurthest(star), "cannot use a starred expression in a dictionary value")
		}
	default:
		return p.expression()
	}
	return nil
}

func (p *parser) dictComprehension(start int, key, value Expr) Expr {
	if key == nil {
		if p.diagnosing && p.generators() != nil && p.kind == tokRBrace {
			p.diagnose(p.tokens[start+1].Pos, "dict unpacking cannot be used in dict comprehension")
		}
		return nil
	}
	if generators := p.comprehensionOf(value, tokRBrace); generators != nil {
		return &DictComp{p.since(start), key, value, generators}
	}
	return nil
}

// comprehensionOf parses the clauses after an element, and the closing bracket.
func (p *parser) comprehensionOf(element Expr, closer tokenKind) []*Comprehension {
	if isStarred(element) {
		return nil
	}
	if generators := p.generators(); generators != nil && p.accept(closer) {
		return generators
	}
	return nil
}

func (p *parser) generators() []*Comprehension {
	var generators []*Comprehension
	// The compiler nests each clause in the one before.
	depth := p.depth
	defer func() { p.depth = depth }()
	for ; p.atComprehension(); p.depth++ {
		mark := p.at
		clause := p.forClause()
		if clause == nil {
			p.rewind(mark)
			break
		}
		generators = append(generators, clause)
	}
	return generators
}

func (p *parser) forClause() *Comprehension {
	clause := &Comprehension{IsAsync: p.accept(kwAsync)}
	if !p.accept(kwFor) {
		return nil
	}
	mark := p.at
	if clause.Target = p.tupleOf((*parser).target); clause.Target == nil || !p.accept(kwIn) {
		if p.rewind(mark); p.diagnosing && p.tupleOf((*parser).bitwiseOr) != nil && p.kind != kwIn {
			p.diagnoseFurthest("'in' expected after for-loop variables")
		}
		p.diagnoseLoopTarget(mark)
		return nil
	}
	if clause.Iter = p.disjunction(); clause.Iter == nil {
		return nil
	}
	for {
		condition := p.optionalAfter(kwIf, (*parser).disjunction)
		if condition == nil {
			return clause
		}
		clause.Ifs = append(clause.Ifs, condition)
	}
}
