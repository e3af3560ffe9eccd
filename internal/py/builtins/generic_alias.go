package builtins

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	nameAliasOrigin    = object.StaticStr("__origin__")
	nameAliasArgs      = object.StaticStr("__args__")
	nameAliasOrigClass = object.StaticStr("__orig_class__")
)

func init() { object.GenericAliasType.Define(defineGenericAlias) }

// genericAlias is a subscripted type such as list[int]; it is unpacked in *tuple[int].
type genericAlias struct {
	object.Header
	origin value
	typeArguments
	unpacked bool
}

func newGenericAlias(t *thread, origin value, args *object.Tuple, unpacked bool) value {
	t.Note(64)
	return object.Ref(&genericAlias{origin: origin, typeArguments: typeArguments{args: args}, unpacked: unpacked})
}

func (*genericAlias) Type() *object.Type { return object.GenericAliasType }

func (g *genericAlias) Walk(w *object.Walker) {
	w.Add(64)
	w.Value(g.origin)
	object.Visit(w, g.args, g.variables)
}

func aliasSelf(v value) *genericAlias { return object.Self[*genericAlias](v) }

// subscriptItems returns what is between the brackets of a subscript, as a tuple.
func subscriptItems(t *thread, v value) *object.Tuple {
	if items, ok := object.As[*object.Tuple](v); ok {
		return items
	}
	return object.Self[*object.Tuple](t.NewTuple(v))
}

func defineGenericAlias(d *object.TypeDef) {
	d.Doc("A type with its type arguments, such as list[int].")
	d.New("(cls, origin, args, /)", func(t *thread, a []value) (value, error) {
		return newGenericAlias(t, a[1], subscriptItems(t, a[2]), false), nil
	})
	d.Method("__repr__(self, /)", aliasRepr)
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		g := aliasSelf(a[0])
		return hashValue(t.HashItems([]value{g.origin, object.Ref(g.args)}))
	})
	d.Compare(aliasCompare)
	d.Binary(op.Or, unionOr)
	d.Method("__call__(self, /, *args, **kwargs)", aliasCall)
	d.Method("__getattribute__(self, name, /)", attributeHook(aliasAttribute))
	d.Method("__getitem__(self, key, /)", func(t *thread, a []value) (value, error) {
		g := aliasSelf(a[0])
		args, err := SubstituteTypes(t, a[0], g.args.Items, a[1])
		if err != nil {
			return value{}, err
		}
		return newGenericAlias(t, g.origin, args, g.unpacked), nil
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) {
		g := aliasSelf(a[0])
		return object.Ref(object.TupleOf(newGenericAlias(t, g.origin, g.args, true)).Iterate(t)), nil
	})
	d.Method("__mro_entries__(self, bases, /)", func(t *thread, a []value) (value, error) { return t.NewTuple(aliasSelf(a[0]).origin), nil })
	for _, check := range [...]string{"instance", "subclass"} {
		d.Method("__"+check+"check__(self, value, /)", func(*thread, []value) (value, error) {
			return value{}, object.TypeErrorf("is%s() argument 2 cannot be a parameterized generic", check)
		})
	}
	d.Method("__reduce__(self, /)", aliasReduce)
	d.Method("__dir__(self, /)", aliasDir)
	d.Getter("__origin__", func(_ *thread, self value) (value, error) { return aliasSelf(self).origin, nil })
	d.Getter("__args__", func(_ *thread, self value) (value, error) { return object.Ref(aliasSelf(self).args), nil })
	d.Getter("__unpacked__", func(_ *thread, self value) (value, error) { return object.Bool(aliasSelf(self).unpacked), nil })
	d.Getter("__parameters__", func(t *thread, self value) (value, error) { return aliasSelf(self).parameters(t) })
	d.Getter("__typing_unpacked_tuple_args__", func(_ *thread, self value) (value, error) {
		if g := aliasSelf(self); g.unpacked && g.origin.Is(object.Ref(object.TupleType)) {
			return object.Ref(g.args), nil
		}
		return object.None, nil
	})
}

// aliasOwnNames are not passed on to the origin.
var aliasOwnNames = []string{
	"__class__", "__origin__", "__args__", "__unpacked__", "__parameters__", "__typing_unpacked_tuple_args__",
	"__mro_entries__", "__reduce_ex__", "__reduce__",
}

