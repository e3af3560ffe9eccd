package decimal

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/sandboa/sandboa/internal/py/support/bigmath"
)

// natural is a coefficient. Three words hold the product of two numbers of the
// default precision, so everyday arithmetic allocates nothing.
type natural struct {
	low, middle, high uint64
	// large holds the number instead if it needs more words. It is never changed.
	large *big.Int
}

const (
	inlineBits   = 192
	inlineDigits = 57
	wordDigits   = 19
)

var tens = func() (powers [inlineDigits + 1]natural) {
	powers[0].low = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].timesWord(10)
	}
	return powers
}()

func word(n uint64) natural { return natural{low: n} }

func naturalOf(n *big.Int) natural {
	if n.BitLen() > inlineBits {
		return natural{large: new(big.Int).SetBits(n.Bits())}
	}
	var words [3]uint64
	for i, w := range n.Bits() {
		words[i*bits.UintSize/64] |= uint64(w) << (i * bits.UintSize % 64)
	}
	return natural{low: words[0], middle: words[1], high: words[2]}
}

func (x natural) big() *big.Int {
	if x.large != nil {
		return x.large
	}
	words, from := make([]big.Word, inlineBits/bits.UintSize), [3]uint64{x.low, x.middle, x.high}
	for i := range words {
		words[i] = big.Word(from[i*bits.UintSize/64] >> (i * bits.UintSize % 64))
	}
	return new(big.Int).SetBits(words)
}

func (x natural) isWord() bool { return x.middle|x.high == 0 && x.large == nil }
func (x natural) isZero() bool { return x.low == 0 && x.isWord() }
func (x natural) isOdd() bool  { return x.low&1 != 0 || x.large != nil && x.large.Bit(0) != 0 }

func (x natural) bitLen() int {
	switch {
	case x.large != nil:
		return x.large.BitLen()
	case x.high != 0:
		return 128 + bits.Len64(x.high)
	case x.middle != 0:
		return 64 + bits.Len64(x.middle)
	}
	return bits.Len64(x.low)
}

func (x natural) cmp(y natural) int {
	switch {
	case x.large != nil || y.large != nil:
		return x.big().Cmp(y.big())
	case x.high != y.high:
		return cmp.Compare(x.high, y.high)
	case x.middle != y.middle:
		return cmp.Compare(x.middle, y.middle)
	}
	return cmp.Compare(x.low, y.low)
}

func (x natural) plus(y natural) natural {
	if x.large == nil && y.large == nil {
		low, carry := bits.Add64(x.low, y.low, 0)
		middle, carry := bits.Add64(x.middle, y.middle, carry)
		if high, carry := bits.Add64(x.high, y.high, carry); carry == 0 {
			return natural{low: low, middle: middle, high: high}
		}
	}
	return naturalOf(new(big.Int).Add(x.big(), y.big()))
}

// minus needs x >= y.
func (x natural) minus(y natural) natural {
	if x.large != nil {
		return naturalOf(new(big.Int).Sub(x.large, y.big()))
	}
	low, borrow := bits.Sub64(x.low, y.low, 0)
	middle, borrow := bits.Sub64(x.middle, y.middle, borrow)
	return natural{low: low, middle: middle, high: x.high - y.high - borrow}
}

// timesWord needs an inline product.
func (x natural) timesWord(y uint64) natural {
	carry, low := bits.Mul64(x.low, y)
	high, middle := bits.Mul64(x.middle, y)
	middle, carry = bits.Add64(middle, carry, 0)
	return natural{low: low, middle: middle, high: high + carry + x.high*y}
}

// overWord needs an inline x.
func (x natural) overWord(y uint64) (q natural, r uint64) {
	if r = x.middle; x.high != 0 || r >= y {
		q.high, r = x.high/y, x.high%y
		q.middle, r = bits.Div64(r, x.middle, y)
	}
	q.low, r = bits.Div64(r, x.low, y)
	return q, r
}

// overTwoWords needs an inline x. Each estimate, from the divisor's leading bits, falls just short.
func (x natural) overTwoWords(y natural) (q, r natural) {
	dropped := uint(y.bitLen() - 63)
	leading := y.shiftedRight(dropped).low + 1
	for x.cmp(y) >= 0 {
		part, _ := x.shiftedRight(dropped).overWord(leading)
		if part.isZero() {
			part.low = 1
		}
		q, x = q.plus(part), x.minus(part.timesInline(y))
	}
	return q, x
}

// shiftedRight needs an inline x and n < 128.
func (x natural) shiftedRight(n uint) natural {
	if n >= 64 {
		x, n = natural{low: x.middle, middle: x.high}, n-64
	}
	return natural{low: x.low>>n | x.middle<<(64-n), middle: x.middle>>n | x.high<<(64-n), high: x.high >> n}
}

// timesInline needs an inline product.
func (x natural) timesInline(y natural) natural {
	product := x.timesWord(y.low)
	if y.isWord() {
		return product
	}
	upper := x.timesWord(y.middle)
	return product.plus(natural{middle: upper.low, high: upper.middle + x.low*y.high})
}

// checked records the failure of big arithmetic. The stand-in result is safe to divide by.
func (c *calc) checked(n *big.Int, err error) *big.Int {
	if err == nil {
		return n
	}
	if c.err == nil {
		c.err = err
	}
	return big.NewInt(1)
}

func (c *calc) bigMul(x, y *big.Int) *big.Int { return c.checked(bigmath.Mul(c.budget, x, y)) }

