// Package object is Python's data model: values, types, the protocols between
// them, and exceptions. The methods of the built-in types are added by package
// builtins; docs/extending.md explains how native code uses all this.
package object

import "math"

// Object is anything that a Value can refer to. Implementations embed Header.
type Object interface {
	Type() *Type
	// Walk reports the object's own size and everything it refers to.
	Walk(w *Walker)
	header() *Header
}

// Value is any Python value. Ints from -2**63 up to 2**64, floats, bools and None are held
// inline. The zero Value is "absent": an unbound variable, an omitted
// argument, the end of an iterator. Python code never sees it.
type Value struct {
	ref  Object
	bits uint64
}

// ValueSize is the size of a Value in bytes, for charging memory.
const ValueSize = 24

// The tags are empty, so telling them apart is one pointer comparison.
type (
	inline   struct{}
	intTag   struct{ inline }
	floatTag struct{ inline }
	// wordTag marks an int that fits 64 bits only without a sign, as half of all hashes do.
	wordTag struct{ inline }
	boolTag struct{ inline }
	noneTag struct{ inline }
	// notImplementedTag and ellipsisTag mark the two other singletons.
	notImplementedTag struct{ inline }
	ellipsisTag       struct{ inline }
)

var inlineHeader = Header{state: frozenMark}

func (inline) Walk(*Walker)           {}
func (inline) header() *Header        { return &inlineHeader }
func (intTag) Type() *Type            { return IntType }
func (wordTag) Type() *Type           { return IntType }
func (floatTag) Type() *Type          { return FloatType }
func (boolTag) Type() *Type           { return BoolType }
func (noneTag) Type() *Type           { return NoneType }
func (notImplementedTag) Type() *Type { return NotImplementedType }
func (ellipsisTag) Type() *Type       { return EllipsisType }

// The singletons.
var (
	None           = Value{ref: noneTag{}}
	True           = Value{ref: boolTag{}, bits: 1}
	False          = Value{ref: boolTag{}}
	NotImplemented = Value{ref: notImplementedTag{}}
	Ellipsis       = Value{ref: ellipsisTag{}}
)

// Int returns a Python int.
func Int(n int) Value { return Value{intTag{}, uint64(n)} }

// Int64 returns a Python int.
func Int64(n int64) Value { return Value{intTag{}, uint64(n)} }

// Uint64 returns a Python int.
func Uint64(n uint64) Value {
	if n <= math.MaxInt64 {
		return Value{intTag{}, n}
	}
	return Value{wordTag{}, n}
}

// Float returns a Python float.
func Float(f float64) Value { return Value{floatTag{}, math.Float64bits(f)} }

// Bool returns True or False.
func Bool(b bool) Value {
	var bits uint64
	if b {
		bits = 1
	}
	return Value{boolTag{}, bits}
}

// Ref returns the Value of an object, which must not be nil.
func Ref(o Object) Value { return Value{ref: o} }

// RefOrNone returns the Value of a pointer to an object, or None for nil.
func RefOrNone[P Pointer](p P) Value {
	var null P
	if p == null {
		return None
	}
	return Value{ref: p}
}

// Pointer is a pointer type that implements Object.
type Pointer interface {
	comparable
	Object
}

// Object returns what v refers to, for switching on its exact Go type.
func (v Value) Object() Object { return v.ref }

// Type returns type(v).
func (v Value) Type() *Type { return v.ref.Type() }

// TypeName returns the name of v's type as error messages show it.
func (v Value) TypeName() string { return v.ref.Type().MessageName() }

// Absent reports whether v is the zero Value.
func (v Value) Absent() bool { return v.ref == nil }

// Present reports whether v is a Python value.
func (v Value) Present() bool { return v.ref != nil }

// Given reports whether an optional argument is neither absent nor None.
func (v Value) Given() bool { return v.ref != nil && !v.IsNone() }

// Or returns v, or fallback if v is absent.
func (v Value) Or(fallback Value) Value {
	if v.ref == nil {
		return fallback
	}
	return v
}

