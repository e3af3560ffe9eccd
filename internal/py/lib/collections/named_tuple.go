package collections

import (
	"strconv"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/lib/keyword"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	nameFields       = object.StaticStr("_fields")
	nameMake         = object.StaticStr("_make")
	nameIsIdentifier = object.StaticStr("isidentifier")
	nameReplace      = object.StaticStr("replace")
	nameSplit        = object.StaticStr("split")
)

func namedTuple(t *thread, a []value) (value, error) {
	name, err := t.Str(a[0])
	if err != nil {
		return value{}, err
	}
	rename, err := t.Truth(a[2])
	if err != nil {
		return value{}, err
	}
	if err := checkIdentifier(t, name); err != nil {
		return value{}, err
	}
	fields, err := fieldNames(t, a[1], rename)
	if err != nil {
		return value{}, err
	}
	defaults := object.None
	if !a[3].IsNone() {
		given, err := t.ToTuple(a[3])
		if err != nil {
			return value{}, err
		}
		if len(given.Items) > len(fields.Items) {
			return value{}, object.TypeErrorf("Got more default values than field names")
		}
		defaults = object.Ref(given)
	}
	namespace, err := namedTupleNamespace(t, name, fields, defaults)
	if err == nil && !a[4].IsNone() {
		err = namespace.SetStr(t, object.NameModule, a[4])
	}
	if err != nil {
		return value{}, err
	}
	return t.Call(object.Ref(object.TypeType), object.Ref(name), t.NewTuple(object.Ref(object.TupleType)), object.Ref(namespace))
}

func checkIdentifier(t *thread, name *object.Str) error {
	valid, err := t.CallMethod(object.Ref(name), nameIsIdentifier)
	switch {
	case err != nil:
		return err
	case !valid.Bool():
		return object.ValueErrorf("Type names and field names must be valid identifiers: %s", t.Describe(object.Ref(name)))
	case keyword.Is(name.String()):
		return object.ValueErrorf("Type names and field names cannot be a keyword: '%s'", name)
	}
	return nil
}

// fieldNames returns the checked names, from an iterable or from text separated by commas or spaces.
func fieldNames(t *thread, source value, rename bool) (_ *object.Tuple, err error) {
	if source.IsInstance(object.StrType) {
		if source, err = t.CallMethod(source, nameReplace, t.NewASCII(","), t.NewASCII(" ")); err == nil {
			source, err = t.CallMethod(source, nameSplit)
		}
		if err != nil {
			return nil, err
		}
	}
	given, err := t.ToTuple(source)
	if err != nil {
		return nil, err
	}
	seen := t.NewDict()
	for i, v := range given.Items {
		name, err := t.Str(v)
		if err != nil {
			return nil, err
		}
		switch err = checkIdentifier(t, name); {
		case err != nil:
		case strings.HasPrefix(name.String(), "_"):
			err = object.ValueErrorf("Field names cannot start with an underscore: '%s'", name)
		case seen.GetStr(name).Present():
			err = object.ValueErrorf("Encountered duplicate field name: '%s'", name)
		}
		if rename && object.Matches(err, object.ValueError) {
			name, err = t.MakeStr("_"+strconv.Itoa(i)), nil
		}
		if err == nil {
			err = seen.SetStr(t, name, object.None)
		}
		if err != nil {
			return nil, err
		}
	}
	return t.ToTuple(object.Ref(seen))
}

func namedTupleNamespace(t *thread, name *object.Str, fields *object.Tuple, defaults value) (*object.Dict, error) {
	namespace, fieldDefaults, doc := t.NewDict(), t.NewDict(), t.NewBuilder()
	set := func(key string, v value) { doc.Fail(namespace.SetName(t, key, v)) }
	set("__doc__", object.None)
	set("__slots__", t.NewTuple())
	set("_fields", object.Ref(fields))
	set("_field_defaults", object.Ref(fieldDefaults))
	set("__new__", newTupleConstructor(t, name, fields, defaults))
	for _, method := range namedTupleMethods() {
		set(method.Name, object.Ref(method))
	}
	set("__match_args__", object.Ref(fields))
	defaultValues, _ := defaults.ExactItems()
	doc.WriteString(name.String() + "(")
	for i, field := range fields.Items {
		text := object.Self[*object.Str](field).String()
		if i > 0 {
			doc.WriteString(", ")
		}
		doc.WriteString(text)
		t.Note(fieldGetterSize)
		set(text, object.Ref(&fieldGetter{index: i}))
		if j := i - len(fields.Items) + len(defaultValues); j >= 0 {
			doc.Fail(fieldDefaults.Set(t, field, defaultValues[j]))
		}
		if doc.Fail(t.Tick()); doc.Err() != nil {
			return nil, doc.Err()
		}
	}
	if len(fields.Items) == 1 {
		doc.Byte(',')
	}
	doc.Byte(')')
	text, err := doc.Str()
	if err != nil {
		return nil, err
	}
	return namespace, namespace.SetStr(t, object.NameDoc, text)
}

