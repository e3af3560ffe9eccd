package object

import (
	"math"
	"math/big"
	"math/bits"
)

const (
	// HashModulus is the prime to which numbers are reduced, so that equal numbers of any type hash alike.
	HashModulus = 1<<61 - 1
	// HashInf is the hash of positive infinity.
	HashInf = 314159

	hashNone = 0xfca86420
	// The seeds are fixed, so that a script's sets iterate alike in every run.
	hashSeed  = 0x9e3779b97f4a7c15
	hashSeed2 = 0xd6e8feb86659fd93
)

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// hashText never returns 0, which marks a hash that is not known yet.
func hashText(s string) uint32 {
	h := hashSeed ^ uint64(len(s))
	var a, b uint64
	switch n := len(s); {
	case n >= 8:
		for rest := s; len(rest) > 16; rest = rest[16:] {
			h = mix(load64(rest)^hashSeed2, load64(rest[8:])^h)
		}
		a, b = load64(s[max(n-16, 0):]), load64(s[n-8:])
	case n >= 4:
		a, b = load32(s), load32(s[n-4:])
	case n > 0:
		a = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	return finishHash(a, b, h)
}

func finishHash(a, b, h uint64) uint32 { return max(uint32(mix(mix(a^hashSeed2, b^h), hashSeed)), 1) }

func signedHash(magnitude uint64, negative bool) int64 {
	h := int64(magnitude)
	if !negative {
		return h
	}
	if h == 1 {
		return -2 // -1 is never a hash
	}
	return -h
}

// HashInt returns hash(n).
func HashInt(n int64) int64 {
	if uint64(n) < HashModulus {
		return n
	}
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	return signedHash(magnitude%HashModulus, n < 0)
}

// HashBigInt returns hash(n).
func HashBigInt(n *big.Int) int64 {
	var remainder uint64
	words := n.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		high, low := remainder>>(64-bits.UintSize), remainder<<(bits.UintSize-1)<<1
		_, remainder = bits.Div64(high, low|uint64(words[i]), HashModulus)
	}
	return signedHash(remainder, n.Sign() < 0)
}

// HashFloat returns hash(f).
func HashFloat(f float64) int64 {
	switch {
	case math.IsInf(f, 0):
		return signedHash(HashInf, f < 0)
	case math.IsNaN(f):
		return int64(math.Float64bits(f) & nanSerialMask)
	}
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	// Modulo 2**61 - 1, multiplying by a power of two is a rotation of 61 bits.
	shift := ((exponent-53)%61 + 61) % 61
	return signedHash((mantissa<<shift|mantissa>>(61-shift))&HashModulus, f < 0)
}

// HashItems returns the hash of a tuple of items: xxHash's round over theirs, as in CPython.
func (t *Thread) HashItems(items []Value) (int64, error) { return t.hashItems(items, 0) }

const prime1, prime2, prime5 = 11400714785074694791, 14029467366897019727, 2870177450012600261

func hashRound(h uint64, item int64) uint64 {
	return bits.RotateLeft64(h+uint64(item)*prime2, 31) * prime1
}

func finishItems(h uint64, count int) int64 {
	if h += uint64(count) ^ (prime5 ^ 3527539); h == math.MaxUint64 {
		return 1546275796
	}
	return int64(h)
}

// PlainHash is Hash for the commonest keys: ints, short strs, and tuples of a few of those. It takes no more than a step.
func (v *Value) PlainHash() (hash int64, ok bool) {
	if s, isStr := v.ref.(*Str); isStr && len(s.s) <= shortText {
		return s.Hash(), true
	}
	tuple, isTuple := v.ref.(*Tuple)
	if !isTuple {
		return HashInt(v.SmallInt()), v.IsSmallInt()
	}
	if len(tuple.Items) > maxPlainItems {
		return 0, false
	}
	h := uint64(prime5)
	for i := range tuple.Items {
		item := &tuple.Items[i]
		if item.IsSmallInt() {
			h = hashRound(h, HashInt(item.SmallInt()))
		} else if s, isStr := item.ref.(*Str); isStr && len(s.s) <= shortText {
			h = hashRound(h, s.Hash())
		} else {
			return 0, false
		}
	}
	return finishItems(h, len(tuple.Items)), true
}

const maxPlainItems = 6

