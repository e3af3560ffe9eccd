package object

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/op"
)

// TypeDef collects the members of a native type. Signatures are as for NewBuiltin.
type TypeDef struct {
	typ     *Type
	members frozenDictBuilder
}

func (typ *Type) build() {
	typ.define.Lock()
	defer typ.define.Unlock()
	if typ.defined.Load() {
		return
	}
	d := &TypeDef{typ: typ}
	d.Value("__doc__", None)
	for _, definer := range typ.definers {
		definer(d)
	}
	typ.members = d.members.finish()
	if len(typ.MRO) == 2 && typ != TypeType || typ == BoolType {
		typ.constructor, _ = typ.members.GetStr(NameNew).ref.(*Builtin)
		typ.initializer, _ = typ.members.GetStr(NameInit).ref.(*Builtin)
	}
	typ.lacksInPlace = !slices.ContainsFunc(binaryNames[:], func(n operatorNames) bool { return typ.members.GetStr(n.inPlace).Present() })
	for _, base := range typ.Bases {
		base.Members()
		typ.lacksInPlace = typ.lacksInPlace && base.lacksInPlace
	}
	typ.defined.Store(true)
}

// Type returns the type being defined.
func (d *TypeDef) Type() *Type { return d.typ }

// Value adds a class attribute, which must be inline or frozen.
func (d *TypeDef) Value(name string, value Value) { d.members.add(StaticStr(name), value) }

// Doc sets __doc__.
func (d *TypeDef) Doc(text string) { d.Value("__doc__", Ref(StaticStr(text))) }

func (d *TypeDef) add(kind BuiltinKind, signature string, fn Func) *Builtin {
	b := NewBuiltin(signature, fn)
	b.Kind, b.Owner = kind, d.typ
	d.Value(b.Name, Ref(b))
	return b
}

// Method adds a method. Its first parameter is the receiver, checked to be an instance of the type.
func (d *TypeDef) Method(signature string, fn Func) *Builtin { return d.add(KindMethod, signature, fn) }

// ClassMethod adds a method whose first parameter is the type or a subclass.
func (d *TypeDef) ClassMethod(signature string, fn Func) *Builtin {
	return d.add(KindClassMethod, signature, fn)
}

// StaticMethod adds a function that takes no receiver.
func (d *TypeDef) StaticMethod(signature string, fn Func) *Builtin {
	return d.add(KindFunction, signature, fn)
}

// New adds __new__; parameters is like "(cls, x=0, /)". If fn returns a plain
// value of the type when cls is a subclass, the value is wrapped in an instance of cls.
func (d *TypeDef) New(parameters string, fn Func) *Builtin {
	return d.add(KindNew, "__new__"+parameters, fn)
}

// Getter adds a read-only attribute.
func (d *TypeDef) Getter(name string, get func(t *Thread, self Value) (Value, error)) {
	d.GetSet(name, get, nil)
}

// GetSet adds an attribute. set receives an absent value for `del`.
func (d *TypeDef) GetSet(name string, get func(t *Thread, self Value) (Value, error), set func(t *Thread, self, value Value) error) {
	g := &GetSet{Name: name, Owner: d.typ, get: get, set: set}
	g.Freeze()
	d.Value(name, Ref(g))
}

// Unhashable sets __hash__ to None.
func (d *TypeDef) Unhashable() { d.Value("__hash__", None) }

// Generic lets the type be subscripted, as in list[int].
func (d *TypeDef) Generic() {
	d.ClassMethod("__class_getitem__(cls, item, /)", func(t *Thread, a []Value) (Value, error) {
		return t.Call(Ref(GenericAliasType), a[0], a[1])
	})
}

func (d *TypeDef) operators() *nativeOperators {
	if d.typ.operators == nil {
		d.typ.operators = new(nativeOperators)
	}
	return d.typ.operators
}

// CompareFunc compares self with other, or returns NotImplemented.
type CompareFunc func(t *Thread, o op.Compare, self, other Value) (Value, error)

// Compare adds all six comparison methods.
func (d *TypeDef) Compare(fn CompareFunc) {
	d.operators().compare = fn
	for o := op.Lt; o <= op.Ge; o++ {
		d.Method(compareNames[o].s+"(self, value, /)", func(t *Thread, a []Value) (Value, error) {
			return fn(t, o, a[0], a[1])
		})
	}
}

// Binary adds an operator's method and its reflection. fn gets the operands
// in source order, so either may be foreign; it then returns NotImplemented.
func (d *TypeDef) Binary(o op.Binary, fn func(t *Thread, left, right Value) (Value, error)) {
	d.operators().binary[o] = fn
	d.Method(binaryNames[o].forward.s+"(self, value, /)", func(t *Thread, a []Value) (Value, error) {
		return fn(t, a[0], a[1])
	})
	d.Method(binaryNames[o].reflected.s+"(self, value, /)", func(t *Thread, a []Value) (Value, error) {
		return fn(t, a[1], a[0])
	})
}

// Iterator adds __iter__ and __next__ to a type whose instances implement Iterator.
func (d *TypeDef) Iterator() {
	d.Method("__iter__(self, /)", ReturnSelf)
	d.Method("__next__(self, /)", func(t *Thread, a []Value) (Value, error) {
		v, err := Self[Iterator](a[0]).Next(t)
		if err == nil && v.Absent() {
			err = NewException(StopIteration)
		}
		return v, err
	})
}

// NewIteratorType declares a type that is an iterator and nothing else.
func NewIteratorType(name string) *Type { return NewType(name, nil, 0).Define((*TypeDef).Iterator) }

// ReturnSelf is a method that returns its receiver.
func ReturnSelf(_ *Thread, a []Value) (Value, error) { return a[0], nil }

// Callable adds __call__ to a type whose instances implement Callable.
func (d *TypeDef) Callable() {
	d.Method("__call__(self, /, *args, **kwargs)", func(t *Thread, a []Value) (Value, error) {
		return t.CallWith(Ref(Self[Callable](a[0])), a[2:], a[1])
	})
}

// Descriptor adds __get__ to a type whose instances implement Descriptor.
func (d *TypeDef) Descriptor() {
	d.Method("__get__(self, instance, owner=None, /)", func(t *Thread, a []Value) (Value, error) {
		instance := a[1]
		owner, _ := a[2].ref.(*Type)
		switch {
		case instance.IsNone() && a[2].IsNone():
			return Value{}, TypeErrorf("__get__(None, None) is invalid")
		case instance.IsNone():
			instance = Value{}
			if owner == nil {
				owner = a[2].Type()
			}
		case owner == nil:
			owner = instance.Type()
		}
		descriptor := Self[Descriptor](a[0])
		result, err := descriptor.Get(t, instance, owner)
		if result.Is(Ref(descriptor)) {
			return a[0], err // perhaps an instance of a subclass, of which the descriptor knows nothing
		}
		return result, err
	})
}

// DataDescriptor adds __get__, __set__ and __delete__ to a type whose instances implement DataDescriptor.
func (d *TypeDef) DataDescriptor() {
	d.Descriptor()
	d.Method("__set__(self, instance, value, /)", func(t *Thread, a []Value) (Value, error) {
		return None, Self[DataDescriptor](a[0]).Set(t, a[1], a[2])
	})
	d.Method("__delete__(self, instance, /)", func(t *Thread, a []Value) (Value, error) {
		return None, Self[DataDescriptor](a[0]).Set(t, a[1], Value{})
	})
}

// IsDunder reports whether a name starts and ends with two underscores.
func IsDunder(name string) bool {
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
