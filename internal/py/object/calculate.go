package object

import (
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// Calculate stores `a o b` in result if that is plain arithmetic on ints or floats, and reports whether it has.
// It runs no Python code. result may be one of the operands.
func (t *Thread) Calculate(o op.Binary, mode op.Mode, a, b, result *Value) bool {
	switch {
	case a.IsSmallInt() && (b.IsSmallInt() || b.IsBool()), a.IsBool() && b.IsSmallInt():
		if n, ok := intArithmetic(o, a.SmallInt(), b.SmallInt()); ok {
			result.PutInt(n)
			return true
		}
	case a.IsFloat(), b.IsFloat():
		return floatArithmetic(o, a, b, result)
	case !a.IsSmallInt() && !a.isWord() && !a.isBigInt():
		return false
	}
	if o == op.TrueDiv {
		return floatArithmetic(o, a, b, result)
	}
	return t.quickBig(o, mode, a, b, result)
}

func floatArithmetic(o op.Binary, a, b, result *Value) bool {
	x, leftOK := a.ExactFloat()
	y, rightOK := b.ExactFloat()
	if !leftOK || !rightOK {
		return o == op.TrueDiv && scaleWord(a, b, result)
	}
	switch {
	case o == op.Add:
		x += y
	case o == op.Sub:
		x -= y
	case o == op.Mul:
		x *= y
	case o == op.TrueDiv && y != 0:
		x /= y
	case o == op.FloorDiv && y > 0 && x > -1e300 && x < 1e300:
		x, _ = libm.DivMod(x, y)
	case o == op.Mod && y > 0 && x > -1e300 && x < 1e300:
		_, x = libm.DivMod(x, y)
	case o == op.Pow && y == 2 && a.IsFloat() && x > -1e150 && x < 1e150:
		x *= x
	default:
		return false
	}
	result.PutFloat(x)
	return true
}

// scaleWord divides a word by a power of two, as generators do to get a fraction. Only the conversion rounds.
func scaleWord(a, b, result *Value) bool {
	x, leftOK := a.AsUint64()
	y, rightOK := asWide(b)
	switch {
	case !leftOK || !rightOK:
		return false
	case y == wideInt{high: 1}:
		result.PutFloat(float64(x) / (1 << 64))
	case y.high == 0 && y.low != 0 && y.low&(y.low-1) == 0:
		result.PutFloat(float64(x) / float64(y.low))
	default:
		return false
	}
	return true
}

func intArithmetic(o op.Binary, x, y int64) (int64, bool) {
	switch o {
	case op.Add:
		return AddInts(x, y)
	case op.Sub:
		return SubInts(x, y)
	case op.Mul:
		return MulInts(x, y)
	case op.FloorDiv, op.Mod:
		if y == 0 || y == -1 {
			break
		}
		quotient, remainder := DivModInts(x, y)
		if o == op.Mod {
			return remainder, true
		}
		return quotient, true
	case op.Pow:
		if y == 2 {
			return MulInts(x, x)
		}
		if square, ok := MulInts(x, x); ok && y == 3 {
			return MulInts(square, x)
		}
	case op.And:
		return x & y, true
	case op.Or:
		return x | y, true
	case op.Xor:
		return x ^ y, true
	case op.RShift:
		return x >> uint64(y), y >= 0
	case op.LShift:
		return x << uint64(y), uint64(y) < 63 && x<<uint64(y)>>uint64(y) == x
	default:
	}
	return 0, false
}