func (c *calc) bigDivMod(x, y *big.Int) (q, r *big.Int) {
	if c.err != nil {
		return big.NewInt(1), big.NewInt(1)
	}
	q, r, err := bigmath.DivMod(c.budget, x, y)
	return c.checked(q, err), c.checked(r, err)
}

func (c *calc) times(x, y natural) natural {
	if x.large != nil || y.large != nil || x.bitLen()+y.bitLen() > inlineBits {
		return naturalOf(c.bigMul(x.big(), y.big()))
	}
	return x.timesInline(y)
}

func (c *calc) over(x, y natural) (q, r natural) {
	if x.large == nil && y.isWord() && y.low != 0 {
		q, r.low = x.overWord(y.low)
		return q, r
	}
	if x.large == nil && y.high == 0 && y.middle != 0 {
		return x.overTwoWords(y)
	}
	quotient, remainder := c.bigDivMod(x.big(), y.big())
	return naturalOf(quotient), naturalOf(remainder)
}

func (c *calc) tenTo(n int64) natural {
	if n <= inlineDigits {
		return tens[max(n, 0)]
	}
	return naturalOf(c.checked(bigmath.Pow10(c.budget, int(n))))
}

// withZeros returns x * 10**n.
func (c *calc) withZeros(x natural, n int64) natural {
	if n == 0 || x.isZero() {
		return x
	}
	return c.times(x, c.tenTo(n))
}

// withoutZeros removes up to so many trailing zeros from x > 0, and counts them.
func (c *calc) withoutZeros(x natural, most int64) (_ natural, removed int64) {
	twos := bits.TrailingZeros64(x.low)
	if x.low == 0 {
		twos = int(x.big().TrailingZeroBits())
	}
	most = min(most, int64(twos))
	for step := int64(1) << bits.Len64(uint64(max(most, 0))) >> 1; step > 0; step >>= 1 {
		if removed+step > most {
			continue
		}
		if q, lost := c.cut(x, step); lost == nothing {
			x, removed = q, removed+step
		}
	}
	return x, removed
}

// digits counts decimal digits; zero has one.
func (c *calc) digits(x natural) int64 {
	if x.large == nil {
		n := x.bitLen() * 1233 >> 12
		if n == 0 || x.cmp(tens[n]) >= 0 {
			n++
		}
		return int64(n)
	}
	logarithm := bigmath.Log2(x.large) * (math.Ln2 / math.Ln10)
	n := int64(logarithm + 1e-6)
	if n != int64(logarithm-1e-6) && x.cmp(c.tenTo(n)) < 0 {
		return n
	}
	return n + 1
}

// loss says how much of one unit was cut off.
type loss uint8

const (
	nothing loss = iota
	underHalf
	half
	overHalf
)

// lossOf classifies a remainder by its order against half a unit, and by whether anything follows it.
func lossOf(order int, isZero, more bool) loss {
	switch {
	case isZero && !more:
		return nothing
	case order < 0:
		return underHalf
	case order == 0 && !more:
		return half
	}
	return overHalf
}

// cut drops the last n > 0 digits.
func (c *calc) cut(x natural, n int64) (natural, loss) {
	if n > int64(x.bitLen()/3+1) {
		return natural{}, lossOf(-1, x.isZero(), false)
	}
	var rest, more uint64
	if x.bitLen() <= inlineBits+63 && x.large != nil && n > wordDigits && bits.UintSize == 64 {
		// One division brings a product that has a few spare digits back inline.
		words, unit := x.large.Bits(), tens[wordDigits].low
		x = natural{}
		x.high, more = bits.Div64(uint64(words[3]), uint64(words[2]), unit)
		x.middle, more = bits.Div64(more, uint64(words[1]), unit)
		x.low, more = bits.Div64(more, uint64(words[0]), unit)
		n -= wordDigits
	}
	if x.large != nil {
		unit := c.tenTo(n)
		q, r := c.over(x, unit)
		return q, lossOf(r.plus(r).cmp(unit), r.isZero(), false)
	}
	for ; n > wordDigits; n -= wordDigits {
		x, rest = x.overWord(tens[wordDigits].low)
		more |= rest
	}
	x, rest = x.overWord(tens[n].low)
	return x, lossOf(cmp.Compare(rest, tens[n].low/2), rest == 0, more != 0)
}

func (c *calc) lastDigit(x natural) uint64 {
	_, r := c.over(x, word(10))
	return r.low
}

func (c *calc) appendDigits(dst []byte, x natural) []byte {
	switch {
	case x.isWord():
		return strconv.AppendUint(dst, x.low, 10)
	case x.large != nil:
		text, err := bigmath.AppendDigits(c.budget, nil, x.large, 10)
		if c.checked(nil, err); err != nil {
			return append(dst, '1')
		}
		return append(dst, text...)
	}
	const chunk = wordDigits - 1
	q, r := x.overWord(tens[chunk].low)
	var buf [wordDigits]byte
	return append(c.appendDigits(dst, q), strconv.AppendUint(buf[:0], tens[chunk].low+r, 10)[1:]...)
}

// parseDigits reads the ASCII digits of whole and then of fraction.
func (c *calc) parseDigits(whole, fraction string) (x natural) {
	if len(whole)+len(fraction) > inlineDigits {
		return naturalOf(c.checked(bigmath.ParseDigits(c.budget, whole+fraction, 10)))
	}
	for _, part := range [2]string{whole, fraction} {
		for i := range len(part) {
			if digit := uint64(part[i] - '0'); x.low < 1e18 && x.isWord() {
				x.low = x.low*10 + digit
			} else {
				x = x.timesWord(10).plus(word(digit))
			}
		}
	}
	return x
}
