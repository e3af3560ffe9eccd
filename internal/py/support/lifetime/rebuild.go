package lifetime

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (k *Token) Recipe(*object.Thread) object.Recipe {
	if k.cleanUp.Present() {
		return object.Recipe{Refusal: "an archive that is being written"}
	}
	return object.Recipe{Name: "token"}
}

func init() {
	object.RegisterMaker("token", 0, func(t *object.Thread, _ []object.Value) (object.Value, error) { return object.Ref(NewToken(t)), nil })
}
