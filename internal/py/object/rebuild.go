package object

import (
	"maps"
	"slices"
	"sync"
)

// This file is what a checkpoint needs in order to take objects apart and put them together again.

// Recipe says how to make a native object again. docs/formats-checkpoint.md lists the names.
type Recipe struct {
	// Name is that of a maker, which is called with Args.
	Name string
	Args []Value
	// State is given to the new object's Restore. Unlike Args, it may lead back to the object.
	State []Value
	// Refusal, if set, describes an object that cannot be made again, as in "an open file".
	Refusal string
}

// Rebuildable is a native object that a checkpoint can hold. Recipe runs none of the script's code, and changes nothing.
type Rebuildable interface {
	Object
	Recipe(t *Thread) Recipe
}

// Restorable is an object whose recipe has a State. The values come from outside, and may be of any number and type.
type Restorable interface {
	Restore(t *Thread, state []Value) error
}

// ErrRecipe is the error of a maker, or of Restore, that is given values which no Recipe has.
var ErrRecipe error = recipeError{}

type recipeError struct{}

func (recipeError) Error() string { return "its description is not valid" }

// Maker makes an object from a recipe's arguments, which come from outside and may be of any type.
type Maker struct {
	// Arguments is the least number that Make needs.
	Arguments int
	Make      Func
}

var makers = map[string]Maker{}

// RegisterMaker adds the maker of a recipe. Call it from init.
func RegisterMaker(name string, arguments int, fn Func) { makers[name] = Maker{arguments, fn} }

// MakerOf returns the maker with a name, whose Make is nil if there is none.
func MakerOf(name string) Maker { return makers[name] }

// Setting is a session's state that no Python object leads to, such as what a native module keeps in [State].
type Setting struct {
	// Get returns absent while the setting is as in a new session. As Recipe does, it may refuse.
	Get func(t *Thread) (v Value, refusal string)
	// Set takes a value from outside, which may be of any type.
	Set func(t *Thread, v Value) error
}

var settings = map[string]Setting{}

// RegisterSetting adds a setting, under a name that users may be shown. Call it from init.
func RegisterSetting(name string, s Setting) { settings[name] = s }

// SettingNames returns the names of all settings, sorted.
func SettingNames() []string { return slices.Sorted(maps.Keys(settings)) }

// SettingOf returns the setting with a name, whose functions are nil if there is none.
func SettingOf(name string) Setting { return settings[name] }

// Fits reports whether values start with ones of exactly these types. A nil type stands for any, and IntType for a small int.
func Fits(values []Value, types ...*Type) bool {
	for i, typ := range types {
		if i >= len(values) || values[i].Absent() || typ != nil && values[i].Type() != typ || typ == IntType && !values[i].IsSmallInt() {
			return false
		}
	}
	return true
}

// Blank calls the __new__ of a native type for one of its subclasses, and so runs none of the script's code.
func (t *Thread) Blank(native *Type, class Value) (Value, error) {
	return t.Call(t.Lookup(native, NameNew), class)
}

// nativeTypes lists what NewType has declared, in order.
var (
	nativeTypes []*Type
	typesLock   sync.Mutex
)

// NativeTypes returns the native types that have a module and a name. There is seldom more than one.
func NativeTypes(module, name string) (found []*Type) {
	if module == ObjectType.Module && name == ObjectType.Name {
		return []*Type{ObjectType}
	}
	typesLock.Lock()
	defer typesLock.Unlock()
	for _, typ := range nativeTypes {
		if typ.Name == name && typ.Module == module {
			found = append(found, typ)
		}
	}
	return found
}

// HeaderOf returns an address that stands for v, which must not be inline, for as long as it is held.
func HeaderOf(v Value) *Header { return v.ref.header() }

// IsInline reports whether v is absent, or held in the Value itself.
func (v Value) IsInline() bool { return v.ref == nil || v.ref.header() == &inlineHeader }

// ForgetRecentStrs makes the strs that are made next independent of those made before.
func (t *Thread) ForgetRecentStrs() { t.recent, t.coldStrs = nil, 0 }

// DistinctStr is MakeStr for a result that is no other str, unless it is shorter than two bytes.
func (t *Thread) DistinctStr(text string) *Str {
	if len(text) <= 1 {
		return shortStr(text)
	}
	return t.admit(newStr(text), nil)
}

// MayShareKeys reports whether a dict of n keys like this one can have a shape.
func MayShareKeys(key Value, n int) bool { return n <= maxSharedKeys && shareable(key) }

// DenseValues returns the dict's own values in order, or nil if it has gaps.
func (d *Dict) DenseValues() []Value {
	if d.Len() != len(d.values) {
		return nil
	}
	return d.values
}

// FillLike makes an empty dict what NewDictLike would return.
func (d *Dict) FillLike(t *Thread, template *Dict, values []Value) {
	d.keys, d.values, d.used = template.keys, slices.Clone(values), int32(len(values))
	t.Note(len(values) * ValueSize)
}

