package base64

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/binascii"
	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	fourSpaces = 0x20202020
	// Ascii85 has the digits from '!' on.
	firstASCII85 = '!'
)

// style85 says how groups of four bytes are written.
type style85 struct {
	digits *[128]byte
	// pad writes the last group in full. zeros and spaces have those groups as one letter.
	pad, zeros, spaces bool
}

func (s style85) encode(t *thread, data string) (value, error) {
	b := t.NewBuilder()
	out, written := binascii.Room(t, &b, (len(data)+3)/4*5), 0
	for ; out != nil && data != ""; data = data[min(4, len(data)):] {
		var group [4]byte
		size := copy(group[:], data)
		if s.pad {
			size = 4
		}
		number := uint32(group[0])<<24 | uint32(group[1])<<16 | uint32(group[2])<<8 | uint32(group[3])
		switch place := out[written:][:5]; {
		case size == 4 && s.zeros && number == 0:
			place[0], size = 'z', 0
		case size == 4 && s.spaces && number == fourSpaces:
			place[0], size = 'y', 0
		default:
			for i := 4; i >= 0; i-- {
				place[i], number = s.digits[number%85], number/85
			}
		}
		written += size + 1
	}
	b.Truncate(written)
	return b.Bytes()
}

func encode85(alphabet *binascii.Alphabet) object.Func {
	return func(t *thread, a []value) (value, error) {
		data, err := binary(t, a[0])
		if err != nil {
			return value{}, err
		}
		style := style85{digits: &alphabet.Digits}
		if style.pad, err = flag(t, a, 1); err != nil {
			return value{}, err
		}
		return style.encode(t, data)
	}
}

func encodeASCII85(t *thread, a []value) (value, error) {
	data, err := binary(t, a[0])
	if err != nil {
		return value{}, err
	}
	var digits [128]byte
	for i := range byte(85) {
		digits[i] = firstASCII85 + i
	}
	return style85{&digits, a[2].Is(object.True), true, a[1].Is(object.True)}.encode(t, data)
}

// writeGroup writes the bytes of a number of up to five digits, and reports whether it is small enough.
func writeGroup(b *object.Builder, number uint64, digits int) bool {
	for range 5 - digits {
		number = number*85 + 84
	}
	group := [...]byte{byte(number >> 24), byte(number >> 16), byte(number >> 8), byte(number)}
	b.WriteBytes(group[:digits-1])
	return number <= math.MaxUint32
}

func decode85(alphabet *binascii.Alphabet, name string) object.Func {
	return func(t *thread, a []value) (value, error) {
		text, err := encoded(t, a[0])
		if err != nil {
			return value{}, err
		}
		b := t.NewBuilder()
		b.Grow(len(text)/5*4 + 4)
		for start := 0; start < len(text) && b.Err() == nil; start += 5 {
			group, number := text[start:min(start+5, len(text))], uint64(0)
			for i := range len(group) {
				digit := alphabet.Values[group[i]]
				if digit < 0 {
					return value{}, object.ValueErrorf("bad %s character at position %d", name, start+i)
				}
				number = number*85 + uint64(digit)
			}
			if !writeGroup(&b, number, len(group)) {
				return value{}, object.ValueErrorf("%s overflow in hunk starting at byte %d", name, start)
			}
			b.Fail(t.Tick())
		}
		return b.Bytes()
	}
}

func decodeASCII85(t *thread, a []value) (value, error) {
	text, err := encoded(t, a[0])
	if err != nil {
		return value{}, err
	}
	if a[2].Is(object.True) {
		if !strings.HasSuffix(text, "~>") {
			return value{}, object.ValueErrorf("Ascii85 encoded byte sequences must end with b'~>'")
		}
		if text == "<~>" { // the two marks overlap
			text = "~>"
		}
		text = strings.TrimPrefix(text[:len(text)-2], "<~")
	}
	b := t.NewBuilder()
	number, digits := uint64(0), 0
	endGroup := func() {
		if !writeGroup(&b, number, digits) {
			b.Fail(object.ValueErrorf("Ascii85 overflow"))
		}
		number, digits = 0, 0
		b.Fail(t.Tick())
	}
	for i := 0; i < len(text) && b.Err() == nil; i++ {
		switch c := text[i]; {
		case c-firstASCII85 < 85:
			if number, digits = number*85+uint64(c-firstASCII85), digits+1; digits == 5 {
				endGroup()
			}
		case c == 'z' || c == 'y' && a[1].Is(object.True):
			if digits > 0 {
				return value{}, object.ValueErrorf("%c inside Ascii85 5-tuple", c)
			}
			if digits = 5; c == 'y' {
				number = fourSpaces
			}
			endGroup()
		default:
			ignored, err := t.Contains(a[3], object.Int(int(c)))
			if b.Fail(err); !ignored {
				b.Fail(object.ValueErrorf("Non-Ascii85 digit found: %c", c))
			}
			b.Fail(t.Tick())
		}
	}
	if digits > 0 {
		endGroup()
	}
	return b.Bytes()
}
