package uuid

import (
	"encoding/hex"
	"math/big"

	"github.com/sandboa/sandboa/internal/py/object"
)

const size = 16

// groups are the lengths, in bytes, of the parts that hyphens separate.
var groups = [...]int{4, 2, 2, 2, 6}

// readCanonical returns the number of a str in the form that str() gives, and None for anything else.
func readCanonical(t *object.Thread, a []object.Value) (object.Value, error) {
	s, ok := a[0].Object().(*object.Str)
	if !ok || len(s.String()) != 2*size+len(groups)-1 {
		return object.None, nil
	}
	var raw [size]byte
	text, rest := s.String(), raw[:]
	for _, length := range groups {
		if _, err := hex.Decode(rest, []byte(text[:2*length])); err != nil || len(text) > 2*length && text[2*length] != '-' {
			return object.None, nil
		}
		text, rest = text[min(2*length+1, len(text)):], rest[length:]
	}
	return t.NewInt(new(big.Int).SetBytes(raw[:])), nil
}

// withVersion returns a number, or that of the first bytes of a digest, with the bits of a version and of the usual variant.
func withVersion(t *object.Thread, a []object.Value) (object.Value, error) {
	var raw [size]byte
	if digest, ok := a[0].Object().(*object.Bytes); ok {
		copy(raw[:], digest.String())
	} else if err := fill(&raw, a[0]); err != nil {
		return object.Value{}, err
	}
	version, err := t.ToInt(a[1])
	raw[6], raw[8] = raw[6]&0x0F|byte(version)<<4, raw[8]&0x3F|0x80
	return t.NewInt(new(big.Int).SetBytes(raw[:])), err
}

func fill(raw *[size]byte, v object.Value) error {
	number, ok := v.AsInt()
	if !ok || object.IntSign(number) < 0 || number.Big().BitLen() > 8*size {
		return object.ValueErrorf("int is out of range (need a 128-bit value)")
	}
	number.Big().FillBytes(raw[:])
	return nil
}

// write returns the 32 digits of a number, with hyphens or without.
func write(t *object.Thread, a []object.Value) (object.Value, error) {
	var (
		raw  [size]byte
		room [2*size + len(groups)]byte
	)
	if err := fill(&raw, a[0]); err != nil {
		return object.Value{}, err
	}
	rest, text, hyphens := raw[:], room[:0], a[1].Is(object.True)
	for i, length := range groups {
		if hyphens && i > 0 {
			text = append(text, '-')
		}
		text, rest = hex.AppendEncode(text, rest[:length]), rest[length:]
	}
	return object.Ref(t.StrOfBytes(text)), nil
}
