// Package packed stores Python values as machine numbers, for struct, array and memoryview.
// The native layout is that of 64-bit little-endian Linux on every host.
package packed

import (
	"encoding/binary"
	"errors"
	"math"
	mathbits "math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Kind is how an item's bits are read.
type Kind uint8

// The kinds of item.
const (
	Signed Kind = iota
	Unsigned
	Float
	Bool
	Char
)

// Item is the format of one number.
type Item struct {
	Code      byte
	Kind      Kind
	BigEndian bool
	Size      int
}

// Typed is a buffer whose items are not plain bytes.
type Typed interface {
	object.Buffer
	Item() Item
}

// Byte is the format of the items of bytes.
var Byte = Item{Code: 'B', Kind: Unsigned, Size: 1}

// The failures of Bits, which each caller words in its own way.
var (
	ErrRange = errors.New("value out of range")
	ErrType  = errors.New("value of the wrong type")
)

// Native returns the item for a format character.
func Native(code byte) (Item, bool) {
	item := Item{Code: code}
	switch code {
	case 'b', 'B':
		item.Size = 1
	case 'h', 'H':
		item.Size = 2
	case 'i', 'I':
		item.Size = 4
	case 'l', 'L', 'q', 'Q', 'n', 'N', 'P':
		item.Size = 8
	case 'e':
		item.Kind, item.Size = Float, 2
	case 'f':
		item.Kind, item.Size = Float, 4
	case 'd':
		item.Kind, item.Size = Float, 8
	case '?':
		item.Kind, item.Size = Bool, 1
	case 'c':
		item.Kind, item.Size = Char, 1
	}
	if 'A' <= code && code <= 'Z' {
		item.Kind = Unsigned
	}
	return item, item.Size > 0
}

// Get reads an item's bits from the start of data.
func Get[T string | []byte](item Item, data T) (n uint64) {
	switch item.Size {
	case 1:
		return uint64(data[0])
	case 2:
		n = uint64(data[1])<<8 | uint64(data[0])
	case 4:
		n = uint64(binary.LittleEndian.Uint32([]byte(data[:4])))
	default:
		n = binary.LittleEndian.Uint64([]byte(data[:8]))
	}
	if item.BigEndian {
		return mathbits.ReverseBytes64(n) >> (64 - 8*item.Size)
	}
	return n
}

// Put writes an item's bits at the start of data.
func (item Item) Put(data []byte, n uint64) {
	if item.BigEndian {
		n = mathbits.ReverseBytes64(n) >> (64 - 8*item.Size)
	}
	switch item.Size {
	case 1:
		data[0] = byte(n)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(n))
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(n))
	default:
		binary.LittleEndian.PutUint64(data, n)
	}
}

// PlainBits is Bits for a small int or a float that fits the item as it is. For anything else it reports false.
func (item Item) PlainBits(v *object.Value) (uint64, bool) {
	switch unused := (64 - 8*item.Size) & 63; {
	case v.IsSmallInt():
		n := v.SmallInt()
		return uint64(n), item.Kind == Signed && n<<unused>>unused == n || item.Kind == Unsigned && n >= 0 && uint64(n)<<unused>>unused == uint64(n)
	case v.IsFloat() && item.Kind == Float && unused == 0:
		return math.Float64bits(v.Float()), !math.IsNaN(v.Float())
	}
	return 0, false
}

// Value returns the value that bits stand for.
func (item Item) Value(t *object.Thread, bits uint64) object.Value {
	switch unused := 64 - 8*item.Size; {
	case item.Kind == Signed:
		return object.Int64(int64(bits) << unused >> unused)
	case item.Kind == Unsigned:
		return object.Uint64(bits)
	case item.Kind == Bool:
		return object.Bool(bits != 0)
	case item.Kind == Char:
		return t.NewBytes(string([]byte{byte(bits)}))
	case item.Size == 2:
		return object.Float(fromHalf(bits))
	case item.Size == 4:
		return object.Float(float64(math.Float32frombits(uint32(bits))))
	}
	return object.Float(math.Float64frombits(bits))
}

// Limits returns the least and greatest values of an integer item.
func (item Item) Limits() (least int64, greatest uint64) {
	greatest = math.MaxUint64 >> (64 - 8*item.Size)
	if item.Kind == Signed {
		return ^int64(greatest >> 1), greatest >> 1
	}
	return 0, greatest
}

// Bits converts a value, which may run Python code. A float that is too large gives infinity with ErrRange.
func (item Item) Bits(t *object.Thread, v object.Value) (uint64, error) {
	switch item.Kind {
	case Float:
		f, err := t.ToFloat(v)
		if err != nil {
			return 0, err
		}
		return item.FloatBits(f)
	case Bool:
		yes, err := t.Truth(v)
		return uint64(object.Bool(yes).SmallInt()), err
	case Char:
		b, ok := object.As[*object.Bytes](v)
		if !ok {
			return 0, ErrType
		}
		if len(b.String()) != 1 {
			return 0, ErrRange
		}
		return uint64(b.String()[0]), nil
	default:
	}
	n, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	switch least, greatest := item.Limits(); {
	case n.IsSmallInt() && n.SmallInt() >= least && (n.SmallInt() < 0 || uint64(n.SmallInt()) <= greatest):
		return uint64(n.SmallInt()), nil
	case greatest == math.MaxUint64 && n.Big().IsUint64():
		return n.Big().Uint64(), nil
	}
	return 0, ErrRange
}

// FloatBits is Bits for a number.
func (item Item) FloatBits(f float64) (bits uint64, err error) {
	if math.IsNaN(f) {
		f = math.Copysign(math.Float64frombits(0x7FF8<<48), f) // Go's NaN has a payload, and Python's has none
	}
	rounded := f
	switch item.Size {
	case 2:
		bits = toHalf(f)
		rounded = fromHalf(bits)
	case 4:
		bits, rounded = uint64(math.Float32bits(float32(f))), float64(float32(f))
	default:
		bits = object.FloatBits(f)
	}
	if math.IsInf(rounded, 0) && !math.IsInf(f, 0) {
		err = ErrRange
	}
	return bits, err
}

const (
	halfSign     = 0x8000
	halfInfinity = 0x7C00
	halfNaN      = 0x7E00
)

func fromHalf(bits uint64) float64 {
	var f float64
	switch magnitude := bits &^ halfSign; {
	case magnitude > halfInfinity:
		f = math.NaN()
	case magnitude == halfInfinity:
		f = math.Inf(1)
	case magnitude < 0x400:
		f = math.Ldexp(float64(magnitude), -24)
	default:
		f = math.Ldexp(float64(magnitude&0x3FF|0x400), int(magnitude>>10)-25)
	}
	if bits&halfSign != 0 {
		return -f
	}
	return f
}

func toHalf(f float64) uint64 {
	sign := math.Float64bits(f) >> 48 & halfSign
	switch f = math.Abs(f); {
	case math.IsNaN(f):
		return sign | halfNaN
	case f >= 65520:
		return sign | halfInfinity
	}
	// A significand that rounds up to 2048 carries into the exponent by itself.
	exponent := max(math.Ilogb(f), -14)
	return sign | (uint64(exponent+14)<<10 + uint64(math.RoundToEven(math.Ldexp(f, 10-exponent))))
}
