package syntax

import "fmt"

const msgExpectedColon = "expected ':'"

// statement parses a compound statement or a line of simple ones onto p.stmts.
func (p *parser) statement() bool {
	if !p.enter() {
		return false
	}
	defer p.leave()
	var s Stmt
	kind := p.kind
	if kind == kwAsync {
		kind = p.peek()
	}
	switch {
	case kind == kwDef:
		s = p.functionDef(nil)
	case kind == kwFor:
		s = p.forStatement()
	case kind == kwWith:
		s = p.withStatement()
	case p.accept(kwAsync):
	case kind == kwIf:
		s = p.ifStatement("'if' statement")
	case kind == kwWhile:
		s = p.whileStatement()
	case kind == kwTry:
		s = p.tryStatement()
	case kind == kwClass:
		s = p.classDef(nil)
	case kind == tokAt:
		s = p.decorated()
	case p.atWord("match") && p.startsMatchStatement():
		s = p.matchStatement()
	default:
		return p.simpleStatements()
	}
	if s == nil {
		return false
	}
	p.stmts.push(s)
	return true
}

// sinceBlock is since for a statement that ends with a block.
func (p *parser) sinceBlock(start int) Pos {
	last := p.at - 1
	for p.tokens[last].kind == tokDedent || p.tokens[last].kind == tokNewline {
		last--
	}
	return between(p.tokens[start].Pos, p.tokens[last].Pos)
}

// colon takes the colon that ends a header.
func (p *parser) colon() bool {
	if p.kind == tokNewline {
		p.diagnoseFurthest(msgExpectedColon)
	}
	return p.accept(tokColon)
}

// indent takes the newline and the indent after the header that starts at the token header.
func (p *parser) indent(header int, what string) bool {
	if !p.accept(tokNewline) {
		return false
	}
	if p.kind != tokIndent && p.diagnosing {
		p.failIndentation(p.furthest().Pos, fmt.Sprintf("expected an indented block after %s on line %d", what, p.tokens[header].Line))
	}
	return p.accept(tokIndent)
}

// block parses a colon and the statements that it introduces.
func (p *parser) block(header int, what string) []Stmt {
	mark := p.stmts.mark()
	ok := p.colon()
	if ok && p.kind != tokNewline {
		ok = p.simpleStatements()
	} else {
		ok = ok && p.indent(header, what)
		for ok && !p.accept(tokDedent) {
			ok = p.statement()
		}
	}
	if !ok {
		p.stmts.drop(mark)
	}
	return p.stmts.take(mark)
}

// keywordBlock parses a clause whose header is only a keyword, if it is there.
func (p *parser) keywordBlock(keyword tokenKind, what string) (body []Stmt, ok bool) {
	header := p.at
	if !p.accept(keyword) {
		return nil, true
	}
	if p.kind != tokColon {
		p.fail(p.here(), msgExpectedColon)
	}
	body = p.block(header, what)
	return body, body != nil
}

func (p *parser) elseBlock() (body []Stmt, ok bool) {
	if body, ok = p.keywordBlock(kwElse, "'else' statement"); body != nil && p.kind == kwElif {
		p.fail(p.here(), "'elif' block follows an 'else' block")
	}
	return body, ok
}

// testAndBlock parses the keyword, condition and body of an if, elif or while.
func (p *parser) testAndBlock(what string) (Expr, []Stmt) {
	header := p.at
	p.next()
	test := p.namedExpression()
	if test == nil {
		return nil, nil
	}
	return test, p.block(header, what)
}

func (p *parser) ifStatement(what string) Stmt {
	start := p.at
	test, body := p.testAndBlock(what)
	if body == nil {
		return nil
	}
	var orElse []Stmt
	ok := false
	if p.kind != kwElif {
		orElse, ok = p.elseBlock()
	} else if p.enter() {
		elif := p.ifStatement("'elif' statement")
		orElse, ok = []Stmt{elif}, elif != nil
		p.leave()
	}
	if !ok {
		return nil
	}
	return &If{p.sinceBlock(start), test, body, orElse}
}

