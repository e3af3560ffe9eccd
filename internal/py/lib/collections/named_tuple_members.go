package collections

import (
	"slices"
	"strconv"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	fieldGetterType      = object.NewType("collections._tuplegetter", nil, 0)
	tupleConstructorType = object.NewType("collections._tuplenew", nil, object.HasDict)
)

func init() {
	fieldGetterType.Define(defineFieldGetter)
	tupleConstructorType.Define(defineTupleConstructor)
}

// fieldGetter reads one field of a named tuple.
type fieldGetter struct {
	object.Header
	index int
	doc   value // absent until it is assigned
}

const fieldGetterSize = 40

func (*fieldGetter) Type() *object.Type { return fieldGetterType }

func (g *fieldGetter) Walk(w *object.Walker) {
	w.Add(fieldGetterSize)
	w.Value(g.doc)
}

// FieldIndex implements object.TupleField.
func (g *fieldGetter) FieldIndex() int { return g.index }

func (g *fieldGetter) Get(_ *thread, instance value, _ *object.Type) (value, error) {
	if derived, ok := instance.Object().(*object.Derived); ok {
		if tp, ok := derived.Unwrap().Object().(*object.Tuple); ok && g.index < len(tp.Items) {
			return tp.Items[g.index], nil
		}
	}
	tp, ok := object.As[*object.Tuple](instance)
	switch {
	case instance.Absent():
		return object.Ref(g), nil
	case !ok:
		return value{}, object.TypeErrorf("descriptor for index '%d' for tuple subclasses doesn't apply to '%s' object", g.index, instance.TypeName())
	case g.index >= len(tp.Items):
		return value{}, object.IndexErrorf("tuple index out of range")
	}
	return tp.Items[g.index], nil
}

func (*fieldGetter) Set(_ *thread, _, v value) error {
	if v.Absent() {
		return object.AttributeErrorf("can't delete attribute")
	}
	return object.AttributeErrorf("can't set attribute")
}

func (g *fieldGetter) docstring(t *thread) value {
	return g.doc.Or(t.NewASCII("Alias for field number " + strconv.Itoa(g.index)))
}

func defineFieldGetter(d *object.TypeDef) {
	d.DataDescriptor()
	d.GetSet("__doc__",
		func(t *thread, self value) (value, error) { return object.Self[*fieldGetter](self).docstring(t), nil },
		func(_ *thread, self, v value) error {
			object.Self[*fieldGetter](self).doc = v.Or(object.None)
			return nil
		})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		g := object.Self[*fieldGetter](a[0])
		return t.NewStr("_tuplegetter(" + strconv.Itoa(g.index) + ", " + t.Describe(g.docstring(t)) + ")"), nil
	})
}

// tupleConstructor is a named tuple's __new__. It binds arguments as a Python function with one parameter a field would.
type tupleConstructor struct {
	object.Instance
	name     *object.Str
	fields   *object.Tuple
	defaults value
}

func newTupleConstructor(t *thread, name *object.Str, fields *object.Tuple, defaults value) value {
	t.Note(112)
	c := &tupleConstructor{name: name, fields: fields, defaults: defaults}
	c.SetType(tupleConstructorType)
	return object.Ref(c)
}

func (c *tupleConstructor) Walk(w *object.Walker) {
	c.Instance.Walk(w)
	w.Value(object.Ref(c.name), object.Ref(c.fields), c.defaults)
}

func defineTupleConstructor(d *object.TypeDef) {
	d.Callable()
	d.Value("__name__", object.Ref(object.NameNew))
	d.Getter("__qualname__", func(t *thread, self value) (value, error) {
		return t.NewStr(object.Self[*tupleConstructor](self).name.String() + ".__new__"), nil
	})
	d.Getter("__signature__", func(t *thread, self value) (value, error) { return object.Self[*tupleConstructor](self).signature(t) })
	d.GetSet("__defaults__",
		func(_ *thread, self value) (value, error) { return object.Self[*tupleConstructor](self).defaults, nil },
		func(_ *thread, self, v value) error {
			if v.Given() && !v.IsInstance(object.TupleType) {
				return object.TypeErrorf("__defaults__ must be set to a tuple object")
			}
			object.Self[*tupleConstructor](self).defaults = v.Or(object.None).Base()
			return nil
		})
}

// Width implements object.RowMaker.
func (c *tupleConstructor) Width() int { return len(c.fields.Items) }

func (c *tupleConstructor) field(i int) string {
	return object.Self[*object.Str](c.fields.Items[i]).String()
}

// signature describes the parameters for inspect.
func (c *tupleConstructor) signature(t *thread) (value, error) {
	describe, err := t.ImportFrom("_collections_wrappers", "_fields_signature")
	if err != nil {
		return value{}, err
	}
	return t.Call(describe, object.Ref(c), object.Ref(c.fields))
}

func (c *tupleConstructor) Call(t *thread, args []value, names []*object.Str) (value, error) {
	positional := len(args) - len(names)
	if positional == 0 {
		return value{}, c.missing([]string{"'_cls'"})
	}
	class, ok := args[0].Object().(*object.Type)
	if !ok {
		return value{}, object.TypeErrorf("tuple.__new__(X): X is not a type object (%s)", args[0].TypeName())
	}
	defer t.CloseScope(t.OpenScope())
	row, err := t.NewTupleLen(len(c.fields.Items))
	if err != nil {
		return value{}, err
	}
	if given := copy(row.Items, args[1:positional]); given < len(row.Items) || len(args) > given+1 {
		if err := c.bind(t, row.Items, args[positional:], names, positional); err != nil {
			return value{}, err
		}
	}
	return instanceOf(t, class, row)
}

// bind completes a row from keywords and defaults; positional counts the class too.
func (c *tupleConstructor) bind(t *thread, row, keywords []value, names []*object.Str, positional int) error {
	for k, name := range names {
		if err := t.Spend(len(row)); err != nil {
			return err
		}
		i := slices.IndexFunc(c.fields.Items, func(f value) bool { return object.Self[*object.Str](f).String() == name.String() })
		switch {
		case i < 0:
			known := make([]string, len(row))
			for j := range known {
				known[j] = c.field(j)
			}
			return object.UnexpectedKeyword(c.name.String()+".__new__", name.String(), known)
		case row[i].Present():
			return object.TypeErrorf("%s.__new__() got multiple values for argument '%s'", c.name, name)
		}
		row[i] = keywords[k]
	}
	defaults, _ := c.defaults.ExactItems()
	if most := len(row) + 1; positional > most {
		takes := object.Plural(most, "positional argument")
		if len(defaults) > 0 {
			takes = "from " + strconv.Itoa(most-len(defaults)) + " to " + takes
		}
		return object.TypeErrorf("%s.__new__() takes %s but %d were given", c.name, takes, positional)
	}
	var missing []string
	for i := range row {
		if j := i - len(row) + len(defaults); j >= 0 {
			row[i] = row[i].Or(defaults[j])
		} else if row[i].Absent() {
			missing = append(missing, "'"+c.field(i)+"'")
		}
	}
	if missing != nil {
		return c.missing(missing)
	}
	return nil
}

func (c *tupleConstructor) missing(quoted []string) error {
	last, list := len(quoted)-1, object.JoinQuoted(quoted, " and ")
	if last > 1 {
		list = object.JoinQuoted(quoted[:last], ", ") + ", and " + quoted[last]
	}
	return object.TypeErrorf("%s.__new__() missing %s: %s", c.name, object.Plural(len(quoted), "required positional argument"), list)
}