// AdoptMembers makes a dict the namespace of a class.
func (t *Thread) AdoptMembers(class *Type, namespace *Dict) {
	class.members = namespace
	t.ClassEpoch++
}

// OrderClasses makes these the session's newest classes, in this order.
func (t *Thread) OrderClasses(classes []*Type) {
	rank := make(map[*Type]int, len(classes))
	for i, class := range classes {
		rank[class] = i + 1
	}
	slices.SortStableFunc(t.classes, func(a, b *Type) int { return rank[a] - rank[b] })
	t.subclasses = subclassIndex{}
}

// MaxIdentity is the highest number that an object's id can be made from.
const MaxIdentity = 1<<(32-markBits) - 1

// KnownIdentity returns the number behind id(v), or 0 if nothing has asked for it yet.
func (t *Thread) KnownIdentity(v Value) uint32 {
	if h := v.ref.header(); !h.Frozen() {
		return h.state >> markBits
	}
	if len(t.frozenIDs) == 0 {
		return 0
	}
	return t.frozenIDs[v.ref]
}

// SetIdentity sets the number behind id(v). Tables that hold v by its old identity must be rebuilt.
func (t *Thread) SetIdentity(v Value, number uint32) {
	if h := v.ref.header(); !h.Frozen() {
		h.state = h.state&markMask | number<<markBits
		return
	}
	if t.frozenIDs == nil {
		t.frozenIDs = map[Object]uint32{}
	}
	t.frozenIDs[v.ref] = number
	if number == 0 {
		delete(t.frozenIDs, v.ref)
	}
}

// SharedWithIdentity returns the frozen objects that have been given an id, in no order.
func (t *Thread) SharedWithIdentity() []Value {
	all := make([]Value, 0, len(t.frozenIDs))
	for o := range t.frozenIDs {
		all = append(all, Ref(o))
	}
	return all
}

// LastIdentity returns the counter from which ids are made.
func (t *Thread) LastIdentity() uint32 { return t.lastID }

// SetLastIdentity sets that counter.
func (t *Thread) SetLastIdentity(number uint32) { t.lastID = number }

// SlotValues returns the values of __slots__, or nil if the class has none.
func (i *Instance) SlotValues() *Dict {
	if !i.typ.Has(HasSlots) {
		return nil
	}
	return &i.attrs
}

// Fields returns the names and values of the built-in attributes that are set, in turn.
func (e *Exception) Fields(t *Thread) (pairs []Value) {
	for _, f := range e.fields {
		if f.value.Present() {
			pairs = append(pairs, t.NewStr(f.name), f.value)
		}
	}
	return pairs
}

// AppendHashed adds a key that the dict is known to lack, without running its __hash__ or __eq__.
func (d *Dict) AppendHashed(t *Thread, key Value, hash int64, value Value) error {
	return d.insert(t, key, hash, value)
}

// SetLayout is where a set keeps its elements, which decides their order now and after later changes.
type SetLayout struct {
	// Slots is the size of the table, and Finger where pop looks first.
	Slots, Finger int
	// Deleted lists the slots that once held an element.
	Deleted []int
}

// Layout returns the set's layout. Next gives the slots of its elements.
func (s *Set) Layout() SetLayout {
	layout := SetLayout{Slots: len(s.slots), Finger: int(s.finger)}
	for i := 0; s.filled > s.used && i < len(s.slots); i++ {
		if s.slots[i].position == deletedSlot {
			layout.Deleted = append(layout.Deleted, i)
		}
	}
	return layout
}

// Arrange empties the set and gives it a layout, into which Place then puts the elements.
func (s *Set) Arrange(t *Thread, layout SetLayout) error {
	if layout.Slots == 0 {
		s.Clear()
		return nil
	}
	if n := layout.Slots; n < minSetSlots || n&(n-1) != 0 || len(layout.Deleted) >= n-1 {
		return ErrRecipe
	}
	if err := t.ChargeItems(layout.Slots, setSlotSize); err != nil {
		return err
	}
	s.Clear()
	s.slots, s.filled, s.finger = make([]setSlot, layout.Slots), int32(len(layout.Deleted)), int32(layout.Finger)
	for _, slot := range layout.Deleted {
		if uint(slot) >= uint(len(s.slots)) {
			return ErrRecipe
		}
		s.slots[slot].position = deletedSlot
	}
	return nil
}

// Place puts an element in a free slot. It leaves slots free, since a search ends only at one.
func (s *Set) Place(t *Thread, slot int, key Value, hash int64) error {
	if uint(slot) >= uint(len(s.slots)) || s.slots[slot].position > 0 || int(s.filled)+1 >= len(s.slots) {
		return ErrRecipe
	}
	s.filled++
	return s.occupy(t, slot, key, hash)
}

// ForwardSource returns the module that a forwarded attribute comes from, or "".
func (m *Module) ForwardSource(name string) string {
	if m.spec == nil {
		return ""
	}
	return m.spec.forwards[name]
}
