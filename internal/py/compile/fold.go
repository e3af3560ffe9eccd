package compile

import (
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// maxFoldDepth keeps folding linear in the size of the tree.
const maxFoldDepth = 6

// constantOf returns the value of an expression that is known when compiling.
func constantOf(e syntax.Expr) (any, bool) { return fold(e, maxFoldDepth) }

func fold(expr syntax.Expr, depth int) (any, bool) {
	if depth == 0 {
		return nil, false
	}
	switch e := expr.(type) {
	case *syntax.Constant:
		return e.Value, true
	case *syntax.Tuple:
		return foldAll(e.Elts, depth-1)
	case *syntax.UnaryOp:
		if e.Op == syntax.USub {
			if operand, ok := fold(e.Operand, depth-1); ok {
				return negate(operand)
			}
		}
	case *syntax.BinOp:
		right, folded := fold(e.Right, depth-1)
		if y, ok := right.(int64); ok && folded {
			left, folded := fold(e.Left, depth-1)
			if x, ok := left.(int64); ok && folded {
				return foldInts(e.Op, x, y)
			}
		}
	}
	return nil, false
}

func foldAll(exprs []syntax.Expr, depth int) (Tuple, bool) {
	var items Tuple
	for _, e := range exprs {
		item, ok := fold(e, depth)
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func negate(value any) (any, bool) {
	switch v := value.(type) {
	case int64:
		if v != math.MinInt64 {
			return -v, true
		}
	case float64:
		return -v, true
	case complex128:
		return -v, true
	}
	return nil, false
}

func foldInts(operator syntax.Operator, left, right int64) (any, bool) {
	x, y := big.NewInt(left), big.NewInt(right)
	switch small := right >= 0 && right <= 64; {
	case operator == syntax.Add:
		x.Add(x, y)
	case operator == syntax.Sub:
		x.Sub(x, y)
	case operator == syntax.Mult:
		x.Mul(x, y)
	case operator == syntax.Pow && small:
		x.Exp(x, y, nil)
	case operator == syntax.LShift && small:
		x.Lsh(x, uint(right))
	default:
		return nil, false
	}
	if !x.IsInt64() {
		return nil, false
	}
	return x.Int64(), true
}

// immediate returns a constant that fits an instruction.
func immediate(value any) (int32, bool) {
	n, ok := value.(int64)
	return int32(n), ok && int64(int32(n)) == n
}

func immediateOf(e syntax.Expr) (int32, bool) {
	value, ok := constantOf(e)
	n, fits := immediate(value)
	return n, ok && fits
}

func stringOf(e syntax.Expr) (string, bool) {
	if c, ok := e.(*syntax.Constant); ok {
		s, ok := c.Value.(string)
		return s, ok
	}
	return "", false
}

func isNone(e syntax.Expr) bool {
	c, ok := e.(*syntax.Constant)
	return ok && c.Value == nil
}
