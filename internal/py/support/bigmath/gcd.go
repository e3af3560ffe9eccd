package bigmath

import (
	"math/big"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	// directGCDWords is the largest size at which math/big's quadratic GCD is brief.
	directGCDWords = 800
	// leadingWords is how much of the operands decides one batch of Euclid's steps.
	leadingWords = 32
)

// GCD64 returns the greatest common divisor of two machine words.
func GCD64(x, y uint64) uint64 {
	for y != 0 {
		x, y = y, x%y
	}
	return x
}

// GCD returns the greatest common divisor of x and y, which is never negative.
func GCD(b *budget.Budget, x, y *big.Int) (*big.Int, error) {
	pair := [2]*big.Int{magnitude(x), magnitude(y)}
	if err := shrink(b, &pair, nil); err != nil {
		return nil, err
	}
	return new(big.Int).GCD(nil, nil, pair[0], pair[1]), b.Spend(words(pair[0]) * words(pair[1]))
}

// ModInverse returns the inverse of x modulo m > 0, or nil if there is none.
func ModInverse(b *budget.Budget, x, m *big.Int) (*big.Int, error) {
	_, x, err := DivMod(b, x, m)
	if err != nil {
		return nil, err
	}
	// Throughout, pair[i] is congruent to factors[i] * x.
	pair, factors := [2]*big.Int{m, x}, [2]*big.Int{new(big.Int), big.NewInt(1)}
	if err := shrink(b, &pair, &factors); err != nil {
		return nil, err
	}
	var last row
	last[0], last[1] = new(big.Int), new(big.Int)
	if new(big.Int).GCD(last[0], last[1], pair[0], pair[1]).Cmp(one) != 0 {
		return nil, b.Spend(words(pair[0]) * words(pair[1]))
	}
	inverse, err := last.times(b, &factors)
	if err == nil {
		_, inverse, err = DivMod(b, inverse, m)
	}
	return inverse, err
}

// row is half of a matrix that takes a pair of numbers to one with the same common divisors.
type row [2]*big.Int

func (r row) times(b *budget.Budget, pair *[2]*big.Int) (*big.Int, error) {
	first, err := Mul(b, r[0], pair[0])
	if err != nil {
		return nil, err
	}
	second, err := Mul(b, r[1], pair[1])
	if err != nil {
		return nil, err
	}
	return first.Add(first, second), nil
}

// shrink runs Euclid's algorithm on a pair until math/big can finish it, applying each step to factors too.
func shrink(b *budget.Budget, pair, factors *[2]*big.Int) error {
	for max(words(pair[0]), words(pair[1])) > directGCDWords && pair[0].Sign() != 0 && pair[1].Sign() != 0 {
		rows, err := nextSteps(b, pair[0], pair[1])
		if err != nil {
			return err
		}
		var newPair, newFactors [2]*big.Int
		for i, r := range rows {
			if newPair[i], err = r.times(b, pair); err == nil && factors != nil {
				newFactors[i], err = r.times(b, factors)
			}
			if err != nil {
				return err
			}
			if newPair[i].Sign() < 0 {
				newPair[i].Neg(newPair[i])
				if factors != nil {
					newFactors[i].Neg(newFactors[i])
				}
			}
		}
		*pair = newPair
		if factors != nil {
			*factors = newFactors
		}
	}
	return nil
}

// nextSteps returns the matrix of as many of Euclid's steps as the leading words show, or else of one.
func nextSteps(b *budget.Budget, x, y *big.Int) ([2]row, error) {
	rows := [2]row{{big.NewInt(1), new(big.Int)}, {new(big.Int), big.NewInt(1)}}
	step := func(q *big.Int) {
		for i, entry := range rows[0] {
			entry.Sub(entry, new(big.Int).Mul(q, rows[1][i]))
		}
		rows[0], rows[1] = rows[1], rows[0]
	}
	if x.Cmp(y) < 0 {
		step(new(big.Int))
		return rows, nil
	}
	const enoughWords = leadingWords/2 + 2
	skipped := words(x) - leadingWords
	xTop, _ := split(x, skipped)
	yTop, _ := split(y, skipped)
	if words(yTop) <= enoughWords {
		q, _, err := DivMod(b, x, y)
		if err == nil {
			step(q)
		}
		return rows, err
	}
	for words(yTop) > enoughWords {
		q, r := new(big.Int).QuoRem(xTop, yTop, new(big.Int))
		xTop, yTop = yTop, r
		step(q)
		b.Owe(leadingWords)
	}
	return rows, nil
}
