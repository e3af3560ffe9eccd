package binascii

import (
	"encoding/base64"

	"github.com/sandboa/sandboa/internal/py/object"
)

func encodeBase64(t *thread, a []value) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	newline, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	b.Grow(base64.StdEncoding.EncodedLen(len(data)) + 1)
	var (
		block   [3 * 64]byte
		encoded [4 * 64]byte
	)
	for data != "" && b.Err() == nil {
		n := copy(block[:], data)
		b.WriteBytes(base64.StdEncoding.AppendEncode(encoded[:0], block[:n]))
		b.Fail(t.Spend(n >> 4))
		data = data[n:]
	}
	if newline {
		b.Byte('\n')
	}
	return b.Bytes()
}

// base64Digits has the value of each digit, and -1 for other characters.
var base64Digits = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for digit, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		values[c] = int8(digit)
	}
	return values
}()

func base64Digit(c byte) int { return int(base64Digits[c]) }

// decodeBase64 is not Go's decoder, because Python's skips foreign characters and words each failure.
func decodeBase64(t *thread, a []value) (value, error) {
	text, err := asciiArgument(t, a[0])
	if err != nil {
		return value{}, err
	}
	strict, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	t.Owe(len(text) >> 2)
	b := t.NewBuilder()
	b.Grow(len(text) / 4 * 3)
	var bits, digits, pads int
	for i := 0; i < len(text); i++ {
		digit := base64Digit(text[i])
		if digits%4 == 0 && pads == 0 && i+3 < len(text) {
			// A character that is no digit makes the group negative.
			if group := digit<<18 | base64Digit(text[i+1])<<12 | base64Digit(text[i+2])<<6 | base64Digit(text[i+3]); group >= 0 {
				b.WriteBytes([]byte{byte(group >> 16), byte(group >> 8), byte(group)})
				digits, i = digits+4, i+3
				continue
			}
		}
		if strict && text[i] == '=' && digits%4 == 1 {
			break
		}
		if strict && (digit < 0 || pads > 0) {
			if problem := strictProblem(text[i], digits, pads); problem != "" {
				return value{}, object.Errorf(errorType, "%s", problem)
			}
		}
		if text[i] == '=' {
			pads++
		}
		if digit < 0 {
			continue
		}
		bits, digits, pads = bits<<6|digit, digits+1, 0
		if digits%4 != 1 {
			b.Byte(byte(bits >> (2 * (-digits & 3))))
		}
	}
	switch {
	case digits%4 == 1:
		return value{}, object.Errorf(errorType,
			"Invalid base64-encoded string: number of data characters (%d) cannot be 1 more than a multiple of 4", digits)
	case pads < -digits&3:
		return value{}, object.Errorf(errorType, "Incorrect padding")
	}
	return b.Bytes()
}

// strictProblem says what is wrong with a character that comes after so many digits and pads, or returns "".
func strictProblem(c byte, digits, pads int) string {
	padded := pads >= -digits&3
	switch {
	case c == '=' && digits == 0:
		return "Leading padding not allowed"
	case c == '=' && padded:
		return "Excess padding not allowed"
	case c == '=':
		return ""
	case base64Digit(c) < 0:
		return "Only base64 data is allowed"
	case padded:
		return "Excess data after padding"
	}
	return "Discontinuous padding not allowed"
}
