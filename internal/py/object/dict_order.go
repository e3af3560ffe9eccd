package object

// MoveToEnd makes the entry of a key the last or the first, in amortised
// constant time. It returns the key's value, or absent if there is none.
func (d *Dict) MoveToEnd(t *Thread, key Value, hash int64, last bool) (Value, error) {
	from, err := d.find(t, key, hash)
	if from < 0 {
		return Value{}, err
	}
	k := d.keys
	if last && from == len(d.values)-1 || !last && from == int(k.first) {
		return d.values[from], nil
	}
	if k.shared || k.cached || last && (len(k.entries) == cap(k.entries) || len(d.values) == cap(d.values)) || !last && k.first == 0 {
		if from, err = d.spread(t, from); err != nil {
			return Value{}, err
		}
		k = d.keys
	}
	to := len(d.values)
	if last {
		k.entries, d.values = k.entries[:to+1], d.values[:to+1]
	} else {
		k.first--
		to = int(k.first)
	}
	k.entries[to], d.values[to] = k.entries[from], d.values[from]
	t.Owe(k.relink(from, to))
	d.used++ // the entry is there twice for a moment
	v := d.values[to]
	return v, d.DeleteAt(t, from)
}

// spread moves the entries to a private table with free positions at both ends, and returns where one of them went.
func (d *Dict) spread(t *Thread, position int) (moved int, err error) {
	margin := d.Len()/2 + 2
	capacity := d.Len() + 2*margin
	if err := t.ChargeItems(capacity, ValueSize); err != nil {
		return 0, err
	}
	if err := t.chargeKeys(capacity); err != nil {
		return 0, err
	}
	k := &keyTable{first: int32(margin), entries: make([]dictKey, margin, capacity)}
	values := make([]Value, margin, capacity)
	for i, v := range d.values {
		if i == position {
			moved = len(values)
		}
		if v.Present() {
			k.entries, values = append(k.entries, d.keys.entries[i]), append(values, v)
		}
	}
	t.Owe(k.reindex())
	d.keys, d.values = k, values
	return moved, nil
}

// relink points the index at an entry's new position.
func (k *keyTable) relink(from, to int) (probes int) {
	if k.index == nil {
		return 0
	}
	hash, mask := uint64(k.entries[from].hash), uint64(len(k.index)-1)
	slot := hash & mask
	for perturb := hash; int(k.index[slot]) != from+1; probes++ {
		perturb >>= perturbShift
		slot = (slot*5 + perturb + 1) & mask
	}
	k.index[slot] = int32(to + 1)
	return probes
}
