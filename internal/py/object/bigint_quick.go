package object

import (
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/support/op"
)

// maxQuickWords bounds the operands of quickBig, so that no operation on them needs splitting or charging first.
const maxQuickWords = 512

// bigScratch lets an expression of modest ints allocate nothing but its final result.
//
// It overwrites ints, which scripts must never see change. The invariant: an int that is
// marked intermediate is in one temporary register, and exactly one operation will read it.
// The compiler asks for the mark only for such a result, as `a * b` is in `a * b % m`.
// If that operation is quickBig, the int is spent afterwards, and may hold a later result.
// Any other code that could keep the int, such as a class's __radd__, gets it only after escape.
type bigScratch struct {
	operands       [2]big.Int
	result, unused big.Int
	// spent holds, up to count, intermediate results that have been used.
	spent [4]*BigInt
	count int
}

func (v Value) isBigInt() bool { _, ok := v.ref.(*BigInt); return ok }

// escape must precede showing an operand to anything but quickBig.
// It tests before it writes, because constants are shared by sessions that run at once.
func (v Value) escape() {
	if b, ok := v.ref.(*BigInt); ok && b.intermediate {
		b.intermediate = false
		b.complete()
	}
}

// recycle takes an operand that will not be read again. The result must have been computed
// already, since blank may hand the same int back. An int must not be recycled twice.
func (s *bigScratch) recycle(operand *Value) {
	if b, ok := operand.ref.(*BigInt); ok && b.intermediate && s.count < len(s.spent) {
		s.spent[s.count] = b
		s.count++
	}
}

// blank returns an int to hold a result. A spent int is still marked intermediate,
// so only another intermediate result may have it: a final one is always new.
func (s *bigScratch) blank(mode op.Mode) *BigInt {
	if mode&op.Intermediate == 0 || s.count == 0 {
		return &BigInt{intermediate: mode&op.Intermediate != 0}
	}
	s.count--
	return s.spent[s.count]
}

// quickBig is arithmetic on plain ints that may pass 64 bits. It reports false for all that int's methods must see.
func (t *Thread) quickBig(o op.Binary, mode op.Mode, a, b, result *Value) bool {
	x, leftOK := asWide(a)
	y, rightOK := asWide(b)
	var z wideInt
	isWide := leftOK && rightOK && bits.UintSize == 64
	if isWide {
		z, isWide = x.operate(o, y)
	}
	if isWide && z.high|x.high|y.high == 0 {
		*result = Uint64(z.low)
		return true
	}
	if t.big == nil {
		t.big = new(bigScratch)
	}
	if !isWide && !t.operateInScratch(o, a, b) {
		return false
	}
	t.big.recycle(a)
	t.big.recycle(b)
	switch {
	case !isWide:
		*result = t.takeResult(mode)
	case z.high == 0:
		*result = Uint64(z.low)
	default:
		t.Note(bigIntSize)
		wide := t.big.blank(mode)
		wide.setWide(z)
		if !wide.intermediate {
			wide.complete()
		}
		*result = Ref(wide)
	}
	return true
}

func (s *bigScratch) operand(i int, v *Value) *big.Int {
	if b, ok := v.ref.(*BigInt); ok && len(b.n.Bits()) <= maxQuickWords {
		if b.intermediate {
			b.complete()
		}
		return &b.n
	} else if v.isWord() {
		return s.operands[i].SetUint64(v.bits)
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
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	if n.IsUint64() {
		return Uint64(n.Uint64())
	}
	// The words are copied, never shared: the scratch's result is overwritten by the next operation.
	b := t.big.blank(mode)
	if w, ok := wideOf(n); ok {
		b.setWide(w)
		b.complete()
	} else {
		words := b.n.Bits()[:0]
		if cap(words) < len(n.Bits()) {
			words = make([]big.Word, 0, len(n.Bits()))
		}
		if b.n.SetBits(append(words, n.Bits()...)); n.Sign() < 0 {
			b.n.Neg(&b.n)
		}
		b.isWide = false
	}
	t.Note(bigIntSize + 8*cap(b.n.Bits()))
	return Ref(b)
}
