package object

import (
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/op"
)

// maxQuickWords bounds the operands of quickBig, so that no operation on them needs splitting or charging first.
const maxQuickWords = 512

// bigScratch lets arithmetic on modest ints allocate nothing but its result.
type bigScratch struct {
	operands       [2]big.Int
	result, unused big.Int
}

func (s *bigScratch) operand(i int, v Value) *big.Int {
	if b, ok := v.ref.(*BigInt); ok && len(b.n.Bits()) <= maxQuickWords {
		return &b.n
	} else if v.IsSmallInt() {
		return s.operands[i].SetInt64(v.SmallInt())
	}
	return nil
}

// quickBig is arithmetic on plain ints that may pass 64 bits. It returns absent for all that int's methods must see.
func (t *Thread) quickBig(o op.Binary, a, b Value) Value {
	if result := t.wideArithmetic(o, a, b); result.Present() {
		return result
	}
	if t.big == nil {
		t.big = new(bigScratch)
	}
	s := t.big
	x, y, z := s.operand(0, a), s.operand(1, b), &s.result
	if x == nil || y == nil {
		return Value{}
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
		return Value{}
	}
	t.Owe(steps)
	return t.copyInt(z)
}

type bigIntWith[Words any] struct {
	BigInt
	words Words
}

func (t *Thread) copyInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	var b *BigInt
	var words []big.Word
	if source := n.Bits(); len(source) <= 3 {
		block := new(bigIntWith[[3]big.Word])
		b, words = &block.BigInt, block.words[:copy(block.words[:], source)]
	} else {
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
