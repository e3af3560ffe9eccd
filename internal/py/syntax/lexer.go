package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	maxBrackets = 200
	maxIndents  = 100
	tokenSize   = 28
	tabWidth    = 8
)

// indentation is a line's depth measured with tabs as 8 columns and as 1. Lines
// must compare the same way by both.
type indentation struct{ wide, narrow int }

// lexer turns a whole source into tokens. They end with tokEOF or, where the
// source is malformed, with tokFailure: the parser may find an earlier mistake.
type lexer struct {
	src    string
	budget *budget.Budget
	tokens []token

	at, line, lineStart int
	brackets            []token
	indents             []indentation
	fstring             *openFString // the innermost one

	err error
	// overrides means that err is reported even if the parser fails before it.
	overrides bool
	// unclosed means that err is about a bracket left open at the end.
	unclosed bool
}

func (l *lexer) run() {
	l.line = 1
	l.indents = append(make([]indentation, 0, 8), indentation{})
	for l.err == nil && l.startLine() {
		for l.err == nil && l.scanToken() != tokNewline {
		}
	}
	if l.err == nil {
		end := l.endOfSource()
		for range l.indents[1:] {
			l.emitAt(tokDedent, l.at, end)
		}
		l.emitAt(tokEOF, l.at, end)
	}
	// The second lets the parser look one token ahead anywhere.
	failure := token{Pos: l.span(l.at), kind: tokFailure}
	l.tokens = append(l.tokens, failure, failure)
}

// peek returns the byte at an offset, or 0 past the end.
func (l *lexer) peek(at int) byte {
	if at < len(l.src) {
		return l.src[at]
	}
	return 0
}

// span is the position from start, on the current line, to the cursor.
func (l *lexer) span(start int) Pos {
	return Pos{int32(l.line), int32(start - l.lineStart), int32(l.line), int32(l.at - l.lineStart)}
}

// spanFrom extends an earlier position to the cursor.
func (l *lexer) spanFrom(first Pos) Pos {
	return Pos{first.Line, first.Col, int32(l.line), int32(l.at - l.lineStart)}
}

// point is the position of the byte at an offset on the current line.
func (l *lexer) point(at int) Pos {
	return Pos{int32(l.line), int32(at - l.lineStart), int32(l.line), noExtent}
}

// endOfSource is the position of the last line's newline.
func (l *lexer) endOfSource() Pos {
	if l.src == "" {
		return Pos{Col: -1, EndCol: noExtent}
	}
	body, line := strings.TrimSuffix(l.src, "\n"), int32(l.line)
	if l.lineStart == len(l.src) {
		line--
	}
	return Pos{line, int32(len(body) - strings.LastIndexByte(body, '\n') - 1), line, noExtent}
}

// passNewline moves over the newline at the cursor.
func (l *lexer) passNewline() {
	l.at++
	l.line++
	l.lineStart = l.at
}

func (l *lexer) emit(kind tokenKind, start int) tokenKind {
	return l.emitAt(kind, start, l.span(start))
}

func (l *lexer) emitAt(kind tokenKind, start int, pos Pos) tokenKind {
	if l.err != nil || len(l.tokens)+2 >= cap(l.tokens) && !l.grow() {
		return tokFailure
	}
	l.tokens = append(l.tokens, token{Pos: pos, start: int32(start), end: int32(l.at), kind: kind, brackets: uint8(len(l.brackets))})
	l.err = l.budget.Tick()
	return kind
}

func (l *lexer) grow() bool {
	const shortTokenLength, firstBatch = 3, 1 << 14
	size := max(2*cap(l.tokens), min(len(l.src)/shortTokenLength+16, firstBatch))
	if l.err = l.budget.Reserve(budget.Product(size-cap(l.tokens), tokenSize)); l.err != nil {
		return false
	}
	l.tokens = append(make([]token, 0, size), l.tokens...)
	return true
}

// fail records a malformed token.
func (l *lexer) fail(pos Pos, format string, args ...any) tokenKind {
	if l.err == nil {
		err := errorIn(l.src, pos, fmt.Sprintf(format, args...))
		err.Text = strings.TrimSuffix(err.Text, "\n")
		l.err, l.overrides = err, l.fstring == nil
	}
	return tokFailure
}

// failAt is fail for the character at an offset on the current line.
func (l *lexer) failAt(at int, format string, args ...any) tokenKind {
	return l.fail(startOf(l.point(at)), format, args...)
}

