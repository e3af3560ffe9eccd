package object

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/op"
)

// Ordered is an immutable native value that is spared the search for its comparison methods.
type Ordered interface {
	Object
	// Order returns the sign of a comparison with other. It runs no Python code, and may leave the case to the methods.
	Order(other Value) (sign int, known bool)
}

// Truth returns bool(v).
func (t *Thread) Truth(v Value) (bool, error) {
	switch o := v.ref.(type) {
	case boolTag, intTag, wordTag, noneTag:
		return v.bits != 0, nil
	case *Str:
		return o.s != "", nil
	case *List:
		return len(o.Items) > 0, nil
	case *Dict:
		return o.used > 0, nil
	case *Tuple:
		return len(o.Items) > 0, nil
	case *Set:
		return o.used > 0, nil
	case floatTag:
		return v.Float() != 0, nil
	case *Instance:
		if t.habitsOf(o.typ)&alwaysTrue != 0 {
			return true, nil
		}
	case *Bytes:
		return o.s != "", nil
	case Sequence:
		return o.Len() > 0, nil
	}
	typ := v.Type()
	if hook := t.Lookup(typ, NameBool); hook.IsNone() {
		return false, TypeErrorf("'%s' cannot be interpreted as a boolean", v.TypeName())
	} else if hook.Present() {
		result, err := t.callMember(hook, v)
		if err == nil && !result.IsBool() {
			err = TypeErrorf("__bool__ should return bool, returned %s", result.TypeName())
		}
		return result.Bool(), err
	}
	if t.Lookup(typ, NameLen).Absent() {
		return true, nil
	}
	n, err := t.Len(v)
	return n > 0, err
}

// maxExactInt is the largest int up to which every one is exactly a float.
const maxExactInt = 1 << 53

// ExactFloat returns a float, or an int that converts to one without rounding.
func (v Value) ExactFloat() (float64, bool) {
	if v.IsSmallInt() {
		return float64(v.SmallInt()), v.bits+maxExactInt <= 2*maxExactInt
	}
	return v.Float(), v.IsFloat()
}

// compareBuiltins handles the commonest operands without looking up methods.
func (t *Thread) compareBuiltins(o op.Compare, a, b Value) (result, known bool) {
	switch x := a.ref.(type) {
	case intTag, floatTag:
		if a.IsSmallInt() && b.IsSmallInt() {
			return o.Ints(a.SmallInt(), b.SmallInt()), true
		}
		f, exact := a.ExactFloat()
		if g, ok := b.ExactFloat(); ok && exact {
			return o.Floats(f, g), true
		}
		if a.IsSmallInt() && b.isWord() {
			return o.Holds(-1), true
		}
	case wordTag:
		if b.isWord() {
			return o.Ints(a.SmallInt(), b.SmallInt()), true // both have the top bit, so they order alike with a sign
		} else if b.IsSmallInt() {
			return o.Holds(1), true
		}
	case *Str:
		if y, ok := b.ref.(*Str); ok {
			t.Owe(min(len(x.s), len(y.s)) >> 6)
			if o.IsEquality() {
				return (x.s == y.s) == (o == op.Eq), true
			}
			return o.Holds(strings.Compare(x.s, y.s)), true
		}
	case *Bytes:
		if y, ok := b.ref.(*Bytes); ok {
			t.Owe(min(len(x.s), len(y.s)) >> 6)
			return o.Holds(strings.Compare(x.s, y.s)), true
		}
	case *Tuple:
		if _, ok := b.ref.(*Tuple); ok {
			return false, false
		}
	}
	if !o.IsEquality() {
		return false, false
	}
	if left, right := t.equalsOnlyItself(a), t.equalsOnlyItself(b); left && right {
		x, _ := a.ref.(*Instance)
		y, _ := b.ref.(*Instance)
		return (x == y) == (o == op.Eq), true
	} else if left && isPlainData(b) || right && isPlainData(a) || a.isStr() && isPlainData(b) || b.isStr() && isPlainData(a) {
		return o == op.Ne, true
	}
	return false, false
}

