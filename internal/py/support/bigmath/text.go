package bigmath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// directDigits is the longest text that goes to math/big at once; its parser is quadratic.
const directDigits = 8192

// powers holds base ** (directDigits << level), made as they are needed.
type powers struct {
	budget *budget.Budget
	base   int
	levels []*big.Int
}

func (p *powers) at(level int) (power *big.Int, err error) {
	for n := len(p.levels); n <= level; n++ {
		if n == 0 {
			power, err = Pow(p.budget, big.NewInt(int64(p.base)), directDigits)
		} else {
			power, err = Mul(p.budget, p.levels[n-1], p.levels[n-1])
		}
		if err != nil {
			return nil, err
		}
		p.levels = append(p.levels, power)
	}
	return p.levels[level], nil
}

// levelBelow returns the level of the largest power with fewer than so many digits.
func levelBelow(digits int) int { return bits.Len(uint((digits-1)/directDigits)) - 1 }

// AppendDigits appends the digits of |x| in base 10 or a power of two.
func AppendDigits(b *budget.Budget, dst []byte, x *big.Int, base int) ([]byte, error) {
	x = magnitude(x)
	most := int(float64(x.BitLen())/math.Log2(float64(base))) + 1
	if err := b.Charge(2 * most); err != nil {
		return nil, err
	}
	if base != 10 || most <= directDigits {
		return x.Append(dst, base), b.Spend(most / 4)
	}
	defer b.ReleaseTo(b.Reserved())
	if err := prepare(b, words(x), productCost(words(x), words(x))); err != nil {
		return nil, err
	}
	digits := make([]byte, most)
	if err := (&powers{budget: b, base: base}).write(digits, x); err != nil {
		return nil, err
	}
	for digits[0] == '0' {
		digits = digits[1:]
	}
	return append(dst, digits...), nil
}

// write fills field with the digits of x, padded with zeros.
func (p *powers) write(field []byte, x *big.Int) error {
	if len(field) <= directDigits {
		digits := x.Append(nil, p.base)
		padding := len(field) - len(digits)
		for i := range padding {
			field[i] = '0'
		}
		copy(field[padding:], digits)
		return p.budget.Spend(len(field))
	}
	level := levelBelow(len(field))
	power, err := p.at(level)
	if err != nil {
		return err
	}
	high, low, err := divide(p.budget, x, power)
	if err != nil {
		return err
	}
	cut := len(field) - directDigits<<level
	if err := p.write(field[:cut], high); err != nil {
		return err
	}
	return p.write(field[cut:], low)
}

// ParseDigits converts one or more digits, all valid in base.
func ParseDigits(b *budget.Budget, digits string, base int) (*big.Int, error) {
	if err := Charge(b, int(float64(len(digits))*math.Log2(float64(base)))); err != nil {
		return nil, err
	}
	return (&powers{budget: b, base: base}).read(digits)
}

func (p *powers) read(digits string) (*big.Int, error) {
	if len(digits) <= directDigits {
		z, _ := new(big.Int).SetString(digits, p.base)
		return z, p.budget.Spend(len(digits))
	}
	level := levelBelow(len(digits))
	lowDigits := directDigits << level
	high, err := p.read(digits[:len(digits)-lowDigits])
	if err != nil {
		return nil, err
	}
	low, err := p.read(digits[len(digits)-lowDigits:])
	if err != nil {
		return nil, err
	}
	if p.base&(p.base-1) == 0 {
		high.Lsh(high, uint(lowDigits*bits.TrailingZeros(uint(p.base))))
		return high.Add(high, low), nil
	}
	power, err := p.at(level)
	if err == nil {
		high, err = Mul(p.budget, high, power)
	}
	if err != nil {
		return nil, err
	}
	return high.Add(high, low), nil
}
