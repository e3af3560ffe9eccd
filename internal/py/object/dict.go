package object

import "iter"

// Dict is a Python dict. The zero Dict is empty and ready to use.
type Dict struct {
	Header
	used int32
	keys *keyTable
	// values is absent at the positions of deleted entries.
	values []Value
}

const dictSize = 40

// NewDict makes an empty dict. It is kept.
func (t *Thread) NewDict() *Dict {
	d := t.NewLooseDict()
	t.Keep(Ref(d))
	return d
}

// NewLooseDict is NewDict for a caller that makes the dict reachable at once, or keeps it small.
func (t *Thread) NewLooseDict() *Dict {
	t.Note(dictSize + 8)
	return new(Dict)
}

// NewShortDict is NewLooseDict with room for n entries, where the caller has bounded n.
func (t *Thread) NewShortDict(n int) *Dict {
	d := blankDict(n)
	t.Note(dictSize + cap(d.values)*ValueSize)
	return d
}

// NewDictLike makes a dict with the keys of a template, for which IsShape must hold, and a copy of values.
func (t *Thread) NewDictLike(template *Dict, values []Value) *Dict {
	d := t.NewShortDict(len(values))
	d.keys, d.values, d.used = template.keys, d.values[:len(values)], int32(len(values))
	copyValues(d.values, values)
	return d
}

// IsShape reports whether other dicts can share d's keys.
func (d *Dict) IsShape() bool { return d.keys != nil && d.keys.shared }

// Type implements Object.
func (*Dict) Type() *Type { return DictType }

// Walk implements Object.
func (d *Dict) Walk(w *Walker) {
	w.Add(dictSize)
	w.Items(d.values)
	d.keys.walk(w)
}

// Len returns the number of entries.
func (d *Dict) Len() int { return int(d.used) }

// GetStr returns the value of a str key, or absent. It never runs Python code.
func (d *Dict) GetStr(key *Str) Value {
	if d.keys != nil {
		if i := d.keys.findStr(key, key.Hash()); uint(i) < uint(len(d.values)) {
			return d.values[i]
		}
	}
	return Value{}
}

// TryStr is GetStr for a script's dict. It is not sure when only another key's __eq__ could tell; Get then can.
func (d *Dict) TryStr(key *Str) (v Value, sure bool) {
	if d.keys == nil {
		return Value{}, true
	}
	i := d.keys.findStr(key, key.Hash())
	if uint(i) < uint(len(d.values)) {
		return d.values[i], true
	}
	return Value{}, i != undecided
}

// SetStr sets the value of a str key. It runs Python code only if a key that is no str has the same hash.
func (d *Dict) SetStr(t *Thread, key *Str, value Value) error {
	hash := key.Hash()
	if d.keys == nil && t.shapes != nil {
		if shape := t.shapes.slot(hash); *shape != nil && (*shape).has(0, Ref(key), hash) {
			d.keys = *shape
		}
	}
	switch k, n := d.keys, len(d.values); {
	case k == nil:
	case !k.shared || n >= len(k.entries) || k.entries[n].hash != hash || !k.entries[n].isStr(key):
		if i := k.findStr(key, hash); uint(i) < uint(n) {
			d.values[i] = value
			return nil
		} else if i == undecided {
			return d.SetHashed(t, Ref(key), hash, value)
		}
	case n < cap(d.values): // it is the next key of the dict's shape
		d.values = append(d.values, value)
		d.used++
		return nil
	}
	return d.insert(t, Ref(key), hash, value)
}

// SetName is SetStr for a key that is still Go text.
func (d *Dict) SetName(t *Thread, key string, value Value) error {
	return d.SetStr(t, t.MakeStr(key), value)
}

// GetName is GetStr for a key that is still Go text.
func (d *Dict) GetName(key string) Value { return d.GetStr(&Str{s: key}) }

