package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.UnionType.Define(defineUnion) }

// union is `A | B`: two or more distinct types, none of them a union.
type union struct {
	object.Header
	typeArguments
}

func (*union) Type() *object.Type { return object.UnionType }

func (u *union) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, u.args, u.variables)
}

func unionArgs(v value) []value { return object.Self[*union](v).args.Items }

func defineUnion(d *object.TypeDef) {
	d.Doc("A choice of types, written A | B or Union[A, B].")
	d.ClassMethod("__class_getitem__(cls, item, /)", func(t *thread, a []value) (value, error) {
		return newUnion(t, subscriptItems(t, a[1]).Items)
	})
	d.Binary(op.Or, func(t *thread, left, right value) (value, error) {
		if left.IsInstance(object.StrType) || right.IsInstance(object.StrType) {
			return newUnion(t, []value{left, right})
		}
		return unionOr(t, left, right)
	})
	d.Compare(unionCompare)
	d.Value("__iter__", object.None) // or __getitem__ would make it look like an endless sequence
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		var combined int64
		for _, arg := range unionArgs(a[0]) {
			hash, err := t.HashItems([]value{arg})
			if err != nil {
				return value{}, err
			}
			combined ^= hash
		}
		return object.Int64(combined), nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		writeTypeReprs(t, &b, unionArgs(a[0]), " | ")
		return b.Str()
	})
	d.Method("__getitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		args, err := SubstituteTypes(t, a[0], unionArgs(a[0]), a[1])
		if err != nil {
			return value{}, err
		}
		return newUnion(t, args.Items)
	})
	d.Method("__mro_entries__(self, bases, /)", func(t *thread, a []value) (value, error) {
		return value{}, object.TypeErrorf("Cannot subclass %s", t.Describe(a[0]))
	})
	d.Method("__instancecheck__(self, instance, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.IsInstanceOf(a[1], object.Ref(object.Self[*union](a[0]).args))
		return object.Bool(yes), err
	})
	d.Method("__subclasscheck__(self, subclass, /)", func(t *thread, a []value) (value, error) {
		yes, err := t.IsSubclassOf(a[1], object.Ref(object.Self[*union](a[0]).args))
		return object.Bool(yes), err
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		subscript, err := t.GetAttr(object.Ref(object.UnionType), object.NameClassGetItem)
		return t.NewTuple(subscript, t.NewTuple(object.Ref(object.Self[*union](a[0]).args))), err
	})
	d.Getter("__args__", func(_ *thread, self value) (value, error) { return object.Ref(object.Self[*union](self).args), nil })
	d.Getter("__parameters__", func(t *thread, self value) (value, error) { return object.Self[*union](self).parameters(t) })
	d.Getter("__origin__", constantGetter(object.Ref(object.UnionType)))
	name := constantGetter(object.Ref(object.StaticStr("Union")))
	d.Getter("__name__", name)
	d.Getter("__qualname__", name)
	d.Value("__module__", object.Ref(object.StaticStr("typing")))
}

func joinsUnion(v value) bool {
	return v.IsNone() || v.IsInstance(object.TypeType) || v.IsInstance(object.GenericAliasType) || v.Type() == object.UnionType
}

// unionOr is the | of types, aliases and unions.
func unionOr(t *thread, left, right value) (value, error) {
	if !joinsUnion(left) || !joinsUnion(right) {
		return object.NotImplemented, nil
	}
	if a, b := plainClass(left), plainClass(right); a != nil && b != nil && a != b {
		t.Note(96)
		return object.Ref(&union{typeArguments: typeArguments{args: object.TupleOf(object.Ref(a), object.Ref(b))}}), nil
	}
	return newUnion(t, []value{left, right})
}

// plainClass returns the type that v stands for if no metaclass can make it equal to another, or else nil.
func plainClass(v value) *object.Type {
	if class, ok := v.Object().(*object.Type); ok && class.Meta == nil {
		return class
	}
	if v.IsNone() {
		return object.NoneType
	}
	return nil
}

func newUnion(t *thread, choices []value) (value, error) {
	if len(choices) == 0 {
		return value{}, object.TypeErrorf("Cannot take a Union of no types.")
	}
	distinct := t.NewList(nil)
	for _, choice := range choices {
		members, err := unionMembers(t, choice)
		if err != nil {
			return value{}, err
		}
		for _, member := range members {
			i, err := t.FindItem(&distinct.Items, member, 0, len(distinct.Items))
			if err == nil && i < 0 {
				err = distinct.Append(t, member)
			}
			if err != nil {
				return value{}, err
			}
		}
	}
	if len(distinct.Items) == 1 {
		return distinct.Items[0], nil
	}
	args, err := t.ToTuple(object.Ref(distinct))
	t.Note(24)
	return object.Ref(&union{typeArguments: typeArguments{args: args}}), err
}

// unionMembers returns the types that one choice adds to a union.
func unionMembers(t *thread, choice value) (_ []value, err error) {
	switch {
	case choice.Type() == object.UnionType:
		return unionArgs(choice), nil
	case choice.IsNone():
		choice = object.Ref(object.NoneType)
	case choice.IsInstance(object.StrType):
		choice, err = callFromModule(t, "annotationlib", "ForwardRef", choice)
	case choice.Type() == object.TupleType:
		err = object.TypeErrorf("Union[arg, ...]: each arg must be a type. Got %s.", t.Describe(choice))
	}
	return []value{choice}, err
}

func unionCompare(t *thread, o op.Compare, self, other value) (value, error) {
	if !o.IsEquality() || other.Type() != object.UnionType {
		return object.NotImplemented, nil
	}
	ours, theirs := unionArgs(self), unionArgs(other)
	same := len(ours) == len(theirs)
	for i := 0; same && i < len(ours); i++ {
		position, err := t.FindItem(&theirs, ours[i], 0, len(theirs))
		if err != nil {
			return value{}, err
		}
		same = position >= 0
	}
	return object.Bool(same == (o == op.Eq)), nil
}
