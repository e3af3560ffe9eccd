package object

// keyTable holds the keys of a dict in insertion order; the dict holds the
// values, at the same positions.
//
// A shared table has only short str keys and never loses one. Many dicts use
// it at once, each a prefix of it, so records and instances of one shape pay
// for their keys once and an inline cache can stand for a lookup. A private
// table belongs to one dict, and a deleted entry has an absent key.
type keyTable struct {
	Header
	shared bool
	// cached is set once an inline cache relies on the positions. They then
	// only change along with the table's address.
	cached bool
	// forkedAt is the position at which a shared table parts from the one it was copied from.
	forkedAt uint8
	// first is a position before which every entry is deleted.
	first int32
	// filled counts the index slots in use.
	filled  int32
	entries []dictKey
	// index maps hashes to positions plus one. A small table has none, and is scanned.
	index []int32
	forks *[4]*keyTable
	// revivable is the key of a cached table's last entry, if that has just been deleted. It can come back
	// in the same place, so that `except E as e` among the globals does not invalidate their caches.
	revivable *Str
}

type dictKey struct {
	key  Value
	hash int64
}

const (
	keyTableSize = 80
	dictKeySize  = 32

	maxScanned    = 8
	maxSharedKeys = 32
	perturbShift  = 5
)

// shapeCache finds the shared table for a new dict by its first key.
type shapeCache [64]*keyTable

func (c *shapeCache) slot(hash int64) **keyTable { return &c[hash&int64(len(c)-1)] }

func (k *keyTable) len() int {
	if k == nil {
		return 0
	}
	return len(k.entries)
}

func (k *keyTable) walk(w *Walker) {
	if k == nil || !w.First(&k.Header) {
		return
	}
	k.forks = nil // they may be garbage
	w.Add(keyTableSize)
	w.Add(cap(k.entries) * dictKeySize)
	w.Add(4 * len(k.index))
	for i := range k.entries {
		w.Value(k.entries[i].key)
	}
}

func shareable(key Value) bool {
	s, ok := key.ref.(*Str)
	return ok && len(s.s) <= shortText
}

func (e *dictKey) isStr(s *Str) bool {
	own, ok := e.key.ref.(*Str)
	return ok && (own == s || own.s == s.s)
}

// undecided is findStr's answer when another key has the str's hash, and only its __eq__ could tell.
const undecided = -2

// findStr returns the position of a str key, -1 or undecided. It never runs
// Python code: a key of a str subclass counts by its text.
func (k *keyTable) findStr(s *Str, hash int64) int {
	missing := -1
	if k.index == nil {
		for i := range k.entries {
			if e := &k.entries[i]; e.hash == hash {
				if e.isStr(s) || e.isDerivedStr(s) {
					return i
				} else if e.key.Present() {
					missing = undecided
				}
			}
		}
		return missing
	}
	mask := uint64(len(k.index) - 1)
	for slot, perturb := uint64(hash)&mask, uint64(hash); ; slot = (slot*5 + perturb + 1) & mask {
		i := int(k.index[slot]) - 1
		if i < 0 {
			return missing
		}
		if i < len(k.entries) {
			if e := &k.entries[i]; e.hash == hash {
				if e.isStr(s) || e.isDerivedStr(s) {
					return i
				} else if e.key.Present() {
					missing = undecided
				}
			}
		}
		perturb >>= perturbShift
	}
}

func (e *dictKey) isDerivedStr(s *Str) bool {
	own, ok := asWrapped[*Str](e.key)
	return ok && own.s == s.s
}

// add appends an entry, for which there must be room in the index.
func (k *keyTable) add(key Value, hash int64) (probes int) {
	k.entries = append(k.entries, dictKey{key, hash})
	if k.index == nil {
		return 0
	}
	return k.link(len(k.entries) - 1)
}

// link puts a position in the index, in the first slot that is empty or stands for a deleted entry.
func (k *keyTable) link(position int) (probes int) {
	hash := uint64(k.entries[position].hash)
	mask := uint64(len(k.index) - 1)
	for slot, perturb := hash&mask, hash; ; slot = (slot*5 + perturb + 1) & mask {
		i := int(k.index[slot]) - 1
		if i < 0 {
			k.filled++
		}
		if i < 0 || i >= position || k.entries[i].key.Absent() {
			k.index[slot] = int32(position + 1)
			return probes
		}
		perturb >>= perturbShift
		probes++
	}
}

// indexSize returns the slots for a table of n entries, at most two thirds full.
func indexSize(n int) int {
	if n <= maxScanned {
		return 0
	}
	size := 16
	for size*2 < n*3 {
		size *= 2
	}
	return size
}

// reindex builds an index with room for as many entries as the table can hold.
func (k *keyTable) reindex() (probes int) {
	k.index, k.filled = nil, 0
	size := indexSize(cap(k.entries))
	if size == 0 {
		return 0
	}
	index, mask := make([]int32, size), uint64(size-1)
	for position := range k.entries {
		e := &k.entries[position]
		if e.key.Absent() {
			continue
		}
		slot, perturb := uint64(e.hash)&mask, uint64(e.hash)
		for index[slot] != 0 {
			perturb >>= perturbShift
			slot = (slot*5 + perturb + 1) & mask
			probes++
		}
		index[slot] = int32(position + 1)
		k.filled++
	}
	k.index = index
	return probes + len(k.entries)
}

