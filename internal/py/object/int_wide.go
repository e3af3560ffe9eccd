package object

import (
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/op"
)

// Hashes and generators written in Python multiply 64-bit words and mask or
// reduce the product. Two machine words do that without math/big's allocations.

// wideInt is an int from 0 up to 2**128.
type wideInt struct{ high, low uint64 }

func asWide(v Value) (w wideInt, ok bool) {
	b, isBig := v.ref.(*BigInt)
	if !isBig {
		return wideInt{low: v.bits}, v.IsSmallInt() && v.SmallInt() >= 0
	}
	words := b.n.Bits()
	if len(words) == 2 {
		w.high = uint64(words[1])
	}
	w.low = uint64(words[0])
	return w, len(words) <= 2 && b.n.Sign() > 0
}

func (t *Thread) newWide(w wideInt) Value {
	if w.high == 0 && int64(w.low) >= 0 {
		return Int64(int64(w.low))
	}
	block := &struct {
		BigInt
		words [2]big.Word
	}{words: [2]big.Word{big.Word(w.low), big.Word(w.high)}}
	block.n.SetBits(block.words[:])
	t.Note(64)
	return Ref(&block.BigInt)
}

// wideArithmetic returns absent unless both operands and the result are wide ints.
func (t *Thread) wideArithmetic(o op.Binary, a, b Value) Value {
	x, leftOK := asWide(a)
	y, rightOK := asWide(b)
	if !leftOK || !rightOK || bits.UintSize != 64 {
		return Value{}
	}
	var z wideInt
	var carry uint64
	switch isWord := y.high == 0; {
	case o == op.Add:
		z.low, carry = bits.Add64(x.low, y.low, 0)
		z.high, carry = bits.Add64(x.high, y.high, carry)
	case o == op.Sub:
		z.low, carry = bits.Sub64(x.low, y.low, 0)
		z.high, carry = bits.Sub64(x.high, y.high, carry)
	case o == op.Mul && isWord && x.high == 0:
		z.high, z.low = bits.Mul64(x.low, y.low)
	case o == op.And:
		z = wideInt{x.high & y.high, x.low & y.low}
	case o == op.Or:
		z = wideInt{x.high | y.high, x.low | y.low}
	case o == op.Xor:
		z = wideInt{x.high ^ y.high, x.low ^ y.low}
	case o == op.RShift && isWord && y.low <= 64:
		z = wideInt{x.high >> y.low, x.high<<(64-y.low) | x.low>>y.low}
	case o == op.LShift && isWord && y.low <= 64 && x.high == 0:
		z = wideInt{x.low >> (64 - y.low), x.low << y.low}
	case o == op.Mod && isWord && y.low != 0:
		z.low = bits.Rem64(x.high, x.low, y.low)
	case o == op.Mod && y == wideInt{high: 1}:
		z.low = x.low
	default:
		return Value{}
	}
	if carry != 0 {
		return Value{}
	}
	return t.newWide(z)
}
