package decimal

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// parse reads a number exactly.
func (c *calc) parse(text string) (x number) {
	c.budget.Owe(len(text) >> 3)
	text, x.negative = format.CutSign(text)
	if text != "" && text[0] > '9' {
		return c.parseName(strings.ToLower(text), x.negative)
	}
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		power, _ := format.CutSign(text[at+1:])
		if power == "" || !isDigits(power) {
			return c.invalid(conversionSyntax)
		}
		x.exponent, _ = strconv.ParseInt(text[at+1:], 10, 63) // saturates beyond every context's range
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole)+len(fraction) == 0 || !isDigits(whole) || !isDigits(fraction) {
		return c.invalid(conversionSyntax)
	}
	x.coefficient, x.exponent = c.parseDigits(whole, fraction), x.exponent-int64(len(fraction))
	return x
}

func (c *calc) parseName(text string, negative bool) number {
	if text == "inf" || text == "infinity" {
		return infinity(negative)
	}
	x := number{kind: quietNaN, negative: negative}
	if text[0] == 's' {
		x.kind, text = signalingNaN, text[1:]
	}
	payload, isNaN := strings.CutPrefix(text, "nan")
	if !isNaN || !isDigits(payload) {
		return c.invalid(conversionSyntax)
	}
	x.coefficient = c.parseDigits(payload, "")
	return x
}

// notation says how to write a finite number.
type notation struct {
	// point counts the digits before the point; it may be outside them.
	point        int64
	marker       byte
	showExponent bool
	showPoint    bool
}

func (c *calc) appendZeros(dst []byte, n int64) []byte {
	if n <= 0 {
		return dst
	}
	if c.checked(nil, c.budget.ChargeItems(int(n), 2)); c.err != nil {
		return dst
	}
	return append(dst, bytes.Repeat([]byte("0"), int(n))...)
}

// appendMagnitude writes x without its sign.
func (c *calc) appendMagnitude(dst []byte, x number, n notation) []byte {
	if x.kind != finite {
		dst = append(dst, [...]string{infinite: "Infinity", signalingNaN: "sNaN", quietNaN: "NaN"}[x.kind]...)
		if x.coefficient.isZero() {
			return dst
		}
		return c.appendDigits(dst, x.coefficient)
	}
	var buf [64]byte
	digits := c.appendDigits(buf[:0], x.coefficient)
	count := int64(len(digits))
	cut := min(max(n.point, 0), count)
	if dst = append(dst, digits[:cut]...); cut == 0 {
		dst = append(dst, '0')
	}
	if dst = c.appendZeros(dst, n.point-count); cut < count || n.showPoint {
		dst = append(c.appendZeros(append(dst, '.'), -n.point), digits[cut:]...)
	}
	if exponent := x.exponent + count - n.point; exponent != 0 || n.showExponent {
		if dst = append(dst, n.marker); exponent >= 0 {
			dst = append(dst, '+')
		}
		dst = strconv.AppendInt(dst, exponent, 10)
	}
	return dst
}

// usualPoint places the point as str does: by an exponent only if the number is tiny or its zeros are not significant.
func (c *calc) usualPoint(x number, engineering bool) int64 {
	first := c.adjusted(x)
	switch {
	case x.exponent <= 0 && first >= -6:
		return first + 1
	case !engineering:
		return 1
	case x.isZero():
		return ((first+2)%3+3)%3 - 1
	}
	return (first%3+3)%3 + 1
}

func (c *calc) appendText(dst []byte, x number, marker byte, engineering bool) []byte {
	if x.negative {
		dst = append(dst, '-')
	}
	return c.appendMagnitude(dst, x, notation{point: c.usualPoint(x, engineering), marker: marker})
}

// toFloat rounds a number that is not a NaN to the nearest float.
func (c *calc) toFloat(x number) float64 {
	if x.kind == finite && x.coefficient.bitLen() <= 53 && x.exponent <= 0 && x.exponent >= -wordDigits {
		f := float64(x.coefficient.low) / float64(tens[-x.exponent].low)
		if x.negative {
			return -f
		}
		return f
	}
	f, _ := format.ScanFloat(string(c.appendText(nil, x, 'e', false)))
	return f
}

// significant rounds x to at most so many digits.
func (c *calc) significant(x number, digits int64) number {
	for c.digits(x.coefficient) > digits && c.err == nil {
		x, _ = c.rescale(x, c.adjusted(x)-digits+1)
	}
	return x
}

// arrange rounds a finite x as a format specification says, and places its point.
func (c *calc) arrange(x number, kind rune, precision int64) (number, int64) {
	switch kind {
	case 'e':
		if precision >= 0 && x.isZero() {
			return x, 1 - precision
		} else if precision >= 0 {
			x = c.significant(x, precision+1)
			x, _ = c.rescale(x, c.adjusted(x)-precision)
		}
		return x, 1
	case 'f':
		if precision >= 0 || x.isZero() && x.exponent > 0 {
			x, _ = c.rescale(x, -max(precision, 0))
		}
		return x, c.adjusted(x) + 1
	}
	if precision >= 0 {
		x = c.significant(x, max(precision, 1))
	}
	return x, c.usualPoint(x, false)
}

func decimalFormat(t *thread, a []value) (value, error) {
	text, err := object.StrArgument("__format__() argument 1", a[1], "")
	if err != nil {
		return value{}, err
	}
	spec, err := format.ParseSpec(t, text, a[0])
	if err != nil || spec.Kind != 0 && !strings.ContainsRune("eEfFgGnN%", spec.Kind) || spec.ZeroFlag && spec.Aligned || spec.Precision > maxPrecision {
		return value{}, object.ValueErrorf("invalid format string")
	}
	ctx, err := current(t)
	if err != nil {
		return value{}, err
	}
	c, x, kind := ctx.start(t), self(a[0]), spec.Kind|0x20
	n := notation{marker: 'e', showExponent: kind == 'e', showPoint: spec.Alternate}
	if spec.Kind == 0 {
		n.marker = ctx.marker()
	} else if kind != spec.Kind {
		n.marker = 'E'
	}
	if kind == '%' {
		kind, x.exponent = 'f', x.exponent+2
	}
	if x.kind == finite {
		x, n.point = c.arrange(x, kind, int64(spec.Precision))
	} else if spec.ZeroFlag {
		spec.Fill, spec.Align = " ", '>'
	}
	var buf [64]byte
	body := c.appendMagnitude(buf[:0], x, n)
	if spec.Kind == '%' {
		body = append(body, '%')
	}
	b := t.NewBuilder()
	b.Fail(c.err)
	spec.PlainFill = !spec.ZeroFlag
	spec.WriteReal(&b, x.negative && !(spec.NoNegativeZero && x.isZero()), body)
	return b.Str()
}
