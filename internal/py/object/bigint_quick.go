package object

import (
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/op"
)

// maxQuickWords bounds the operands of quickBig, so that no operation on them needs splitting or charging first.
const maxQuickWords = 512

// bigScratch lets an expression of modest ints allocate nothing but its final result.
type bigScratch struct {
	operands       [2]big.Int
	result, unused big.Int
	// spent holds, up to count, intermediate results that have been used.
	spent [4]*BigInt
	count int
}

func (v Value) isBigInt() bool { _, ok := v.ref.(*BigInt); return ok }

// escape must precede showing an operand to anything but quickBig.
func (v Value) escape() {
	if b, ok := v.ref.(*BigInt); ok && b.intermediate {
		b.intermediate = false
	}
}

func (s *bigScratch) recycle(operand *Value) {
	if b, ok := operand.ref.(*BigInt); ok && b.intermediate && s.count < len(s.spent) {
		s.spent[s.count] = b
		s.count++
	}
}

func (s *bigScratch) newIntermediate() *BigInt {
	if s.count == 0 {
		return &BigInt{intermediate: true}
	}
	s.count--
	return s.spent[s.count]
}

// quickBig is arithmetic on plain ints that may pass 64 bits. It returns absent for all that int's methods must see.
func (t *Thread) quickBig(o op.Binary, mode op.Mode, a, b *Value) (result Value) {
	if t.big == nil {
		t.big = new(bigScratch)
	}
	s := t.big
	x, leftOK := asWide(a)
	y, rightOK := asWide(b)
	if leftOK && rightOK && bits.UintSize == 64 {
		if z, ok := x.operate(o, y); ok {
			s.recycle(a)
			s.recycle(b)
			return t.newWide(z, mode)
		}
	}
	if !t.operateInScratch(o, a, b) {
		return Value{}
	}
	s.recycle(a)
	s.recycle(b)
	return t.takeResult(mode)
}

// wideInt is an int from 0 up to 2**128. Hashes and generators written in
// Python multiply 64-bit words and mask or reduce the product, which needs no more.
type wideInt struct{ high, low uint64 }

func asWide(v *Value) (w wideInt, ok bool) {
	b, isBig := v.ref.(*BigInt)
	if !isBig {
		return wideInt{low: v.bits}, v.IsSmallInt() && int64(v.bits) >= 0
	}
	words := b.n.Bits()
	if len(words) == 2 {
		w.high = uint64(words[1])
	}
	w.low = uint64(words[0])
	return w, len(words) <= 2 && b.n.Sign() > 0
}

// operate reports false if the result is not a wideInt, or not easily had.
func (x wideInt) operate(o op.Binary, y wideInt) (z wideInt, ok bool) {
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
		return z, false
	}
	return z, carry == 0
}

type bigIntWith[Words any] struct {
	BigInt
	words Words
}

func (t *Thread) newWide(w wideInt, mode op.Mode) Value {
	if w.high == 0 && int64(w.low) >= 0 {
		return Int64(int64(w.low))
	}
	t.Note(64)
	if mode&op.Intermediate != 0 {
		b := t.big.newIntermediate()
		b.n.SetBits(append(b.n.Bits()[:0], big.Word(w.low), big.Word(w.high)))
		return Ref(b)
	}
	block := &bigIntWith[[2]big.Word]{words: [2]big.Word{big.Word(w.low), big.Word(w.high)}}
	block.n.SetBits(block.words[:])
	return Ref(&block.BigInt)
}

func (s *bigScratch) operand(i int, v *Value) *big.Int {
	if b, ok := v.ref.(*BigInt); ok && len(b.n.Bits()) <= maxQuickWords {
		return &b.n
	} else if v.IsSmallInt() {
		return s.operands[i].SetInt64(v.SmallInt())
	}
	return nil
}

// operateInScratch reports whether it has left `a o b` in the scratch's result.
func (t *Thread) operateInScratch(o op.Binary, a, b *Value) bool {
	s := t.big
	x, y, z := s.operand(0, a), s.operand(1, b), &s.result
	if x == nil || y == nil {
		return false
	}
	n, m := len(x.Bits()), len(y.Bits())
	steps := (n + m) / 8
	switch shift := uint64(b.SmallInt()); {
	case o == op.Add:
		z.Add(x, y)
	case o == op.Sub:
		z.Sub(x, y)
	case o == op.Mul:
		z.Mul(x, y)
		steps += n * m / 16
	case o == op.And:
		z.And(x, y)
	case o == op.Or:
		z.Or(x, y)
	case o == op.Xor:
		z.Xor(x, y)
	case o == op.RShift && b.IsSmallInt() && shift <= maxQuickWords*bits.UintSize:
		z.Rsh(x, uint(shift))
	case o == op.LShift && b.IsSmallInt() && shift <= maxQuickWords*bits.UintSize:
		z.Lsh(x, uint(shift))
	case (o == op.Mod || o == op.FloorDiv) && x.Sign() >= 0 && y.Sign() > 0:
		if o == op.Mod {
			s.unused.QuoRem(x, y, z)
		} else {
			z.QuoRem(x, y, &s.unused)
		}
		steps += max(n-m, 1) * m / 8
	default:
		return false
	}
	t.Owe(steps)
	return true
}

// takeResult returns the scratch's result as an int.
func (t *Thread) takeResult(mode op.Mode) Value {
	n := &t.big.result
	var b *BigInt
	var words []big.Word
	switch source := n.Bits(); {
	case n.IsInt64():
		return Int64(n.Int64())
	case mode&op.Intermediate != 0:
		b = t.big.newIntermediate()
		words = append(b.n.Bits()[:0], source...)
	case len(source) <= 3:
		block := new(bigIntWith[[3]big.Word])
		b, words = &block.BigInt, block.words[:copy(block.words[:], source)]
	default:
		words = make([]big.Word, len(source))
		copy(words, source)
		b = new(BigInt)
	}
	if b.n.SetBits(words); n.Sign() < 0 {
		b.n.Neg(&b.n)
	}
	t.Note(48 + 8*cap(words))
	return Ref(b)
}
