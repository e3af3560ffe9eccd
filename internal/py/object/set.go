package object

// Set is a Python set or frozenset. Its probing and growth are CPython's, since
// they decide the order in which a script sees small ints. The zero Set is empty.
//
// That growth leaves most slots free, so a slot holds only the position of an entry.
type Set struct {
	Header
	// Immutable marks a frozenset.
	Immutable bool
	used      int32
	// filled counts used and deleted slots.
	filled int32
	// finger is where Pop looks first.
	finger int32
	// vacant is the position of an entry that is not in use, or 0. That entry's hash is the next such position.
	vacant  int32
	slots   []setSlot
	entries []dictKey
	// KnownHash is a frozenset's hash, or 0 until it is asked for.
	KnownHash int64
}

type setSlot struct {
	// hash is the low half of the entry's, which spares most visits to other entries.
	hash uint32
	// position counts from 1. It may also be freeSlot or deletedSlot.
	position int32
}

const (
	setSize      = 80
	setSlotSize  = 8
	minSetSlots  = 8
	linearProbes = 9
	freeSlot     = 0
	deletedSlot  = -1
)

// NewSet makes an empty set or frozenset. It is kept.
func (t *Thread) NewSet(immutable bool) *Set {
	s := t.NewLooseSet(immutable)
	t.Keep(Ref(s))
	return s
}

// NewLooseSet is NewSet for a caller that makes the set reachable at once.
func (t *Thread) NewLooseSet(immutable bool) *Set {
	t.Note(setSize)
	return &Set{Immutable: immutable}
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
	w.Add(len(s.slots) * setSlotSize)
	w.Add(cap(s.entries) * dictKeySize)
	for i := range s.entries {
		w.Value(s.entries[i].key)
	}
}

// Len returns the number of elements.
func (s *Set) Len() int { return int(s.used) }

