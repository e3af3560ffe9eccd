package random

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable. A generator that has drawn nothing has no state, and gets none by being saved.
func (g *generator) Recipe(t *thread) object.Recipe {
	state := object.None
	if g.state != nil {
		var err error
		if state, err = getState(t, []value{object.Ref(g)}); err != nil {
			return object.Recipe{Refusal: "a random generator, for whose state no memory is left"}
		}
	}
	return object.Recipe{Name: "random", Args: []value{object.Ref(g.Type())}, State: []value{state}}
}

// Restore implements object.Restorable.
func (g *generator) Restore(t *thread, state []value) (err error) {
	if object.Fits(state, object.TupleType) {
		_, err = setState(t, []value{object.Ref(g), state[0]})
	}
	return err
}

func init() {
	object.RegisterMaker("random", 1, func(t *thread, a []value) (value, error) {
		class, isType := a[0].Object().(*object.Type)
		if !isType || !class.IsSubtype(randomType) {
			return value{}, object.ErrRecipe
		}
		return object.Ref(newGenerator(t, class)), nil
	})
}