func aliasAttribute(t *thread, self value, name *object.Str) (value, error) {
	switch text := name.String(); {
	case text == "__bases__" || text == "__copy__" || text == "__deepcopy__" || slices.Contains(aliasOwnNames, text):
		return t.GenericAttr(self, name)
	default:
		return t.GetAttr(aliasSelf(self).origin, name)
	}
}

func aliasDir(t *thread, a []value) (value, error) {
	inherited, err := dir(t, []value{aliasSelf(a[0]).origin})
	if err != nil {
		return value{}, err
	}
	for _, name := range aliasOwnNames {
		found, err := t.Contains(inherited, t.NewStr(name))
		if err == nil && !found {
			err = object.Self[*object.List](inherited).Append(t, t.NewStr(name))
		}
		if err != nil {
			return value{}, err
		}
	}
	return inherited, nil
}

func aliasReduce(t *thread, a []value) (value, error) {
	g := aliasSelf(a[0])
	if !g.unpacked {
		return t.NewTuple(object.Ref(a[0].Type()), t.NewTuple(g.origin, object.Ref(g.args))), nil
	}
	return t.NewTuple(Module.Members().GetName("next"), t.NewTuple(object.Ref(object.TupleOf(a[0]).Iterate(t)))), nil
}

func aliasCall(t *thread, a []value) (value, error) {
	instance, err := t.CallWith(aliasSelf(a[0]).origin, a[2:], a[1])
	if err != nil {
		return value{}, err
	}
	err = t.SetAttr(instance, nameAliasOrigClass, a[0])
	if object.Matches(err, object.ExceptionType) {
		err = nil
	}
	return instance, err
}

func aliasCompare(t *thread, o op.Compare, self, other value) (value, error) {
	a := aliasSelf(self)
	b, ok := object.As[*genericAlias](other)
	if !ok || !o.IsEquality() {
		return object.NotImplemented, nil
	}
	same, err := t.Equal(a.origin, b.origin)
	if same {
		same, err = t.Equal(object.Ref(a.args), object.Ref(b.args))
	}
	return object.Bool((same && a.unpacked == b.unpacked) == (o == op.Eq)), err
}

func aliasRepr(t *thread, a []value) (value, error) {
	g := aliasSelf(a[0])
	b := t.NewBuilder()
	if g.unpacked {
		b.Byte('*')
	}
	writeTypeRepr(t, &b, g.origin)
	b.Byte('[')
	if len(g.args.Items) == 0 {
		b.WriteString("()")
	}
	for i, arg := range g.args.Items {
		if i > 0 {
			b.WriteString(", ")
		}
		if list, ok := arg.Object().(*object.List); ok {
			b.Byte('[')
			writeTypeReprs(t, &b, slices.Clone(list.Items), ", ")
			b.Byte(']')
		} else {
			writeTypeRepr(t, &b, arg)
		}
	}
	b.Byte(']')
	return b.Str()
}

func writeTypeReprs(t *thread, b *object.Builder, types []value, separator string) {
	for i, typ := range types {
		if i > 0 {
			b.WriteString(separator)
		}
		writeTypeRepr(t, b, typ)
	}
}

// writeTypeRepr writes a type as an annotation would name it.
func writeTypeRepr(t *thread, b *object.Builder, v value) {
	b.Fail(t.Tick())
	class, isType := v.Object().(*object.Type)
	switch {
	case b.Err() != nil:
	case v.Is(object.Ellipsis):
		b.WriteString("...")
	case class == object.NoneType:
		b.WriteString("None")
	case isType:
		b.WriteString(class.FullName())
	default:
		name, err := qualifiedName(t, v)
		if b.Fail(err); name != "" {
			b.WriteString(name)
		} else {
			b.Repr(v)
		}
	}
}

// qualifiedName returns the dotted name of something like a function, or "" if it has none or is itself an alias.
func qualifiedName(t *thread, v value) (string, error) {
	var found [4]value
	for i, name := range [...]*object.Str{nameAliasOrigin, nameAliasArgs, object.NameQualName, object.NameModule} {
		var err error
		if found[i], err = t.OptionalAttr(v, name); err != nil {
			return "", err
		}
	}
	name, named := object.As[*object.Str](found[2])
	module, placed := object.As[*object.Str](found[3])
	switch {
	case found[0].Present() && found[1].Present() || !named || !placed:
		return "", nil
	case module.String() == "builtins":
		return name.String(), nil
	}
	return module.String() + "." + name.String(), nil
}