// HashElement is Hash with the message for an unhashable set element.
func (t *Thread) HashElement(key Value) (int64, error) {
	if hash, ok := key.PlainHash(); ok {
		return hash, nil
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
	slots := s.slots
	start := int(hash) & (len(slots) - 1)
	for i := start; uint(i) < uint(len(slots)); i++ {
		at := slots[i]
		if at.position == freeSlot {
			return i, false, nil
		} else if at.position == deletedSlot {
			break
		} else if at.hash == uint32(hash) {
			if own := &s.entries[at.position-1].key; own.isSameIntOrStr(key) || own.isSamePlainTuple(key) {
				return i, true, nil
			}
			break
		} else if i == start+linearProbes || start+linearProbes >= len(slots) {
			break
		}
	}
	return s.search(t, key, hash)
}

func (s *Set) search(t *Thread, key Value, hash int64) (slot int, found bool, err error) {
restart:
	slots := s.slots
	if slots == nil {
		return -1, false, nil
	}
	mask, reusable := uint64(len(slots)-1), -1
	for start, perturb := uint64(hash)&mask, uint64(hash); ; start = (start*5 + 1 + perturb) & mask {
		end := start
		if start+linearProbes <= mask {
			end += linearProbes
		}
		for i := int(start); i <= int(end); i++ {
			switch at := slots[i]; {
			case at.position == deletedSlot:
				reusable = i
			case at.position == freeSlot && reusable >= 0 && slots[reusable].position == deletedSlot:
				return reusable, false, nil
			case at.position == freeSlot:
				return i, false, nil
			case at.hash == uint32(hash) && s.entries[at.position-1].hash == hash:
				candidate := s.entries[at.position-1].key
				same, known := t.quickSameKeys(candidate, key)
				if !known {
					t.keysShown++ // __eq__ may keep the key, so ReclaimKey must not reuse it
					if same, err = t.Equal(candidate, key); err != nil {
						return -1, false, err
					}
					if len(s.slots) != len(slots) || &s.slots[i] != &slots[i] || slots[i] != at || !s.entries[at.position-1].key.Is(candidate) {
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
	if hash, ok := key.PlainHash(); ok {
		return s.HasHashed(t, key, hash)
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
	if hash, ok := key.PlainHash(); ok {
		return s.AddHashed(t, key, hash)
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
	if s.slots == nil {
		if err := s.resize(t, 0); err != nil {
			return err
		}
		slot = int(hash & (minSetSlots - 1))
	}
	fresh := s.slots[slot].position == freeSlot
	if err := s.occupy(t, slot, key, hash); err != nil || !fresh {
		return err
	}
	if s.filled++; int(s.filled)*5 < (len(s.slots)-1)*3 {
		return nil
	}
	if err = s.resize(t, s.roomy()); err != nil {
		// Undo, or a script that catches MemoryError could fill the table and probe for ever.
		s.vacate(slot)
		s.slots[slot] = setSlot{}
		s.filled--
	}
	return err
}

// Discard removes an element, and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value, hash int64) (bool, error) {
	slot, found, err := s.find(t, key, hash)
	if found {
		s.vacate(slot)
	}
	return found, err
}

// Pop removes and returns some element, or absent if there is none.
func (s *Set) Pop(t *Thread) Value {
	if s.used == 0 {
		return Value{}
	}
	slot := s.Next(t, int(s.finger)&(len(s.slots)-1))
	if slot < 0 {
		slot = s.Next(t, 0)
	}
	key, _ := s.At(slot)
	s.vacate(slot)
	s.finger = int32(slot + 1)
	return key
}

// Clear removes every element.
func (s *Set) Clear() { s.slots, s.entries, s.used, s.filled, s.vacant = nil, nil, 0, 0, 0 }

// Take replaces the elements by those of other, which is left empty.
func (s *Set) Take(other *Set) {
	s.slots, s.entries, s.used, s.filled, s.vacant = other.slots, other.entries, other.used, other.filled, other.vacant
	other.Clear()
}

// Tidy rebuilds the table once a quarter of it is deleted slots, as CPython does after a difference.
func (s *Set) Tidy(t *Thread) error {
	if int(s.filled-s.used) <= (len(s.slots)-1)/4 {
		return nil
	}
	return s.resize(t, s.roomy())
}

// Next returns the first slot from start on that holds an element, or -1.
func (s *Set) Next(t *Thread, start int) int {
	for i := start; i < len(s.slots); i++ {
		if s.slots[i].position > 0 {
			t.Owe((i - start) >> 2)
			return i
		}
	}
	t.Owe(max(len(s.slots)-start, 0) >> 2)
	return -1
}

// At returns the element in a slot that Next has just returned.
func (s *Set) At(slot int) (key Value, hash int64) {
	e := &s.entries[s.slots[slot].position-1]
	return e.key, e.hash
}

// EachHashed visits the elements in order. It is safe, though not exact, if the set changes meanwhile.
func (s *Set) EachHashed(t *Thread, visit func(key Value, hash int64) error) error {
	const batch = 32
	var positions [batch + 1]int32
	for start := 0; start < len(s.slots); start += batch {
		// Which slots are in use cannot be predicted, so they are picked out without a branch.
		count := 0
		for _, at := range s.slots[start:min(start+batch, len(s.slots))] {
			positions[count] = at.position - 1
			count += int(uint32(-at.position) >> 31)
		}
		for _, position := range positions[:count] {
			if int(position) < len(s.entries) && s.entries[position].key.Present() {
				if err := visit(s.entries[position].key, s.entries[position].hash); err != nil {
					return err
				}
			}
		}
		if err := t.Spend(count + batch/4); err != nil {
			return err
		}
	}
	return nil
}

// Entry returns the element at a position up to Entries, in no defined order. It may be absent.
func (s *Set) Entry(position int) (key Value, hash int64) {
	return s.entries[position].key, s.entries[position].hash
}

// Entries returns the end of the positions for Entry.
func (s *Set) Entries() int { return len(s.entries) }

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
	items := iterable.ItemsField()
	if items == nil {
		return t.Each(iterable, func(v Value) error { return s.Add(t, v) })
	}
	for i := 0; i < len(*items); i++ {
		// A list's items may be mostly the same, so room for all is made only once a few have differed.
		if n := len(*items); i == s.Len() && n > firstEntries && (i == 0 || i == fewItems) {
			if err := s.Reserve(t, min(n, fewItems+i*trustedRatio)); err != nil {
				return err
			}
		}
		if err := s.Add(t, (*items)[i]); err != nil {
			return err
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.used == 0 {
		return nil
	}
	if err := s.expect(t, other.Len()); err != nil {
		return err
	}
	if s.filled == 0 {
		return s.copyOf(t, other)
	}
	return other.EachHashed(t, func(key Value, hash int64) error { return s.AddHashed(t, key, hash) })
}

// trustedRatio is how many more elements are expected for each one of a list's first that was new.
const trustedRatio = 8
