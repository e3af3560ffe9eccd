package syntax

// startsMatchStatement tells the soft keyword from a variable called match, by reading the line.
func (p *parser) startsMatchStatement() bool {
	start := p.at
	defer p.rewind(start)
	if p.quietly((*parser).assignedValue) != nil && p.accept(tokNewline) && p.kind != tokIndent {
		return false
	}
	p.rewind(start)
	return p.matchSubject() != nil && (p.kind == tokNewline || p.accept(tokColon) && p.kind == tokNewline)
}

func (p *parser) matchSubject() Expr {
	p.next()
	subject := p.tupleOf((*parser).starNamedExpression)
	if isStarred(subject) {
		return nil
	}
	return subject
}

func (p *parser) matchStatement() Stmt {
	start := p.at
	s := &Match{Subject: p.matchSubject()}
	if !p.colon() || !p.indent(start, "'match' statement") {
		return nil
	}
	for !p.accept(tokDedent) {
		matchCase := p.matchCase()
		if matchCase == nil {
			return nil
		}
		s.Cases = append(s.Cases, matchCase)
	}
	s.Pos = p.sinceBlock(start)
	return s
}

func (p *parser) matchCase() *MatchCase {
	header := p.at
	if !p.atWord("case") {
		return nil
	}
	p.next()
	patterns, isSequence := p.patternList()
	if patterns == nil {
		return nil
	}
	c := &MatchCase{Pattern: patterns[0]}
	if isSequence {
		c.Pattern = &MatchSequence{p.since(header + 1), patterns}
	} else if isStarPattern(c.Pattern) {
		return nil
	}
	c.Guard = p.optionalAfter(kwIf, (*parser).namedExpression)
	if c.Body = p.block(header, "'case' statement"); c.Body == nil {
		return nil
	}
	return c
}

func isStarPattern(pattern Pattern) bool {
	_, ok := pattern.(*MatchStar)
	return ok
}

// patternList parses any number of comma-separated patterns.
func (p *parser) patternList() (patterns []Pattern, hasComma bool) {
	for {
		start := p.at
		var pattern Pattern
		if !p.accept(tokStar) {
			pattern = p.pattern()
		} else if p.kind == tokName {
			name := p.captureName()
			pattern = &MatchStar{p.since(start), name}
		}
		if pattern == nil {
			p.rewind(start)
			return patterns, hasComma
		}
		patterns = append(patterns, pattern)
		if !p.accept(tokComma) {
			return patterns, hasComma
		}
		hasComma = true
	}
}

// captureName takes a name, and returns "" for the wildcard.
func (p *parser) captureName() string {
	if p.atWord("_") {
		p.next()
		return ""
	}
	return p.identifier()
}

func (p *parser) pattern() Pattern {
	if !p.enter() {
		return nil
	}
	defer p.leave()
	start := p.at
	pattern := p.orPattern()
	if pattern == nil || !p.accept(kwAs) {
		return pattern
	}
	switch after := p.peek(); {
	case p.atWord("_"):
		p.diagnose(p.here(), "cannot use '_' as a target")
	case p.kind == tokName && after != tokDot && after != tokLParen && after != tokAssign:
		name := p.identifier()
		return &MatchAs{p.since(start), pattern, name}
	case p.diagnosing:
		if e := p.expression(); e != nil {
			p.diagnose(e.Position(), "cannot use %s as pattern target", describe(e))
		}
	}
	return nil
}

func (p *parser) orPattern() Pattern {
	start := p.at
	first := p.closedPattern()
	if first == nil || p.kind != tokPipe {
		return first
	}
	patterns := []Pattern{first}
	for p.accept(tokPipe) {
		pattern := p.closedPattern()
		if pattern == nil {
			return nil
		}
		patterns = append(patterns, pattern)
	}
	return &MatchOr{p.since(start), patterns}
}

func (p *parser) closedPattern() Pattern {
	start := p.at
	switch p.kind {
	case tokLParen, tokLBracket:
		return p.sequencePattern()
	case tokLBrace:
		return p.mappingPattern()
	case kwNone, kwTrue, kwFalse:
		kind := p.kind
		if p.next(); kind == kwNone {
			return &MatchSingleton{Pos: p.since(start)}
		}
		return &MatchSingleton{p.since(start), kind == kwTrue}
	case tokName:
		if after := p.peek(); p.atWord("_") || after != tokDot && after != tokLParen {
			name := p.captureName()
			return &MatchAs{Pos: p.since(start), Name: name}
		}
	}
	isName := p.kind == tokName
	value := p.patternValue()
	if value == nil {
		return nil
	}
	if isName && p.accept(tokLParen) {
		return p.classPattern(start, value)
	}
	return &MatchValue{p.since(start), value}
}