func (p *parser) whileStatement() Stmt {
	start := p.at
	test, body := p.testAndBlock("'while' statement")
	if body == nil {
		return nil
	}
	orElse, ok := p.elseBlock()
	if !ok {
		return nil
	}
	return &While{p.sinceBlock(start), test, body, orElse}
}

func (p *parser) forStatement() Stmt {
	start := p.at
	s := &For{IsAsync: p.accept(kwAsync)}
	header := p.at
	p.next()
	if s.Target = p.tupleOf((*parser).target); s.Target == nil || !p.accept(kwIn) {
		p.diagnoseLoopTarget(header + 1)
		return nil
	}
	if s.Iter = p.starExpressions(); s.Iter == nil {
		return nil
	}
	if s.Body = p.block(header, "'for' statement"); s.Body == nil {
		return nil
	}
	var ok bool
	if s.OrElse, ok = p.elseBlock(); !ok {
		return nil
	}
	s.Pos = p.sinceBlock(start)
	return s
}

func (p *parser) withStatement() Stmt {
	start := p.at
	s := &With{IsAsync: p.accept(kwAsync)}
	header := p.at
	p.next()
	if p.accept(tokLParen) {
		s.Items = p.withItems(true)
		if !p.accept(tokRParen) || p.kind != tokColon && p.kind != tokNewline {
			s.Items = nil
		}
	}
	if s.Items == nil {
		p.rewind(header + 1)
		if s.Items = p.withItems(false); s.Items == nil {
			return nil
		}
	}
	if s.Body = p.block(header, "'with' statement"); s.Body == nil {
		return nil
	}
	s.Pos = p.sinceBlock(start)
	return s
}

func (p *parser) withItems(parenthesized bool) []*WithItem {
	var items []*WithItem
	for {
		item := &WithItem{ContextExpr: p.expression()}
		if item.ContextExpr == nil {
			return nil
		}
		if p.accept(kwAs) {
			if item.OptionalVars = p.withTarget(); item.OptionalVars == nil {
				return nil
			}
		}
		items = append(items, item)
		if !p.accept(tokComma) || parenthesized && p.kind == tokRParen {
			return items
		}
	}
}

func (p *parser) withTarget() Expr {
	mark := p.at
	atEnd := func() bool { return p.kind == tokComma || p.kind == tokRParen || p.kind == tokColon }
	if target := p.target(); target != nil && (atEnd() || p.kind == tokNewline) {
		return target
	}
	if p.rewind(mark); p.diagnosing {
		if e := p.expression(); e != nil && atEnd() {
			p.diagnoseTarget(e)
		}
	}
	return nil
}

func (p *parser) tryStatement() Stmt {
	start := p.at
	s := &Try{}
	var ok bool
	if s.Body, ok = p.keywordBlock(kwTry, "'try' statement"); !ok {
		return nil
	}
	if p.kind != kwExcept && p.kind != kwFinally {
		p.diagnoseFurthest("expected 'except' or 'finally' block")
		return nil
	}
	s.IsStar = p.kind == kwExcept && p.peek() == tokStar
	for p.kind == kwExcept {
		handler := p.exceptHandler(s.IsStar)
		if handler == nil {
			return nil
		}
		s.Handlers = append(s.Handlers, handler)
	}
	if s.OrElse, ok = p.elseBlock(); !ok {
		return nil
	}
	if s.FinalBody, ok = p.keywordBlock(kwFinally, "'finally' statement"); !ok {
		return nil
	}
	s.Pos = p.sinceBlock(start)
	return s
}

