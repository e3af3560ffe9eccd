package xml

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (e *element) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "element", State: append([]value{e.tag, e.text, e.tail, object.RefOrNone(e.attrib)}, e.children.Items...)}
}

// Restore implements object.Restorable.
func (e *element) Restore(t *thread, state []value) error {
	if len(state) < 4 {
		return object.ErrRecipe
	}
	for _, child := range state[4:] {
		if !child.IsInstance(elementType) {
			return object.ErrRecipe
		}
	}
	e.tag, e.text, e.tail, e.children.Items = state[0], state[1], state[2], nil
	e.attrib, _ = state[3].Object().(*object.Dict)
	return e.children.AppendAll(t, state[4:])
}

func init() {
	object.RegisterMaker("element", 0, func(t *thread, _ []value) (value, error) { return object.Ref(newElement(t, object.None, nil)), nil })
}
