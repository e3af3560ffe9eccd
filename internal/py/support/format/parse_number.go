package format

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/libm"
)

// decimalValue returns the value of a decimal digit of any script, or -1.
func decimalValue(r rune) int {
	if !unicode.IsDigit(r) {
		return -1
	}
	// Unicode keeps each script's digits in a run that starts at zero.
	start := r
	for unicode.IsDigit(start - 1) {
		start--
	}
	return int(r-start) % 10
}

// NumericText returns a str with the digits and spaces of other scripts made ASCII, as the number parsers want it.
func NumericText(t *thread, s *object.Str) (string, error) {
	if s.IsASCII() {
		return s.String(), t.SpendBytes(s.Len())
	}
	b := t.NewBuilder()
	for _, r := range object.Runes(s.String()) {
		switch {
		case r <= unicode.MaxASCII:
		case unicode.IsSpace(r):
			r = ' '
		case unicode.IsDigit(r):
			r = '0' + rune(decimalValue(r))
		default:
			r = '?'
		}
		if err := t.Tick(); err != nil {
			return "", err
		}
		b.Byte(byte(r))
	}
	return b.Text()
}

// TrimSpace removes the ASCII white space that may surround a number.
func TrimSpace(text string) string {
	isSpace := func(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// CutSign removes a leading + or -.
func CutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func digitValue(c byte) int {
	if c-'0' <= 9 {
		return int(c - '0')
	}
	if letter := c | 0x20 - 'a'; letter < 26 {
		return int(letter) + 10
	}
	return math.MaxInt
}

// DropUnderscores removes underscores, each of which must stand between two digits of base.
func DropUnderscores(text string, base int) (string, bool) {
	if strings.IndexByte(text, '_') < 0 {
		return text, true
	}
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || digitValue(text[i-1]) >= base || digitValue(text[i+1]) >= base) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

// cutBase removes a prefix such as 0x if it agrees with base, and settles a base of 0.
func cutBase(text string, base int) (string, int) {
	if len(text) >= 2 && text[0] == '0' {
		if named, prefix := radix(rune(text[1] | 0x20)); prefix != "" && (base == 0 || base == named) {
			return strings.TrimPrefix(text[2:], "_"), named
		}
	}
	if base != 0 {
		return text, base
	}
	if strings.HasPrefix(text, "0") && strings.Trim(text, "0_") != "" {
		return "", 10 // C's octal notation is refused
	}
	return text, 10
}

// ParseInt returns int(text, base), or absent if the text is malformed.
func ParseInt(t *thread, text string, base int) (value, error) {
	if err := t.Spend(len(text) >> 3); err != nil {
		return value{}, err
	}
	text, negative := CutSign(TrimSpace(text))
	text, base = cutBase(text, base)
	text, _ = DropUnderscores(text, base)
	if text == "" {
		return value{}, nil
	}
	var n int64
	for i := range len(text) {
		digit := digitValue(text[i])
		if digit >= base {
			return value{}, nil
		}
		n = n*int64(base) + int64(digit)
	}
	if len(text) <= 12 || base <= 10 && len(text) <= 18 {
		if negative {
			n = -n
		}
		return object.Int64(n), nil
	}
	if limit := t.MaxIntDigits; limit > 0 && len(text) > limit && base&(base-1) != 0 {
		return value{}, object.ValueErrorf("Exceeds the limit (%d digits) for integer string conversion: value has %d digits; "+
			"use sys.set_int_max_str_digits() to increase the limit", limit, len(text))
	}
	large, err := bigmath.ParseDigits(&t.Budget, text, base)
	if err != nil {
		return value{}, err
	}
	if negative {
		large.Neg(large)
	}
	return t.NewInt(large), nil
}

// ShortDecimal reads up to 15 digits, with at most a point among them, as
// n / 10**places. places is -1 if there is no point.
func ShortDecimal(text string) (n int64, places int, ok bool) {
	if text == "" || len(text) > 15 || text == "." {
		return 0, 0, false
	}
	places = -1
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			n = n*10 + int64(c-'0')
		case c == '.' && places < 0:
			places = len(text) - 1 - i
		default:
			return 0, 0, false
		}
	}
	return n, places, true
}

// ShortFloat is ParseFloat for the commonest texts, and reports false for the rest.
func ShortFloat(text string) (float64, bool) {
	if text == "inf" {
		return math.Inf(1), true
	}
	text, negative := CutSign(text)
	n, places, ok := ShortDecimal(text)
	// Both numbers are exact, so the one division rounds correctly.
	f := float64(n) / math.Pow10(max(places, 0))
	if negative {
		f = -f
	}
	return f, ok
}

// ParseFloat returns float(text), and whether the text is well formed.
func ParseFloat(text string) (float64, bool) {
	text, _ = DropUnderscores(TrimSpace(text), 10)
	f, size := ScanFloat(text)
	return f, size > 0 && size == len(text)
}

func skipDigits(text string, at int) int {
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	return at
}

// ScanFloat reads the longest float at the start of text. Its size is 0 if there is none.
func ScanFloat(text string) (f float64, size int) {
	unsigned, negative := CutSign(text)
	start := len(text) - len(unsigned)
	end := skipDigits(text, start)
	digits := end - start
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, end+1)
		digits = end - start - 1
	}
	if digits == 0 {
		if f, size = scanFloatName(unsigned); size == 0 {
			return 0, 0
		}
		if negative {
			f = math.Copysign(f, -1)
		}
		return f, start + size
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		exponent, _ := CutSign(text[end+1:])
		if n := skipDigits(exponent, 0); n > 0 {
			end = len(text) - len(exponent) + n
		}
	}
	if end > maxSignificantDigits {
		return parseLongFloat(text[start:end], negative), end
	}
	f, _ = strconv.ParseFloat(text[:end], 64) // out of range is infinity, as in Python
	return f, end
}

// parseLongFloat shortens the text first, as strconv misplaces the point among very many digits.
func parseLongFloat(text string, negative bool) float64 {
	var exponent int64
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, _ = strconv.ParseInt(text[at+1:], 10, 48) // saturates
		text = text[:at]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	exponent += int64(len(digits) - len(fraction))
	if digits = strings.TrimRight(digits, "0"); len(digits) > maxSignificantDigits-10 {
		digits = digits[:maxSignificantDigits-10] + "1"
	}
	f, _ := strconv.ParseFloat("0."+digits+"e"+strconv.FormatInt(exponent, 10), 64)
	if negative {
		return -f
	}
	return f
}

func scanFloatName(text string) (float64, int) {
	for _, name := range [...]string{"infinity", "inf", "nan"} {
		if len(text) < len(name) || !strings.EqualFold(text[:len(name)], name) {
			continue
		}
		if name == "nan" {
			return libm.NaN, len(name)
		}
		return math.Inf(1), len(name)
	}
	return 0, 0
}