func (p *parser) exceptHandler(wantStar bool) *ExceptHandler {
	start := p.at
	p.next()
	isStar := p.kind == tokStar
	if isStar != wantStar && !p.diagnosing {
		return nil
	}
	keyword, what := "except", "'except' statement"
	if p.accept(tokStar) {
		keyword, what = "except*", "'except*' statement"
		if p.kind == tokColon || p.kind == tokNewline {
			p.diagnoseFurthest("expected one or more exception types")
			return nil
		}
	}
	head := p.since(start)
	handler := &ExceptHandler{}
	if p.kind != tokColon && p.kind != tokNewline && !p.exceptClause(handler, keyword) {
		return nil
	}
	if isStar != wantStar {
		if p.kind == tokColon {
			p.diagnose(head, "cannot have both 'except' and 'except*' on the same 'try'")
		}
		return nil
	}
	if handler.Body = p.block(start, what); handler.Body == nil {
		return nil
	}
	handler.Pos = p.sinceBlock(start)
	return handler
}

// exceptClause parses a handler's types and name.
func (p *parser) exceptClause(handler *ExceptHandler, keyword string) bool {
	start := p.at
	if handler.Type = p.expression(); handler.Type == nil {
		return false
	}
	if first := handler.Type; p.kind == tokComma {
		elts := p.listAfter(first, (*parser).expression)
		handler.Type = &Tuple{p.since(start), elts}
		if p.kind == tokColon {
			return true
		}
		if p.diagnosing && len(elts) > 1 && p.accept(kwAs) && p.accept(tokName) && p.kind == tokColon {
			p.diagnose(p.upToFurthest(first.Position()), "multiple exception types must be parenthesized when using 'as'")
		}
		return false
	}
	if !p.accept(kwAs) {
		return true
	}
	if p.diagnosing && (p.kind != tokName || p.peek() != tokColon && p.peek() != tokNewline) {
		if e := p.expression(); e != nil && p.kind == tokColon && p.block(start, "'"+keyword+"' statement") != nil {
			p.diagnose(e.Position(), "cannot use %s statement with %s", keyword, describe(e))
		}
		return false
	}
	handler.Name = p.identifier()
	return handler.Name != ""
}

func (p *parser) decorated() Stmt {
	var decorators []Expr
	for p.accept(tokAt) {
		decorator := p.namedExpression()
		if decorator == nil || !p.accept(tokNewline) {
			return nil
		}
		decorators = append(decorators, decorator)
	}
	if p.kind == kwClass {
		return p.classDef(decorators)
	}
	return p.functionDef(decorators)
}

func (p *parser) functionDef(decorators []Expr) Stmt {
	start := p.at
	s := &FunctionDef{DecoratorList: decorators, IsAsync: p.accept(kwAsync)}
	header := p.at
	if !p.accept(kwDef) || p.kind != tokName {
		return nil
	}
	s.Name, s.TypeParams = p.identifier(), p.typeParams()
	if !p.accept(tokLParen) {
		p.diagnose(p.here(), "expected '('")
		return nil
	}
	if s.Args = p.parameters(tokRParen); s.Args == nil {
		return nil
	}
	if s.Returns = p.optionalAfter(tokArrow, (*parser).expression); p.kind != tokColon {
		p.diagnose(p.here(), msgExpectedColon)
	}
	if s.Body = p.block(header, "function definition"); s.Body == nil {
		return nil
	}
	s.Pos = p.sinceBlock(start)
	return s
}

func (p *parser) classDef(decorators []Expr) Stmt {
	start := p.at
	if p.next(); p.kind != tokName {
		return nil
	}
	s := &ClassDef{DecoratorList: decorators, Name: p.identifier(), TypeParams: p.typeParams()}
	if p.kind == tokLParen {
		var ok bool
		if s.Bases, s.Keywords, ok = p.arguments(false); !ok {
			return nil
		}
	}
	if s.Body = p.block(start, "class definition"); s.Body == nil {
		return nil
	}
	s.Pos = p.sinceBlock(start)
	return s
}
