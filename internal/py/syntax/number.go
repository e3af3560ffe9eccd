package syntax

import (
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// maxDecimalDigits is Python's default limit on converting decimal text, which is quadratic.
const maxDecimalDigits = 4300

func (p *parser) number() *Constant {
	t := &p.tokens[p.at]
	value, ok := numberValue(strings.ReplaceAll(p.text(t), "_", ""))
	if !ok {
		p.fail(Pos{t.Line, -1, t.Line, -1}, "Exceeds the limit (%d digits) for integer string conversion: value has %d digits; "+
			"use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer literals to avoid decimal conversion limits.",
			maxDecimalDigits, len(p.text(t))-strings.Count(p.text(t), "_"))
	}
	p.next()
	return p.constant(t.Pos, value)
}

// numberValue converts a well-formed literal without underscores. It fails on too many decimal digits.
func numberValue(text string) (value any, ok bool) {
	base, _ := numberBase(text)
	switch {
	case base != 10:
		text = text[len("0x"):]
	case text[len(text)-1]|0x20 == 'j':
		return complex(0, floatValue(text[:len(text)-1])), true
	case strings.ContainsAny(text, ".eE"):
		return floatValue(text), true
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return n, true
	}
	if base != 10 {
		return packDigits(text, bits.TrailingZeros(uint(base))), true
	}
	if len(text) > maxDecimalDigits {
		return nil, false
	}
	return new(big.Int).SetString(text, base)
}

func floatValue(text string) float64 {
	f, _ := strconv.ParseFloat(text, 64) // out of range is infinity, as in Python
	return f
}

// packDigits converts digits of a power-of-two base in linear time.
func packDigits(digits string, bitsPerDigit int) *big.Int {
	packed := make([]byte, len(digits)*bitsPerDigit/8+2)
	for i := range len(digits) {
		bit := i * bitsPerDigit
		shifted := digitValue(digits[len(digits)-1-i]) << (bit % 8)
		at := len(packed) - 1 - bit/8
		packed[at] |= byte(shifted)
		packed[at-1] |= byte(shifted >> 8)
	}
	return new(big.Int).SetBytes(packed)
}
