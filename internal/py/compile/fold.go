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
		if y := foldInt(e.Right, depth-1); y != nil {
			if x := foldInt(e.Left, depth-1); x != nil {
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

// maxFoldedBits takes in the masks and moduli of hashes.
const maxFoldedBits = 256

// foldInt returns the value of a constant int of modest size, or nil.
func foldInt(expr syntax.Expr, depth int) *big.Int {
	value, ok := fold(expr, depth)
	if n, isSmall := value.(int64); ok && isSmall {
		return big.NewInt(n)
	}
	if n, isLarge := value.(*big.Int); ok && isLarge && n.BitLen() <= maxFoldedBits {
		return n
	}
	return nil
}

func foldInts(operator syntax.Operator, x, y *big.Int) (any, bool) {
	z := new(big.Int)
	switch isCount := y.IsUint64() && y.Uint64() <= maxFoldedBits; {
	case operator == syntax.Add:
		z.Add(x, y)
	case operator == syntax.Sub:
		z.Sub(x, y)
	case operator == syntax.Mult:
		z.Mul(x, y)
	case operator == syntax.Pow && isCount && (x.BitLen()-1)*int(y.Int64()) <= maxFoldedBits:
		z.Exp(x, y, nil)
	case operator == syntax.LShift && isCount:
		z.Lsh(x, uint(y.Uint64()))
	default:
		return nil, false
	}
	if z.IsInt64() {
		return z.Int64(), true
	}
	return z, z.BitLen() <= maxFoldedBits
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