func (k *keyTable) isFull() bool {
	return len(k.entries) == cap(k.entries) || k.index != nil && int(k.filled)*4 >= len(k.index)*3
}

func (t *Thread) chargeKeys(capacity int) error {
	if capacity <= maxScanned {
		t.Note(keyTableSize + capacity*dictKeySize)
		t.Owe(capacity)
		return nil
	}
	if err := t.ChargeItems(capacity, dictKeySize); err != nil {
		return err
	}
	return t.Charge(keyTableSize + 4*indexSize(capacity))
}

type keyTableWith[Entries any] struct {
	keyTable
	room Entries
}

// copyKeys makes a table of the live ones among some entries, with the given capacity.
func (t *Thread) copyKeys(entries []dictKey, capacity int) (*keyTable, error) {
	if err := t.chargeKeys(max(capacity, 4)); err != nil {
		return nil, err
	}
	var k *keyTable
	if capacity <= 4 {
		block := new(keyTableWith[[4]dictKey])
		k, block.entries = &block.keyTable, block.room[:0]
	} else if capacity <= maxScanned {
		block := new(keyTableWith[[maxScanned]dictKey])
		k, block.entries = &block.keyTable, block.room[:0]
	} else {
		k = &keyTable{entries: make([]dictKey, 0, capacity)}
	}
	for i := range entries {
		if entries[i].key.Present() {
			k.entries = append(k.entries, entries[i])
		}
	}
	t.Owe(k.reindex())
	return k, nil
}

// grow enlarges a table without moving any entry.
func (k *keyTable) grow(t *Thread, capacity int) error {
	if err := t.chargeKeys(capacity); err != nil {
		return err
	}
	old := k.entries
	k.entries = append(make([]dictKey, 0, capacity), old...)
	if cap(old) <= maxScanned {
		clear(old) // it may be part of the table's own allocation
	}
	if indexSize(capacity) != len(k.index) || k.isFull() {
		t.Owe(k.reindex())
	}
	return nil
}

func grownCapacity(n int) int {
	switch {
	case n >= 1<<16:
		return n + n/2
	case n >= maxScanned && n <= 1<<10:
		return indexSize(2*n) * 2 / 3 // all that the index has room for
	}
	return max(2*n, 4)
}

// startingKeys returns the table for an empty dict that is about to get a key, and expects so many in all.
func (t *Thread) startingKeys(key Value, hash int64, expected int) (*keyTable, error) {
	if !shareable(key) {
		return t.copyKeys(nil, expected)
	}
	if t.shapes == nil {
		t.shapes = new(shapeCache)
	}
	slot := t.shapes.slot(hash)
	if k := *slot; k != nil && k.has(0, key, hash) {
		return k, nil
	}
	k, err := t.copyKeys(nil, expected)
	if err == nil {
		k.shared, *slot = true, k
	}
	return k, err
}

// has reports whether a shared table has a key at a position.
func (k *keyTable) has(position int, key Value, hash int64) bool {
	s, ok := key.ref.(*Str)
	return ok && position < len(k.entries) && k.entries[position].hash == hash && k.entries[position].isStr(s)
}

// branch returns the table for a dict that has the first n keys of the shared
// table k and gets a key that k does not have next. The result either has that
// key at position n, or ends there.
func (k *keyTable) branch(t *Thread, n int, key Value, hash int64, expected int) (*keyTable, error) {
	share := shareable(key) && n < maxSharedKeys && !k.Frozen()
	if share && n == len(k.entries) {
		return k, nil
	}
	if share && k.forks != nil {
		for _, fork := range k.forks {
			if fork != nil && int(fork.forkedAt) == n && fork.has(n, key, hash) {
				return fork, nil
			}
		}
	}
	fork, err := t.copyKeys(k.entries[:n], max(n+max(n/2, 2), expected))
	if err == nil && share {
		fork.shared, fork.forkedAt = true, uint8(n)
		if k.forks == nil {
			k.forks = new([4]*keyTable)
		}
		copy(k.forks[1:], k.forks[:])
		k.forks[0] = fork
	}
	return fork, err
}

// frozenDictBuilder makes the namespaces that all sessions share.
type frozenDictBuilder struct {
	entries []dictKey
	values  []Value
}

func (b *frozenDictBuilder) add(name *Str, value Value) {
	if !value.ref.header().Frozen() {
		panic("object: " + name.s + " is shared by all sessions, so it must be frozen")
	}
	for i := range b.entries {
		if e := &b.entries[i]; e.hash == name.Hash() && e.isStr(name) {
			b.values[i] = value
			return
		}
	}
	b.entries, b.values = append(b.entries, dictKey{Ref(name), name.Hash()}), append(b.values, value)
}

func (b *frozenDictBuilder) finish() *Dict {
	d := &Dict{keys: &keyTable{shared: true, entries: b.entries}, values: b.values, used: int32(len(b.values))}
	d.keys.reindex()
	d.keys.Freeze()
	d.Freeze()
	return d
}

// StaticShape returns a frozen dict of distinct str keys, as a template for NewDictLike.
func StaticShape(keys []*Str) *Dict {
	var b frozenDictBuilder
	for _, key := range keys {
		b.add(key, None)
	}
	return b.finish()
}
