package object

import (
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/support/op"
)

// wideInt is an int from 0 up to 2**128. Hashes and generators written in
// Python multiply 64-bit words and mask or reduce the product, which needs no more.
type wideInt struct{ high, low uint64 }

func wideOf(n *big.Int) (w wideInt, ok bool) {
	words := n.Bits()
	if bits.UintSize != 64 || len(words) != 2 || n.Sign() < 0 {
		return w, false
	}
	return wideInt{uint64(words[1]), uint64(words[0])}, true
}

func asWide(v *Value) (w wideInt, ok bool) {
	if b, isBig := v.ref.(*BigInt); isBig {
		return wideInt{uint64(b.words[1]), uint64(b.words[0])}, b.isWide
	}
	w.low, ok = v.AsUint64()
	return w, ok
}

// setWide leaves n out of date. Most products are only masked, and never need it.
func (b *BigInt) setWide(w wideInt) {
	b.words[0], b.words[1], b.isWide = big.Word(w.low), big.Word(w.high), true
}

// complete brings n up to date.
func (b *BigInt) complete() {
	if b.isWide {
		b.n.SetBits(b.words[:])
	}
}

// operate reports false if the result is not a wideInt, or not easily had.
func (x wideInt) operate(o op.Binary, y wideInt) (z wideInt, ok bool) {
	var carry uint64
	switch o {
	case op.Add:
		z.low, carry = bits.Add64(x.low, y.low, 0)
		z.high, carry = bits.Add64(x.high, y.high, carry)
		return z, carry == 0
	case op.Sub:
		z.low, carry = bits.Sub64(x.low, y.low, 0)
		z.high, carry = bits.Sub64(x.high, y.high, carry)
		return z, carry == 0
	case op.Mul:
		z.high, z.low = bits.Mul64(x.low, y.low)
		return z, x.high|y.high == 0
	case op.And:
		return wideInt{x.high & y.high, x.low & y.low}, true
	case op.Or:
		return wideInt{x.high | y.high, x.low | y.low}, true
	case op.Xor:
		return wideInt{x.high ^ y.high, x.low ^ y.low}, true
	case op.RShift:
		if y.low > 64 {
			return wideInt{low: x.high >> (y.low - 64)}, y.high == 0
		}
		return wideInt{x.high >> y.low, x.high<<(64-y.low) | x.low>>y.low}, y.high == 0
	case op.LShift:
		return wideInt{x.low >> (64 - y.low), x.low << y.low}, y.low <= 64 && x.high|y.high == 0
	case op.Pow:
		return wideInt{1 << (y.low - 64), 1 << y.low}, x == wideInt{low: 2} && y.low < 128 && y.high == 0
	case op.FloorDiv, op.Mod:
		return x.divide(o, y)
	default:
		return z, false
	}
}

// divide is // or %, for a divisor of up to 2**64.
func (x wideInt) divide(o op.Binary, y wideInt) (z wideInt, ok bool) {
	switch {
	case y == wideInt{high: 1} && o == op.Mod:
		return wideInt{low: x.low}, true
	case y.high != 0 || y.low == 0:
		return z, false
	case y.low&(y.low-1) == 0 && o == op.Mod:
		return wideInt{low: x.low & (y.low - 1)}, true
	case x.high >= y.low:
		z.high, x.high = x.high/y.low, x.high%y.low
	}
	quotient, remainder := bits.Div64(x.high, x.low, y.low)
	if o == op.Mod {
		return wideInt{low: remainder}, true
	}
	return wideInt{z.high, quotient}, true
}
