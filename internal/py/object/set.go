package object

// Set is a Python set or frozenset. Its probing and growth are CPython's, since
// they decide the order in which a script sees small ints. The zero Set is empty.
type Set struct {
	Header
	// Immutable marks a frozenset.
	Immutable bool
	used      int32
	// filled counts used and deleted slots.
	filled int32
	// finger is where Pop looks first.
	finger int32
	// table has absent keys in its free slots; their hash is deletedHash if they were once used.
	table []dictKey
	// KnownHash is a frozenset's hash, or 0 until it is asked for.
	KnownHash int64
}

const (
	setSize      = 64
	minSetSlots  = 8
	linearProbes = 9
	deletedHash  = -1
)

// NewSet makes an empty set or frozenset. It is kept.
func (t *Thread) NewSet(immutable bool) *Set {
	t.Note(setSize)
	s := &Set{Immutable: immutable}
	t.Keep(Ref(s))
	return s
}

// Type implements Object.
func (s *Set) Type() *Type {
	if s.Immutable {
		return FrozenSetType
	}
	return SetType
}

// Walk implements Object.
func (s *Set) Walk(w *Walker) {
	w.Add(setSize)
	w.Add(len(s.table) * dictKeySize)
	for i := range s.table {
		w.Value(s.table[i].key)
	}
}

// Len returns the number of elements.
func (s *Set) Len() int { return int(s.used) }

// HashElement is Hash with the message for an unhashable set element.
func (t *Thread) HashElement(key Value) (int64, error) {
	if key.IsSmallInt() {
		return HashInt(key.SmallInt()), nil
	}
	hash, err := t.Hash(key)
	if err != nil {
		return 0, t.unhashableAs("set element", key, err)
	}
	return hash, nil
}

// find returns the slot that holds key, or else the slot that it would go in.
// Most searches end in their first few slots, at a free one or at the very same int or str.
func (s *Set) find(t *Thread, key Value, hash int64) (slot int, found bool, err error) {
	table := s.table
	start := int(hash) & (len(table) - 1)
	for i := start; uint(i) < uint(len(table)); i++ {
		e := &table[i]
		if e.key.Absent() {
			if e.hash != deletedHash {
				return i, false, nil
			}
			break
		} else if e.hash == hash {
			if e.key.isSameIntOrStr(key) {
				return i, true, nil
			}
			break
		} else if i == start+linearProbes || start+linearProbes >= len(table) {
			break
		}
	}
	return s.search(t, key, hash)
}

func (s *Set) search(t *Thread, key Value, hash int64) (slot int, found bool, err error) {
restart:
	table := s.table
	if table == nil {
		return -1, false, nil
	}
	mask, reusable := uint64(len(table)-1), -1
	for start, perturb := uint64(hash)&mask, uint64(hash); ; start = (start*5 + 1 + perturb) & mask {
		end := start
		if start+linearProbes <= mask {
			end += linearProbes
		}
		for i := int(start); i <= int(end); i++ {
			e := &table[i]
			switch {
			case e.key.Absent() && e.hash == deletedHash:
				reusable = i
			case e.key.Absent() && reusable >= 0 && table[reusable].key.Absent():
				return reusable, false, nil
			case e.key.Absent():
				return i, false, nil
			case e.hash == hash:
				candidate := e.key
				same, known := quickSame(candidate, key)
				if !known {
					t.keysShown++ // __eq__ may keep the key, so ReclaimKey must not reuse it
					if same, err = t.Equal(candidate, key); err != nil {
						return -1, false, err
					}
					if len(s.table) != len(table) || &s.table[i] != e || !e.key.Is(candidate) {
						goto restart // __eq__ changed the set
					}
				}
				if same {
					return i, true, nil
				}
			}
		}
		perturb >>= perturbShift
		t.Owe(4)
	}
}

// Has reports whether key is an element.
func (s *Set) Has(t *Thread, key Value) (bool, error) {
	if key.IsSmallInt() {
		return s.HasHashed(t, key, HashInt(key.SmallInt()))
	}
	hash, err := t.HashElement(key)
	if err != nil {
		return false, err
	}
	return s.HasHashed(t, key, hash)
}

// HasHashed is Has for a key whose hash is known.
func (s *Set) HasHashed(t *Thread, key Value, hash int64) (bool, error) {
	_, found, err := s.find(t, key, hash)
	return found, err
}

// Add adds an element.
func (s *Set) Add(t *Thread, key Value) error {
	if key.IsSmallInt() {
		return s.AddHashed(t, key, HashInt(key.SmallInt()))
	}
	hash, err := t.HashElement(key)
	if err != nil {
		return err
	}
	return s.AddHashed(t, key, hash)
}

