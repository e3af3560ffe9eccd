package syntax

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Unparse returns the text that Python keeps for an annotation under
// "from __future__ import annotations". The error is one from b, in which the text stays reserved.
func Unparse(e Expr, b *budget.Budget) (string, error) {
	u := unparser{meter: &meter{budget: b}}
	u.expr(e, precConditional)
	return u.String(), u.err
}

// meter pays for the text of an expression and of the f-strings in it. Its first error sticks.
type meter struct {
	budget *budget.Budget
	err    error
}

// afford pays for copies of a text, and reports whether to make them.
func (m *meter) afford(text string, copies int) bool {
	if m.err == nil {
		m.err = m.budget.Reserve(budget.Product(len(text), copies))
	}
	if m.err == nil {
		m.err = m.budget.Tick()
	}
	return m.err == nil
}

// quotedCopies is what quoting takes: an escape is up to four times its character, and the result is copied.
const quotedCopies = 8

// maxRequoting bounds how often the text of nested f-strings is quoted again,
// which doubles its backslashes. Deeper fields are written as they are.
const maxRequoting = 4

type unparser struct {
	strings.Builder
	*meter
	fstrings int // how many enclose the text
}

func (u *unparser) write(texts ...string) {
	for _, text := range texts {
		if u.afford(text, 2) {
			u.WriteString(text)
		}
	}
}

// precedenceOf returns how tightly e holds together when written without parentheses.
func precedenceOf(e Expr) precedence {
	switch e := e.(type) {
	case *NamedExpr:
		return precTuple
	case *Tuple:
		if len(e.Elts) > 0 {
			return precTuple
		}
	case *Lambda, *IfExp:
		return precConditional
	case *BoolOp:
		if e.Op == Or {
			return precOr
		}
		return precAnd
	case *Compare:
		return precCompare
	case *BinOp:
		return infixPrecedence[tokPlus+tokenKind(e.Op)]
	case *UnaryOp:
		if e.Op == Not {
			return precNot
		}
		return precUnary
	case *Await:
		return precAwait
	}
	return precAtom
}

// expr writes e, in parentheses if it binds more loosely than lowest.
func (u *unparser) expr(e Expr, lowest precedence) {
	level := precedenceOf(e)
	if level < lowest {
		u.write("(")
		defer u.write(")")
	}
	if level == precAtom {
		u.atom(e)
	} else {
		u.operation(e, level)
	}
}

// after writes a prefix and e, if there is an e.
func (u *unparser) after(prefix string, e Expr, lowest precedence) {
	if e != nil {
		u.write(prefix)
		u.expr(e, lowest)
	}
}

func (u *unparser) join(elts []Expr, separator string, lowest precedence) {
	for i, e := range elts {
		if i > 0 {
			u.write(separator)
		}
		u.expr(e, lowest)
	}
}

func (u *unparser) operation(e Expr, level precedence) {
	switch e := e.(type) {
	case *NamedExpr:
		u.after(e.Target.ID+" := ", e.Value, precAtom)
	case *Tuple:
		if u.join(e.Elts, ", ", precConditional); len(e.Elts) == 1 {
			u.write(",")
		}
	case *Lambda:
		u.write("lambda")
		u.parameters(e.Args)
		u.after(": ", e.Body, precConditional)
	case *IfExp:
		u.expr(e.Body, precOr)
		u.after(" if ", e.Test, precOr)
		u.after(" else ", e.OrElse, precConditional)
	case *BoolOp:
		u.join(e.Values, " "+e.Op.String()+" ", level+1)
	case *Compare:
		u.expr(e.Left, level+1)
		for i, op := range e.Ops {
			u.after(" "+op.String()+" ", e.Comparators[i], level+1)
		}
	case *BinOp:
		left, right := level, level+1
		if e.Op == Pow {
			left, right = right, left
		}
		u.expr(e.Left, left)
		u.after(" "+e.Op.String()+" ", e.Right, right)
	case *UnaryOp:
		if u.write(e.Op.String()); e.Op == Not {
			u.write(" ")
		}
		u.expr(e.Operand, level)
	case *Await:
		u.after("await ", e.Value, precAtom)
	}
}

func (u *unparser) atom(e Expr) {
	switch e := e.(type) {
	case *Name:
		u.write(e.ID)
	case *Constant:
		text, _ := e.Value.(string)
		content, _ := e.Value.(Bytes)
		if u.afford(text+string(content), quotedCopies) {
			u.write(e.Kind, constantText(e.Value))
		}
	case *Attribute:
		u.expr(e.Value, precAtom)
		if isIntLiteral(e.Value) {
			u.write(" ")
		}
		u.write(".", e.Attr)
	case *Subscript:
		u.expr(e.Value, precAtom)
		u.after("[", e.Slice, precTuple)
		u.write("]")
	case *Slice:
		u.after("", e.Lower, precConditional)
		u.write(":")
		u.after("", e.Upper, precConditional)
		u.after(":", e.Step, precConditional)
	case *Starred:
		u.after("*", e.Value, precBitOr)
	case *Call:
		u.call(e)
	case *Yield:
		u.write("(yield")
		u.after(" ", e.Value, precConditional)
		u.write(")")
	case *YieldFrom:
		u.after("(yield from ", e.Value, precConditional)
		u.write(")")
	case *JoinedStr:
		u.fstring("f", e.Values)
	case *TemplateStr:
		u.fstring("t", e.Values)
	default:
		u.display(e)
	}
}

