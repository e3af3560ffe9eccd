package functools

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (c *cachedFunction) Recipe(*thread) object.Recipe {
	return object.Recipe{
		Name: "lru_cache", Args: []value{c.fn, c.maxSize(), object.Bool(c.byType)},
		State: []value{object.Ref(c.results), object.Int(c.hits), object.Int(c.misses)},
	}
}

// Restore implements object.Restorable.
func (c *cachedFunction) Restore(_ *thread, state []value) error {
	if len(state) != 3 || state[0].Type() != object.DictType || !state[1].IsSmallInt() || !state[2].IsSmallInt() {
		return object.ErrRecipe
	}
	c.results, c.hits, c.misses = object.Self[*object.Dict](state[0]), int(state[1].SmallInt()), int(state[2].SmallInt())
	return nil
}

// Recipe implements object.Rebuildable.
func (k *keyWrapper) Recipe(*thread) object.Recipe {
	if k.item.Present() {
		return object.Recipe{Refusal: "a key that cmp_to_key has made"}
	}
	return object.Recipe{Name: "cmp_to_key", Args: []value{k.compare}}
}

// Recipe implements object.Rebuildable.
func (p *partial) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "partial", Args: []value{object.Ref(p.Type())}, State: []value{p.fn, object.Ref(p.args), object.Ref(p.keywords)}}
}

// Restore implements object.Restorable.
func (p *partial) Restore(_ *thread, state []value) error {
	if !object.Fits(state, nil, object.TupleType, object.DictType) {
		return object.ErrRecipe
	}
	p.fn, p.args, p.keywords = state[0], object.Self[*object.Tuple](state[1]), object.Self[*object.Dict](state[2])
	return nil
}

// Recipe implements object.Rebuildable. The placeholder that scripts know is a member of the module, so this is the one in a cache's keys.
func (*placeholder) Recipe(*thread) object.Recipe { return object.Recipe{Name: "keyword_mark"} }

func init() {
	object.RegisterMaker("keyword_mark", 0, func(*thread, []value) (value, error) { return keywordMark, nil })
	object.RegisterMaker("partial", 1, func(t *thread, a []value) (value, error) {
		class, ok := a[0].Object().(*object.Type)
		if !ok || class.Native != partialType {
			return value{}, object.ErrRecipe
		}
		t.Note(112)
		p := &partial{fn: object.None, args: object.EmptyTuple, keywords: t.NewDict()}
		p.SetType(class)
		return object.Ref(p), nil
	})
	object.RegisterMaker("lru_cache", 3, func(t *thread, a []value) (value, error) {
		fn, maxSize, typed := a[0], a[1], a[2]
		t.Note(160)
		c := &cachedFunction{fn: fn, results: t.NewDict(), limit: unbounded, typed: typed, byType: typed.Is(object.True)}
		if maxSize.IsSmallInt() {
			c.limit = max(int(maxSize.SmallInt()), 0)
		}
		c.SetType(cachedFunctionType)
		return object.Ref(c), nil
	})
	object.RegisterMaker("cmp_to_key", 1, func(t *thread, a []value) (value, error) {
		return t.Call(object.StandardModule("functools").Members().GetName("cmp_to_key"), a[0])
	})
}
