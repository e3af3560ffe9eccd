package zoneinfo

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Recipe implements object.Rebuildable.
func (z *zone) Recipe(t *object.Thread) object.Recipe {
	if z.cached {
		return object.Recipe{Name: "call", Args: []object.Value{object.Ref(zoneType), z.key}}
	}
	return object.Recipe{Name: "zone", Args: []object.Value{z.key, t.NewBytes(z.data), t.NewStr(z.source)}}
}

func init() {
	object.RegisterMaker("zone", 3, func(t *object.Thread, a []object.Value) (object.Value, error) {
		if !object.Fits(a, nil, object.BytesType, object.StrType) {
			return object.Value{}, object.ErrRecipe
		}
		class, key, data, source := object.Ref(zoneType), a[0], object.Self[*object.Bytes](a[1]).String(), object.Self[*object.Str](a[2]).String()
		if data == "" {
			return freshZone(t, []object.Value{class, key})
		}
		if err := t.Charge(9 * len(data)); err != nil {
			return object.Value{}, err
		}
		rules, err := time.LoadLocationFromTZData("", []byte(data))
		if err != nil {
			return object.Value{}, object.ErrRecipe
		}
		return (&zone{rules: rules, key: key, source: source, size: 9 * len(data), data: data}).instance(t, class), nil
	})
}
