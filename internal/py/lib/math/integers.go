package math

import (
	"math"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func defineIntegers(d *object.ModuleDef) {
	d.Func("gcd(*integers)", fold(0, gcd))
	d.Func("lcm(*integers)", fold(1, lcm))
	d.Func("isqrt(n, /)", isqrt)
	d.Func("factorial(n, /)", factorial)
	d.Func("perm(n, k=None, /)", perm)
	d.Func("comb(n, k, /)", comb)
}

func nonNegative(t *thread, v value, complaint string) (value, error) {
	n, err := t.Index(v)
	if err == nil && object.IntSign(n) < 0 {
		err = object.ValueErrorf("%s", complaint)
	}
	return n, err
}

//go:noinline
func fold(start int, combine func(t *thread, x, y value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		result := object.Int(start)
		for _, argument := range a {
			n, err := t.Index(argument)
			if err == nil {
				result, err = combine(t, result, n)
			}
			if err != nil {
				return value{}, err
			}
		}
		return result, t.Spend(len(a))
	}
}

func gcd(t *thread, x, y value) (value, error) {
	if x.IsSmallInt() && y.IsSmallInt() {
		m, n := x.SmallInt(), y.SmallInt()
		return object.Uint64(bigmath.GCD64(uint64(max(m, -m)), uint64(max(n, -n)))), nil
	}
	return t.IntResult(bigmath.GCD(&t.Budget, x.Big(), y.Big()))
}

func lcm(t *thread, x, y value) (value, error) {
	result, err := gcd(t, x, y)
	if err != nil || object.IntSign(result) == 0 {
		return result, err
	}
	if result, err = t.Binary(op.FloorDiv, x, result); err != nil {
		return value{}, err
	}
	if result, err = t.Binary(op.Mul, result, y); err != nil {
		return value{}, err
	}
	return t.Unary(op.Abs, result)
}

func isqrt(t *thread, a []value) (value, error) {
	n, err := nonNegative(t, a[0], "isqrt() argument must be nonnegative")
	switch {
	case err != nil:
		return value{}, err
	case !n.IsSmallInt():
		return t.IntResult(bigmath.Sqrt(&t.Budget, n.Big()))
	}
	root := int64(math.Sqrt(float64(n.SmallInt())))
	if root*root > n.SmallInt() {
		root--
	}
	return object.Int64(root), nil
}

// falling returns n * (n-1) * ... with count factors, all positive.
func falling(t *thread, n value, count int64) (value, error) {
	if count > 64 {
		// The product is at least (n/e) ** count.
		if err := bigmath.Expect(&t.Budget, float64(count)*(bigmath.Log2(n.Big())-math.Log2E)); err != nil {
			return value{}, err
		}
	}
	return fallingPart(t, n, 0, count)
}

// fallingPart multiplies n-i for from <= i < to, by halves so that the operands are of like size.
func fallingPart(t *thread, n value, from, to int64) (value, error) {
	if n.IsSmallInt() && (to-from)*int64(bits.Len64(uint64(n.SmallInt()))) < 64 {
		product := int64(1)
		for i := from; i < to; i++ {
			product *= n.SmallInt() - i
		}
		return object.Int64(product), t.Tick()
	}
	switch to - from {
	case 0:
		return object.Int(1), nil
	case 1:
		return t.Binary(op.Sub, n, object.Int64(from))
	}
	upper, err := fallingPart(t, n, from, (from+to)/2)
	if err != nil {
		return value{}, err
	}
	lower, err := fallingPart(t, n, (from+to)/2, to)
	if err != nil {
		return value{}, err
	}
	return t.Binary(op.Mul, upper, lower)
}

func factorial(t *thread, a []value) (value, error) {
	n, err := nonNegative(t, a[0], "factorial() not defined for negative values")
	if err != nil {
		return value{}, err
	}
	if !n.IsSmallInt() {
		return value{}, object.OverflowErrorf("factorial() argument should not exceed %d", int64(math.MaxInt64))
	}
	return falling(t, n, n.SmallInt())
}

// selection reads the arguments of perm and comb, and returns n - k too.
func selection(t *thread, a []value) (n, k, left value, err error) {
	if n, err = nonNegative(t, a[0], "n must be a non-negative integer"); err == nil {
		k, err = nonNegative(t, a[1], "k must be a non-negative integer")
	}
	if err == nil {
		left, err = t.Binary(op.Sub, n, k)
	}
	return n, k, left, err
}

func perm(t *thread, a []value) (value, error) {
	if a[1].IsNone() {
		return factorial(t, a)
	}
	n, k, left, err := selection(t, a)
	switch {
	case err != nil || object.IntSign(left) < 0:
		return object.Int(0), err
	case !k.IsSmallInt():
		return value{}, object.OverflowErrorf("k must not exceed %d", int64(math.MaxInt64))
	}
	return falling(t, n, k.SmallInt())
}

func comb(t *thread, a []value) (value, error) {
	n, k, left, err := selection(t, a)
	if err != nil || object.IntSign(left) < 0 {
		return object.Int(0), err
	}
	if !k.IsSmallInt() || left.IsSmallInt() && left.SmallInt() < k.SmallInt() {
		k = left
	}
	if !k.IsSmallInt() {
		return value{}, object.OverflowErrorf("min(n - k, k) must not exceed %d", int64(math.MaxInt64))
	}
	if n.IsSmallInt() {
		if count, fits := smallComb(uint64(n.SmallInt()), uint64(k.SmallInt())); fits {
			return object.Uint64(count), nil
		}
	}
	ordered, err := falling(t, n, k.SmallInt())
	if err != nil {
		return value{}, err
	}
	orders, err := falling(t, k, k.SmallInt())
	if err != nil {
		return value{}, err
	}
	return t.Binary(op.FloorDiv, ordered, orders)
}

// smallComb needs k <= n/2, so that the count at least doubles at each step and soon overflows.
func smallComb(n, k uint64) (count uint64, fits bool) {
	count = 1
	for i := uint64(1); i <= k; i++ {
		high, low := bits.Mul64(count, n-k+i)
		if high >= i {
			return 0, false
		}
		count, _ = bits.Div64(high, low, i)
	}
	return count, true
}