// namedTupleMethods are shared by every named tuple, and find the fields in its class.
var namedTupleMethods = sync.OnceValue(func() []*object.Builtin {
	methods := []*object.Builtin{
		object.NewBuiltin("_make(cls, iterable)", namedTupleMake),
		object.NewBuiltin("__replace__(self, /, **kwds)", namedTupleReplace),
		object.NewBuiltin("_replace(self, /, **kwds)", namedTupleReplace),
		object.NewBuiltin("__repr__(self)", namedTupleRepr),
		object.NewBuiltin("_asdict(self)", namedTupleAsDict),
		object.NewBuiltin("__getnewargs__(self)", func(_ *thread, a []value) (value, error) { return a[0].Base(), nil }),
	}
	for _, method := range methods {
		method.Kind, method.Owner = object.KindMethod, object.TupleType
	}
	methods[0].Kind = object.KindClassMethod
	return methods
})

func fieldsOf(t *thread, class *object.Type) []value {
	if fields, ok := t.Lookup(class, nameFields).Object().(*object.Tuple); ok {
		return fields.Items
	}
	return nil
}

// instanceOf returns items as an instance of a subclass of tuple.
func instanceOf(t *thread, class *object.Type, items *object.Tuple) (value, error) {
	if class.Native != object.TupleType || !class.IsClass() {
		return t.Call(t.Lookup(object.TupleType, object.NameNew), object.Ref(class), object.Ref(items))
	}
	return t.NewNamedRow(class, items.Items), nil
}

func namedTupleMake(t *thread, a []value) (value, error) {
	items, err := t.ToTuple(a[1])
	if err != nil {
		return value{}, err
	}
	class := object.Self[*object.Type](a[0])
	if wanted := len(fieldsOf(t, class)); wanted != len(items.Items) {
		return value{}, object.TypeErrorf("Expected %d arguments, got %d", wanted, len(items.Items))
	}
	return instanceOf(t, class, items)
}

// eachField calls visit with the name and value of each field.
func eachField(t *thread, self value, visit func(name, v value) error) error {
	fields, items := fieldsOf(t, self.Type()), object.Self[*object.Tuple](self).Items
	for i := range min(len(fields), len(items)) {
		if err := visit(fields[i], items[i]); err != nil {
			return err
		}
		if err := t.Tick(); err != nil {
			return err
		}
	}
	return nil
}

func namedTupleReplace(t *thread, a []value) (value, error) {
	changes, ok := object.As[*object.Dict](a[1])
	if !ok {
		changes = t.NewDict()
	}
	items, err := t.NewListCap(len(object.Self[*object.Tuple](a[0]).Items))
	if err != nil {
		return value{}, err
	}
	used := 0
	err = eachField(t, a[0], func(name, v value) error {
		changed, err := changes.Get(t, name)
		if changed.Present() {
			used++
		}
		items.AppendInRoom(new(changed.Or(v)))
		return err
	})
	hasOthers := changes.Len() > used
	if err == nil && hasOthers {
		err = eachField(t, a[0], func(name, _ value) error {
			_, err := changes.Delete(t, name)
			return err
		})
	}
	if err != nil {
		return value{}, err
	}
	if hasOthers {
		b := t.NewBuilder()
		builtins.WriteReprs(t, &b, object.Ref(changes))
		names, err := b.Text()
		if err != nil {
			return value{}, err
		}
		return value{}, object.TypeErrorf("Got unexpected field names: [%s]", names)
	}
	return t.CallMethod(a[0], nameMake, object.Ref(items))
}

func namedTupleAsDict(t *thread, a []value) (value, error) {
	d := t.NewDict()
	return object.Ref(d), eachField(t, a[0], func(name, v value) error { return d.Set(t, name, v) })
}

func namedTupleRepr(t *thread, a []value) (value, error) {
	b, separator := t.NewBuilder(), ""
	b.WriteString(a[0].Type().Name)
	b.Byte('(')
	b.Fail(eachField(t, a[0], func(field, v value) error {
		name, err := t.Str(field)
		if err != nil {
			return err
		}
		b.WriteString(separator)
		b.WriteString(name.String())
		b.Byte('=')
		b.Repr(v)
		separator = ", "
		return b.Err()
	}))
	b.Byte(')')
	return b.Str()
}
