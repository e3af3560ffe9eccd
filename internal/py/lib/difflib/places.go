package difflib

import (
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// placesIn returns a dict from each item of a sequence to the list of its indexes.
func placesIn(t *thread, a []value) (value, error) {
	places, index := t.NewDict(), 0
	return object.Ref(places), t.Each(a[0], func(item value) error {
		slot, err := places.Slot(t, item, object.None)
		if err != nil {
			return err
		}
		place := object.Int(index)
		index++
		if earlier, ok := slot.Object().(*object.List); ok {
			return earlier.Append(t, place)
		}
		list, err := t.NewListOf(place)
		if err == nil {
			*slot = list
		}
		return err
	})
}

func placesArgument(v value) (*object.Dict, error) {
	places, ok := object.As[*object.Dict](v)
	if !ok {
		return nil, object.WrongArgument("b2j", "a dict", v)
	}
	return places, nil
}

// countShared returns how many items of a sequence can each be paired with an equal one of the sequence that was indexed.
func countShared(t *thread, sequence, index value) (shared int, err error) {
	places, err := placesArgument(index)
	if err != nil {
		return 0, err
	}
	if s, ok := sequence.Object().(*object.Str); ok && s.IsASCII() {
		var used [utf8.RuneSelf]int32
		for _, c := range []byte(s.String()) {
			found, err := places.Get(t, t.NewChar(rune(c)))
			if err == nil {
				err = t.Tick()
			}
			if err != nil {
				return 0, err
			}
			if indexes, _ := found.ExactItems(); int(used[c]) < len(indexes) {
				used[c]++
				shared++
			}
		}
		return shared, nil
	}
	const entrySize = 48
	if err := t.Reserve(places.Len() * entrySize); err != nil {
		return 0, err
	}
	used := map[*object.List]int{}
	err = t.Each(sequence, func(item value) error {
		found, err := places.Get(t, item)
		if indexes, ok := found.Object().(*object.List); ok && used[indexes] < len(indexes.Items) {
			used[indexes]++
			shared++
		}
		return err
	})
	return shared, err
}

func sharedCount(t *thread, a []value) (value, error) {
	shared, err := countShared(t, a[0], a[1])
	return object.Int(shared), err
}

// mayReach reports whether the two cheap bounds on a ratio are at least floor.
func mayReach(t *thread, a []value) (value, error) {
	aLength, bLength, err := lengths(t, a[0], a[1])
	if err != nil {
		return value{}, err
	}
	isBelow := func(matched int) (bool, error) {
		if aLength+bLength == 0 {
			return t.Less(object.Float(1), a[3])
		}
		return t.Less(object.Float(2*float64(matched)/float64(aLength+bLength)), a[3])
	}
	if below, err := isBelow(min(aLength, bLength)); below || err != nil {
		return object.False, err
	}
	shared, err := countShared(t, a[0], a[2])
	if err != nil {
		return value{}, err
	}
	below, err := isBelow(shared)
	return object.Bool(!below), err
}

func lengths(t *thread, a, b value) (aLength, bLength int, err error) {
	if aLength, err = t.Len(a); err == nil {
		bLength, err = t.Len(b)
	}
	return aLength, bLength, err
}