// Is reports Python's `v is w`.
func (v Value) Is(w Value) bool { return v.bits == w.bits && v.ref == w.ref }

// IsNone reports `v is None`.
func (v Value) IsNone() bool { _, ok := v.ref.(noneTag); return ok }

// IsNotImplemented reports `v is NotImplemented`.
func (v Value) IsNotImplemented() bool { _, ok := v.ref.(notImplementedTag); return ok }

// IsBool reports whether v is True or False.
func (v Value) IsBool() bool { _, ok := v.ref.(boolTag); return ok }

// IsSmallInt reports whether v is exactly an int, and fits an int64.
func (v Value) IsSmallInt() bool { _, ok := v.ref.(intTag); return ok }

func (v Value) isWord() bool { _, ok := v.ref.(wordTag); return ok }

func (v Value) isStr() bool { _, ok := v.ref.(*Str); return ok }

func (v Value) isDict() bool { _, ok := v.ref.(*Dict); return ok }

// IsLargeInt reports whether v is exactly an int, and not a small one.
func (v Value) IsLargeInt() bool { return v.isWord() || v.isBigInt() }

// AsUint64 returns the number if v is exactly an int, from 0 up to 2**64.
func (v Value) AsUint64() (uint64, bool) {
	return v.bits, v.IsSmallInt() && int64(v.bits) >= 0 || v.isWord()
}

// IsFloat reports whether v is exactly a float.
func (v Value) IsFloat() bool { _, ok := v.ref.(floatTag); return ok }

// SmallInt returns the number in a value for which IsSmallInt or IsBool holds.
func (v Value) SmallInt() int64 { return int64(v.bits) }

// Float returns the number in a value for which IsFloat holds.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Bool returns the truth of a value for which IsBool holds.
func (v Value) Bool() bool { return v.bits != 0 }

// Wrapper is an instance of a subclass of a native type, which holds a value of that type.
type Wrapper interface {
	Object
	Unwrap() Value
}

// Base returns the built-in value inside an instance of a subclass, or else v.
func (v Value) Base() Value {
	for {
		w, ok := v.ref.(Wrapper)
		if !ok {
			return v
		}
		v = w.Unwrap()
	}
}

// As returns v as the Go type T, looking inside instances of subclasses.
func As[T Object](v Value) (T, bool) {
	if x, ok := v.ref.(T); ok {
		return x, true
	}
	return asWrapped[T](v)
}

func asWrapped[T Object](v Value) (x T, ok bool) {
	for !ok {
		w, wraps := v.ref.(Wrapper)
		if !wraps {
			break
		}
		v = w.Unwrap()
		x, ok = v.ref.(T)
	}
	return x, ok
}

// Self is As for a method's receiver, whose type has been checked already.
func Self[T Object](v Value) T {
	x, ok := v.ref.(T)
	if !ok {
		x, _ = asWrapped[T](v)
	}
	return x
}

// IsInstance reports whether v's type is typ or inherits from it. It does not call __instancecheck__.
func (v Value) IsInstance(typ *Type) bool { return v.ref.Type().IsSubtype(typ) }

// SetSmallInt changes the number in a value for which IsSmallInt holds.
func (v *Value) SetSmallInt(n int64) { v.bits = uint64(n) }

// PutInt is *v = Int64(n), but spares the write barrier when v is an int already.
func (v *Value) PutInt(n int64) {
	if v.bits = uint64(n); !v.IsSmallInt() {
		v.ref = intTag{}
	}
}

// PutFloat is PutInt for a float.
func (v *Value) PutFloat(f float64) {
	if v.bits = math.Float64bits(f); !v.IsFloat() {
		v.ref = floatTag{}
	}
}

// Unbind makes v absent. In a short loop it beats clear, which calls the runtime.
func (v *Value) Unbind() { v.ref, v.bits = nil, 0 }

// IsShared reports whether v is inline or frozen, and so holds none of a session's memory.
func (v Value) IsShared() bool { return v.ref == nil || v.ref.header().Frozen() }
