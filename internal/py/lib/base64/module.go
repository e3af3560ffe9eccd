// Package base64 is Python's base64 module. The framing of lines and files is in Python.
package base64

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/lib/binascii"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

//go:embed base64.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "base64", Source: source, Define: define},
		&object.ModuleSpec{Name: "_base64", Define: func(d *object.ModuleDef) {
			d.Func("to_ascii85(data, foldspaces, pad, /)", encodeASCII85)
			d.Func("from_ascii85(text, foldspaces, adobe, ignorechars, /)", decodeASCII85)
		}},
	)
}

const (
	numerals = "0123456789"
	upper    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower    = "abcdefghijklmnopqrstuvwxyz"
)

func define(d *object.ModuleDef) {
	add := func(signature, doc string, fn object.Func) { d.Func(signature, fn).Doc = doc }
	standard, urlSafe := binascii.Base64(), binascii.NewAlphabet(upper+lower+numerals+"-_")
	urlSafe.Values['+'], urlSafe.Values['/'] = 62, 63
	add("b64encode(s, altchars=None)", "Encode in Base64; altchars stand for + and /.", encode64(standard))
	add("b64decode(s, altchars=None, validate=False)", "Decode Base64, skipping foreign characters unless validate is set.", decode64(standard))
	add("standard_b64encode(s)", "Encode in Base64 with + and /.", encode64(standard))
	add("standard_b64decode(s)", "Decode Base64 with + and /.", decode64(standard))
	add("urlsafe_b64encode(s)", "Encode in Base64 with - and _.", encode64(urlSafe))
	add("urlsafe_b64decode(s)", "Decode Base64 with - and _.", decode64(urlSafe))

	base32, base32Hex := binascii.NewAlphabet(upper+"234567"), binascii.NewAlphabet(numerals+upper[:22])
	add("b32encode(s)", "Encode in Base32.", encode32(base32))
	add("b32decode(s, casefold=False, map01=None)", "Decode Base32. With map01, the digit 0 is read as O, and 1 as that letter.", decode32(base32))
	add("b32hexencode(s)", "Encode in Base32 with the digits 0 to V.", encode32(base32Hex))
	add("b32hexdecode(s, casefold=False)", "Decode Base32 with the digits 0 to V.", decode32(base32Hex))
	add("b16encode(s)", "Encode in upper-case hexadecimal.", encode16)
	add("b16decode(s, casefold=False)", "Decode hexadecimal, which must be upper-case unless casefold is set.", decode16(binascii.NewAlphabet(hexDigits)))

	git := binascii.NewAlphabet(numerals + upper + lower + "!#$%&()*+-;<=>?@^_`{|}~")
	zeroMQ := binascii.NewAlphabet(numerals + lower + upper + ".-:+=^!/*?&<>()[]{}@%$#")
	add("b85encode(b, pad=False)", "Encode in the Base85 of git.", encode85(git))
	add("b85decode(b)", "Decode the Base85 of git.", decode85(git, "base85"))
	add("z85encode(s)", "Encode in the Base85 of ZeroMQ.", encode85(zeroMQ))
	add("z85decode(s)", "Decode the Base85 of ZeroMQ.", decode85(zeroMQ, "z85"))
}

var (
	nameMemoryView = object.StaticStr("memoryview")
	nameToBytes    = object.StaticStr("tobytes")
)

// binary returns the bytes of anything that memoryview takes.
func binary(t *thread, v value) (data string, err error) {
	if !v.IsInstance(object.BytesType) && !v.IsInstance(object.ByteArrayType) {
		if v, err = t.Call(t.Builtins.GetStr(nameMemoryView).Or(object.None), v); err == nil {
			v, err = t.CallMethod(v, nameToBytes)
		}
		if err != nil {
			return "", err
		}
		t.Keep(v)
	}
	return t.BytesOf(v)
}

// encoded is binary that takes an ASCII str too.
func encoded(t *thread, v value) (string, error) {
	if b, ok := v.Object().(*object.Bytes); ok {
		return b.String(), nil
	}
	if s, ok := object.As[*object.Str](v); ok {
		if !s.IsASCII() {
			return "", object.ValueErrorf("string argument should contain only ASCII characters")
		}
		return s.String(), nil
	}
	data, err := binary(t, v)
	if err != nil && object.Matches(err, object.TypeError) {
		err = object.TypeErrorf("argument should be a bytes-like object or ASCII string, not '%s'", v.Type().Name)
	}
	return data, err
}

// flag returns the truth of an argument that some of a family of functions lack.
func flag(t *thread, a []value, position int) (bool, error) {
	if position >= len(a) || a[position].Is(object.False) {
		return false, nil
	}
	return t.Truth(a[position])
}

// substitutes returns the characters of an argument that must have so many.
func substitutes(t *thread, v value, count int) (string, error) {
	text, err := encoded(t, v)
	if err != nil || len(text) == count {
		return text, err
	}
	if v.IsInstance(object.StrType) {
		v = object.Ref(t.ShareBytes(text))
	}
	return "", miscounted(t, v)
}

func miscounted(t *thread, v value) error {
	shown, err := t.Repr(v)
	if err != nil {
		return err
	}
	return object.NewException(object.AssertionError, object.Ref(shown))
}
