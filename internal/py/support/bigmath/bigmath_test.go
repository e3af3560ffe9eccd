package bigmath

import (
	"context"
	"errors"
	"math/big"
	"math/rand"
	"runtime"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

func number(r *rand.Rand, words int) *big.Int {
	n := new(big.Int).Rand(r, new(big.Int).Lsh(one, uint(words*wordBits)))
	if r.Intn(2) == 0 {
		n.Neg(n)
	}
	return n
}

func expect(t *testing.T, what string, want *big.Int) func(*big.Int, error) {
	return func(got *big.Int, err error) {
		t.Helper()
		if err != nil || got.Cmp(want) != 0 {
			t.Errorf("%s differs from math/big's (error: %v)", what, err)
		}
	}
}

func TestSplitWorkAgreesWithMathBig(t *testing.T) {
	r, b := rand.New(rand.NewSource(1)), budget.New(budget.Limits{})
	for _, size := range [][2]int{{3, 2}, {30000, 25000}, {90000, 3000}} {
		x, y := number(r, size[0]), number(r, size[1])
		product := new(big.Int).Mul(x, y)
		expect(t, "product", product)(Mul(b, x, y))
		// A remainder just short of the divisor makes the truncated estimates too large.
		rest := new(big.Int).Sub(y, big.NewInt(int64(y.Sign())))
		q, remainder, err := DivMod(b, product.Add(product, rest), y)
		expect(t, "quotient", x)(q, err)
		expect(t, "remainder", rest)(remainder, err)
	}
	for _, size := range [][2]int{{2, 1}, {1200, 1199}, {900, 2000}, {3000, 1}} {
		common := number(r, 20)
		x, y := new(big.Int).Mul(number(r, size[0]), common), new(big.Int).Mul(number(r, size[1]), common)
		expect(t, "GCD", new(big.Int).GCD(nil, nil, x, y))(GCD(b, x, y))
		expect(t, "root", new(big.Int).Sqrt(magnitude(x)))(Sqrt(b, magnitude(x)))
		expect(t, "power", new(big.Int).Exp(common, big.NewInt(33), nil))(Pow(b, common, 33))
		modulus := new(big.Int).Add(magnitude(new(big.Int).Mul(x, common)), one)
		expect(t, "inverse", new(big.Int).ModInverse(x, modulus))(ModInverse(b, x, modulus))
		n := big.NewInt(1000)
		expect(t, "modular power", new(big.Int).Exp(y, n, modulus))(ModPow(b, y, n, modulus))
		for _, base := range []int{10, 8, 36} {
			digits, err := AppendDigits(b, nil, x, base)
			if err != nil || string(digits) != magnitude(x).Text(base) {
				t.Fatalf("digits in base %d differ from math/big's (error: %v)", base, err)
			}
			expect(t, "parsed number", magnitude(x))(ParseDigits(b, string(digits), base))
		}
	}
}

// countdown is a context that ends once it has been asked often enough.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestLongWorkNoticesCancellation(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	x, y := magnitude(number(r, 1<<20)), magnitude(number(r, 1<<19))
	for name, work := range map[string]func(b *budget.Budget) (any, error){
		"Mul":          func(b *budget.Budget) (any, error) { return Mul(b, x, y) },
		"Div":          func(b *budget.Budget) (any, error) { return Div(b, x, y) },
		"GCD":          func(b *budget.Budget) (any, error) { return GCD(b, x, y) },
		"Sqrt":         func(b *budget.Budget) (any, error) { return Sqrt(b, x) },
		"Pow":          func(b *budget.Budget) (any, error) { return Pow(b, big.NewInt(3), 1e8) },
		"ModPow":       func(b *budget.Budget) (any, error) { return ModPow(b, y, x, big.NewInt(1e9+7)) },
		"AppendDigits": func(b *budget.Budget) (any, error) { return AppendDigits(b, nil, x, 10) },
	} {
		b := budget.New(budget.Limits{})
		b.Begin(&countdown{context.Background(), 6})
		_, err := work(b)
		b.End()
		if stop := new(budget.Stop); !errors.As(err, &stop) {
			t.Errorf("%s returned %v, want a stop", name, err)
		}
	}
}

func TestOversizedResultsAreRefused(t *testing.T) {
	b := budget.New(budget.Limits{Memory: 1 << 20})
	if _, err := Pow(b, big.NewInt(9), 1e7); !errors.Is(err, budget.ErrMemory) {
		t.Errorf("Pow returned %v", err)
	}
	if _, err := Lsh(b, one, 1<<62); !errors.Is(err, budget.ErrMemory) {
		t.Errorf("Lsh returned %v", err)
	}
}

func TestShortQuotientOfLongOperands(t *testing.T) {
	y := new(big.Int).Lsh(big.NewInt(0x1234567), 8<<20)
	y.Sub(y, one)
	for _, bits := range []uint{0, 1, wordBits, 2 * wordBits, 9 * wordBits} {
		for _, offset := range []int64{-1, 0, 1} {
			x := new(big.Int).Lsh(y, bits)
			x.Add(x, big.NewInt(offset))
			b := budget.New(budget.Limits{})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			q, r, err := DivMod(b, x, y)
			runtime.ReadMemStats(&after)
			if err != nil {
				t.Fatal(err)
			}
			if back := new(big.Int).Mul(q, y); back.Add(back, r).Cmp(x) != 0 || r.Sign() < 0 || r.Cmp(y) >= 0 {
				t.Errorf("(y << %d) + %d is divided wrongly", bits, offset)
			}
			if allocated := int64(after.TotalAlloc - before.TotalAlloc); allocated > 2*b.Charged() {
				t.Errorf("(y << %d) + %d: allocated %d bytes and charged %d", bits, offset, allocated, b.Charged())
			}
		}
	}
}
