package binascii

import (
	"encoding/binary"
	"sync"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Alphabet has the digits of an encoding, and the value of each, which is -1 for other characters.
type Alphabet struct {
	Digits [128]byte
	Values [256]int8
}

// NewAlphabet takes the digits in order.
func NewAlphabet(digits string) *Alphabet {
	a := new(Alphabet)
	for c := range a.Values {
		a.Values[c] = -1
	}
	for i := range copy(a.Digits[:], digits) {
		a.Values[digits[i]] = int8(i)
	}
	return a
}

// Base64 returns the standard alphabet.
var Base64 = sync.OnceValue(func() *Alphabet {
	return NewAlphabet("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
})

// Failure returns a binascii.Error.
func Failure(message string) error { return object.Errorf(errorType, "%s", message) }

// Room gives an empty builder n bytes, pays for working them out, and returns them to be filled. It returns nil if the builder has failed.
func Room(t *thread, b *object.Builder, n int) []byte {
	if b.Fail(t.Spend(n >> 4)); !b.Grow(n+1) || b.Err() != nil {
		return nil
	}
	b.Truncate(n)
	return b.Peek()
}

func encodeBase64(t *thread, a []value) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	newline, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	return Base64().EncodeBase64(t, data, newline)
}

// EncodeBase64 returns bytes. It is not Go's encoder, which would need a copy of data, and refuses some alphabets.
func (a *Alphabet) EncodeBase64(t *thread, data string, newline bool) (value, error) {
	b := t.NewBuilder()
	out, digits := Room(t, &b, (len(data)+2)/3*4), &a.Digits
	for ; len(data) >= 8 && len(out) >= 8; data, out = data[6:], out[8:] {
		n := binary.BigEndian.Uint64([]byte(data[:8]))
		out[0], out[1], out[2], out[3] = digits[n>>58], digits[n>>52&63], digits[n>>46&63], digits[n>>40&63]
		out[4], out[5], out[6], out[7] = digits[n>>34&63], digits[n>>28&63], digits[n>>22&63], digits[n>>16&63]
	}
	for ; len(out) >= 4; out = out[4:] {
		n, size := uint(0), min(3, len(data))
		for i := range size {
			n |= uint(data[i]) << (16 - 8*i)
		}
		out[0], out[1], out[2], out[3] = digits[n>>18&63], digits[n>>12&63], digits[n>>6&63], digits[n&63]
		for i := size + 1; i < 4; i++ {
			out[i] = '='
		}
		data = data[size:]
	}
	if newline {
		b.Byte('\n')
	}
	return b.Bytes()
}

func decodeBase64(t *thread, a []value) (value, error) {
	text, err := asciiArgument(t, a[0])
	if err != nil {
		return value{}, err
	}
	strict, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	return Base64().DecodeBase64(t, text, strict)
}

// decodeGroups decodes eight digits at a time, as far as there are no other characters, and returns how many times.
func (a *Alphabet) decodeGroups(out []byte, text string) (count int) {
	v := &a.Values
	for ; len(text) >= 8 && len(out) >= 8; text, out, count = text[8:], out[6:], count+1 {
		// A character that is no digit makes its half negative.
		high := int64(v[text[0]])<<18 | int64(v[text[1]])<<12 | int64(v[text[2]])<<6 | int64(v[text[3]])
		low := int64(v[text[4]])<<18 | int64(v[text[5]])<<12 | int64(v[text[6]])<<6 | int64(v[text[7]])
		if high|low < 0 {
			break
		}
		binary.BigEndian.PutUint64(out, uint64(high<<40|low<<16))
	}
	return count
}

// DecodeBase64 returns bytes. It is not Go's decoder, because Python's skips foreign characters and words each failure.
func (a *Alphabet) DecodeBase64(t *thread, text string, strict bool) (value, error) {
	b := t.NewBuilder()
	out := Room(t, &b, len(text)/4*3+4)
	if out == nil {
		return b.Bytes()
	}
	var bits, digits, pads, written int
	for i := 0; i < len(text); i++ {
		if digits%4 == 0 && pads == 0 && i+8 <= len(text) {
			count := a.decodeGroups(out[written:], text[i:])
			if i, digits, written = i+8*count, digits+8*count, written+6*count; i == len(text) {
				break
			}
		}
		digit := int(a.Values[text[i]])
		isPad := digit < 0 && text[i] == '='
		if strict && isPad && digits%4 == 1 {
			break
		}
		if strict && (digit < 0 || pads > 0) {
			if problem := strictProblem(isPad, digit, digits, pads); problem != "" {
				return value{}, Failure(problem)
			}
		}
		if isPad {
			pads++
		}
		if digit < 0 {
			t.Owe(i & 1)
			continue
		}
		bits, digits, pads = bits<<6|digit, digits+1, 0
		if digits%4 != 1 {
			out[written] = byte(bits >> (2 * (-digits & 3)))
			written++
		}
	}
	b.Truncate(written)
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
func strictProblem(isPad bool, digit, digits, pads int) string {
	padded := pads >= -digits&3
	switch {
	case isPad && digits == 0:
		return "Leading padding not allowed"
	case isPad && padded:
		return "Excess padding not allowed"
	case isPad:
		return ""
	case digit < 0:
		return "Only base64 data is allowed"
	case padded:
		return "Excess data after padding"
	}
	return "Discontinuous padding not allowed"
}
