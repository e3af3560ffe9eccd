// Package bigmath is math/big under a budget. One call of math/big cannot be
// interrupted, so each operation here charges for its result first, and splits
// its work into calls of a few milliseconds with a look at the limits between them.
//
// No function changes its operands, and a result may share memory with them.
package bigmath

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	// MaxBits is the size of the largest int, which keeps even a linear operation brief.
	MaxBits = 1 << 30

	wordBits = bits.UintSize
	// maxDirectCost is the most work, in word products, that goes to math/big at once: about 10 ms.
	maxDirectCost = 10_000_000
	// costPerStep is how many word products make one step of the budget.
	costPerStep = 16
	// karatsubaWords is about where math/big stops multiplying word by word.
	karatsubaWords = 40
	// scratchFactor bounds the temporaries of split work, as a multiple of its operands.
	scratchFactor = 5
	// maxDirectDivisor is the most words that math/big divides by. It takes some twenty times as much scratch, however short the quotient.
	maxDirectDivisor = 1 << 13
)

var one = big.NewInt(1)

func words(x *big.Int) int { return len(x.Bits()) }

// Charge accounts for a result of the given number of bits.
func Charge(b *budget.Budget, bitCount int) error {
	if uint(bitCount) > MaxBits {
		return budget.ErrMemory
	}
	return b.Charge(bitCount / 8)
}

// productCost estimates the word products in multiplying n words by m.
func productCost(n, m int) int {
	n, m = max(n, m), min(n, m)
	if m <= karatsubaWords {
		return n * m
	}
	return n * int(karatsubaWords*math.Pow(float64(m)/karatsubaWords, math.Log2(3)-1))
}

// afford refuses work that even a fast machine could not finish in the time left.
func afford(b *budget.Budget, cost int) error { return b.Afford(time.Duration(cost / 2)) }

// prepare reserves the scratch of split work on operands of n words. The caller releases it.
func prepare(b *budget.Budget, n, cost int) error {
	if err := b.Reserve(budget.Product(n, scratchFactor*wordBits/8)); err != nil {
		return err
	}
	return afford(b, cost)
}

// split returns the words of |x| from at upwards, and those below.
func split(x *big.Int, at int) (high, low *big.Int) {
	w := x.Bits()
	at = min(at, len(w))
	return new(big.Int).SetBits(w[at:len(w):len(w)]), new(big.Int).SetBits(w[:at:at])
}

func magnitude(x *big.Int) *big.Int {
	if x.Sign() >= 0 {
		return x
	}
	high, _ := split(x, 0)
	return high
}

// join returns high<<at + low, with at in words.
func join(high, low *big.Int, at int) *big.Int {
	z := new(big.Int).Lsh(high, uint(at*wordBits))
	return z.Add(z, low)
}

// Mul returns x * y.
func Mul(b *budget.Budget, x, y *big.Int) (*big.Int, error) {
	if err := Charge(b, x.BitLen()+y.BitLen()); err != nil {
		return nil, err
	}
	cost := productCost(words(x), words(y))
	if cost <= maxDirectCost {
		return new(big.Int).Mul(x, y), b.Spend(cost / costPerStep)
	}
	defer b.ReleaseTo(b.Reserved())
	if err := prepare(b, words(x)+words(y), cost); err != nil {
		return nil, err
	}
	z, err := karatsuba(b, magnitude(x), magnitude(y))
	if err == nil && x.Sign() != y.Sign() {
		z.Neg(z)
	}
	return z, err
}

func karatsuba(b *budget.Budget, x, y *big.Int) (*big.Int, error) {
	if words(x) < words(y) {
		x, y = y, x
	}
	if cost := productCost(words(x), words(y)); cost <= maxDirectCost {
		return new(big.Int).Mul(x, y), b.Spend(cost / costPerStep)
	}
	half := (words(x) + 1) / 2
	xHigh, xLow := split(x, half)
	yHigh, yLow := split(y, half)
	low, err := karatsuba(b, xLow, yLow)
	if err != nil {
		return nil, err
	}
	if yHigh.Sign() == 0 {
		high, err := karatsuba(b, xHigh, yLow)
		if err != nil {
			return nil, err
		}
		return join(high, low, half), nil
	}
	high, err := karatsuba(b, xHigh, yHigh)
	if err != nil {
		return nil, err
	}
	middle, err := karatsuba(b, new(big.Int).Add(xHigh, xLow), new(big.Int).Add(yHigh, yLow))
	if err != nil {
		return nil, err
	}
	middle.Sub(middle, high).Sub(middle, low)
	return join(join(high, middle, half), low, half), nil
}

