package sqlite3

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

const rowSize = 48

type row struct {
	object.Header
	// description is the cursor's, which may be None.
	description value
	data        *object.Tuple
}

func (*row) Type() *object.Type { return rowType }

func (r *row) Walk(w *object.Walker) {
	w.Add(rowSize)
	w.Value(r.description, object.Ref(r.data))
}

func newRow(t *thread, description value, data *object.Tuple) value {
	t.Note(rowSize)
	return object.Ref(&row{description: description, data: data})
}

func (r *row) columns() []value {
	columns, _ := r.description.ExactItems()
	return columns
}

func nameOf(column value) value { return object.Self[*object.Tuple](column).Items[0] }

func defineRow(d *object.TypeDef) {
	self := object.Self[*row]
	d.New("(cls, cursor, data, /)", func(t *thread, a []value) (value, error) {
		c, ok := object.As[*cursor](a[1])
		if !ok {
			return value{}, object.WrongArgument("Row() argument 1", "sqlite3.Cursor", a[1])
		}
		data, ok := object.As[*object.Tuple](a[2])
		if !ok {
			return value{}, object.WrongArgument("Row() argument 2", "tuple", a[2])
		}
		return newRow(t, c.description, data), nil
	})
	refusePickling(d)
	d.Method("keys(self, /)", func(t *thread, a []value) (value, error) {
		columns := self(a[0]).columns()
		names, err := t.NewListCap(len(columns))
		if err != nil {
			return value{}, err
		}
		for _, column := range columns {
			names.Items = append(names.Items, nameOf(column))
		}
		return object.Ref(names), nil
	})
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) { return object.Int(len(self(a[0]).data.Items)), nil })
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) { return object.Ref(self(a[0]).data.Iterate(t)), nil })
	d.Method("__getitem__(self, key, /)", rowGetItem)
	d.Method("__hash__(self, /)", func(t *thread, a []value) (value, error) {
		hash, err := t.HashItems([]value{self(a[0]).description, object.Ref(self(a[0]).data)})
		return object.Int64(hash), err
	})
	d.Compare(func(t *thread, o op.Compare, left, right value) (value, error) {
		other, ok := object.As[*row](right)
		if !ok || o != op.Eq && o != op.Ne {
			return object.NotImplemented, nil
		}
		if same, err := t.Equal(self(left).description, other.description); !same || err != nil {
			return object.Bool(o == op.Ne), err
		}
		return t.Compare(o, object.Ref(self(left).data), object.Ref(other.data))
	})
}

func rowGetItem(t *thread, a []value) (value, error) {
	r, key := object.Self[*row](a[0]), a[1]
	name, isName := object.As[*object.Str](key)
	if !isName {
		if !t.HasIndex(key) && !key.IsInstance(object.SliceType) {
			return value{}, object.IndexErrorf("Index must be int or string")
		}
		return t.GetItem(object.Ref(r.data), key)
	}
	for i, column := range r.columns() {
		if err := t.Spend(1 + name.Len()>>5); err != nil {
			return value{}, err
		}
		other := object.Self[*object.Str](nameOf(column))
		if other.String() == name.String() || other.IsASCII() && name.IsASCII() && strings.EqualFold(other.String(), name.String()) {
			return t.GetItem(object.Ref(r.data), object.Int(i))
		}
	}
	return value{}, object.IndexErrorf("No item with that key")
}
