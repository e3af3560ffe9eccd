package vm

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func contentOf(cell value) *value { return &object.Self[*object.Cell](cell).Value }

func defineCell(d *object.TypeDef) {
	d.New("(cls, contents=?, /)", func(t *thread, a []value) (value, error) { return object.Ref(t.NewCell(a[1])), nil })
	d.GetSet("cell_contents", func(_ *thread, self value) (value, error) {
		if v := *contentOf(self); v.Present() {
			return v, nil
		}
		return value{}, object.ValueErrorf("Cell is empty")
	}, func(_ *thread, self, v value) error {
		*contentOf(self) = v
		return nil
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		content := "empty"
		if v := *contentOf(a[0]); v.Present() {
			content = fmt.Sprintf("%s object at %#x", v.TypeName(), t.ID(v))
		}
		return t.NewStr(fmt.Sprintf("<cell at %#x: %s>", t.ID(a[0]), content)), nil
	})
	d.Unhashable()
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if other.Type() != object.CellType {
			return object.NotImplemented, nil
		}
		a, b := *contentOf(self), *contentOf(other)
		if a.Absent() || b.Absent() {
			a, b = object.Bool(a.Present()), object.Bool(b.Present())
		}
		return t.Compare(o, a, b)
	})
}
