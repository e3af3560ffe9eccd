package hashlib

import (
	"encoding/binary"
	"hash"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// This is RFC 7693 with its whole parameter block. x/crypto has no salt, personalisation or tree fields.

type word interface{ uint32 | uint64 }

// blakeVariant is BLAKE2b or BLAKE2s. width is the size of a word in bytes.
type blakeVariant[W word] struct {
	name          string
	width, rounds int
	rotations     [4]int
}

var (
	blake2b = blakeVariant[uint64]{"blake2b", 8, 12, [4]int{32, 24, 16, 63}}
	blake2s = blakeVariant[uint32]{"blake2s", 4, 10, [4]int{16, 12, 8, 7}}
)

var blakeIV = [8]uint64{
	0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
	0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
}

// blakeSchedule gives the order of the message words in each round, one hexadecimal digit each.
var blakeSchedule = [10]uint64{
	0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
	0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
}

type blake2[W word] struct {
	blakeVariant[W]
	initial, chain [8]W
	block          [128]byte
	filled, size   int
	count          uint64
	lastNode       bool
}

func (v blakeVariant[W]) iv(i int) W { return W(blakeIV[i] >> (64 - 8*v.width)) }

func (v blakeVariant[W]) load(data []byte, i int) W {
	if v.width == 4 {
		return W(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return W(binary.LittleEndian.Uint64(data[8*i:]))
}

func (v blakeVariant[W]) start(parameters []byte) *blake2[W] {
	b := &blake2[W]{blakeVariant: v, size: int(parameters[0])}
	for i := range b.initial {
		b.initial[i] = v.iv(i) ^ v.load(parameters, i)
	}
	b.Reset()
	return b
}

func (v blakeVariant[W]) plain() hash.Hash {
	return v.start((&[64]byte{byte(8 * v.width), 0, 1, 1})[:])
}

func (b *blake2[W]) Reset()         { b.chain, b.filled, b.count = b.initial, 0, 0 }
func (b *blake2[W]) Size() int      { return b.size }
func (b *blake2[W]) BlockSize() int { return 16 * b.width }

func (b *blake2[W]) Clone() (hash.Cloner, error) {
	clone := *b
	return &clone, nil
}

func (b *blake2[W]) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if b.filled == b.BlockSize() {
			b.compress(false)
		}
		n := copy(b.block[b.filled:b.BlockSize()], rest)
		b.filled, rest = b.filled+n, rest[n:]
	}
	return len(data), nil
}

func (b *blake2[W]) Sum(out []byte) []byte {
	last := *b
	clear(last.block[last.filled:])
	last.compress(true)
	for i := range b.size {
		out = append(out, byte(last.chain[i/b.width]>>(i%b.width*8)))
	}
	return out
}

func (b *blake2[W]) compress(final bool) {
	var v, message [16]W
	for i := range 8 {
		v[i], v[i+8] = b.chain[i], b.iv(i)
		message[i], message[i+8] = b.load(b.block[:], i), b.load(b.block[:], i+8)
	}
	bits := 8 * b.width
	b.count, b.filled = b.count+uint64(b.filled), 0
	v[12] ^= W(b.count)
	v[13] ^= W(b.count >> bits)
	if final {
		v[14] = ^v[14]
	}
	if final && b.lastNode {
		v[15] = ^v[15]
	}
	rotate := func(x W, n int) W { return x>>n | x<<(bits-n) }
	for round := range b.rounds {
		order := blakeSchedule[round%len(blakeSchedule)]
		// Four columns, then four diagonals.
		for i := range 8 {
			slant := i / 4
			p, q, r, s := &v[i&3], &v[4+(i+slant)&3], &v[8+(i+2*slant)&3], &v[12+(i+3*slant)&3]
			for half := range 2 {
				*p += *q + message[order>>60]
				*s = rotate(*s^*p, b.rotations[2*half])
				*r += *s
				*q = rotate(*q^*r, b.rotations[2*half+1])
				order <<= 4
			}
		}
	}
	for i := range b.chain {
		b.chain[i] ^= v[i] ^ v[i+8]
	}
}

func (v blakeVariant[W]) define(d *object.TypeDef) {
	defineHash(d)
	d.Value("MAX_DIGEST_SIZE", object.Int(8*v.width))
	d.Value("MAX_KEY_SIZE", object.Int(8*v.width))
	d.Value("SALT_SIZE", object.Int(2*v.width))
	d.Value("PERSON_SIZE", object.Int(2*v.width))
	d.New("(cls, /, data=?, *, key=b'', salt=b'', person=b'', digest_size=?, fanout=1, depth=1, leaf_size=0, "+
		"node_offset=0, node_depth=0, inner_size=0, last_node=False, usedforsecurity=True, string=?)", v.construct)
}

func (v blakeVariant[W]) construct(t *thread, a []value) (value, error) {
	var texts [3]string
	for i, name := range [...]string{"key", "salt", "person"} {
		var err error
		if texts[i], err = t.BytesOf(a[2+i]); err != nil {
			return value{}, err
		}
		if limit := [...]int{8, 2, 2}[i] * v.width; len(texts[i]) > limit {
			return value{}, object.ValueErrorf("maximum %s length is %d bytes", name, limit)
		}
	}
	var block [64]byte
	if err := v.fillNumbers(t, block[:], a[5:12]); err != nil {
		return value{}, err
	}
	key := texts[0]
	block[1] = byte(len(key))
	copy(block[4*v.width:], texts[1])
	copy(block[6*v.width:], texts[2])
	b := v.start(block[:])
	var err error
	if b.lastNode, err = t.Truth(a[12]); err != nil {
		return value{}, err
	}
	if key != "" {
		copy(b.block[:], key)
		b.filled = b.BlockSize()
	}
	return newHash(t, v.name, b, a[1].Or(a[14]))
}

// fillNumbers writes the numeric arguments into the parameter block.
func (v blakeVariant[W]) fillNumbers(t *thread, block []byte, numbers []value) error {
	longest, offsetSize := 8*v.width, 4+v.width/2
	for i, field := range [...]struct {
		name                  string
		at, size, least, most int
	}{
		{"digest_size", 0, 1, 1, longest}, {"fanout", 2, 1, 0, 255}, {"depth", 3, 1, 1, 255},
		{"leaf_size", 4, 4, 0, 1<<32 - 1}, {"node_offset", 8, offsetSize, 0, 1<<min(8*offsetSize, 63) - 1},
		{"node_depth", 8 + offsetSize, 1, 0, 255}, {"inner_size", 9 + offsetSize, 1, 0, longest},
	} {
		n, err := t.ToInt(numbers[i].Or(object.Int(longest)))
		switch inRange := n >= field.least && n <= field.most; {
		case err != nil:
			return err
		case !inRange && i == 0:
			return object.ValueErrorf("digest_size for %s must be between 1 and %d bytes, here it is %d", "B"+strings.TrimPrefix(v.name, "b"), longest, n)
		case !inRange:
			return object.ValueErrorf("%s must be between %d and %d", field.name, field.least, field.most)
		}
		copy(block[field.at:][:field.size], binary.LittleEndian.AppendUint64(nil, uint64(n)))
	}
	return nil
}
