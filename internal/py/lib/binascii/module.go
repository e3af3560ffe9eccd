// Package binascii is Python's binascii module.
package binascii

import (
	_ "embed"
	"hash/crc32"
	"math"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed _binascii_mail.py
	mailSource string
	//go:embed quoted.py
	quotedSource string
)

var (
	errorType      = object.NewExceptionType("binascii.Error", object.ValueError)
	incompleteType = object.NewExceptionType("binascii.Incomplete", object.ExceptionType)
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "binascii", Define: define}, &object.ModuleSpec{Name: "_binascii_mail", Source: mailSource})
	object.RegisterModule(&object.ModuleSpec{Name: "quopri", Source: quotedSource, Unlisted: true})
}

func define(d *object.ModuleDef) {
	d.Doc("Convert between binary data and ASCII.")
	d.Type(errorType, incompleteType)
	d.Func("a2b_base64(data, /, *, strict_mode=False)", decodeBase64)
	d.Func("b2a_base64(data, /, *, newline=True)", encodeBase64)
	d.Func("a2b_hex(hexstr, /)", decodeHex)
	d.Func("unhexlify(hexstr, /)", decodeHex)
	d.Func("b2a_hex(data, sep=?, bytes_per_sep=1)", encodeHex)
	d.Func("hexlify(data, sep=?, bytes_per_sep=1)", encodeHex)
	d.Func("crc32(data, crc=0, /)", CRC32)
	d.Func("crc_hqx(data, crc, /)", Checksum(updateCRC16))
	d.Forward("_binascii_mail", "a2b_qp", "b2a_qp", "a2b_uu", "b2a_uu")
}

// asciiArgument returns the content of a bytes-like object or an ASCII str.
func asciiArgument(t *thread, v value) (string, error) {
	if s, ok := object.As[*object.Str](v); ok {
		if !s.IsASCII() {
			return "", object.ValueErrorf("string argument should contain only ASCII characters")
		}
		return s.String(), nil
	}
	if !object.IsBytesLike(v) {
		return "", object.TypeErrorf("argument should be bytes, buffer or ASCII string, not '%s'", v.TypeName())
	}
	return t.BytesOf(v)
}

func encodeHex(t *thread, a []value) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	hex, err := codec.Hex(t, data, a[1], a[2])
	return t.NewBytes(hex), err
}

func decodeHex(t *thread, a []value) (value, error) {
	digits, err := asciiArgument(t, a[0])
	if err != nil {
		return value{}, err
	}
	if len(digits)%2 != 0 {
		return value{}, object.Errorf(errorType, "Odd-length string")
	}
	b := t.NewBuilder()
	out := Room(t, &b, len(digits)/2)
	for i := range out {
		n := codec.HexDigit(digits[2*i])<<4 | codec.HexDigit(digits[2*i+1])
		if n < 0 {
			return value{}, Failure("Non-hexadecimal digit found")
		}
		out[i] = byte(n)
	}
	return b.Bytes()
}

// CRC32 is the function crc32, which zlib has too.
func CRC32(t *thread, a []value) (value, error) { return checksum(t, a, UpdateCRC32) }

// UpdateCRC32 continues a CRC-32.
func UpdateCRC32(sum uint32, data []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, data) }

// Checksum makes a function of the data and the checksum so far.
func Checksum(update func(uint32, []byte) uint32) object.Func {
	return func(t *thread, a []value) (value, error) { return checksum(t, a, update) }
}

func checksum(t *thread, a []value, update func(uint32, []byte) uint32) (value, error) {
	data, err := t.BytesOf(a[0])
	if err != nil {
		return value{}, err
	}
	start, err := t.Index(a[1])
	if err != nil {
		return value{}, err
	}
	sum := uint32(start.SmallInt())
	if !start.IsSmallInt() {
		sum = uint32(new(big.Int).And(start.Big(), big.NewInt(math.MaxUint32)).Uint64())
	}
	b := t.NewBuilder()
	for first := true; first || data != "" && b.Err() == nil; first = false {
		block := Room(t, &b, min(len(data), 4096))
		sum, data = update(sum, block[:copy(block, data)]), data[len(block):]
		b.Truncate(0)
		t.Owe(len(block) >> 2)
	}
	_, err = b.Text()
	return object.Int64(int64(sum)), err
}

func updateCRC16(sum uint32, data []byte) uint32 {
	const polynomial = 0x1021
	crc := uint16(sum)
	for _, c := range data {
		crc ^= uint16(c) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*polynomial
		}
	}
	return uint32(crc)
}
