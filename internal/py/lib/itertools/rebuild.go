package itertools

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (it *count) Recipe(*object.Thread) object.Recipe {
	return object.Recipe{Name: "count", State: []object.Value{it.current, it.step}}
}

// Restore implements object.Restorable.
func (it *count) Restore(_ *object.Thread, state []object.Value) error {
	if !object.Fits(state, nil, nil) {
		return object.ErrRecipe
	}
	it.current, it.step = state[0], state[1]
	return nil
}

func init() {
	object.RegisterMaker("count", 0, func(t *object.Thread, _ []object.Value) (object.Value, error) {
		t.Note(56)
		return object.Ref(&count{current: object.Int(0), step: object.Int(1)}), nil
	})
}
