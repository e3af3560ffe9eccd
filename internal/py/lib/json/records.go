package json

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	maxCachedKey = 64
	maxShapeKeys = 32
)

// recordCache lets the objects of a session's documents share their key strings and key tables.
type recordCache struct {
	// keys has two entries for each hash.
	keys   [256][2]*object.Str
	shapes [64]recordShape
	idle   *object.List
}

type recordShape struct {
	keys []object.Value
	// template is an empty dict that holds on to the key table.
	template *object.Dict
}

// Walk drops the cache, which would otherwise keep garbage alive.
func (c *recordCache) Walk(w *object.Walker) {
	*c = recordCache{}
	w.Add(6 << 10)
}

func (c *recordCache) key(t *object.Thread, text string) *object.Str {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	slot := &c.keys[uint8(hash^hash>>16)]
	for _, s := range slot {
		if s != nil && s.String() == text {
			return s
		}
	}
	slot[0], slot[1] = t.MakeStr(strings.Clone(text)), slot[0]
	return slot[0]
}

// dict makes a dict of alternating str keys and values.
func (c *recordCache) dict(t *object.Thread, members []object.Value) (object.Value, error) {
	n := len(members) / 2
	if n == 0 || n > maxShapeKeys {
		d, err := insertAll(t, members)
		return object.Ref(d), err
	}
	hash := uint64(0)
	for i := range n {
		hash = hash*31 + uint64(object.Self[*object.Str](members[2*i]).Hash())
	}
	shape := &c.shapes[hash%uint64(len(c.shapes))]
	if shape.matches(members) {
		// The values move to the front, since the caller is done with the keys.
		for i := range n {
			members[i] = members[2*i+1]
		}
		return object.Ref(t.NewDictLike(shape.template, members[:n])), nil
	}
	d, err := insertAll(t, members)
	if err == nil && d.IsShape() && d.Len() == n {
		shape.template, shape.keys = t.NewDictLike(d, nil), shape.keys[:0]
		for i := range n {
			shape.keys = append(shape.keys, members[2*i])
		}
	}
	return object.Ref(d), err
}

func (s *recordShape) matches(members []object.Value) bool {
	if 2*len(s.keys) != len(members) {
		return false
	}
	for i, key := range s.keys {
		own, other := object.Self[*object.Str](key), object.Self[*object.Str](members[2*i])
		if own != other && own.String() != other.String() {
			return false
		}
	}
	return true
}

func insertAll(t *object.Thread, members []object.Value) (d *object.Dict, err error) {
	defer t.CloseScope(t.OpenScope())
	d = t.NewDict()
	for i := 0; i < len(members) && err == nil; i += 2 {
		if err = d.Set(t, members[i], members[i+1]); err == nil {
			err = t.Tick()
		}
	}
	return d, err
}