// AddHashed is Add for a key whose hash is known.
func (s *Set) AddHashed(t *Thread, key Value, hash int64) error {
	slot, found, err := s.find(t, key, hash)
	if found || err != nil {
		return err
	}
	if s.table == nil {
		if err := s.resize(t, 0); err != nil {
			return err
		}
		slot = int(hash & (minSetSlots - 1))
	}
	e := &s.table[slot]
	fresh := e.hash != deletedHash
	*e = dictKey{key, hash}
	s.used++
	if !fresh {
		return nil
	}
	if s.filled++; int(s.filled)*5 < (len(s.table)-1)*3 {
		return nil
	}
	wanted := s.Len() * 4
	if s.used > 50000 {
		wanted = s.Len() * 2
	}
	if err = s.resize(t, wanted); err != nil {
		// Undo, or a script that catches MemoryError could fill the table and probe for ever.
		*e = dictKey{}
		s.used--
		s.filled--
	}
	return err
}

// resize moves the elements to a table of more than wanted slots.
func (s *Set) resize(t *Thread, wanted int) error {
	size := minSetSlots
	for size <= wanted {
		size *= 2
	}
	if err := t.ChargeItems(size, dictKeySize); err != nil {
		return err
	}
	old := s.table
	s.table, s.filled = make([]dictKey, size), s.used
	s.placeAll(t, old)
	return nil
}

// placeAll adds distinct elements to a table without deleted slots.
func (s *Set) placeAll(t *Thread, entries []dictKey) {
	mask := uint64(len(s.table) - 1)
next:
	for i := range entries {
		e := &entries[i]
		if e.key.Absent() {
			continue
		}
		for start, perturb := uint64(e.hash)&mask, uint64(e.hash); ; start = (start*5 + 1 + perturb) & mask {
			end := start
			if start+linearProbes <= mask {
				end += linearProbes
			}
			for slot := start; slot <= end; slot++ {
				if s.table[slot].key.Absent() {
					s.table[slot] = *e
					continue next
				}
			}
			perturb >>= perturbShift
			t.Owe(4)
		}
	}
}

// Discard removes an element, and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value, hash int64) (bool, error) {
	slot, found, err := s.find(t, key, hash)
	if found {
		s.table[slot] = dictKey{hash: deletedHash}
		s.used--
	}
	return found, err
}

// Pop removes and returns some element, or absent if there is none.
func (s *Set) Pop(t *Thread) Value {
	if s.used == 0 {
		return Value{}
	}
	slot := s.Next(t, int(s.finger)&(len(s.table)-1))
	if slot < 0 {
		slot = s.Next(t, 0)
	}
	key := s.table[slot].key
	s.table[slot] = dictKey{hash: deletedHash}
	s.used--
	s.finger = int32(slot + 1)
	return key
}

// Clear removes every element.
func (s *Set) Clear() { s.table, s.used, s.filled = nil, 0, 0 }

// Take replaces the elements by those of other, which is left empty.
func (s *Set) Take(other *Set) {
	s.table, s.used, s.filled = other.table, other.used, other.filled
	other.Clear()
}

// Tidy rebuilds the table once a quarter of it is deleted slots, as CPython does after a difference.
func (s *Set) Tidy(t *Thread) error {
	if int(s.filled-s.used) <= (len(s.table)-1)/4 {
		return nil
	}
	if s.used > 50000 {
		return s.resize(t, s.Len()*2)
	}
	return s.resize(t, s.Len()*4)
}

// Next returns the first slot from start on that holds an element, or -1.
func (s *Set) Next(t *Thread, start int) int {
	for i := start; i < len(s.table); i++ {
		if s.table[i].key.Present() {
			t.Owe((i - start) >> 2)
			return i
		}
	}
	t.Owe(max(len(s.table)-start, 0) >> 2)
	return -1
}

// At returns the element in a slot that Next has just returned.
func (s *Set) At(slot int) (key Value, hash int64) { return s.table[slot].key, s.table[slot].hash }

func (s *Set) expect(t *Thread, more int) error {
	if (int(s.filled)+more)*5 >= (max(len(s.table), minSetSlots)-1)*3 {
		return s.resize(t, (s.Len()+more)*2)
	}
	if s.table == nil {
		return s.resize(t, 0)
	}
	return nil
}

// Update adds the elements of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other, ok := As[*Set](iterable); ok {
		return s.merge(t, other)
	}
	if d, ok := iterable.ref.(*Dict); ok {
		if err := s.expect(t, d.Len()); err != nil {
			return err
		}
		for i := d.Next(t, 0); i >= 0; i = d.Next(t, i+1) {
			key, _ := d.At(i)
			if err := s.AddHashed(t, key, d.HashAt(i)); err != nil {
				return err
			}
			if err := t.Tick(); err != nil {
				return err
			}
		}
		return nil
	}
	return t.Each(iterable, func(v Value) error { return s.Add(t, v) })
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.used == 0 {
		return nil
	}
	if err := s.expect(t, other.Len()); err != nil {
		return err
	}
	if s.filled == 0 {
		if len(s.table) == len(other.table) && other.filled == other.used {
			copy(s.table, other.table)
		} else {
			s.placeAll(t, other.table)
		}
		s.used, s.filled = other.used, other.used
		return t.Spend(len(other.table))
	}
	for i := other.Next(t, 0); i >= 0; i = other.Next(t, i+1) {
		key, hash := other.At(i)
		if err := s.AddHashed(t, key, hash); err != nil {
			return err
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
	return nil
}
