package hashlib

import (
	"encoding/binary"
	"hash"

	"github.com/sandboa/sandboa/internal/py/object"
)

// These functions serve the module hmac when its hash is one of this module. For any other they return None.

// keyedBy returns the algorithm that a name or a constructor stands for, or nil.
func keyedBy(digest value) *algorithm {
	var name string
	switch o := digest.Object().(type) {
	case *object.Str:
		name = o.String()
	case *object.Builtin:
		if o.Module == "hashlib" {
			name = o.Name
		}
	}
	for i := range algorithms[:fixedLengths] {
		if algorithms[i].name == name {
			return &algorithms[i]
		}
	}
	return nil
}

// keyHashes starts the hash of a message and the hash of its digest.
func keyHashes(t *thread, alg *algorithm, key string) (inner, outer hash.Hash, err error) {
	inner, outer = alg.new(), alg.new()
	pad := scratchOf(t)[:inner.BlockSize()]
	used := copy(pad, key)
	if len(key) > len(pad) {
		if err := feed(t, inner, key); err != nil {
			return nil, nil, err
		}
		used = len(inner.Sum(pad[:0]))
		inner.Reset()
	}
	clear(pad[used:])
	inner.Write(masked(pad, 0x36))
	outer.Write(masked(pad, 0x36^0x5C))
	t.Owe(len(pad) >> 2)
	return inner, outer, nil
}

// masked changes a block, whose size is a multiple of eight.
func masked(block []byte, mask uint64) []byte {
	for rest := block; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(rest)^mask*0x0101010101010101)
	}
	return block
}

// startHMAC returns the two hashes, the size of a digest and that of a block.
func startHMAC(t *thread, a []value) (value, error) {
	alg := keyedBy(a[2])
	if alg == nil || !a[0].IsInstance(object.BytesType) {
		return object.None, nil
	}
	inner, outer, err := keyHashes(t, alg, object.Self[*object.Bytes](a[0]).String())
	if err != nil {
		return value{}, err
	}
	pair := &[...]hashObject{{name: alg.name, state: inner}, {name: alg.name, state: outer}}
	t.Note(2 * pair[0].size())
	if !a[1].IsNone() {
		if err := pair[0].update(t, a[1]); err != nil {
			return value{}, err
		}
	}
	return t.NewTuple(object.Ref(&pair[0]), object.Ref(&pair[1]), object.Int(inner.Size()), object.Int(inner.BlockSize())), nil
}

func finishHMAC(t *thread, a []value) (value, error) {
	inner, _ := a[0].Object().(*hashObject)
	outer, _ := a[1].Object().(*hashObject)
	if inner == nil || outer == nil {
		return object.None, nil
	}
	state, err := outer.clone()
	if err != nil {
		return value{}, err
	}
	return seal(t, inner.state, state), nil
}

func seal(t *thread, inner, outer hash.Hash) value {
	room := scratchOf(t)[:0]
	outer.Write(inner.Sum(room))
	t.Owe(inner.BlockSize() >> 2)
	return t.NewBytes(string(outer.Sum(room)))
}

func wholeHMAC(t *thread, a []value) (value, error) {
	alg := keyedBy(a[2])
	if alg == nil || !a[0].IsInstance(object.BytesType) || !a[1].IsInstance(object.BytesType) {
		return object.None, nil
	}
	inner, outer, err := keyHashes(t, alg, object.Self[*object.Bytes](a[0]).String())
	if err == nil {
		err = feed(t, inner, object.Self[*object.Bytes](a[1]).String())
	}
	if err != nil {
		return value{}, err
	}
	return seal(t, inner, outer), nil
}
