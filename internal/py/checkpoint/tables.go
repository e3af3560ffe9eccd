package checkpoint

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// This file fills dicts and sets. A key may be in a cycle and not yet whole, so its __hash__ and __eq__ are not called then.

func (d *decoder) fillRecord(dict *object.Dict, keys *object.Tuple, values []value) error {
	if len(keys.Items) != len(values) {
		return errShape
	}
	dict.Clear()
	if template := d.shapes[keys]; template != nil {
		dict.FillLike(d.t, template, values)
		return nil
	}
	for i, key := range keys.Items {
		name, ok := key.Object().(*object.Str)
		if !ok {
			return errShape
		}
		if err := dict.SetStr(d.t, name, values[i]); err != nil {
			return err
		}
	}
	if dict.IsShape() && dict.Len() == len(values) {
		const maxShapes = 256
		if len(d.shapes) == maxShapes {
			clear(d.shapes)
		}
		d.shapes[keys] = d.t.NewDictLike(dict, nil)
	}
	return nil
}

// needsCode reports whether the hash of one of the keys, which are every third value, must be asked for.
func (d *decoder) needsCode(triples []value) bool {
	for i := 0; i < len(triples); i += 3 {
		if !hasPlainHash(triples[i]) && !(d.trustsHashes && triples[i+2].IsSmallInt()) {
			return true
		}
	}
	return false
}

// putOff has a filling done once all else is whole. It gets a copy of the state, which counts as the session's memory until then.
func (d *decoder) putOff(state []value, fill func(state []value) error) error {
	state = slices.Clone(state)
	d.held, d.late = append(d.held, state), append(d.late, func() error { return fill(state) })
	return d.t.ChargeItems(len(state), object.ValueSize)
}

// fillDict takes a key, a value and a hash for each entry.
func (d *decoder) fillDict(dict *object.Dict, triples []value) (err error) {
	if d.needsCode(triples) {
		return d.putOff(triples, func(triples []value) error { return fillDictAfresh(d.t, dict, triples) })
	}
	dict.Clear()
	for ; len(triples) > 0 && err == nil; triples = triples[3:] {
		if key, v, hash := triples[0], triples[1], triples[2]; hasPlainHash(key) {
			err = dict.Set(d.t, key, v)
		} else {
			err = dict.AppendHashed(d.t, key, hash.SmallInt(), v)
		}
		if err == nil {
			err = d.t.Tick()
		}
	}
	return err
}

func fillDictAfresh(t *thread, dict *object.Dict, triples []value) (err error) {
	dict.Clear()
	for ; len(triples) > 0 && err == nil; triples = triples[3:] {
		if err = t.Tick(); err == nil {
			err = dict.Set(t, triples[0], triples[1])
		}
	}
	return err
}

// setHeader is the values that give a set's layout. A key, its slot and its hash follow for each element.
const setHeader = 3

func (d *decoder) fillSet(set *object.Set, state []value) error {
	if len(state) < setHeader || len(state)%3 != 0 {
		return errShape
	}
	triples := state[setHeader:]
	switch {
	case d.needsCode(triples):
		return d.putOff(triples, func(triples []value) error { return fillSetAfresh(d.t, set, triples) })
	case !d.trustsHashes:
		return fillSetAfresh(d.t, set, triples)
	case !object.Fits(state, object.IntType, object.IntType, object.TupleType):
		return errShape
	}
	layout := object.SetLayout{Slots: int(state[0].SmallInt()), Finger: int(state[1].SmallInt())}
	for _, slot := range object.Self[*object.Tuple](state[2]).Items {
		layout.Deleted = append(layout.Deleted, int(slot.SmallInt()))
	}
	err := set.Arrange(d.t, layout)
	for ; len(triples) > 0 && err == nil; triples = triples[3:] {
		key, slot, hash := triples[0], triples[1], triples[2].SmallInt()
		if hasPlainHash(key) {
			hash, err = d.t.Hash(key)
		}
		if err == nil {
			err = set.Place(d.t, int(slot.SmallInt()), key, hash)
		}
	}
	return err
}

func fillSetAfresh(t *thread, set *object.Set, triples []value) (err error) {
	set.Clear()
	set.KnownHash = 0
	for ; len(triples) > 0 && err == nil; triples = triples[3:] {
		if err = t.Tick(); err == nil {
			err = set.Add(t, triples[0])
		}
	}
	return err
}