func startOf(pos Pos) Pos { return Pos{pos.Line, pos.Col, pos.Line, pos.Col} }

// failLayout records a mistake in indentation or line joining, which yields to earlier mistakes.
func (l *lexer) failLayout(kind ErrorKind, pos Pos, msg string) {
	if l.err == nil {
		err := errorIn(l.src, pos, msg)
		err.Kind = kind
		l.err = err
	}
}

func (l *lexer) markIncomplete() {
	if err, ok := errors.AsType[*Error](l.err); ok {
		err.Incomplete = true
	}
}

func (l *lexer) failAtEOF() {
	if n := len(l.brackets); n > 0 {
		open := l.brackets[n-1]
		l.fail(Pos{open.Line, open.Col, open.Line, -1}, "'%c' was never closed", l.src[open.start])
		l.overrides, l.unclosed = false, true
	} else {
		l.failLayout(SyntaxError, l.endOfSource(), "unexpected EOF while parsing")
	}
	l.markIncomplete()
}

// startLine skips blank lines and turns the next line's indentation into tokens.
// It reports whether there is such a line.
func (l *lexer) startLine() bool {
	for l.err == nil {
		depth := l.measureIndentation()
		l.skipComment()
		if l.at == len(l.src) {
			break
		}
		if l.src[l.at] != '\n' {
			l.indentTo(depth)
			return true
		}
		l.passNewline()
	}
	return false
}

func (l *lexer) measureIndentation() indentation {
	var depth indentation
	joinedAt := 0 // indentation cannot be split over lines by a backslash
	for l.err == nil {
		switch l.peek(l.at) {
		case ' ':
			depth.wide++
			depth.narrow++
		case '\t':
			depth.wide += tabWidth - depth.wide%tabWidth
			depth.narrow++
		case '\f':
			depth = indentation{}
		case '\\':
			if joinedAt == 0 {
				joinedAt = depth.wide
			}
			l.joinLines()
			continue
		default:
			if joinedAt != 0 {
				return indentation{joinedAt, joinedAt}
			}
			return depth
		}
		l.at++
	}
	return depth
}

func (l *lexer) indentTo(depth indentation) {
	const mixedTabs = "inconsistent use of tabs and spaces in indentation"
	wholeLine := Pos{int32(l.line), 0, int32(l.line), -1}
	level := len(l.indents) - 1
	if top := l.indents[level]; depth.wide > top.wide {
		switch {
		case len(l.indents) >= maxIndents:
			l.failLayout(IndentationError, wholeLine, "too many levels of indentation")
		case depth.narrow <= top.narrow:
			l.failLayout(TabError, wholeLine, mixedTabs)
		}
		l.indents = append(l.indents, depth)
		l.emitAt(tokIndent, l.at, l.point(l.at-1))
		return
	}
	for depth.wide < l.indents[level].wide {
		level--
	}
	switch {
	case depth.wide != l.indents[level].wide:
		l.failLayout(IndentationError, l.point(l.endOfLine()), "unindent does not match any outer indentation level")
	case depth.narrow != l.indents[level].narrow:
		l.failLayout(TabError, wholeLine, mixedTabs)
	}
	for range l.indents[level+1:] {
		l.emitAt(tokDedent, l.at, l.point(l.at-1))
	}
	l.indents = l.indents[:level+1]
}

func (l *lexer) endOfLine() int {
	if n := strings.IndexByte(l.src[l.at:], '\n'); n >= 0 {
		return l.at + n
	}
	return len(l.src)
}

func (l *lexer) skipComment() {
	if l.peek(l.at) == '#' {
		l.at = l.endOfLine()
	}
}

// joinLines moves over a backslash and the newline that must follow it.
func (l *lexer) joinLines() {
	l.at++
	if l.peek(l.at) == '\n' {
		l.passNewline()
	} else {
		pos := l.point(min(l.at, len(l.src)-1))
		pos.EndCol = -1
		l.failLayout(SyntaxError, pos, "unexpected character after line continuation character")
	}
	if l.at == len(l.src) {
		l.failAtEOF()
	}
}

func (l *lexer) skipSpaces() {
	at := l.at
	for at < len(l.src) && (l.src[at] == ' ' || l.src[at] == '\t' || l.src[at] == '\f') {
		at++
	}
	l.at = at
}