func (t *Thread) hashItems(items []Value, level int) (int64, error) {
	if err := t.Enter(); err != nil {
		return 0, err
	}
	t.Owe(len(items))
	h := uint64(prime5)
	for i := range items {
		item := items[i].SmallInt()
		if s, ok := items[i].ref.(*Str); ok && s.hash != 0 && len(s.s) <= shortText {
			item = int64(s.hash)
		} else if !items[i].IsSmallInt() || uint64(item) >= HashModulus {
			var err error
			if inner, ok := items[i].ref.(*Tuple); ok {
				item, err = t.hashTuple(inner, level+1)
			} else {
				item, err = t.Hash(items[i])
			}
			if err != nil {
				t.Leave()
				return 0, err
			}
		}
		h = hashRound(h, item)
	}
	t.Leave()
	return finishItems(h, len(items)), nil
}

// tupleHashes remembers the hashes of the latest large tuples, which have no room for one. A large
// key that is looked up again and again, as by a cached function, then costs no more than a small one.
type tupleHashes struct {
	last  uint32
	slots [255]struct {
		tuple *Tuple
		hash  int64
	}
}

// rememberedLevels of a key have their hashes remembered: the key, and the tuples in it, such as a cached
// function's arguments. The many rows within those would only push other keys out.
const rememberedLevels = 2

// HashTuple returns hash(tp).
func (t *Thread) HashTuple(tp *Tuple) (int64, error) { return t.hashTuple(tp, 0) }

func (t *Thread) hashTuple(tp *Tuple, level int) (int64, error) {
	const costly = 48
	if tp.hashSlot != 0 && t.hashes != nil {
		if slot := &t.hashes.slots[tp.hashSlot-1]; slot.tuple == tp {
			return slot.hash, nil
		}
	}
	before := t.Steps()
	hash, err := t.hashItems(tp.Items, level)
	if t.Steps()-before >= costly && level < rememberedLevels && err == nil && !tp.Frozen() {
		if t.hashes == nil {
			t.hashes = new(tupleHashes)
		}
		tp.hashSlot = t.hashes.last%uint32(len(t.hashes.slots)) + 1
		slot := &t.hashes.slots[tp.hashSlot-1]
		t.hashes.last, slot.tuple, slot.hash = tp.hashSlot, tp, hash
	}
	return hash, err
}

// IdentityHash returns object.__hash__(v).
func (t *Thread) IdentityHash(v Value) int64 { return t.ID(v) >> 4 }

// Hash returns hash(v).
func (t *Thread) Hash(v Value) (int64, error) {
	switch o := v.ref.(type) {
	case intTag, boolTag:
		return HashInt(v.SmallInt()), nil
	case wordTag:
		return int64(v.bits % HashModulus), nil
	case *Str:
		t.Owe(len(o.s) >> 6) // also pays for comparing with an equal key
		return o.Hash(), nil
	case *Tuple:
		return t.hashTuple(o, 0)
	case floatTag:
		if math.IsNaN(v.Float()) {
			return t.IdentityHash(v), nil
		}
		return HashFloat(v.Float()), nil
	case noneTag:
		return hashNone, nil
	case *Bytes:
		t.Owe(len(o.s) >> 6)
		return o.Hash(), nil
	case *BigInt:
		return HashBigInt(&o.n), t.Spend(len(o.n.Bits()))
	case *Instance:
		if habits := t.habitsOf(o.typ); habits&hashesIdentity != 0 {
			return t.IdentityHash(v), nil
		} else if habits&hashesName != 0 && o.moved == nil {
			if name, ok := o.attrs.GetStr(NameMemberName).ref.(*Str); ok && len(name.s) <= shortText {
				return name.Hash(), nil
			}
		}
	case *Derived:
		if row := t.rowOf(v); row != nil {
			var err error
			if o.rowHash == 0 {
				o.rowHash, err = t.hashItems(row.Items, 0)
			}
			return o.rowHash, err
		}
	}
	hook := t.Lookup(v.Type(), NameHash)
	switch {
	case hook.IsNone():
		return 0, TypeErrorf("unhashable type: '%s'", v.TypeName())
	case hookOwner(hook, NameHash) == ObjectType:
		return t.IdentityHash(v), nil
	}
	result, err := t.callMember(hook, v)
	if err != nil {
		return 0, err
	}
	n, ok := result.AsInt()
	switch {
	case !ok:
		return 0, TypeErrorf("__hash__ method should return an integer")
	case !n.IsSmallInt():
		return HashBigInt(n.Big()), nil
	case n.SmallInt() == -1:
		return -2, nil
	}
	return n.SmallInt(), nil
}
