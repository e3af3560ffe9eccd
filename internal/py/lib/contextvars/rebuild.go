package contextvars

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (v *variable) Recipe(*object.Thread) object.Recipe {
	if v.hidden {
		return object.Recipe{Refusal: "a context variable of the standard library"}
	}
	recipe := object.Recipe{Name: "context_variable", Args: []object.Value{v.name}}
	if v.fallback.Present() {
		recipe.Args = append(recipe.Args, v.fallback)
	}
	return recipe
}

// Hide keeps a variable out of checkpoints, for a native module that saves the value by itself.
func Hide(v object.Value) { object.Self[*variable](v).hidden = true }

// bound returns the variables that are set and their values, in turn.
func bound(t *object.Thread) (object.Value, string) {
	var pairs []object.Value
	for pending := []*Bindings{Of(t).Version()}; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; b != nil {
			if b.value.Present() && !b.variable.hidden {
				pairs = append(pairs, object.Ref(b.variable), b.value)
			}
			pending = append(pending, b.below[:]...)
		}
	}
	if pairs == nil {
		return object.Value{}, ""
	}
	return t.NewTuple(pairs...), ""
}

func bindAll(t *object.Thread, v object.Value) error {
	pairs, _ := v.ExactItems()
	for ; object.Fits(pairs, variableType, nil); pairs = pairs[2:] {
		if err := Of(t).Set(t, pairs[0], pairs[1]); err != nil {
			return err
		}
	}
	return nil
}

// Recipe implements object.Rebuildable. The workers of a pool each keep a context, which is most often empty.
func (c *Context) Recipe(t *object.Thread) object.Recipe {
	if c.length > 0 || c.entered || c == Of(t).current {
		return object.Recipe{Refusal: "a context that is in use"}
	}
	return object.Recipe{Name: "empty_context"}
}

func init() {
	object.RegisterMaker("empty_context", 0, func(t *object.Thread, _ []object.Value) (object.Value, error) {
		t.Note(contextSize)
		return object.Ref(new(Context)), nil
	})
	object.RegisterSetting("the values of context variables", object.Setting{Get: bound, Set: bindAll})
	object.RegisterMaker("context_variable", 1, func(t *object.Thread, a []object.Value) (object.Value, error) {
		v, err := t.Call(object.Ref(variableType), a[0])
		if err == nil && len(a) > 1 {
			object.Self[*variable](v).fallback = a[1]
		}
		return v, err
	})
}
