package syntax

import "strings"

// simpleStatements parses a line of statements onto p.stmts.
func (p *parser) simpleStatements() bool {
	for {
		s := p.simpleStatement()
		if s == nil {
			return false
		}
		p.stmts.push(s)
		more := p.accept(tokSemicolon)
		if p.accept(tokNewline) {
			return true
		}
		if !more {
			return false
		}
	}
}

func (p *parser) simpleStatement() Stmt {
	start := p.at
	if p.diagnosing && p.kind != tokString {
		p.diagnoseExpressionStart()
	}
	switch p.kind {
	case kwPass:
		return &Pass{p.next().Pos}
	case kwBreak:
		return &Break{p.next().Pos}
	case kwContinue:
		return &Continue{p.next().Pos}
	case kwReturn:
		p.next()
		value := p.optional((*parser).starExpressions)
		return &Return{p.since(start), value}
	case kwRaise:
		return p.raise()
	case kwAssert:
		return p.assert()
	case kwDel:
		return p.del()
	case kwGlobal, kwNonlocal:
		return p.declaration()
	case kwImport:
		return p.importModules()
	case kwFrom:
		return p.importFrom()
	}
	if p.atWord("type") && p.peek() == tokName {
		return p.typeAlias()
	}
	return p.assignmentOrExpression()
}

func (p *parser) raise() Stmt {
	start := p.at
	p.next()
	s := &Raise{Exc: p.optional((*parser).expression)}
	if s.Exc != nil {
		s.Cause = p.optionalAfter(kwFrom, (*parser).expression)
	}
	s.Pos = p.since(start)
	return s
}

func (p *parser) assert() Stmt {
	start := p.at
	p.next()
	test := p.expression()
	if test == nil {
		return nil
	}
	msg := p.optionalAfter(tokComma, (*parser).expression)
	return &Assert{p.since(start), test, msg}
}

func (p *parser) del() Stmt {
	start := p.at
	p.next()
	item := (*parser).primary
	if p.diagnosing {
		item = (*parser).starExpression
	}
	targets := p.listAfter(item(p), item)
	for _, target := range targets {
		if bad := invalidTarget(target, false); bad != nil {
			p.diagnose(bad.Position(), "cannot delete %s", describe(bad))
			return nil
		}
	}
	if targets == nil {
		return nil
	}
	return &Delete{p.since(start), targets}
}

// declaration parses global or nonlocal.
func (p *parser) declaration() Stmt {
	start := p.at
	p.next()
	var names []string
	for more := true; more; more = p.accept(tokComma) {
		if p.kind != tokName {
			return nil
		}
		names = append(names, p.identifier())
	}
	if p.tokens[start].kind == kwGlobal {
		return &Global{p.since(start), names}
	}
	return &Nonlocal{p.since(start), names}
}

func (p *parser) typeAlias() Stmt {
	start := p.at
	p.next()
	name, params := p.name(), p.typeParams()
	value := p.optionalAfter(tokAssign, (*parser).expression)
	if value == nil {
		return nil
	}
	return &TypeAlias{p.since(start), name, params, value}
}

func (p *parser) assignmentOrExpression() Stmt {
	start := p.at
	first := p.assignedValue()
	if first == nil {
		return nil
	}
	var s Stmt
	switch p.kind {
	case tokAssign:
		s = p.assignment(start, first)
	case tokAugAssign:
		s = p.augmentedAssignment(start, first)
	case tokColon:
		s = p.annotatedAssignment(start, first)
	case tokWalrus:
	default:
		return &ExprStmt{p.since(start), first}
	}
	if s == nil && p.diagnosing {
		p.diagnoseAssignment(start)
	}
	return s
}

func (p *parser) assignment(start int, value Expr) Stmt {
	targets := p.exprs.mark()
	for value != nil && p.kind == tokAssign {
		if invalidTarget(value, true) != nil {
			value = nil
			break
		}
		p.next()
		p.exprs.push(value)
		value = p.assignedValue()
	}
	if value == nil {
		p.exprs.drop(targets)
		return nil
	}
	return &Assign{p.since(start), p.exprs.take(targets), value}
}

func (p *parser) augmentedAssignment(start int, target Expr) Stmt {
	if !isSingleTarget(target) {
		return nil
	}
	op := p.next().op
	value := p.assignedValue()
	if value == nil {
		return nil
	}
	return &AugAssign{p.since(start), target, op, value}
}

func (p *parser) annotatedAssignment(start int, target Expr) Stmt {
	if !isSingleTarget(target) {
		return nil
	}
	simple := p.at == start+1
	p.next()
	annotation := p.expression()
	if annotation == nil {
		return nil
	}
	value := p.optionalAfter(tokAssign, (*parser).assignedValue)
	return &AnnAssign{p.since(start), target, annotation, value, simple}
}

