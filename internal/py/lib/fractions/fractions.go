// Package fractions is Python's fractions module. The class is Python, and its commonest arithmetic and text forms are Go.
package fractions

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed fractions.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "fractions", Source: source}, &object.ModuleSpec{Name: "_fractions", Define: func(d *object.ModuleDef) {
		d.Func("format_ratio(owner, numerator, denominator, spec, /)", formatRatio)
		d.Func("assemble(cls, top, bottom, /)", assemble)
		d.Func("hash_ratio(top, bottom, /)", hashRatio)
		d.Func("reduce(cls, top, bottom, /)", reduce)
		d.Func("sum(cls, a, b, c, d, /)", sumBy(op.Add))
		d.Func("difference(cls, a, b, c, d, /)", sumBy(op.Sub))
		d.Func("product(cls, a, b, c, d, /)", product)
	}})
}

func allows(s *format.Spec) bool {
	zeroPadded := s.ZeroFlag && s.Width > 0
	if s.Kind == 0 {
		return s.Precision < 0 && s.FractionSeparator == 0 && !zeroPadded && !s.NoNegativeZero
	}
	return strings.ContainsRune("eEfFgG%", s.Kind) && s.Precision <= math.MaxInt32 && !(zeroPadded && s.Aligned)
}

func formatRatio(t *thread, a []value) (value, error) {
	text, err := object.StrArgument("__format__() argument", a[3], "")
	if err != nil {
		return value{}, err
	}
	spec, err := format.ParseSpec(t, text, a[0])
	if err != nil || !allows(&spec) {
		return value{}, object.ValueErrorf("Invalid format specifier %s for object of type '%s'", t.Describe(a[3]), a[0].Type().Name)
	}
	numerator, numeratorOK := a[1].AsInt()
	denominator, denominatorOK := a[2].AsInt()
	if !numeratorOK || !denominatorOK || object.IntSign(denominator) <= 0 {
		return value{}, object.TypeErrorf("a ratio of two ints is required")
	}
	r := ratio{t, new(big.Int).Abs(numerator.Big()), denominator.Big()}
	var body []byte
	if spec.Kind == 0 {
		body, err = r.plain(spec)
	} else {
		body, err = r.decimal(&spec)
	}
	b := t.NewBuilder()
	b.Fail(err)
	spec.PlainFill = !spec.ZeroFlag
	spec.WriteReal(&b, object.IntSign(numerator) < 0 && !(spec.NoNegativeZero && len(bytes.Trim(body, "0.%")) == 0), body)
	return b.Str()
}

// ratio is the magnitude of a fraction.
type ratio struct {
	t                      *thread
	numerator, denominator *big.Int
}

func (r ratio) plain(spec format.Spec) ([]byte, error) {
	text, err := bigmath.AppendDigits(&r.t.Budget, nil, r.numerator, 10)
	if err != nil || r.denominator.BitLen() == 1 && !spec.Alternate {
		return text, err
	}
	below, err := bigmath.AppendDigits(&r.t.Budget, nil, r.denominator, 10)
	b := r.t.NewBuilder()
	b.Fail(err)
	spec.Width, spec.Sign = 0, 0
	spec.WriteReal(&b, false, below)
	return append(append(text, '/'), b.Peek()...), b.Err()
}

// digits returns the ratio times 10**places, truncated or rounded half to even.
func (r ratio) digits(places int, round bool) ([]byte, error) {
	budget := &r.t.Budget
	scale, err := bigmath.Pow10(budget, max(places, -places))
	if err == nil && places >= 0 {
		r.numerator, err = bigmath.Mul(budget, r.numerator, scale)
	} else if err == nil {
		r.denominator, err = bigmath.Mul(budget, r.denominator, scale)
	}
	if err != nil {
		return nil, err
	}
	divide := bigmath.DivNearest
	if !round {
		divide = bigmath.Div
	}
	q, err := divide(budget, r.numerator, r.denominator)
	if err != nil {
		return nil, err
	}
	return bigmath.AppendDigits(budget, nil, q, 10)
}

// significant returns so many rounded digits, and the exponent of the first.
func (r ratio) significant(count int) (digits []byte, exponent int, err error) {
	if r.numerator.Sign() == 0 {
		if err := r.t.Charge(count); err != nil {
			return nil, 0, err
		}
		return bytes.Repeat([]byte("0"), count), 0, nil
	}
	places := 2 - int((bigmath.Log2(r.numerator)-bigmath.Log2(r.denominator))*(math.Ln2/math.Ln10))
	if digits, err = r.digits(places, false); err != nil {
		return nil, 0, err
	}
	exponent = len(digits) - 1 - places
	if digits, err = r.digits(count-1-exponent, true); err != nil {
		return nil, 0, err
	}
	return digits[:count], exponent + len(digits) - count, nil
}

func (r ratio) decimal(spec *format.Spec) (digits []byte, err error) {
	places, exponent, suffix := spec.Precision, 0, ""
	if places < 0 {
		places = 6
	}
	kind := spec.Kind | 0x20
	switch kind {
	case 'f':
		digits, err = r.digits(places, true)
	case '%':
		digits, err = r.digits(places+2, true)
		suffix = "%"
	default:
		if kind == 'g' {
			places = max(places, 1) - 1
		}
		if digits, exponent, err = r.significant(places + 1); kind == 'g' && exponent >= -4 && exponent <= places {
			places -= exponent
		} else {
			suffix = fmt.Sprintf("%c%+03d", 'e'-(kind-spec.Kind), exponent)
		}
	}
	if err != nil {
		return nil, err
	}
	digits = append(bytes.Repeat([]byte("0"), max(places+1-len(digits), 0)), digits...)
	whole, fraction := digits[:len(digits)-places], digits[len(digits)-places:]
	if kind == 'g' && !spec.Alternate {
		fraction = bytes.TrimRight(fraction, "0")
	}
	if len(fraction) == 0 && !spec.Alternate {
		return append(whole, suffix...), nil
	}
	return fmt.Appendf(nil, "%s.%s%s", whole, fraction, suffix), nil
}
