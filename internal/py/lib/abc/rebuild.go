package abc

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable. The answers are only a cache.
func (r *registry) Recipe(*thread) object.Recipe {
	recipe := object.Recipe{Name: "abc_registry"}
	for _, class := range r.virtual {
		recipe.State = append(recipe.State, object.Ref(class))
	}
	return recipe
}

// Restore implements object.Restorable.
func (r *registry) Restore(t *thread, state []value) error {
	r.virtual, r.answers = nil, nil
	t.Note(8 * len(state))
	for _, v := range state {
		class, ok := v.Object().(*object.Type)
		if !ok {
			return object.ErrRecipe
		}
		r.virtual = append(r.virtual, class)
	}
	return nil
}

func init() {
	object.RegisterMaker("abc_registry", 0, func(t *thread, _ []value) (value, error) {
		t.Note(48)
		return object.Ref(new(registry)), nil
	})
	object.RegisterSetting("the count of abc registrations", object.Setting{
		Get: func(t *thread) (value, string) {
			if count := object.State[registrations](t).count; count != 0 {
				return object.Int(count), ""
			}
			return value{}, ""
		},
		Set: func(t *thread, v value) error {
			r := object.State[registrations](t)
			r.count = max(r.count, int(v.SmallInt()))
			return nil
		},
	})
}
