package compile

import (
	"math/big"
	"strings"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// What the compiler derives from a source can be far larger than the source: a
// long class name is part of every private name, and a finally clause is
// generated once for each way out. So each piece is paid for before it is made.

// derive spends the memory of text that the code will keep.
func (c *compiler) derive(bytes int) bool {
	c.derived += bytes
	return c.spend(bytes)
}

// privateNames holds the mangled names of one class, each made once.
type privateNames struct {
	class   string
	mangled map[string]string
}

// mangle returns the name that __name stands for in a scope.
func (c *compiler) mangle(s *scope, name string) string {
	p := s.private
	if p == nil || p.class == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	if known, ok := p.mangled[name]; ok && c.spend(0) {
		return known
	}
	if !c.derive(1 + len(p.class) + len(name)) {
		return name
	}
	if p.mangled == nil {
		p.mangled = map[string]string{}
	}
	p.mangled[name] = "_" + p.class + name
	return p.mangled[name]
}

// qualify returns the __qualname__ of a definition in the unit.
func (u *unit) qualify(name string) string {
	home, separator := u.scope.home, "."
	if sym := home.symbols[u.mangle(home, name)]; home.kind == moduleScope || sym != nil && sym.is(declaredGlobal) {
		return name
	}
	if home.kind == functionScope {
		separator = ".<locals>."
	}
	if !u.derive(len(u.code.QualName) + len(separator) + len(name)) {
		return name
	}
	return u.code.QualName + separator + name
}

func (c *compiler) unparse(e syntax.Expr) (text string) {
	if c.err == nil {
		text, c.err = syntax.Unparse(e, c.budget)
	}
	return text
}

// constantSize returns what one more use of a constant takes once it is linked.
// The linker makes equal strs one object, and everything else anew.
func constantSize(value any) (size int) {
	const itemSize = 64
	switch v := value.(type) {
	case Tuple:
		for _, item := range v {
			size += itemSize + constantSize(item)
		}
	case syntax.Bytes:
		size = len(v)
	case *big.Int:
		size = v.BitLen() / 8
	}
	return size
}

func rawDocstring(body []syntax.Stmt) (text string, ok bool) {
	if len(body) == 0 {
		return "", false
	}
	stmt, ok := body[0].(*syntax.ExprStmt)
	if !ok {
		return "", false
	}
	return stringOf(stmt.Value)
}

const tabSize = 8

// docstring returns a body's docstring, without the indentation that its lines share.
func (c *compiler) docstring(body []syntax.Stmt) *string {
	text, ok := rawDocstring(body)
	if !ok {
		return nil
	}
	if tabs := strings.Count(text, "\t"); tabs > 0 {
		size := len(text) + (tabSize-1)*tabs
		if !c.spend(size) {
			return nil
		}
		text = expandTabs(text, size)
	}
	if !c.derive(len(text)) {
		return nil
	}
	text = dedent(text)
	return &text
}

func dedent(text string) string {
	text = strings.TrimLeft(text, " ")
	rest := text[strings.IndexByte(text, '\n')+1:]
	if len(rest) == len(text) {
		return text
	}
	margin := -1
	for line := range strings.SplitSeq(rest, "\n") {
		if indent := indentOf(line); indent < len(line) && (margin < 0 || indent < margin) {
			margin = indent
		}
	}
	if margin <= 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	b.WriteString(text[:len(text)-len(rest)])
	for line := range strings.Lines(rest) {
		b.WriteString(line[min(margin, indentOf(line)):])
	}
	return b.String()
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func expandTabs(text string, size int) string {
	var b strings.Builder
	b.Grow(size)
	column := 0
	for _, c := range []byte(text) {
		switch {
		case c == '\t':
			b.WriteString("        "[column%tabSize:])
			column = 0
			continue
		case c == '\n' || c == '\r':
			column = 0
		case c&0xC0 != 0x80:
			column++
		}
		b.WriteByte(c)
	}
	return b.String()
}
