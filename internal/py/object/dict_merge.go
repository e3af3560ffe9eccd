package object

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
