package hashlib

import (
	"encoding"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Recipe implements object.Rebuildable. Go promises to go on reading the form in which a hash gives its state.
func (h *hashObject) Recipe(t *thread) object.Recipe {
	if marshaler, ok := h.state.(encoding.BinaryMarshaler); ok {
		if state, err := marshaler.MarshalBinary(); err == nil {
			return object.Recipe{Name: "hash", Args: []value{t.NewStr(h.name), t.NewBytes(string(state))}}
		}
	}
	return object.Recipe{Refusal: "a " + h.name + " hash"}
}

func init() {
	object.RegisterMaker("hash", 2, func(t *thread, a []value) (value, error) {
		if !object.Fits(a, object.StrType, object.BytesType) {
			return value{}, object.ErrRecipe
		}
		h, err := t.Call(object.StandardModule("hashlib").Members().GetName("new"), a[0])
		if err != nil {
			return value{}, err
		}
		state, ok := object.Self[*hashObject](h).state.(encoding.BinaryUnmarshaler)
		if !ok || state.UnmarshalBinary([]byte(object.Self[*object.Bytes](a[1]).String())) != nil {
			return value{}, object.ErrRecipe
		}
		return h, nil
	})
}
