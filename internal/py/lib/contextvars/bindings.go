package contextvars

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Bindings is a tree of variables and their values, which never changes, so
// that a context is copied by sharing it. Each level takes two more bits of a
// variable's serial number, and a change makes only one path anew. Nil is empty.
type Bindings struct {
	object.Header
	variable *variable
	value    object.Value
	below    [1 << branchBits]*Bindings
}

const (
	branchBits   = 2
	branchMask   = 1<<branchBits - 1
	bindingsSize = 80
)

// Type implements object.Object. Scripts never see a Bindings.
func (*Bindings) Type() *object.Type { return object.ObjectType }

// Walk implements object.Object.
func (b *Bindings) Walk(w *object.Walker) {
	w.Add(bindingsSize)
	object.Visit(w, b.variable)
	w.Value(b.value)
	object.Visit(w, b.below[:]...)
}

// get returns a variable's value, or absent.
func (b *Bindings) get(v *variable) object.Value {
	for path := v.serial; b != nil; path >>= branchBits {
		if b.variable == v {
			return b.value
		}
		b = b.below[path&branchMask]
	}
	return object.Value{}
}

// with returns the tree in which v has a value, or none if value is absent. path is what is left of v's serial number.
func (b *Bindings) with(t *object.Thread, v *variable, value object.Value, path uint64) *Bindings {
	if b == nil && value.Absent() {
		return nil
	}
	t.Note(bindingsSize)
	if b == nil {
		return &Bindings{variable: v, value: value}
	}
	changed := &Bindings{variable: b.variable, value: b.value, below: b.below}
	switch {
	case b.variable != v:
		changed.below[path&branchMask] = b.below[path&branchMask].with(t, v, value, path>>branchBits)
	case value.Present():
		changed.value = value
	default:
		return b.withoutRoot(t)
	}
	return changed
}

// withoutRoot moves a binding up from below, which is allowed because its path leads through here.
func (b *Bindings) withoutRoot(t *object.Thread) *Bindings {
	child := cmp.Or(b.below[:]...)
	if child == nil {
		return nil
	}
	t.Note(bindingsSize)
	changed := &Bindings{variable: child.variable, value: child.value, below: b.below}
	for i := range changed.below {
		if changed.below[i] == child {
			changed.below[i] = child.withoutRoot(t)
		}
	}
	return changed
}

// addTo puts every binding into a dict.
func (b *Bindings) addTo(t *object.Thread, d *object.Dict) error {
	if b == nil {
		return nil
	}
	err := cmp.Or(t.Tick(), d.Set(t, object.Ref(b.variable), b.value))
	for i := 0; i < len(b.below) && err == nil; i++ {
		err = b.below[i].addTo(t, d)
	}
	return err
}