// Get returns the value of a key, or absent.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	if s, ok := key.ref.(*Str); ok && len(s.s) <= shortText {
		if v, sure := d.TryStr(s); sure {
			return v, nil
		}
	}
	hash, ok := key.PlainHash()
	var err error
	if !ok {
		if hash, err = t.HashKey(key); err != nil {
			return Value{}, err
		}
	}
	i, err := d.find(t, key, hash)
	if i < 0 {
		return Value{}, err
	}
	return d.values[i], nil
}

// GetOrMissing is dict.__getitem__ for self, which holds d and may have __missing__.
func (d *Dict) GetOrMissing(t *Thread, self, key Value) (Value, error) {
	v, err := d.Get(t, key)
	if err != nil || v.Present() {
		return v, err
	}
	if v, err = t.CallSpecial(self, NameMissing, key); err == nil && v.Absent() {
		err = KeyErrorFor(key)
	}
	return v, err
}

// GetHashed is Get for a key whose hash is known.
func (d *Dict) GetHashed(t *Thread, key Value, hash int64) (Value, error) {
	i, err := d.find(t, key, hash)
	if i < 0 {
		return Value{}, err
	}
	return d.values[i], nil
}

// Set sets the value of a key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	if s, ok := key.ref.(*Str); ok && len(s.s) <= shortText {
		return d.SetStr(t, s, value)
	}
	hash, err := t.HashKey(key)
	if err != nil {
		return err
	}
	return d.SetHashed(t, key, hash, value)
}

// SetHashed is Set for a key whose hash is known.
func (d *Dict) SetHashed(t *Thread, key Value, hash int64, value Value) error {
	i, err := d.find(t, key, hash)
	if err != nil {
		return err
	}
	if i >= 0 {
		d.values[i] = value
		return nil
	}
	return d.insert(t, key, hash, value)
}

// Slot returns where a key's value is, after inserting the key with the value
// initial if it is missing. The pointer is valid until Python code next runs.
func (d *Dict) Slot(t *Thread, key, initial Value) (*Value, error) {
	if s, ok := key.ref.(*Str); ok && len(s.s) <= shortText {
		if entry := d.EntryOf(s); entry != nil {
			return entry, nil
		}
	}
	hash, err := t.HashKey(key)
	if err != nil {
		return nil, err
	}
	i, err := d.find(t, key, hash)
	if i < 0 && err == nil {
		err = d.insert(t, key, hash, initial)
		i = len(d.values) - 1
	}
	if err != nil {
		return nil, err
	}
	return &d.values[i], nil
}

// insert adds a key that the dict does not have.
func (d *Dict) insert(t *Thread, key Value, hash int64, value Value) (err error) {
	k := d.keys
	if k == nil {
		if k, err = t.startingKeys(key, hash, cap(d.values)); err != nil {
			return err
		}
		d.keys = k
	}
	n := len(d.values)
	if last := k.revivable; last != nil {
		k.revivable = nil
		if s, ok := key.ref.(*Str); ok && s.s == last.s {
			k.entries[n-1].key, d.values[n-1], k.first = key, value, min(k.first, int32(n-1))
			d.used++
			return nil
		}
	}
	switch {
	case k.shared && !k.has(n, key, hash):
		if k, err = k.branch(t, n, key, hash, cap(d.values)); err != nil {
			return err
		}
		d.keys = k
	case !k.shared && k.isFull() && d.Len() < n-n/4:
		if err = d.compact(t, grownCapacity(d.Len())); err != nil {
			return err
		}
		k, n = d.keys, len(d.values)
	}
	if n == len(k.entries) && k.isFull() {
		capacity := cap(k.entries)
		if n >= capacity-capacity/4 {
			capacity = grownCapacity(n)
		}
		if err = k.grow(t, capacity); err != nil {
			return err
		}
	}
	if n == cap(d.values) {
		capacity := cap(k.entries)
		if k.shared && n < len(k.entries) {
			capacity = min(len(k.entries), 2*n+maxScanned) // expect the shape of the dicts before it
		}
		if err = t.ChargeItems(capacity, ValueSize); err != nil {
			return err
		}
		d.replaceValues(append(make([]Value, 0, capacity), d.values...))
	}
	if n == len(k.entries) {
		t.Owe(k.add(key, hash))
	}
	d.values = append(d.values, value)
	d.used++
	return nil
}