// Compare returns `a o b`, which need not be a bool.
func (t *Thread) Compare(o op.Compare, a, b Value) (Value, error) {
	if result, known := t.compareBuiltins(o, a, b); known {
		return Bool(result), nil
	}
	return t.compareObjects(o, a, b)
}

func nativeOrder(a, b Value) (sign int, known bool) {
	if x, ok := a.ref.(Ordered); ok {
		return x.Order(b)
	}
	return 0, false
}

func (t *Thread) compareObjects(o op.Compare, a, b Value) (Value, error) {
	if x, ok := a.ref.(*Tuple); ok {
		if y, ok := b.ref.(*Tuple); ok {
			return t.CompareItems(o, &x.Items, &y.Items)
		}
	}
	if d, ok := a.ref.(*Derived); ok && (d.typ == b.Type() || b.Type() == TupleType) { // a subclass on the right would go first
		if x := t.rowOf(a); x != nil {
			return t.CompareItems(o, &x.Items, &t.rowOf(b).Items)
		}
	}
	if sign, known := nativeOrder(a, b); known {
		t.Owe(1)
		return Bool(o.Holds(sign)), nil
	}
	left, right := a.Type(), b.Type()
	if left == right && left.built().operators != nil && left.operators.compare != nil {
		if err := t.Enter(); err != nil {
			return Value{}, err
		}
		scope := t.OpenScope()
		result, err := left.operators.compare(t, o, a, b)
		t.CloseScope(scope)
		if t.Leave(); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	reflectFirst := left != right && right.IsSubtype(left)
	for _, reflected := range [2]bool{reflectFirst, !reflectFirst} {
		self, other, name := a, b, compareNames[o]
		if reflected {
			self, other, name = b, a, compareNames[o.Swapped()]
		}
		hook := t.Lookup(self.Type(), name)
		if hook.Absent() || o != op.Ne && hookOwner(hook, name) == ObjectType {
			continue
		}
		if result, err := t.callMember(hook, self, other); err != nil || !result.IsNotImplemented() {
			return result, err
		}
	}
	if o.IsEquality() {
		return Bool(a.Is(b) == (o == op.Eq)), t.Tick()
	}
	return Value{}, TypeErrorf("'%s' not supported between instances of '%s' and '%s'", o, a.TypeName(), b.TypeName())
}

// Holds returns bool(a o b).
func (t *Thread) Holds(o op.Compare, a, b Value) (bool, error) {
	if result, known := t.compareBuiltins(o, a, b); known {
		return result, nil
	}
	result, err := t.compareObjects(o, a, b)
	if err != nil || result.IsBool() {
		return err == nil && result.Bool(), err
	}
	return t.Truth(result)
}

// Less returns bool(a < b).
func (t *Thread) Less(a, b Value) (bool, error) {
	if less, known := QuickLess(&a, &b); known {
		return less, nil
	}
	if sign, known := nativeOrder(a, b); known {
		return sign < 0, nil
	}
	result, err := t.Compare(op.Lt, a, b)
	if err != nil || result.IsBool() {
		return err == nil && result.Bool(), err
	}
	return t.Truth(result)
}

// QuickLess is Less for what sorts and heaps mostly compare: ints, floats, short strs, and tuples
// that differ early in one of those. It runs no Python code, and takes no more than a step.
func QuickLess(a, b *Value) (less, known bool) {
	var left, right []Value
	if x, ok := a.ref.(*Tuple); ok {
		y, ok := b.ref.(*Tuple)
		if !ok || len(x.Items) == 0 || len(y.Items) < len(x.Items) {
			return false, false
		}
		a, b, left, right = &x.Items[0], &y.Items[0], x.Items, y.Items
	}
	for i := 1; ; i++ {
		if a.IsSmallInt() && b.IsSmallInt() {
			if a.bits != b.bits {
				return a.SmallInt() < b.SmallInt(), true
			}
		} else if a.IsFloat() && b.IsFloat() {
			if x, y := a.Float(), b.Float(); x != y {
				return x < y, a.bits != b.bits // a tuple takes a NaN as equal to itself
			}
		} else if x, ok := a.ref.(*Str); !ok || len(x.s) > shortText {
			x, leftOK := a.AsUint64()
			y, rightOK := b.AsUint64()
			return x < y, leftOK && rightOK && x != y
		} else if y, ok := b.ref.(*Str); !ok {
			return false, false
		} else if order := strings.Compare(x.s, y.s); order != 0 {
			return order < 0, true
		}
		if i >= len(left) || i == 4 {
			return len(left) < len(right), i >= len(left)
		}
		a, b = &left[i], &right[i]
	}
}

// Equal returns `a is b or a == b`, which is how containers compare their items.
func (t *Thread) Equal(a, b Value) (bool, error) {
	if a.Is(b) {
		return true, nil
	}
	return t.Holds(op.Eq, a, b)
}

// CompareItems compares two sequences. It takes pointers because a list may change while it is compared.
func (t *Thread) CompareItems(o op.Compare, a, b *[]Value) (Value, error) {
	if o.IsEquality() && len(*a) != len(*b) {
		return Bool(o == op.Ne), nil
	}
	if err := t.Enter(); err != nil {
		return Value{}, err
	}
	result, err := t.compareItems(o, a, b)
	t.Leave()
	return result, err
}

func (t *Thread) compareItems(o op.Compare, a, b *[]Value) (Value, error) {
	for i := 0; i < len(*a) && i < len(*b); i++ {
		if len(*a) > maxPlainItems {
			same := countIdentical((*a)[i:min(i+scanStride, len(*a)-1)], (*b)[i:len(*b)-1])
			t.Owe(same >> 2)
			i += same
		}
		x, y := (*a)[i], (*b)[i]
		if x.IsSmallInt() && y.IsSmallInt() {
			if t.Owe(1); x.bits == y.bits {
				continue
			}
			return Bool(o.Ints(x.SmallInt(), y.SmallInt())), nil
		}
		if x.IsFloat() && y.IsFloat() {
			if t.Owe(1); x.bits == y.bits || x.Float() == y.Float() {
				continue
			}
			return Bool(o.Floats(x.Float(), y.Float())), nil
		}
		same, known := quickSame(x, y)
		err := t.Tick()
		if !known && err == nil {
			if sign, isOrdered := nativeOrder(x, y); isOrdered && sign != 0 {
				return Bool(o.Holds(sign)), nil
			} else if isOrdered {
				continue
			}
		}
		if !known && err == nil {
			same, err = t.Holds(op.Eq, x, y)
		}
		switch {
		case err != nil:
			return Value{}, err
		case same:
			if s, ok := x.ref.(*Str); ok {
				t.Owe(len(s.s) >> 6)
			}
		case i >= len(*a) || i >= len(*b):
			// __eq__ has shortened a list, so the lengths decide.
		case o.IsEquality():
			return Bool(o == op.Ne), nil
		default:
			return t.Compare(o, x, y)
		}
	}
	return Bool(o.Holds(len(*a) - len(*b))), nil
}

// scanStride is the most items that a tight loop looks at between two steps.
const scanStride = 256

// countIdentical returns how many items, from the first on, are the same int, str or tuple in both.
func countIdentical(a, b []Value) (n int) {
	for ; n < len(a) && n < len(b); n++ {
		if x, ok := a[n].ref.(*Tuple); ok {
			if y, _ := b[n].ref.(*Tuple); x != y {
				break
			}
		} else if !a[n].isSameIntOrStr(b[n]) {
			break
		}
	}
	return n
}
