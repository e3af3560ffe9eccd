// Package hashlib is Python's hashlib module.
package hashlib

import (
	"crypto/md5"  //nolint:gosec // scripts ask for it by name
	"crypto/sha1" //nolint:gosec // likewise
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"crypto/subtle"
	"hash"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

type algorithm struct {
	name string
	new  func() hash.Hash
}

// algorithms ends with those that have no plain function in the module.
var algorithms = [...]algorithm{
	{"md5", md5.New}, {"sha1", sha1.New}, {"sha224", sha256.New224}, {"sha256", sha256.New},
	{"sha384", sha512.New384}, {"sha512", sha512.New},
	{"sha3_224", func() hash.Hash { return sha3.New224() }}, {"sha3_256", func() hash.Hash { return sha3.New256() }},
	{"sha3_384", func() hash.Hash { return sha3.New384() }}, {"sha3_512", func() hash.Hash { return sha3.New512() }},
	{"shake_128", func() hash.Hash { return &shake{*sha3.NewSHAKE128()} }},
	{"shake_256", func() hash.Hash { return &shake{*sha3.NewSHAKE256()} }},
	{"blake2b", blake2b.plain}, {"blake2s", blake2s.plain}, {"sha512_224", sha512.New512_224}, {"sha512_256", sha512.New512_256},
}

const fixedLengths, plainFunctions, guaranteed = 10, 12, 14

var unsupportedError = object.NewExceptionType("_hashlib.UnsupportedDigestmodError", object.ValueError)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "hashlib", Define: define, Init: listAlgorithms},
		&object.ModuleSpec{Name: "_hashlib", Define: func(d *object.ModuleDef) {
			d.Type(hashType, unsupportedError)
			d.Func("compare_digest(a, b, /)", compareDigest)
			d.Func("start_hmac(key, msg, digestmod, /)", startHMAC)
			d.Func("finish_hmac(of_message, of_digest, /)", finishHMAC)
			d.Func("whole_hmac(key, msg, digestmod, /)", wholeHMAC)
		}},
	)
	hashType.Define(defineHash)
	shakeType.Define(defineShake)
	blake2bType.Define(blake2b.define)
	blake2sType.Define(blake2s.define)
}

func define(d *object.ModuleDef) {
	d.Doc("Secure hashes and key derivation.")
	for _, alg := range algorithms[:plainFunctions] {
		d.Func(alg.name+"(data=?, *, usedforsecurity=True, string=?)", func(t *thread, a []value) (value, error) {
			return newHash(t, alg.name, alg.new(), a[0].Or(a[2]))
		})
	}
	d.Type(blake2bType, blake2sType)
	d.Func("new(name, data=?, **kwargs)", newByName)
	d.Func("file_digest(fileobj, digest, /)", fileDigest)
	d.Func("pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None)", pbkdf2HMAC)
	d.Func("scrypt(password, *, salt, n, r, p, maxmem=0, dklen=64)", scryptKey)
}

func listAlgorithms(t *thread, m *object.Module) error {
	names := t.NewList(nil)
	for _, alg := range algorithms {
		names.Items = append(names.Items, t.NewASCII(alg.name))
	}
	for i, attribute := range [...]string{"algorithms_guaranteed", "algorithms_available"} {
		set, err := t.Call(object.Ref(object.SetType), t.NewTuple(names.Items[:[...]int{guaranteed, len(algorithms)}[i]]...))
		if err == nil {
			err = m.Dict().SetName(t, attribute, set)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func find(name value) (algorithm, error) {
	s, ok := object.As[*object.Str](name)
	if !ok {
		return algorithm{}, object.WrongArgument("new() argument 'name'", "str", name)
	}
	for _, alg := range algorithms {
		if alg.name == s.String() {
			return alg, nil
		}
	}
	if s.Len() < 32 {
		plain := strings.NewReplacer("-", "", "_", "", "/", "")
		wanted := plain.Replace(strings.ToLower(s.String()))
		for _, alg := range algorithms {
			if plain.Replace(alg.name) == wanted {
				return alg, nil
			}
		}
	}
	return algorithm{}, object.ValueErrorf("unsupported hash type %s", s)
}

func newByName(t *thread, a []value) (value, error) {
	alg, err := find(a[0])
	if err != nil {
		return value{}, err
	}
	if a[2].Absent() || strings.HasPrefix(alg.name, "sha512_") {
		return newHash(t, alg.name, alg.new(), a[1])
	}
	data := a[1:2]
	if a[1].Absent() {
		data = nil
	}
	return t.CallWith(object.StandardModule("hashlib").Members().GetName(alg.name), data, a[2])
}

var (
	nameRead     = object.StaticStr("read")
	nameReadInto = object.StaticStr("readinto")
	nameUpdate   = object.StaticStr("update")
)

func fileDigest(t *thread, a []value) (h value, err error) {
	if a[1].IsInstance(object.StrType) {
		h, err = newByName(t, []value{a[1], {}, {}})
	} else {
		h, err = t.Call(a[1])
	}
	if err != nil {
		return value{}, err
	}
	t.Keep(h)
	if whole, err := t.OptionalAttr(a[0], t.MakeStr("getbuffer")); err != nil || whole.Present() {
		if err == nil {
			whole, err = t.Call(whole)
		}
		if err == nil {
			_, err = t.CallMethod(h, nameUpdate, whole)
		}
		return h, err
	}
	if binary, err := t.OptionalAttr(a[0], nameReadInto); err != nil {
		return value{}, err
	} else if binary.Absent() {
		return value{}, object.ValueErrorf("'%s' is not a file-like object in binary reading mode.", t.Describe(a[0]))
	}
	for {
		block, err := t.CallMethod(a[0], nameRead, object.Int(1<<18))
		if err != nil {
			return value{}, err
		}
		if more, err := t.Truth(block); !more || err != nil {
			return h, err
		}
		if _, err := t.CallMethod(h, nameUpdate, block); err != nil {
			return value{}, err
		}
	}
}

func compareDigest(t *thread, a []value) (value, error) {
	var texts [2]string
	for i, v := range a {
		var err error
		switch {
		case a[0].IsInstance(object.StrType) && a[1].IsInstance(object.StrType):
			if texts[i] = object.Self[*object.Str](v).String(); !object.IsASCII(texts[i]) {
				err = object.TypeErrorf("comparing strings with non-ASCII characters is not supported")
			}
		case !object.IsBytesLike(a[0]) && !object.IsBytesLike(a[1]):
			err = object.TypeErrorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a[0].TypeName(), a[1].TypeName())
		default:
			texts[i], err = t.BytesOf(v)
		}
		if err == nil {
			err = t.Reserve(len(texts[i]))
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.Bool(subtle.ConstantTimeCompare([]byte(texts[0]), []byte(texts[1])) == 1), nil
}
