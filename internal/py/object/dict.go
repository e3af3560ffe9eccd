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

// EntryOf returns where the value of a str key is, or nil if it is not found without running Python code.
func (d *Dict) EntryOf(key *Str) *Value {
	if d.keys != nil {
		if i := d.keys.findStr(key, key.Hash()); uint(i) < uint(len(d.values)) {
			return &d.values[i]
		}
	}
	return nil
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

// HashKey is Hash with the message for an unhashable dict key.
func (t *Thread) HashKey(key Value) (int64, error) {
	if hash, ok := key.PlainHash(); ok {
		return hash, nil
	}
	hash, err := t.Hash(key)
	if err != nil {
		return 0, t.unhashableAs("dict key", key, err)
	}
	return hash, nil
}

func (t *Thread) unhashableAs(role string, key Value, err error) error {
	if e := Catch(err); e != nil && e.typ == TypeError {
		if reason, strErr := t.Str(Ref(e)); strErr == nil {
			return TypeErrorf("cannot use '%s' as a %s (%s)", key.Type().nameForT(), role, reason.s)
		}
	}
	return err
}

// nameForT is the full name without the module of the script itself.
func (typ *Type) nameForT() string {
	if typ.ModuleName() == "__main__" {
		return typ.QualName
	}
	return typ.FullName()
}

// find returns the position of a key, or -1.
func (d *Dict) find(t *Thread, key Value, hash int64) (int, error) {
	// Most lookups in a large table end at the first slot.
	if k := d.keys; k != nil && k.index != nil {
		i := int(k.index[int(hash)&(len(k.index)-1)]) - 1
		if i < 0 {
			return -1, nil
		}
		if i < len(d.values) && k.entries[i].hash == hash {
			if own := &k.entries[i].key; own.isSameIntOrStr(key) || own.isSamePlainTuple(key) {
				return i, nil
			}
		}
	}
restart:
	k := d.keys
	if k == nil {
		return -1, nil
	}
	slot, perturb := uint64(hash), uint64(hash)
	for probes := 0; ; probes++ {
		i := probes
		if k.index != nil {
			slot &= uint64(len(k.index) - 1)
			if i = int(k.index[slot]) - 1; i < 0 {
				t.Owe(probes)
				return -1, nil
			}
			perturb >>= perturbShift
			slot = slot*5 + perturb + 1
		} else if i >= len(d.values) {
			return -1, nil
		}
		if i >= len(d.values) || k.entries[i].hash != hash {
			continue
		}
		candidate := k.entries[i].key
		same, known := quickSame(candidate, key)
		if !known {
			t.keysShown++ // __eq__ may keep the key, so ReclaimKey must not reuse it
			size := len(k.index)
			var err error
			if same, err = t.Equal(candidate, key); err != nil {
				return -1, err
			}
			if d.keys != k || len(k.index) != size || i >= len(d.values) || !k.entries[i].key.Is(candidate) {
				goto restart // __eq__ changed the dict
			}
		}
		if same {
			t.Owe(probes)
			return i, nil
		}
	}
}

// isSameIntOrStr is Is for the commonest keys, without its call of the runtime.
func (v *Value) isSameIntOrStr(w Value) bool {
	if s, ok := w.ref.(*Str); ok {
		own, _ := v.ref.(*Str)
		return own == s
	}
	return v.bits == w.bits && w.IsSmallInt() && v.IsSmallInt()
}

// isSamePlainTuple reports whether two values are tuples of the same few ints and strs. It may miss equal ones.
func (v *Value) isSamePlainTuple(w Value) bool {
	x, leftOK := v.ref.(*Tuple)
	y, rightOK := w.ref.(*Tuple)
	if !leftOK || !rightOK || len(x.Items) != len(y.Items) || len(x.Items) > maxPlainItems {
		return false
	}
	for i := range x.Items {
		if !x.Items[i].isSameIntOrStr(y.Items[i]) {
			return false
		}
	}
	return true
}

// quickSame compares two keys where that needs no Python code. a may be absent.
func quickSame(a, b Value) (same, known bool) {
	switch x := a.ref.(type) {
	case nil:
		return false, true
	case intTag:
		if b.IsSmallInt() {
			return a.bits == b.bits, true
		}
	case *Str:
		if y, ok := b.ref.(*Str); ok {
			return x == y || x.s == y.s, true
		}
	case *Tuple:
		y, ok := b.ref.(*Tuple)
		if ok && x != y && len(x.Items) == len(y.Items) && len(x.Items) <= maxPlainItems {
			return quickSameItems(x.Items, y.Items)
		}
		return x == y, x == y
	case *Instance:
		y, _ := b.ref.(*Instance)
		return x == y, x == y
	}
	same = a.Is(b)
	return same, same
}

func quickSameItems(a, b []Value) (same, known bool) {
	for i := range a {
		if a[i].IsSmallInt() && b[i].IsSmallInt() {
			same = a[i].bits == b[i].bits
		} else if a[i].IsFloat() && b[i].IsFloat() {
			same = a[i].bits == b[i].bits || a[i].Float() == b[i].Float()
		} else if x, ok := a[i].ref.(*Str); !ok || len(x.s) > shortText {
			return false, false
		} else if y, ok := b[i].ref.(*Str); ok {
			same = x == y || x.s == y.s
		} else {
			return false, false
		}
		if !same {
			return false, true
		}
	}
	return true, true
}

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

// Copy returns a shallow copy. It is kept.
func (d *Dict) Copy(t *Thread) (*Dict, error) { return d.CopyWithRoom(t, 0) }

// CopyWithRoom is Copy for a dict that may get so many more entries.
func (d *Dict) CopyWithRoom(t *Thread, more int) (*Dict, error) {
	room := 0
	if d.IsShape() {
		room = max(min(d.Len()+more, len(d.keys.entries)), d.Len())
	}
	c := t.NewShortDict(room)
	t.Keep(Ref(c))
	return c, c.Merge(t, d)
}

// Merge sets every entry of other in d.
func (d *Dict) Merge(t *Thread, other *Dict) error {
	if other.used == 0 || d == other {
		return nil
	}
	if d.keys == nil {
		if !other.keys.shared {
			keys, values, err := other.compacted(t, other.Len())
			if err == nil {
				d.keys, d.values, d.used = keys, values, other.used
			}
			return err
		}
		// Copies are often made to be extended, in the way that the table remembers.
		if cap(d.values) < len(other.values) {
			d.values = make([]Value, 0, min(len(other.keys.entries), len(other.values)+2))
			t.Note(cap(d.values) * ValueSize)
		}
		d.keys, d.values, d.used = other.keys, d.values[:len(other.values)], other.used
		copyValues(d.values, other.values)
		return nil
	}
	size := other.used
	for i := other.Next(t, 0); i >= 0; i = other.Next(t, i+1) {
		key, value := other.At(i)
		var err error
		if name, ok := key.ref.(*Str); ok && other.IsShape() {
			err = d.SetStr(t, name, value)
		} else {
			err = d.SetHashed(t, key, other.HashAt(i), value)
		}
		if err != nil {
			return err
		}
		if other.used != size {
			return RuntimeErrorf("dict mutated during update")
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
	return nil
}

// PlainDict returns the dict behind v if reading it directly gives what iterating v would.
func (t *Thread) PlainDict(v Value) (*Dict, bool) {
	if d, ok := v.ref.(*Dict); ok {
		return d, true
	}
	d, ok := asWrapped[*Dict](v)
	return d, ok && t.Inherits(v.Type(), NameIter, DictType)
}

// EachPair calls visit with each key and value of a mapping: anything with keys() and __getitem__.
// It reports false, and does nothing, if v has no keys.
func (t *Thread) EachPair(v Value, visit func(key, value Value) error) (isMapping bool, err error) {
	if d, ok := t.PlainDict(v); ok {
		for key, value := range d.All() {
			if err = t.Tick(); err == nil {
				err = visit(key, value)
			}
			if err != nil {
				break
			}
		}
		return true, err
	}
	method, err := t.OptionalAttr(v, NameKeys)
	if err != nil || method.Absent() {
		return err != nil, err
	}
	view, err := t.Call(method)
	if err != nil {
		return true, err
	}
	keys, err := t.ToTuple(view)
	if err != nil {
		return true, err
	}
	return true, t.Each(Ref(keys), func(key Value) error {
		value, err := t.GetItem(v, key)
		if err != nil {
			return err
		}
		return visit(key, value)
	})
}
