package pystruct

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (s *structObject) Recipe(t *object.Thread) object.Recipe {
	if s.layout == nil {
		return object.Recipe{Refusal: "a Struct without a format"}
	}
	return object.Recipe{Name: "struct", Args: []object.Value{t.NewStr(object.Sanitize(s.layout.format))}}
}

func init() {
	object.RegisterMaker("struct", 1, func(t *object.Thread, a []object.Value) (object.Value, error) {
		return t.Call(object.StandardModule("struct").Members().GetName("Struct"), a[0])
	})
}
