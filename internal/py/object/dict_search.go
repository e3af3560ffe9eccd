package object

// EntryOf returns where the value of a str key is, or nil if it is not found without running Python code.
func (d *Dict) EntryOf(key *Str) *Value {
	if d.keys != nil {
		if i := d.keys.findStr(key, key.Hash()); uint(i) < uint(len(d.values)) {
			return &d.values[i]
		}
	}
	return nil
}

// PlainEntry is EntryOf for any key that has a PlainHash. It may miss one that is there.
func (d *Dict) PlainEntry(key *Value) *Value {
	hash, ok := key.PlainHash()
	k := d.keys
	if !ok || k == nil {
		return nil
	}
	if s, isStr := key.ref.(*Str); isStr {
		return d.EntryOf(s)
	}
	slot, perturb := uint64(hash), uint64(hash)
	for i := range maxScanned {
		if k.index != nil {
			slot &= uint64(len(k.index) - 1)
			i = int(k.index[slot]) - 1
			perturb >>= perturbShift
			slot = slot*5 + perturb + 1
		}
		if uint(i) >= uint(len(d.values)) {
			break
		}
		if e := &k.entries[i]; e.hash == hash {
			if same, known := quickSame(e.key, *key); same {
				return &d.values[i]
			} else if !known {
				break
			}
		}
	}
	return nil
}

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
		same, known := t.quickSameKeys(candidate, key)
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

// quickSameKeys is quickSame, and knows named tuples too.
func (t *Thread) quickSameKeys(a, b Value) (same, known bool) {
	if same, known = quickSame(a, b); known {
		return same, true
	}
	if x, y := t.rowOf(a), t.rowOf(b); x != nil && y != nil && len(x.Items) == len(y.Items) && len(x.Items) <= maxPlainItems {
		return quickSameItems(x.Items, y.Items)
	}
	return false, false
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