// compact moves the live entries to a new private table.
func (d *Dict) compact(t *Thread, capacity int) error {
	keys, values, err := d.compacted(t, capacity)
	if err == nil {
		d.keys = keys
		d.replaceValues(values)
	}
	return err
}

func (d *Dict) compacted(t *Thread, capacity int) (*keyTable, []Value, error) {
	if err := t.ChargeItems(capacity, ValueSize); err != nil {
		return nil, nil, err
	}
	keys, err := t.copyKeys(d.keys.entries[:len(d.values)], capacity)
	if err != nil {
		return nil, nil, err
	}
	values := make([]Value, 0, capacity)
	for i := range d.values {
		if d.values[i].Present() {
			values = append(values, d.values[i])
		}
	}
	return keys, values, nil
}

// replaceValues empties an old array that may be part of the dict's own allocation, where it would pin garbage.
func (d *Dict) replaceValues(values []Value) {
	if cap(d.values) <= maxInlineValues {
		for i := range d.values {
			d.values[i].Unbind()
		}
	}
	d.values = values
}

// Delete removes a key and returns its value, or absent if there was none.
func (d *Dict) Delete(t *Thread, key Value) (Value, error) {
	hash, err := t.HashKey(key)
	if err != nil {
		return Value{}, err
	}
	i, err := d.find(t, key, hash)
	if i < 0 {
		return Value{}, err
	}
	value := d.values[i]
	return value, d.DeleteAt(t, i)
}

// DeleteAt removes the entry at a position that Next or Previous returned.
func (d *Dict) DeleteAt(t *Thread, position int) error {
	if d.keys.shared {
		keys, err := t.copyKeys(d.keys.entries[:len(d.values)], len(d.values))
		if err != nil {
			return err
		}
		d.keys = keys
	}
	k := d.keys
	k.revivable = nil
	if key := k.entries[position].key; k.cached && position == len(d.values)-1 && shareable(key) {
		k.revivable = Self[*Str](key)
	}
	k.entries[position].key, d.values[position] = Value{}, Value{}
	d.used--
	n := len(d.values)
	if k.cached && position < n-maxScanned && d.values[position+1].Absent() && d.values[n-1].Absent() {
		// Deleted entries are piling up at the end, as with popitem: give up the caches to trim them.
		moved := *k
		k, d.keys, moved.cached = &moved, &moved, false
	}
	if !k.cached {
		for n > 0 && d.values[n-1].Absent() {
			n--
		}
		k.entries, d.values = k.entries[:n], d.values[:n]
	}
	first := min(int(k.first), n)
	for first < n && d.values[first].Absent() {
		first++
	}
	k.first = int32(first)
	return nil
}

// Clear removes every entry.
func (d *Dict) Clear() {
	d.keys, d.used = nil, 0
	d.replaceValues(nil)
}

// Next returns the first position from start on that holds an entry, or -1.
func (d *Dict) Next(t *Thread, start int) int {
	if start < len(d.values) {
		start = max(start, int(d.keys.first))
	}
	for i := start; i < len(d.values); i++ {
		if d.values[i].Present() {
			return i
		}
		t.Owe(1)
	}
	return -1
}

// Previous returns the last position before end that holds an entry, or -1.
func (d *Dict) Previous(t *Thread, end int) int {
	i := min(end, len(d.values)) - 1
	for i >= 0 && d.values[i].Absent() {
		t.Owe(1)
		i--
	}
	return i
}

// At returns the entry at a position that Next or Previous has just returned.
func (d *Dict) At(position int) (key, value Value) {
	return d.keys.entries[position].key, d.values[position]
}

// HashAt returns the hash of the key at a position.
func (d *Dict) HashAt(position int) int64 { return d.keys.entries[position].hash }

// All yields the entries in order. It is safe, though not exact, if the dict changes meanwhile; the caller ticks.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; i < len(d.values); i++ {
			if d.values[i].Present() && !yield(d.keys.entries[i].key, d.values[i]) {
				return
			}
		}
	}
}
