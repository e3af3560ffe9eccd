package syntax

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Mode says what a source must hold, as the mode of Python's compile does.
type Mode uint8

// The modes.
const (
	Exec   Mode = iota // any statements
	Eval               // one expression, returned as an ExprStmt
	Single             // one line of simple statements, or one compound statement
)

// MaxTreeDepth bounds the nesting of a parsed tree, so that it is safe to walk by recursion.
const MaxTreeDepth = 5000

// treeBytesPerToken is a generous average of the memory that nodes take.
const treeBytesPerToken = 64

// Parse returns the tree of source. The error is an *Error or one from b. The
// tree's memory stays reserved in b for the caller to release, and its strings
// may share memory with source.
func Parse(source string, mode Mode, b *budget.Budget) (*Module, error) {
	// This covers a normalized copy and the decoded literals, and keeps every offset within an int32.
	if err := b.Reserve(budget.Product(len(source), 2)); err != nil {
		return nil, err
	}
	src := normalizeSource(source)
	if mode == Exec && src != "" && !strings.HasSuffix(src, "\n") {
		src += "\n"
	}
	if err := checkEncoding(src); err != nil {
		return nil, err
	}
	lex := &lexer{src: src, budget: b}
	lex.run()
	if lex.err != nil && !isSyntaxError(lex.err) {
		return nil, lex.err
	}
	if err := b.Reserve(budget.Product(len(lex.tokens), treeBytesPerToken)); err != nil {
		return nil, err
	}
	p := &parser{src: src, tokens: lex.tokens, budget: b}
	p.rewind(0)
	body, ok := p.source(mode)
	if !ok || p.err != nil {
		return nil, p.explainFailure(mode, lex)
	}
	return &Module{Body: body, Warnings: p.warnings}, nil
}

func isSyntaxError(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

func checkEncoding(src string) error {
	if strings.IndexByte(src, 0) >= 0 {
		return &Error{Kind: SyntaxError, Msg: "source code string cannot contain null bytes"}
	}
	if utf8.ValidString(src) {
		return nil
	}
	pos := Pos{Line: 1}
	for line := range strings.Lines(src) {
		if !utf8.ValidString(line) {
			break
		}
		pos.Line++
	}
	err := errorIn(src, startOf(pos), "source code is not valid UTF-8")
	err.Text = strings.ToValidUTF8(err.Text, "\ufffd")
	return err
}

// source parses from the current token to the end.
func (p *parser) source(mode Mode) (body []Stmt, ok bool) {
	switch mode {
	case Eval:
		value := p.tupleOf((*parser).expression)
		if value == nil || !p.accept(tokNewline) {
			return nil, false
		}
		return []Stmt{&ExprStmt{value.Position(), value}}, p.kind == tokEOF
	case Single:
		if !p.statement() {
			return nil, false
		}
		if last := p.tokens[p.at-1]; last.kind == tokNewline && p.kind != tokEOF && p.kind != tokFailure {
			p.halt(errorIn(p.src, last.Pos, "multiple statements found while compiling a single statement"))
		}
	default:
		for p.kind != tokEOF {
			p.lastStatement = p.at
			if !p.statement() {
				return nil, false
			}
		}
	}
	return p.stmts.take(0), p.kind == tokEOF
}

// explainFailure finds the best error for a source that did not parse.
func (p *parser) explainFailure(mode Mode, lex *lexer) error {
	stuck := p.furthest()
	if p.err == nil && stuck.kind != tokFailure {
		p.diagnosing = true
		p.rewind(p.lastStatement)
		p.source(mode)
	}
	if p.err != nil && !isSyntaxError(p.err) {
		return p.err
	}
	reached := p.furthest()
	if reached.kind == tokFailure && lex.err != nil {
		return p.withIncomplete(lex.err, stuck)
	}
	if p.err == nil && (stuck.kind == tokIndent || stuck.kind == tokDedent) {
		msg := "unexpected indent"
		if stuck.kind == tokDedent {
			msg = "unexpected unindent"
		}
		p.failIndentation(reached.Pos, msg)
		return p.withIncomplete(p.err, stuck)
	}
	if stuck.kind == tokEOF {
		p.fail(Pos{stuck.Line, -1, stuck.Line, -1}, "invalid syntax")
	}
	p.fail(stuck.Pos, "invalid syntax")
	if lex.overrides || lex.unclosed && reached.Line > lex.brackets[len(lex.brackets)-1].Line {
		return p.withIncomplete(lex.err, stuck)
	}
	return p.withIncomplete(p.err, stuck)
}

// withIncomplete marks err as incomplete if the parser got stuck only for lack of tokens.
func (p *parser) withIncomplete(err error, stuck *token) error {
	if e, ok := errors.AsType[*Error](err); ok && stuck.kind != tokFailure {
		e.Incomplete = (stuck.kind == tokEOF || stuck.kind == tokDedent) && int(stuck.start) == len(p.src)
	}
	return err
}
