package syntax

const (
	msgBareGenerator   = "Generator expression must be parenthesized"
	msgMaybeComparison = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"
)

// argumentList is the state of a call's arguments while they are parsed.
type argumentList struct {
	open            int // the token of the opening parenthesis
	positional      int // a mark in parser.exprs
	keywords        []*Keyword
	unpacksKeywords bool
	misplaced       string // the error for a positional argument that came too late
}

// arguments parses the parenthesized arguments of a call or, without
// allowGenerator, the bases of a class.
func (p *parser) arguments(allowGenerator bool) (args []Expr, keywords []*Keyword, ok bool) {
	list := argumentList{open: p.at, positional: p.exprs.mark()}
	p.next()
	for ok = true; ok && p.kind != tokRParen; {
		switch {
		case p.kind == tokDoubleStar || p.kind == tokName && p.peek() == tokAssign:
			ok = p.keywordArgument(&list)
		case p.kind == tokStar:
			ok = p.starArgument(&list)
		default:
			ok = p.positionalArgument(&list, allowGenerator)
		}
		if ok && !p.accept(tokComma) {
			break
		}
	}
	args = p.exprs.take(list.positional)
	if list.misplaced != "" {
		p.diagnoseFurthest("%s", list.misplaced)
		return nil, nil, false
	}
	return args, list.keywords, ok && p.accept(tokRParen)
}

func (p *parser) positionalArgument(list *argumentList, allowGenerator bool) bool {
	start := p.at
	if list.keywords != nil && !p.diagnosing {
		p.accept(tokName)
		return false
	}
	if (p.kind == kwTrue || p.kind == kwFalse || p.kind == kwNone) && p.peek() == tokAssign && p.diagnosing {
		word := p.text(p.next())
		p.diagnose(between(p.tokens[start].Pos, p.here()), "cannot assign to %s", word)
	}
	arg := p.walrusOrExpression()
	switch {
	case arg == nil:
		return false
	case p.kind == tokAssign:
		p.diagnose(between(arg.Position(), p.here()), `expression cannot contain assignment, perhaps you meant "=="?`)
		return false
	case p.atComprehension():
		if !allowGenerator && !p.diagnosing {
			return false
		}
		alone := start == list.open+1
		if arg = p.generatorArgument(list.open, arg, alone); arg == nil || !allowGenerator {
			return false
		}
	}
	if list.keywords != nil && list.misplaced == "" {
		list.misplaced = "positional argument follows keyword argument"
		if list.unpacksKeywords {
			list.misplaced += " unpacking"
		}
	}
	p.exprs.push(arg)
	return true
}

// generatorArgument parses a generator expression that borrows the call's parentheses.
func (p *parser) generatorArgument(open int, element Expr, isFirst bool) Expr {
	if !isFirst && !p.diagnosing {
		return nil
	}
	generators := p.generators()
	switch {
	case generators == nil:
	case isFirst && p.kind == tokRParen:
		return &GeneratorExp{between(p.tokens[open].Pos, p.here()), element, generators}
	case !isFirst || p.kind == tokComma:
		clause := generators[len(generators)-1]
		last := clause.Iter
		if n := len(clause.Ifs); n > 0 {
			last = clause.Ifs[n-1]
		}
		p.diagnose(between(element.Position(), last.Position()), msgBareGenerator)
	}
	return nil
}

func (p *parser) starArgument(list *argumentList) bool {
	start := p.at
	if list.unpacksKeywords && !p.diagnosing {
		return false
	}
	arg := p.unpackedArgument()
	switch {
	case arg == nil:
		return false
	case list.unpacksKeywords:
		for p.kind == tokComma && p.peek() == tokStar {
			p.next()
			p.unpackedArgument()
		}
		p.diagnose(p.upToFurthest(p.tokens[start-1].Pos), "iterable argument unpacking follows keyword argument unpacking")
		return false
	case p.atComprehension() && start == list.open+1:
		p.diagnoseUnpackingInComprehension(arg)
		return false
	case p.atComprehension():
		p.generatorArgument(list.open, arg, false)
		return false
	}
	p.exprs.push(arg)
	return true
}

// unpackedArgument parses a star and any expression.
func (p *parser) unpackedArgument() Expr {
	star := p.here()
	arg := p.starred((*parser).expression)
	if arg == nil {
		p.diagnoseFurthest("Invalid star expression")
	} else {
		p.diagnoseAssignedUnpacking(star, "iterable")
	}
	return arg
}

func (p *parser) diagnoseAssignedUnpacking(star Pos, what string) {
	if !p.diagnosing {
		return
	}
	if value := p.optionalAfter(tokAssign, (*parser).expression); value != nil {
		p.diagnose(between(star, value.Position()), "cannot assign to %s argument unpacking", what)
	}
}

func (p *parser) keywordArgument(list *argumentList) bool {
	start := p.at
	name := p.identifier()
	p.next()
	head := p.since(start)
	if name != "" && (p.kind == tokComma || p.kind == tokRParen) {
		p.diagnose(head, "expected argument value expression")
	}
	value := p.expression()
	if value == nil {
		return false
	}
	list.keywords = append(list.keywords, &Keyword{p.since(start), name, value})
	if name == "" {
		list.unpacksKeywords = true
		p.diagnoseAssignedUnpacking(head, "keyword")
	} else if p.diagnosing && p.generators() != nil {
		p.diagnose(head, msgMaybeComparison)
	}
	return true
}
