package syntax

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// parser is a recursive-descent parser. A method returns nil or false when the
// tokens are not what it parses, leaving the cursor anywhere. An expression is
// the longest valid one: "a +" is "a", and the caller stumbles on the "+".
//
// A source that fails is parsed again with diagnosing set, which looks for
// common mistakes at the cost of reading tokens several times. If none is found,
// the error is "invalid syntax" at the furthest token of the first pass.
type parser struct {
	src    string
	tokens []token
	budget *budget.Budget

	warnings Warnings

	at   int       // the current token
	kind tokenKind // its kind
	far  int       // the furthest that at had been at any rewind

	err           error // once set, the cursor stays on a tokFailure
	diagnosing    bool
	reread        int         // how many tokens have been rewound over
	lastStatement int         // the first token of the latest top-level statement
	stalled       int         // the latest operator found to lack a right operand
	fstringFlags  stringFlags // of the innermost f-string

	depth int // of the node being parsed
	peak  int // the depth of the deepest node in the current operand

	exprs      listStack[Expr]
	stmts      listStack[Stmt]
	names      slab[Name]
	constants  slab[Constant]
	attributes slab[Attribute]
	calls      slab[Call]
}

// next moves past a token whose kind the caller has checked.
func (p *parser) next() *token {
	t := &p.tokens[p.at]
	if p.kind != tokFailure {
		p.at++
		p.kind = p.tokens[p.at].kind
	}
	return t
}

func (p *parser) accept(kind tokenKind) bool {
	if p.kind != kind {
		return false
	}
	p.next()
	return true
}

// peek returns the kind of the token after the current one.
func (p *parser) peek() tokenKind { return p.tokens[p.at+1].kind }

// here returns the position of the current token.
func (p *parser) here() Pos { return p.tokens[p.at].Pos }

func (p *parser) text(t *token) string { return p.src[t.start:t.end] }

// atWord reports whether the current token is the given soft keyword.
func (p *parser) atWord(word string) bool {
	return p.kind == tokName && p.text(&p.tokens[p.at]) == word
}

// identifier takes a name, or returns "".
func (p *parser) identifier() string {
	if p.kind != tokName {
		return ""
	}
	t := p.next()
	if t.nonASCII {
		return p.normalized(p.text(t))
	}
	return p.text(t)
}

// spelledInHex starts a name that stands for another. A tree is compiled by way of source, and may have names that source cannot.
const spelledInHex = "\u01c2\u01c2"

// normalized returns the NFKC form of a name, which the library cannot be stopped from finding.
func (p *parser) normalized(name string) string {
	const long, perByte, copies = 1 << 12, 200 * time.Nanosecond, 8
	if len(name) > long {
		err := cmp.Or(p.budget.Reserve(budget.Product(len(name), copies)), p.budget.Afford(time.Duration(len(name))*perByte))
		if err != nil {
			p.halt(err)
			return name
		}
	}
	if digits, ok := strings.CutPrefix(name, spelledInHex); ok {
		// The compiler's own names stay its own.
		meant, err := hex.DecodeString(digits)
		if err == nil && len(meant) > 0 && meant[0] != '.' && string(meant) != "<module>" && utf8.Valid(meant) && !slices.Contains(meant, 0) {
			return string(meant)
		}
	}
	return norm.NFKC.String(name)
}

// rewind moves back to an earlier token.
func (p *parser) rewind(mark int) {
	if p.err != nil {
		return
	}
	p.far = max(p.far, p.at)
	p.reread += p.at - mark
	p.stalled = -1
	p.at, p.kind = mark, p.tokens[mark].kind
	if p.diagnosing && !p.mayReread() {
		p.diagnosing = false
	}
}

// mayReread keeps diagnosis, which is exponential in the nesting at worst, linear.
func (p *parser) mayReread() bool { return p.reread < 10000+10*len(p.tokens) }

// furthest returns the last token that the parser has looked at.
func (p *parser) furthest() *token {
	if p.err != nil {
		return &p.tokens[p.far]
	}
	return &p.tokens[max(p.far, p.at)]
}

// since returns the extent from the token at start to the last one taken.
func (p *parser) since(start int) Pos {
	return between(p.tokens[start].Pos, p.tokens[p.at-1].Pos)
}

func between(first, last Pos) Pos { return Pos{first.Line, first.Col, last.EndLine, last.EndCol} }

// halt ends the parse with err, unless it has ended.
func (p *parser) halt(err error) {
	if p.err == nil {
		p.far = max(p.far, p.at)
		p.err, p.diagnosing = err, false
		p.at, p.kind = len(p.tokens)-2, tokFailure
	}
}

// fail ends the parse with a SyntaxError.
func (p *parser) fail(pos Pos, format string, args ...any) {
	if p.err != nil {
		return
	}
	err := errorIn(p.src, pos, fmt.Sprintf(format, args...))
	if pos.Line < p.furthest().Line {
		// CPython measures both ends of such an error against its first line.
		err.Text = strings.TrimSuffix(err.Text, "\n")
		err.EndCol = charColumn(err.Text, min(int(pos.EndCol), len(err.Text)))
	}
	p.halt(err)
}

func (p *parser) failIndentation(pos Pos, msg string) {
	if p.err == nil {
		err := errorIn(p.src, pos, msg)
		err.Kind = IndentationError
		p.halt(err)
	}
}

// diagnose is fail for a mistake that only the second pass reports.
func (p *parser) diagnose(pos Pos, format string, args ...any) {
	if p.diagnosing {
		p.fail(pos, format, args...)
	}
}

// diagnoseFurthest is diagnose at the furthest token.
func (p *parser) diagnoseFurthest(format string, args ...any) {
	p.diagnose(p.furthest().Pos, format, args...)
}

// upToFurthest extends a position to just before the end of the furthest token.
func (p *parser) upToFurthest(first Pos) Pos {
	pos := between(first, p.furthest().Pos)
	pos.EndCol--
	return pos
}

// enter descends one level. Unless it fails, leave must follow.
func (p *parser) enter() bool {
	if p.depth >= MaxTreeDepth {
		p.halt(budget.ErrDepth)
		return false
	}
	if err := p.budget.Enter(); err != nil {
		p.halt(err)
		return false
	}
	p.depth++
	return true
}

func (p *parser) leave() {
	p.depth--
	p.budget.Leave()
}

// deepen records that the current operand is becoming the child of a new node,
// which is how a left-associative chain gains depth without recursion.
func (p *parser) deepen() bool {
	if p.peak++; p.peak > MaxTreeDepth {
		p.halt(budget.ErrDepth)
	}
	return p.err == nil
}
