package compile

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

func (c *compiler) warn(at syntax.Node, format string, args ...any) {
	c.warnings.Add(at.Position(), fmt.Sprintf(format, args...))
}

const templateType = "string.templatelib.Template"

// evidentType returns the name of the type that an expression must have, or "".
func evidentType(expr syntax.Expr) string {
	switch e := expr.(type) {
	case *syntax.Constant:
		return constantType(e.Value)
	case *syntax.Tuple:
		return "tuple"
	case *syntax.List, *syntax.ListComp:
		return "list"
	case *syntax.Dict, *syntax.DictComp:
		return "dict"
	case *syntax.Set, *syntax.SetComp:
		return "set"
	case *syntax.GeneratorExp:
		return "generator"
	case *syntax.Lambda:
		return "function"
	case *syntax.JoinedStr:
		return "str"
	case *syntax.TemplateStr:
		return templateType
	}
	return ""
}

func constantType(value any) string {
	switch value.(type) {
	case nil:
		return "NoneType"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case complex128:
		return "complex"
	case string:
		return "str"
	case syntax.Ellipsis:
		return "ellipsis"
	}
	return "bytes"
}

// isLiteral reports whether an expression is a constant whose identity means nothing.
func isLiteral(expr syntax.Expr) bool {
	isConstant := func(e syntax.Expr) bool { _, ok := e.(*syntax.Constant); return ok }
	if tuple, ok := expr.(*syntax.Tuple); ok {
		return !slices.ContainsFunc(tuple.Elts, func(e syntax.Expr) bool { return !isConstant(e) })
	}
	typ := evidentType(expr)
	return isConstant(expr) && typ != "NoneType" && typ != "bool" && typ != "ellipsis"
}

func (c *compiler) checkIdentity(e *syntax.Compare) {
	left := e.Left
	for i, right := range e.Comparators {
		literal := left
		if left = right; e.Ops[i] != syntax.Is && e.Ops[i] != syntax.IsNot {
			continue
		}
		if !isLiteral(literal) {
			literal = right
		}
		if isLiteral(literal) {
			written, meant := "is", "=="
			if e.Ops[i] == syntax.IsNot {
				written, meant = "is not", "!="
			}
			c.warn(e, "%q with '%s' literal. Did you mean %q?", written, evidentType(literal), meant)
			return
		}
	}
}

const missedComma = "; perhaps you missed a comma?"

func (c *compiler) checkCallee(callee syntax.Expr) {
	if typ := evidentType(callee); typ != "" && typ != "function" {
		c.warn(callee, "'%s' object is not callable"+missedComma, typ)
	}
}

func (c *compiler) checkSubscript(e *syntax.Subscript) {
	switch typ := evidentType(e.Value); typ {
	case "", "dict":
	case "str", "bytes", "tuple", "list":
		if index := evidentType(e.Slice); index != "" && index != "int" && index != "bool" {
			c.warn(e.Value, "%s indices must be integers or slices, not %s"+missedComma, typ, index)
		}
	default:
		c.warn(e.Value, "'%s' object is not subscriptable"+missedComma, typ)
	}
}

func (c *compiler) checkAssertion(s *syntax.Assert) {
	if tuple, ok := s.Test.(*syntax.Tuple); ok && len(tuple.Elts) > 0 {
		c.warn(s, "assertion is always true, perhaps remove parentheses?")
	}
}

func (a *analyser) checkJump(s syntax.Stmt, keyword string) {
	if a.inFinally {
		a.warn(s, "'%s' in a 'finally' block", keyword)
	}
}

// markingFinally visits statements from which a jump does, or does not, leave a finally clause.
func (a *analyser) markingFinally(inFinally bool, visit func()) {
	outer := a.inFinally
	a.inFinally = inFinally
	visit()
	a.inFinally = outer
}