// scanToken emits the next token of a line, or all those of an f-string, and returns its kind.
func (l *lexer) scanToken() tokenKind {
	for l.err == nil {
		l.skipSpaces()
		start := l.at
		switch c := l.peek(start); {
		case isLetter(c) || c >= utf8.RuneSelf:
			return l.scanWord()
		case isDigit(c) || c == '.' && isDigit(l.peek(start+1)):
			return l.scanNumber()
		case punctuation[c] != tokFailure:
			return l.scanOperator()
		case c == '"' || c == '\'':
			return l.scanString(start, 0)
		case c == '\\':
			l.joinLines()
		case c == '\n' || c == '#' || start == len(l.src):
			if l.scanLineEnd() {
				return tokNewline
			}
		default:
			return l.failCharacter(start)
		}
	}
	return tokFailure
}

// scanLineEnd moves over a comment and a newline, and reports whether they end a statement.
func (l *lexer) scanLineEnd() bool {
	start := l.at
	l.skipComment()
	if len(l.brackets) == 0 {
		pos := l.span(start)
		if pos.EndCol++; start == len(l.src) {
			pos.Col, pos.EndCol = -1, -1 // there is no newline to point at
		}
		l.emitAt(tokNewline, start, pos)
	}
	if l.at < len(l.src) {
		l.passNewline()
	} else if len(l.brackets) > 0 {
		l.failAtEOF()
	}
	return len(l.brackets) == 0
}

func (l *lexer) failCharacter(at int) tokenKind {
	r, _ := utf8.DecodeRuneInString(l.src[at:])
	if !unicode.IsPrint(r) {
		return l.failAt(at, "invalid non-printable character U+%04X", r)
	}
	return l.failAt(at, "invalid character '%c' (U+%04X)", r, r)
}

func (l *lexer) scanWord() tokenKind {
	start, end := l.at, l.at
	var allBits byte
	for end < len(l.src) && isWordByte(l.src[end]) {
		allBits |= l.src[end]
		end++
	}
	l.at = end
	word := l.src[start:end]
	if allBits >= utf8.RuneSelf {
		if n := identifierLength(word); n < len(word) {
			return l.failCharacter(start + n)
		}
		if l.emit(tokName, start) == tokName {
			l.tokens[len(l.tokens)-1].nonASCII = true
		}
		return tokName
	}
	if c := l.peek(end); c == '"' || c == '\'' {
		if flags, length := stringPrefix(word); length == len(word) {
			return l.scanString(start, flags)
		}
	}
	return l.emit(wordKind(word), start)
}

func (l *lexer) scanOperator() tokenKind {
	start := l.at
	kind, length := operatorAt(l.src[start:])
	if kind == tokWalrus && l.atFieldLevel() {
		kind, length = tokColon, 1
	}
	l.at += length
	switch {
	case kind == tokLParen || kind == tokLBracket || kind == tokLBrace:
		l.openBracket(start)
	case kind == tokRParen || kind == tokRBracket || kind == tokRBrace:
		l.closeBracket(start)
	case tokPlus <= kind && kind <= tokDoubleSlash && l.peek(l.at) == '=':
		l.at++
		if l.emit(tokAugAssign, start) == tokAugAssign {
			l.tokens[len(l.tokens)-1].op = Operator(kind - tokPlus)
		}
		return tokAugAssign
	}
	return l.emit(kind, start)
}

func (l *lexer) openBracket(at int) {
	if len(l.brackets) >= maxBrackets {
		l.failAt(at, "too many nested parentheses")
		return
	}
	l.brackets = append(l.brackets, token{Pos: l.span(at), start: int32(at)})
}

func (l *lexer) closeBracket(at int) {
	closer := l.src[at]
	if len(l.brackets) == 0 {
		l.failAt(at, "unmatched '%c'", closer)
		return
	}
	open := l.brackets[len(l.brackets)-1]
	const mismatch = "closing parenthesis '%c' does not match opening parenthesis '%c'"
	switch opener := l.src[open.start]; {
	case punctuation[opener]+1 == punctuation[closer]:
		l.brackets = l.brackets[:len(l.brackets)-1]
	case l.atFieldLevel():
		l.failAt(at, "%s: unmatched '%c'", l.fstring.flags.noun(), closer)
	case int(open.Line) != l.line:
		l.failAt(at, mismatch+" on line %d", closer, opener, open.Line)
	default:
		l.failAt(at, mismatch, closer, opener)
	}
}
