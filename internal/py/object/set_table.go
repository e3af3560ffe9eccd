package object

// firstEntries is the most elements that a set of minSetSlots has.
const firstEntries = 4

type firstSetTable struct {
	entries [firstEntries]dictKey
	slots   [minSetSlots]setSlot
}

// roomy returns how many slots a set that has to grow asks for.
func (s *Set) roomy() int {
	if s.used > 50000 {
		return s.Len() * 2
	}
	return s.Len() * 4
}

// Reserve makes room for the entries of n elements in all. It does not change the order.
func (s *Set) Reserve(t *Thread, n int) error {
	if n <= max(cap(s.entries), firstEntries) && (s.entries != nil || s.slots == nil) {
		return nil
	}
	if err := t.ChargeItems(n, dictKeySize); err != nil {
		return err
	}
	old := s.entries
	s.entries = append(make([]dictKey, 0, n), old...)
	if cap(old) == firstEntries {
		clear(old) // the slots may keep it alive
	}
	return nil
}

// occupy puts an element in a slot that has none.
func (s *Set) occupy(t *Thread, slot int, key Value, hash int64) error {
	position := s.vacant
	if position != 0 {
		s.vacant = int32(s.entries[position-1].hash)
	} else {
		n := len(s.entries)
		if n == cap(s.entries) {
			if err := s.Reserve(t, max(n+n/2, min(2*n, 1<<16), 12)); err != nil {
				return err
			}
		}
		s.entries, position = s.entries[:n+1], int32(n+1)
	}
	e := &s.entries[position-1]
	e.key, e.hash = key, hash
	s.slots[slot] = setSlot{uint32(hash), position}
	s.used++
	return nil
}

// vacate deletes the element in a slot.
func (s *Set) vacate(slot int) {
	position := s.slots[slot].position
	s.entries[position-1], s.vacant = dictKey{hash: int64(s.vacant)}, position
	s.slots[slot].position = deletedSlot
	s.used--
}

func (s *Set) expect(t *Thread, more int) error {
	if s.used == 0 {
		if err := s.Reserve(t, more); err != nil {
			return err
		}
	}
	if (int(s.filled)+more)*5 >= (max(len(s.slots), minSetSlots)-1)*3 {
		return s.resize(t, (s.Len()+more)*2)
	}
	if s.slots == nil {
		return s.resize(t, 0)
	}
	return nil
}

// resize moves the elements to a table of more than wanted slots.
func (s *Set) resize(t *Thread, wanted int) error {
	size := minSetSlots
	for size <= wanted {
		size *= 2
	}
	if size == minSetSlots && s.slots == nil && s.entries == nil {
		t.Note(minSetSlots*setSlotSize + firstEntries*dictKeySize)
		table := new(firstSetTable)
		s.slots, s.entries = table.slots[:], table.entries[:0]
		return nil
	}
	if err := t.ChargeItems(size, setSlotSize); err != nil {
		return err
	}
	old, entries := s.slots, s.entries
	if s.vacant != 0 && len(entries) > 2*s.Len()+fewItems {
		if err := t.ChargeItems(s.Len(), dictKeySize); err != nil {
			return err
		}
		s.entries, s.vacant = compactEntries(make([]dictKey, 0, s.Len()), old, entries), 0
	}
	s.slots, s.filled = make([]setSlot, size), s.used
	s.placeAll(t, old)
	return nil
}

// compactEntries appends the entries that slots refer to, and makes them refer to the copies.
func compactEntries(to []dictKey, slots []setSlot, from []dictKey) []dictKey {
	for i := range slots {
		if at := &slots[i]; at.position > 0 {
			to = append(to, from[at.position-1])
			at.position = int32(len(to))
		}
	}
	return to
}

// placeAll adds the slots of distinct entries to a table without deleted slots.
func (s *Set) placeAll(t *Thread, others []setSlot) {
	t.Owe(len(others) / 2)
	slots := s.slots
	for _, at := range others {
		if at.position <= 0 {
			continue
		}
		if home := &slots[int(at.hash)&(len(slots)-1)]; home.position == freeSlot {
			*home = at
		} else {
			slots[s.firstFree(t, s.entries[at.position-1].hash)] = at
		}
	}
}

func (s *Set) firstFree(t *Thread, hash int64) uint64 {
	mask := uint64(len(s.slots) - 1)
	for start, perturb := uint64(hash)&mask, uint64(hash); ; start = (start*5 + 1 + perturb) & mask {
		end := start
		if start+linearProbes <= mask {
			end += linearProbes
		}
		for slot := start; slot <= end; slot++ {
			if s.slots[slot].position == freeSlot {
				return slot
			}
		}
		perturb >>= perturbShift
		t.Owe(4)
	}
}

// copyOf gives a set whose slots are all free, and which has room, the elements of another.
func (s *Set) copyOf(t *Thread, other *Set) error {
	slots := other.slots
	if other.vacant == 0 {
		s.entries = append(s.entries[:0], other.entries...)
	} else {
		if err := t.ChargeItems(len(slots), setSlotSize); err != nil {
			return err
		}
		slots = append([]setSlot(nil), slots...)
		s.entries = compactEntries(s.entries[:0], slots, other.entries)
	}
	if len(s.slots) == len(slots) && other.filled == other.used {
		copy(s.slots, slots)
	} else {
		s.placeAll(t, slots)
	}
	s.used, s.filled, s.vacant = other.used, other.used, 0
	return t.Spend(len(slots))
}
