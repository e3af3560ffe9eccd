package hashlib

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

var (
	hashType    = object.NewType("_hashlib.HASH", nil, 0)
	shakeType   = object.NewType("_hashlib.HASHXOF", hashType, 0)
	blake2bType = object.NewType("_blake2.blake2b", nil, 0)
	blake2sType = object.NewType("_blake2.blake2s", nil, 0)
)

type hashObject struct {
	object.Header
	name  string
	state hash.Hash
}

// size follows from the state of each kind of hash: a block of input, and a few words of its own.
func (h *hashObject) size() int { return 64 + 2*h.state.BlockSize() + h.state.Size() }

func (h *hashObject) Type() *object.Type {
	switch h.state.(type) {
	case *shake:
		return shakeType
	case *blake2[uint64]:
		return blake2bType
	case *blake2[uint32]:
		return blake2sType
	}
	return hashType
}

func (h *hashObject) Walk(w *object.Walker) { w.Add(h.size()) }

func newHash(t *thread, name string, state hash.Hash, data value) (value, error) {
	h := &hashObject{name: name, state: state}
	t.Note(h.size())
	if data.Absent() {
		return object.Ref(h), nil
	}
	return object.Ref(h), h.update(t, data)
}

func (h *hashObject) update(t *thread, v value) error {
	if b, ok := v.Object().(*object.Bytes); ok {
		return feed(t, h.state, b.String())
	}
	if v.IsInstance(object.StrType) {
		return object.TypeErrorf("Strings must be encoded before hashing")
	}
	if !object.IsBytesLike(v) {
		return object.TypeErrorf("object supporting the buffer API required")
	}
	data, err := t.BytesOf(v)
	if err != nil {
		return err
	}
	return feed(t, h.state, data)
}

// scratch spares allocating what passes through a hash's interface. It is larger than any block, and holds nothing between calls.
type scratch [256]byte

func (*scratch) Walk(*object.Walker) {}

func scratchOf(t *thread) *scratch { return object.State[scratch](t) }

func feed(t *thread, state hash.Hash, data string) error {
	if len(data) > len(scratch{}) {
		return t.EachBlock(data, func(block []byte) { state.Write(block) })
	}
	room := scratchOf(t)
	state.Write(room[:copy(room[:], data)])
	return t.Spend(len(data) >> 2)
}

func (h *hashObject) clone() (hash.Hash, error) {
	cloner, ok := h.state.(hash.Cloner)
	if !ok {
		return nil, object.ValueErrorf("this build cannot copy a %s hash", h.name)
	}
	return cloner.Clone()
}

func defineHash(d *object.TypeDef) {
	self := object.Self[*hashObject]
	d.Getter("name", func(t *thread, v value) (value, error) { return t.NewASCII(self(v).name), nil })
	d.Getter("digest_size", func(_ *thread, v value) (value, error) { return object.Int(self(v).state.Size()), nil })
	d.Getter("block_size", func(_ *thread, v value) (value, error) { return object.Int(self(v).state.BlockSize()), nil })
	d.Method("update(self, obj, /)", func(t *thread, a []value) (value, error) { return object.None, self(a[0]).update(t, a[1]) })
	d.Method("digest(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewBytes(string(self(a[0]).state.Sum(scratchOf(t)[:0]))), nil
	})
	d.Method("hexdigest(self, /)", func(t *thread, a []value) (value, error) {
		var room [128]byte
		return object.Ref(t.StrOfBytes(hex.AppendEncode(room[:0], self(a[0]).state.Sum(scratchOf(t)[:0])))), nil
	})
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) {
		state, err := self(a[0]).clone()
		if err != nil {
			return value{}, err
		}
		return newHash(t, self(a[0]).name, state, value{})
	})
	if d.Type() == hashType {
		d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
			return t.NewASCII(fmt.Sprintf("<%s %s object @ %#x>", self(a[0]).name, a[0].Type().FullName(), t.ID(a[0]))), nil
		})
	}
}

// shake is a hash of any length, so it has no sum of its own.
type shake struct{ sha3.SHAKE }

func (*shake) Size() int           { return 0 }
func (*shake) Sum(b []byte) []byte { return b }

func (s *shake) Clone() (hash.Cloner, error) { return &shake{s.SHAKE}, nil }

func defineShake(d *object.TypeDef) {
	d.Method("digest(self, /, length)", func(t *thread, a []value) (value, error) {
		digest, err := squeeze(t, a)
		return t.NewBytes(string(digest)), err
	})
	d.Method("hexdigest(self, /, length)", func(t *thread, a []value) (value, error) {
		digest, err := squeeze(t, a)
		return t.NewASCII(hex.EncodeToString(digest)), err
	})
}

func squeeze(t *thread, a []value) ([]byte, error) {
	length, err := t.ToInt(a[1])
	if err != nil {
		return nil, err
	}
	if length < 0 {
		return nil, object.ValueErrorf("negative digest length")
	}
	// The digest, and up to two copies of it in hexadecimal.
	if err := t.Reserve(budget.Product(length, 5)); err != nil {
		return nil, err
	}
	state, _ := object.Self[*hashObject](a[0]).state.(*shake)
	reader, digest := state.SHAKE, make([]byte, length)
	for piece := range slices.Chunk(digest, 1<<14) {
		if err := t.Spend(len(piece) >> 2); err != nil {
			return nil, err
		}
		if _, err := reader.Read(piece); err != nil {
			return nil, err
		}
	}
	return digest, nil
}