func divisionCost(x, y *big.Int) int { return 2 * productCost(max(words(x)-words(y), 0)+1, words(y)) }

// DivMod returns Python's x // y and x % y. y must not be zero.
func DivMod(b *budget.Budget, x, y *big.Int) (q, r *big.Int, err error) {
	if err := Charge(b, x.BitLen()); err != nil {
		return nil, nil, err
	}
	if cost := divisionCost(x, y); cost > maxDirectCost || min(words(x), words(y)) > maxDirectDivisor {
		defer b.ReleaseTo(b.Reserved())
		if err := prepare(b, words(x), cost); err != nil {
			return nil, nil, err
		}
	}
	if q, r, err = divide(b, magnitude(x), magnitude(y)); err != nil {
		return nil, nil, err
	}
	if x.Sign() < 0 {
		r.Neg(r)
	}
	if x.Sign() != y.Sign() {
		q.Neg(q)
		if r.Sign() != 0 {
			q.Sub(q, one)
			r.Add(r, y)
		}
	}
	return q, r, nil
}

// Div returns Python's x // y.
func Div(b *budget.Budget, x, y *big.Int) (*big.Int, error) {
	q, _, err := DivMod(b, x, y)
	return q, err
}

// DivNearest returns x / y rounded half to even, for y > 0.
func DivNearest(b *budget.Budget, x, y *big.Int) (*big.Int, error) {
	q, r, err := DivMod(b, x, y)
	if err != nil {
		return nil, err
	}
	if order := r.Lsh(r, 1).Cmp(y); order > 0 || order == 0 && q.Bit(0) == 1 {
		q.Add(q, one)
	}
	return q, nil
}

// divide divides magnitudes, by halving the quotient until math/big can take it.
func divide(b *budget.Budget, x, y *big.Int) (q, r *big.Int, err error) {
	size, cost := words(x)-words(y), divisionCost(x, y)
	if size < 0 || cost <= maxDirectCost && words(y) <= maxDirectDivisor {
		q, r = new(big.Int).QuoRem(x, y, new(big.Int))
		return q, r, b.Spend(cost / costPerStep)
	}
	if excess := words(y) - size - 2; excess > 0 {
		// The divisor's low words can only make this quotient too large by one.
		xHigh, xLow := split(x, excess)
		yHigh, yLow := split(y, excess)
		if q, r, err = divide(b, xHigh, yHigh); err != nil {
			return nil, nil, err
		}
		owed, err := karatsuba(b, q, yLow)
		if err != nil {
			return nil, nil, err
		}
		r = join(r, xLow, excess)
		for r.Sub(r, owed); r.Sign() < 0; r.Add(r, y) {
			q.Sub(q, one)
		}
		return q, r, nil
	}
	xHigh, xLow := split(x, size/2)
	qHigh, r, err := divide(b, xHigh, y)
	if err != nil {
		return nil, nil, err
	}
	if q, r, err = divide(b, join(r, xLow, size/2), y); err != nil {
		return nil, nil, err
	}
	return join(qHigh, q, size/2), r, nil
}

// Lsh returns x << count, for count >= 0.
func Lsh(b *budget.Budget, x *big.Int, count int) (*big.Int, error) {
	if x.Sign() == 0 {
		return x, nil
	}
	if err := Charge(b, x.BitLen()+count); err != nil {
		return nil, err
	}
	return new(big.Int).Lsh(x, uint(count)), nil
}

// Log2 returns the approximate logarithm of |x|, which must not be zero.
func Log2(x *big.Int) float64 {
	skipped, top := max(words(x)-3, 0), 0.0
	for _, word := range slices.Backward(x.Bits()[skipped:]) {
		top = top*(1<<wordBits) + float64(word)
	}
	return math.Log2(top) + float64(skipped*wordBits)
}

// Expect fails early if a result of about so many bits, built by multiplying, is out of reach.
func Expect(b *budget.Budget, bitCount float64) error {
	if bitCount < 1<<16 {
		return nil
	}
	if err := Charge(b, int(min(bitCount, MaxBits+1))); err != nil {
		return err
	}
	half := int(bitCount) / wordBits / 2
	return afford(b, productCost(half, half))
}