// patternValue parses a literal or a name with any attributes.
func (p *parser) patternValue() Expr {
	switch p.kind {
	case tokString, tokFStringStart, kwNone, kwTrue, kwFalse:
		return p.atom()
	case tokName:
		return p.dottedValue()
	default:
		return p.numberPattern()
	}
}

func (p *parser) dottedValue() Expr {
	start := p.at
	var value Expr = p.name()
	for p.peak = p.depth; p.accept(tokDot); p.deepen() {
		attr := p.identifier()
		if attr == "" {
			return nil
		}
		value = &Attribute{p.since(start), value, attr}
	}
	return value
}

func (p *parser) numberPattern() Expr {
	start := p.at
	negative := p.accept(tokMinus)
	if p.kind != tokNumber {
		return nil
	}
	number := p.number()
	var value Expr = number
	if negative {
		value = &UnaryOp{p.since(start), USub, number}
	}
	if p.kind != tokPlus && p.kind != tokMinus {
		return value
	}
	if _, ok := number.Value.(complex128); ok {
		p.fail(number.Pos, "real number required in complex literal")
	}
	op := Operator(p.next().kind - tokPlus)
	if p.kind != tokNumber {
		return nil
	}
	imaginary := p.number()
	if _, ok := imaginary.Value.(complex128); !ok {
		p.fail(imaginary.Pos, "imaginary number required in complex literal")
	}
	return &BinOp{p.since(start), value, op, imaginary}
}

func (p *parser) sequencePattern() Pattern {
	start := p.at
	closer := p.next().kind + 1
	patterns, hasComma := p.patternList()
	isGroup := closer == tokRParen && len(patterns) == 1 && !hasComma
	if isGroup && isStarPattern(patterns[0]) || !p.accept(closer) {
		return nil
	}
	if isGroup {
		return patterns[0]
	}
	return &MatchSequence{p.since(start), patterns}
}

func (p *parser) mappingPattern() Pattern {
	start := p.at
	p.next()
	mapping := &MatchMapping{}
	for more := true; more && p.kind != tokRBrace && mapping.Rest == ""; more = p.accept(tokComma) {
		if p.accept(tokDoubleStar) {
			if p.atWord("_") || p.kind != tokName {
				return nil
			}
			mapping.Rest = p.identifier()
			continue
		}
		key := p.patternValue()
		if _, isName := key.(*Name); key == nil || isName || !p.accept(tokColon) {
			return nil
		}
		pattern := p.pattern()
		if pattern == nil {
			return nil
		}
		mapping.Keys, mapping.Patterns = append(mapping.Keys, key), append(mapping.Patterns, pattern)
	}
	if !p.accept(tokRBrace) {
		return nil
	}
	mapping.Pos = p.since(start)
	return mapping
}

func (p *parser) classPattern(start int, cls Expr) Pattern {
	class := &MatchClass{Cls: cls}
	for more := true; more && p.kind != tokRParen; more = p.accept(tokComma) {
		attr := ""
		if p.atKeywordPattern() {
			attr = p.identifier()
			p.next()
		} else if class.KwdAttrs != nil {
			p.diagnoseLatePositionalPatterns()
			return nil
		}
		switch pattern := p.pattern(); {
		case pattern == nil:
			return nil
		case attr == "":
			class.Patterns = append(class.Patterns, pattern)
		default:
			class.KwdAttrs, class.KwdPatterns = append(class.KwdAttrs, attr), append(class.KwdPatterns, pattern)
		}
	}
	if !p.accept(tokRParen) {
		return nil
	}
	class.Pos = p.since(start)
	return class
}

func (p *parser) atKeywordPattern() bool { return p.kind == tokName && p.peek() == tokAssign }

func (p *parser) diagnoseLatePositionalPatterns() {
	var first, last Pattern
	for more := p.diagnosing; more && !p.atKeywordPattern(); more = p.accept(tokComma) {
		pattern := p.pattern()
		if pattern == nil {
			break
		}
		if last = pattern; first == nil {
			first = pattern
		}
	}
	if first != nil {
		p.diagnose(between(first.Position(), last.Position()), "positional patterns follow keyword patterns")
	}
}