func (u *unparser) display(e Expr) {
	switch e := e.(type) {
	case *Tuple:
		u.write("()")
	case *List:
		u.write("[")
		u.join(e.Elts, ", ", precConditional)
		u.write("]")
	case *Set:
		u.write("{")
		u.join(e.Elts, ", ", precConditional)
		u.write("}")
	case *Dict:
		u.write("{")
		for i, key := range e.Keys {
			if i > 0 {
				u.write(", ")
			}
			if key == nil {
				u.after("**", e.Values[i], precBitOr)
			} else {
				u.expr(key, precConditional)
				u.after(": ", e.Values[i], precConditional)
			}
		}
		u.write("}")
	case *GeneratorExp:
		u.comprehension("(", e.Elt, e.Generators, ")")
	case *ListComp:
		u.comprehension("[", e.Elt, e.Generators, "]")
	case *SetComp:
		u.comprehension("{", e.Elt, e.Generators, "}")
	case *DictComp:
		u.after("{", e.Key, precConditional)
		u.comprehension(": ", e.Value, e.Generators, "}")
	}
}

func (u *unparser) comprehension(opener string, element Expr, generators []*Comprehension, closer string) {
	u.after(opener, element, precConditional)
	for _, clause := range generators {
		if clause.IsAsync {
			u.write(" async")
		}
		u.after(" for ", clause.Target, precTuple)
		u.after(" in ", clause.Iter, precOr)
		for _, condition := range clause.Ifs {
			u.after(" if ", condition, precOr)
		}
	}
	u.write(closer)
}

func (u *unparser) call(e *Call) {
	u.expr(e.Func, precAtom)
	if len(e.Args) == 1 && len(e.Keywords) == 0 {
		if generator, ok := e.Args[0].(*GeneratorExp); ok {
			u.display(generator)
			return
		}
	}
	u.write("(")
	u.join(e.Args, ", ", precConditional)
	for i, keyword := range e.Keywords {
		if i > 0 || len(e.Args) > 0 {
			u.write(", ")
		}
		if keyword.Arg == "" {
			u.after("**", keyword.Value, precConditional)
		} else {
			u.after(keyword.Arg+"=", keyword.Value, precConditional)
		}
	}
	u.write(")")
}

func (u *unparser) parameters(args *Arguments) {
	positional := append(append([]*Arg(nil), args.PosOnlyArgs...), args.Args...)
	separator := ""
	if len(positional) > 0 {
		separator = " "
	}
	item := func(text string) {
		u.write(separator, text)
		separator = ", "
	}
	for i, arg := range positional {
		item(arg.Arg)
		if at := i - len(positional) + len(args.Defaults); at >= 0 {
			u.after("=", args.Defaults[at], precConditional)
		}
		if i+1 == len(args.PosOnlyArgs) {
			item("/")
		}
	}
	if args.VarArg != nil {
		item("*" + args.VarArg.Arg)
	} else if len(args.KwOnlyArgs) > 0 {
		item("*")
	}
	for i, arg := range args.KwOnlyArgs {
		item(arg.Arg)
		u.after("=", args.KwDefaults[i], precConditional)
	}
	if args.KwArg != nil {
		item("**" + args.KwArg.Arg)
	}
}

func (u *unparser) fstring(prefix string, parts []Expr) {
	body := unparser{meter: u.meter, fstrings: u.fstrings + 1}
	body.fstringParts(parts)
	if body.fstrings > maxRequoting {
		u.write(prefix, "'", body.String(), "'")
	} else if u.afford(body.String(), quotedCopies) {
		u.write(prefix, quote(body.String(), false))
	}
}

func (u *unparser) fstringParts(parts []Expr) {
	for _, part := range parts {
		switch part := part.(type) {
		case *Constant:
			text, _ := part.Value.(string)
			if u.fstrings > maxRequoting && u.afford(text, quotedCopies) {
				text = escape(text, '\'', false)
			}
			u.write(strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}"))
		case *FormattedValue:
			value := unparser{meter: u.meter, fstrings: u.fstrings}
			value.expr(part.Value, precOr)
			u.field(value.String(), part.Conversion, part.FormatSpec)
		case *Interpolation:
			u.field(part.Str, part.Conversion, part.FormatSpec)
		}
	}
}

func (u *unparser) field(value string, conversion int, spec Expr) {
	if u.write("{"); strings.HasPrefix(value, "{") {
		u.write(" ")
	}
	if u.write(value); conversion != noConversion {
		u.write("!", string(rune(conversion)))
	}
	if spec, ok := spec.(*JoinedStr); ok {
		u.write(":")
		u.fstringParts(spec.Values)
	}
	u.write("}")
}
