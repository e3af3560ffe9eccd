package statistics

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
)

// binary returns v as mantissa * 2**exponent, if it is a finite float or an int of 64 bits.
func binary(v object.Value) (mantissa int64, exponent int, ok bool) {
	switch {
	case v.IsSmallInt():
		return v.SmallInt(), 0, true
	case !v.IsFloat() || math.IsInf(v.Float(), 0) || math.IsNaN(v.Float()):
		return 0, 0, false
	case v.Float() == 0:
		return 0, 0, true
	}
	fraction, exponent := math.Frexp(v.Float())
	mantissa = int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	return mantissa >> zeros, exponent - 53 + zeros, true
}

// binarySums returns (kind, scale, total, squares) for a list that binary accepts all of, and otherwise None.
// The totals are exact, of the values multiplied by scale. squares is 0 unless it is asked for.
func binarySums(t *object.Thread, a []object.Value) (object.Value, error) {
	values, ok := a[0].ExactItems()
	if !ok {
		return object.None, nil
	}
	withSquares, kind, least := a[1].Is(object.True), object.IntType, 0
	for _, v := range values {
		_, exponent, ok := binary(v)
		if err := t.Tick(); err != nil || !ok {
			return object.None, err
		}
		if v.IsFloat() {
			kind, least = object.FloatType, min(least, exponent)
		}
	}
	var total, squares, term, square, shifted big.Int
	for _, v := range values {
		mantissa, exponent, _ := binary(v)
		shift := uint(max(exponent-least, 0))
		if err := t.Spend(2 + int(shift)/128); err != nil {
			return object.Value{}, err
		}
		total.Add(&total, shifted.Lsh(term.SetInt64(mantissa), shift))
		if withSquares {
			squares.Add(&squares, shifted.Lsh(square.Mul(&term, &term), 2*shift))
		}
	}
	scale := new(big.Int).Lsh(big.NewInt(1), uint(-least))
	return t.NewTuple(object.Ref(kind), t.NewInt(scale), t.NewInt(new(big.Int).Set(&total)), t.NewInt(new(big.Int).Set(&squares))), nil
}
