package base64

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/binascii"
	"github.com/sandboa/sandboa/internal/py/object"
)

// These are the encodings whose digits stand for whole bits.

func encode64(alphabet *binascii.Alphabet) object.Func {
	return func(t *thread, a []value) (value, error) {
		data, err := t.BytesOf(a[0])
		if err != nil {
			return value{}, err
		}
		if len(a) == 1 || a[1].IsNone() {
			return alphabet.EncodeBase64(t, data, false)
		}
		if count, err := t.Len(a[1]); err != nil {
			return value{}, err
		} else if count != 2 {
			return value{}, miscounted(t, a[1])
		}
		pair, err := t.BytesOf(a[1])
		if err == nil && len(pair) != 2 {
			err = object.ValueErrorf("maketrans arguments must have same length")
		}
		if err != nil {
			return value{}, err
		}
		other := *alphabet
		other.Digits[62], other.Digits[63] = pair[0], pair[1]
		return other.EncodeBase64(t, data, false)
	}
}

func decode64(alphabet *binascii.Alphabet) object.Func {
	return func(t *thread, a []value) (value, error) {
		text, err := encoded(t, a[0])
		if err != nil {
			return value{}, err
		}
		chosen := alphabet
		if len(a) > 1 && !a[1].IsNone() {
			pair, err := substitutes(t, a[1], 2)
			if err != nil {
				return value{}, err
			}
			other := *alphabet
			other.Values[pair[0]], other.Values[pair[1]] = 62, 63
			chosen = &other
		}
		strict, err := flag(t, a, 2)
		if err != nil {
			return value{}, err
		}
		return chosen.DecodeBase64(t, text, strict)
	}
}

func encode32(alphabet *binascii.Alphabet) object.Func {
	return func(t *thread, a []value) (value, error) {
		data, err := binary(t, a[0])
		if err != nil {
			return value{}, err
		}
		b := t.NewBuilder()
		out, written := binascii.Room(t, &b, (len(data)+4)/5*8), 0
		if out == nil {
			return b.Bytes()
		}
		var bits, count uint
		for i := range len(data) {
			for bits, count = bits<<8|uint(data[i]), count+8; count >= 5; written++ {
				count -= 5
				out[written] = alphabet.Digits[bits>>count&31]
			}
		}
		if count > 0 {
			out[written] = alphabet.Digits[bits<<(5-count)&31]
			copy(out[written+1:], "======")
		}
		return b.Bytes()
	}
}

// folded returns an alphabet that reads small letters as capitals.
func folded(alphabet binascii.Alphabet) *binascii.Alphabet {
	copy(alphabet.Values['a':'z'+1], alphabet.Values['A':])
	return &alphabet
}

func decode32(alphabet *binascii.Alphabet) object.Func {
	anyCase := folded(*alphabet)
	return func(t *thread, a []value) (value, error) {
		text, err := encoded(t, a[0])
		if err != nil {
			return value{}, err
		}
		if len(text)%8 != 0 {
			return value{}, binascii.Failure("Incorrect padding")
		}
		if len(a) > 2 && !a[2].IsNone() {
			letter, err := substitutes(t, a[2], 1)
			if err == nil {
				err = t.Reserve(2 * len(text))
			}
			if err != nil {
				return value{}, err
			}
			text = strings.NewReplacer("0", "O", "1", letter).Replace(text)
		}
		values := &alphabet.Values
		if fold, err := flag(t, a, 1); err != nil {
			return value{}, err
		} else if fold {
			values = &anyCase.Values
		}
		digits := strings.TrimRight(text, "=")
		b := t.NewBuilder()
		b.Fail(t.SpendBytes(len(text)))
		out, written := binascii.Room(t, &b, len(digits)*5/8), 0
		if out == nil {
			return b.Bytes()
		}
		var bits, count uint
		for i := range len(digits) {
			digit := values[digits[i]]
			if digit < 0 {
				return value{}, binascii.Failure("Non-base32 digit found")
			}
			if bits, count = bits<<5|uint(digit), count+5; count >= 8 {
				count -= 8
				out[written] = byte(bits >> count)
				written++
			}
		}
		if pads := len(text) - len(digits); pads == 2 || pads == 5 || pads > 6 {
			return value{}, binascii.Failure("Incorrect padding")
		}
		return b.Bytes()
	}
}

const hexDigits = numerals + "ABCDEF"

func encode16(t *thread, a []value) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	out := binascii.Room(t, &b, 2*len(data))
	for i := range len(out) / 2 {
		out[2*i], out[2*i+1] = hexDigits[data[i]>>4], hexDigits[data[i]&15]
	}
	return b.Bytes()
}

func decode16(alphabet *binascii.Alphabet) object.Func {
	anyCase := folded(*alphabet)
	return func(t *thread, a []value) (value, error) {
		text, err := encoded(t, a[0])
		if err != nil {
			return value{}, err
		}
		values := &alphabet.Values
		if fold, err := flag(t, a, 1); err != nil {
			return value{}, err
		} else if fold {
			values = &anyCase.Values
		}
		b := t.NewBuilder()
		out := binascii.Room(t, &b, len(text)/2)
		var foreign int8
		for i := range out {
			high, low := values[text[2*i]], values[text[2*i+1]]
			out[i], foreign = byte(high)<<4|byte(low), foreign|high|low
		}
		switch odd := len(text)%2 != 0; {
		case foreign < 0 || odd && values[text[len(text)-1]] < 0:
			b.Fail(binascii.Failure("Non-base16 digit found"))
		case odd:
			b.Fail(binascii.Failure("Odd-length string"))
		}
		return b.Bytes()
	}
}