// diagnoseAssignment explains why the statement at start is not an assignment.
func (p *parser) diagnoseAssignment(start int) {
	p.rewind(start)
	if elts := p.listAfter(p.starNamedExpression(), (*parser).starNamedExpression); elts != nil {
		p.diagnoseAnnotationTarget(elts)
	}
	p.rewind(start)
	for p.diagnosing {
		isFirst, isYield := p.at == start, p.kind == kwYield
		target := p.assignedValue()
		if target == nil {
			return
		}
		if isFirst && !isYield && p.accept(tokAugAssign) && p.assignedValue() != nil {
			p.diagnose(target.Position(), "'%s' is an illegal expression for augmented assignment", describe(target))
		}
		if p.kind != tokAssign {
			return
		}
		if isYield {
			p.diagnose(target.Position(), "assignment to yield expression not possible")
		}
		p.diagnoseTarget(target)
		p.next()
	}
}

func (p *parser) diagnoseAnnotationTarget(elts []Expr) {
	first, what := elts[0], describe(elts[0])
	if len(elts) > 1 || p.tokens[p.at-1].kind == tokComma {
		what = "tuple"
	}
	switch {
	case p.optionalAfter(tokColon, (*parser).expression) == nil:
	case what == "tuple" || what == "list":
		p.diagnose(first.Position(), "only single target (not %s) can be annotated", what)
	case !isStarred(first):
		p.diagnose(first.Position(), "illegal target for annotation")
	}
}

const msgNoImportedNames = "Expected one or more names after 'import'"

func (p *parser) importModules() Stmt {
	start := p.at
	if p.next(); p.kind == tokNewline {
		p.diagnose(p.upToFurthest(p.here()), msgNoImportedNames)
	}
	var names []*Alias
	renames := false
	for more := true; more; more = p.accept(tokComma) {
		alias := p.alias((*parser).dottedName)
		if alias == nil {
			return nil
		}
		names, renames = append(names, alias), renames || alias.AsName != ""
	}
	if p.diagnosing && !renames && p.accept(kwFrom) {
		if p.dottedName() != "" {
			p.diagnose(p.upToFurthest(p.tokens[start].Pos), "Did you mean to use 'from ... import ...' instead?")
		}
		return nil
	}
	return &Import{p.since(start), names}
}

func (p *parser) importFrom() Stmt {
	start := p.at
	p.next()
	s := &ImportFrom{}
	for p.kind == tokDot || p.kind == tokEllipsis {
		s.Level += len(p.text(p.next()))
	}
	if p.kind == tokName || s.Level == 0 {
		if s.Module = p.dottedName(); s.Module == "" {
			return nil
		}
	}
	if !p.accept(kwImport) {
		return nil
	}
	if s.Names = p.importedNames(); s.Names == nil {
		return nil
	}
	s.Pos = p.since(start)
	return s
}

func (p *parser) importedNames() []*Alias {
	switch p.kind {
	case tokStar:
		return []*Alias{{Pos: p.next().Pos, Name: "*"}}
	case tokNewline:
		p.diagnose(p.upToFurthest(p.here()), msgNoImportedNames)
	}
	var names []*Alias
	parenthesized := p.accept(tokLParen)
	for {
		alias := p.alias((*parser).identifier)
		if alias == nil {
			return nil
		}
		names = append(names, alias)
		more := p.accept(tokComma)
		switch {
		case parenthesized && p.accept(tokRParen), !parenthesized && !more:
			return names
		case !more:
			return nil
		case p.kind == tokNewline:
			p.diagnoseFurthest("trailing comma not allowed without surrounding parentheses")
		}
	}
}

func (p *parser) alias(name func(*parser) string) *Alias {
	start := p.at
	alias := &Alias{Name: name(p)}
	if alias.Name == "" {
		return nil
	}
	if p.accept(kwAs) {
		after := p.peek()
		if p.diagnosing && (p.kind != tokName || after != tokComma && after != tokRParen && after != tokSemicolon && after != tokNewline) {
			if e := p.expression(); e != nil {
				p.diagnose(e.Position(), "cannot use %s as import target", describe(e))
			}
			return nil
		}
		if alias.AsName = p.identifier(); alias.AsName == "" {
			return nil
		}
	}
	alias.Pos = p.since(start)
	return alias
}

// dottedName takes a module's name, or returns "".
func (p *parser) dottedName() string {
	var parts []string
	for more := true; more; more = p.accept(tokDot) {
		if p.kind != tokName {
			return ""
		}
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}
