package builtins

import "github.com/sandboa/sandboa/internal/py/object"

// Which operand is copied and which is iterated decides the order of a result's
// elements. The choices here give the order that CPython shows for ints.

// setChange changes a set by the elements of an iterable.
type setChange func(t *thread, s *object.Set, other value) error

// setCombination makes a new set of the kind of s.
type setCombination func(t *thread, s *object.Set, other value) (*object.Set, error)

// setHasHashes reports whether v is a set or exactly a dict, which know their keys' hashes.
func setHasHashes(v value) bool {
	_, isDict := v.Object().(*object.Dict)
	_, isSet := object.As[*object.Set](v)
	return isDict || isSet
}

// setEachHashed visits the elements of an iterable with their hashes. visit may return object.ErrBreak.
func setEachHashed(t *thread, iterable value, visit func(key value, hash int64) error) (err error) {
	if s, ok := object.As[*object.Set](iterable); ok {
		err = s.EachHashed(t, visit)
	} else if d, ok := iterable.Object().(*object.Dict); ok {
		for i := d.Next(t, 0); i >= 0 && err == nil; i = d.Next(t, i+1) {
			key, _ := d.At(i)
			if err = visit(key, d.HashAt(i)); err == nil {
				err = t.Tick()
			}
		}
	} else {
		err = t.Each(iterable, func(key value) error {
			hash, err := t.HashElement(key)
			if err != nil {
				return err
			}
			return visit(key, hash)
		})
	}
	if err == object.ErrBreak {
		return nil
	}
	return err
}

func setFrom(t *thread, immutable bool, iterable value) (*object.Set, error) {
	s := t.NewSet(immutable)
	return s, s.Update(t, iterable)
}

func setCopy(t *thread, s *object.Set) (*object.Set, error) {
	return setFrom(t, s.Immutable, object.Ref(s))
}

func setAddAll(t *thread, s *object.Set, other value) error { return s.Update(t, other) }

func setUnion(t *thread, s *object.Set, other value) (*object.Set, error) {
	result := t.NewSet(s.Immutable)
	var err error
	if peer, ok := other.Object().(*object.Set); ok && peer.Len() <= 2*s.Len()+64 {
		err = result.Reserve(t, s.Len()+peer.Len())
	}
	if err == nil {
		err = result.Update(t, object.Ref(s))
	}
	if err != nil || other.Base().Is(object.Ref(s)) {
		return result, err
	}
	return result, result.Update(t, other)
}

func setIntersection(t *thread, s *object.Set, other value) (*object.Set, error) {
	peer, isSet := object.As[*object.Set](other)
	if peer == s {
		return setCopy(t, s)
	}
	result := t.NewSet(s.Immutable)
	if isSet && peer.Len() > s.Len() {
		s, other = peer, object.Ref(s)
	}
	return result, setEachHashed(t, other, func(key value, hash int64) error {
		if found, err := s.HasHashed(t, key, hash); !found || err != nil {
			return err
		}
		if err := result.AddHashed(t, key, hash); err != nil || result.Len() < s.Len() {
			return err
		}
		return object.ErrBreak
	})
}

func setKeepOnly(t *thread, s *object.Set, other value) error {
	result, err := setIntersection(t, s, other)
	if err == nil {
		s.Take(result)
	}
	return err
}

func setRemoveAll(t *thread, s *object.Set, other value) error {
	if peer, ok := object.As[*object.Set](other); peer == s {
		s.Clear()
		return nil
	} else if ok && peer.Len()/8 > s.Len() {
		shared, err := setIntersection(t, s, other)
		if err != nil {
			return err
		}
		other = object.Ref(shared)
	}
	err := setEachHashed(t, other, func(key value, hash int64) error {
		_, err := s.Discard(t, key, hash)
		return err
	})
	if err != nil {
		return err
	}
	return s.Tidy(t)
}

func setDifference(t *thread, s *object.Set, other value) (*object.Set, error) {
	peer, isSet := object.As[*object.Set](other)
	d, isDict := other.Object().(*object.Dict)
	if filter := isSet && s.Len()/4 <= peer.Len() || isDict && s.Len()/4 <= d.Len(); !filter {
		result, err := setCopy(t, s)
		if err != nil {
			return nil, err
		}
		return result, setRemoveAll(t, result, other)
	}
	result := t.NewSet(s.Immutable)
	return result, setEachHashed(t, object.Ref(s), func(key value, hash int64) (err error) {
		var found bool
		if isSet {
			found, err = peer.HasHashed(t, key, hash)
		} else {
			var v value
			v, err = d.GetHashed(t, key, hash)
			found = v.Present()
		}
		if found || err != nil {
			return err
		}
		return result.AddHashed(t, key, hash)
	})
}

func setToggleAll(t *thread, s *object.Set, other value) error {
	if other.Base().Is(object.Ref(s)) {
		s.Clear()
		return nil
	}
	if !setHasHashes(other) {
		distinct, err := setFrom(t, false, other)
		if err != nil {
			return err
		}
		other = object.Ref(distinct)
	}
	return setEachHashed(t, other, func(key value, hash int64) error {
		if found, err := s.Discard(t, key, hash); found || err != nil {
			return err
		}
		return s.AddHashed(t, key, hash)
	})
}

func setSymmetricDifference(t *thread, s *object.Set, other value) (*object.Set, error) {
	result, err := setFrom(t, s.Immutable, other)
	if err != nil {
		return nil, err
	}
	return result, setToggleAll(t, result, object.Ref(s))
}

// setFind reports whether `element in s` is wanted for some element of an iterable.
func setFind(t *thread, iterable value, s *object.Set, wanted bool) (found bool, err error) {
	if other, ok := iterable.Object().(*object.Set); ok {
		for i := 0; i < other.Entries() && !found && err == nil; i++ {
			if key, hash := other.Entry(i); key.Present() {
				found, err = s.HasHashed(t, key, hash)
				found = found == wanted
			}
			if err == nil {
				err = t.Tick()
			}
		}
		return found && err == nil, err
	}
	err = setEachHashed(t, iterable, func(key value, hash int64) error {
		contained, err := s.HasHashed(t, key, hash)
		if found = err == nil && contained == wanted; found {
			return object.ErrBreak
		}
		return err
	})
	return found, err
}

// setHash does not depend on the elements' order, and is CPython's for the same element hashes.
func setHash(t *thread, s *object.Set) int64 {
	if s.KnownHash != 0 {
		return s.KnownHash
	}
	var h uint64
	for i := range s.Entries() {
		if key, hash := s.Entry(i); key.Present() {
			h ^= (uint64(hash) ^ 89869747 ^ uint64(hash)<<16) * 3644798167
		}
	}
	t.Owe(s.Entries())
	h ^= (uint64(s.Len()) + 1) * 1927868237
	hash := int64((h^h>>11^h>>25)*69069 + 907133923)
	if hash == -1 {
		hash = 590923713
	}
	if s.Immutable && !s.Frozen() {
		s.KnownHash = hash
	}
	return hash
}
