package collections

import (
	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var defaultDictType = object.NewType("collections.defaultdict", object.DictType, object.Subclassable)

func init() { defaultDictType.Define(defineDefaultDict) }

type defaultDict struct {
	object.Header
	dict    object.Dict
	factory value
}

func (*defaultDict) Type() *object.Type { return defaultDictType }
func (d *defaultDict) Unwrap() value    { return object.Ref(&d.dict) }

// HeldDict implements object.DictHolder.
func (d *defaultDict) HeldDict() *object.Dict { return &d.dict }

func (d *defaultDict) Walk(w *object.Walker) {
	w.Add(32)
	w.Object(&d.dict)
	w.Value(d.factory)
}

func defaultDictOf(self value) *defaultDict { return object.Self[*defaultDict](self) }

func defineDefaultDict(d *object.TypeDef) {
	d.Doc("A dict that calls a function to make the value of a missing key.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(80)
		return object.Ref(&defaultDict{factory: object.None}), nil
	})
	d.Method("__init__(self, default_factory=None, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		if !a[1].IsNone() && !t.IsCallable(a[1]) {
			return value{}, object.TypeErrorf("first argument must be callable or None")
		}
		self := defaultDictOf(a[0])
		self.factory = a[1]
		if len(a) == 3 && a[2].Absent() {
			return object.None, nil
		}
		return t.CallWith(t.NewBoundMethod(t.Lookup(object.DictType, object.NameInit), self.Unwrap()), a[3:], a[2])
	})
	d.GetSet("default_factory",
		func(_ *thread, self value) (value, error) { return defaultDictOf(self).factory, nil },
		func(_ *thread, self, v value) error {
			defaultDictOf(self).factory = v.Or(object.None)
			return nil
		})
	d.Method("__missing__(self, key, /)", defaultDictMissing)
	for _, name := range [...]string{"copy", "__copy__"} {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) { return defaultDictLike(t, a[0], a[0]) })
	}
	d.Binary(op.Or, unionOfKind(defaultDictType, defaultDictLike, func(t *thread, self, other value) error {
		return builtins.UpdateDict(t, dictOf(self), other)
	}))
	d.Method("__repr__(self, /)", defaultDictRepr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		args := t.NewTuple()
		if factory := defaultDictOf(a[0]).factory; !factory.IsNone() {
			args = t.NewTuple(factory)
		}
		items, err := itemsIterator(t, a[0])
		return t.NewTuple(object.Ref(a[0].Type()), args, object.None, object.None, items), err
	})
}

func defaultDictMissing(t *thread, a []value) (value, error) {
	self := defaultDictOf(a[0])
	if self.factory.IsNone() {
		return value{}, object.KeyErrorFor(a[1])
	}
	v, err := t.Call(self.factory)
	if err != nil {
		return value{}, err
	}
	return v, t.SetItem(a[0], a[1], v)
}

func defaultDictLike(t *thread, self, contents value) (value, error) {
	return t.Call(object.Ref(self.Type()), defaultDictOf(self).factory, contents)
}

// unionOfKind makes the | of a subtype of dict: like copies the left operand into the type of self.
func unionOfKind(kind *object.Type, like func(t *thread, self, contents value) (value, error),
	update func(t *thread, self, other value) error,
) func(t *thread, left, right value) (value, error) {
	return func(t *thread, left, right value) (value, error) {
		if !left.IsInstance(object.DictType) || !right.IsInstance(object.DictType) {
			return object.NotImplemented, nil
		}
		self := right
		if left.IsInstance(kind) {
			self = left
		}
		union, err := like(t, self, left)
		if err != nil {
			return value{}, err
		}
		if !union.IsInstance(object.DictType) {
			return value{}, object.TypeErrorf("%s() must return a dict, not %s", self.TypeName(), union.TypeName())
		}
		t.Keep(union)
		return union, update(t, union, right)
	}
}

func defaultDictRepr(t *thread, a []value) (value, error) {
	self := defaultDictOf(a[0])
	entries, err := builtins.DictRepr(t, &self.dict)
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	b.WriteString(a[0].Type().Name + "(")
	// The factory may be a method of this very dict.
	if _, bound := self.factory.Object().(*object.BoundMethod); !bound {
		b.Repr(self.factory)
	} else if t.EnterRepr(self.factory.Object()) {
		b.Repr(self.factory)
		t.LeaveRepr()
	} else {
		b.WriteString("...")
	}
	b.WriteString(", ")
	b.WriteString(object.Self[*object.Str](entries).String())
	b.Byte(')')
	return b.Str()
}