// Pow returns x ** n, for n >= 0.
func Pow(b *budget.Budget, x *big.Int, n int) (*big.Int, error) {
	if n == 0 {
		return big.NewInt(1), nil
	}
	if x.Sign() == 0 {
		return x, nil
	}
	twos := int(x.TrailingZeroBits())
	odd := new(big.Int).Rsh(x, uint(twos))
	if Log2(x)*float64(n) > MaxBits {
		return nil, budget.ErrMemory
	}
	err := Expect(b, Log2(odd)*float64(n))
	z := odd
	for i := bits.Len(uint(n)) - 2; i >= 0 && err == nil; i-- {
		if z, err = Mul(b, z, z); err == nil && n>>i&1 != 0 {
			z, err = Mul(b, z, odd)
		}
	}
	if err != nil || twos == 0 {
		return z, err
	}
	return Lsh(b, z, twos*n)
}

// Pow10 returns 10 ** n, for n >= 0.
func Pow10(b *budget.Budget, n int) (*big.Int, error) { return Pow(b, big.NewInt(10), n) }

// ModPow returns x ** n % m, for n >= 0 and m > 0.
func ModPow(b *budget.Budget, x, n, m *big.Int) (*big.Int, error) {
	_, x, err := DivMod(b, x, m)
	if err != nil {
		return nil, err
	}
	perBit := 2*words(m)*words(m) + 20
	if perBit <= 2*maxDirectCost/max(n.BitLen(), 1) {
		return new(big.Int).Exp(x, n, m), b.Spend(perBit * n.BitLen() / costPerStep)
	}
	z := big.NewInt(1)
	multiply := func(y *big.Int) {
		if z, err = Mul(b, z, y); err == nil {
			_, z, err = DivMod(b, z, m)
		}
	}
	for i := n.BitLen() - 1; i >= 0 && err == nil; i-- {
		b.Owe(1)
		if multiply(z); err == nil && n.Bit(i) != 0 {
			multiply(x)
		}
	}
	return z, err
}

// ModPow64 is ModPow for machine words, with x < m.
func ModPow64(x, n, m uint64) uint64 {
	multiply := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		_, remainder := bits.Div64(high, low, m)
		return remainder
	}
	z := 1 % m
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			z = multiply(z, x)
		}
		x = multiply(x, x)
	}
	return z
}

// Sqrt returns the floor of the square root of x >= 0.
func Sqrt(b *budget.Budget, x *big.Int) (*big.Int, error) {
	if words(x) <= 16 {
		return new(big.Int).Sqrt(x), b.Spend(20 * words(x))
	}
	// The root of the upper half is good to a quarter of the bits, and one Newton step doubles that.
	shift := uint(x.BitLen()/4 - 2)
	root, err := Sqrt(b, new(big.Int).Rsh(x, 2*shift))
	if err != nil {
		return nil, err
	}
	root.Lsh(root, shift)
	q, _, err := DivMod(b, x, root)
	if err != nil {
		return nil, err
	}
	for root.Add(root, q).Rsh(root, 1); ; root.Sub(root, one) {
		if square, err := Mul(b, root, root); err != nil || square.Cmp(x) <= 0 {
			return root, err
		}
	}
}

// Ratio returns x / y rounded to the nearest float, which may be infinite. y must not be zero.
func Ratio(b *budget.Budget, x, y *big.Int) (float64, error) {
	sign := 1.0
	if (x.Sign() < 0) != (y.Sign() < 0) {
		sign = -1
	}
	scale := x.BitLen() - y.BitLen()
	switch {
	case x.Sign() == 0 || scale < -1080:
		return math.Copysign(0, sign), nil
	case scale > 1030:
		return math.Inf(int(sign)), nil
	}
	// Take some 60 bits of the quotient, and let the last one stand for the remainder.
	scale -= 60
	x, y = magnitude(x), magnitude(y)
	if scale > 0 {
		y = new(big.Int).Lsh(y, uint(scale))
	} else {
		x = new(big.Int).Lsh(x, uint(-scale))
	}
	q, r, err := DivMod(b, x, y)
	if err != nil {
		return 0, err
	}
	exact := new(big.Float).SetUint64(q.Uint64() | uint64(r.Sign()))
	f, _ := exact.SetMantExp(exact, scale).Float64()
	return sign * f, nil
}
