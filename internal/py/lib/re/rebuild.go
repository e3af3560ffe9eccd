package re

import "github.com/sandboa/sandboa/internal/py/object"

// Recipe implements object.Rebuildable.
func (p *pattern) Recipe(*object.Thread) object.Recipe {
	return object.Recipe{Name: "pattern", Args: []object.Value{p.source, object.Int(int(p.key.flags))}}
}

// Recipe implements object.Rebuildable.
func (m *match) Recipe(*object.Thread) object.Recipe {
	if m.excerpt != nil {
		return object.Recipe{Refusal: "a match in a buffer that can change"}
	}
	args := []object.Value{object.Ref(m.pattern), m.source, object.Int(int(m.lastGroup)), object.Int(m.index(int(m.from))), object.Int(m.index(int(m.to)))}
	for i := range m.spans {
		args = append(args, m.edge(i))
	}
	return object.Recipe{Name: "match", Args: args}
}

func makeMatch(t *object.Thread, a []object.Value) (object.Value, error) {
	p, isPattern := a[0].Object().(*pattern)
	text, err := newSubject(a[1])
	lastGroup, indexes := a[2], a[3:]
	if !isPattern || err != nil || text.excerpt != nil || p.bytes != (text.str == nil) || !lastGroup.IsSmallInt() {
		return object.Value{}, object.ErrRecipe
	}
	groups, err := t.GetAttr(a[0], t.MakeStr("groups"))
	if err != nil || int64(len(indexes)) != 2*groups.SmallInt()+4 || lastGroup.SmallInt() > groups.SmallInt() {
		return object.Value{}, object.ErrRecipe
	}
	offsets := make([]int32, len(indexes))
	for i, index := range indexes {
		switch n := index.SmallInt(); {
		case !index.IsSmallInt() || n > int64(text.len()) || n < 0 && (i < 4 || n != -1):
			return object.Value{}, object.ErrRecipe
		case n < 0:
			offsets[i] = -1
		default:
			offsets[i] = int32(text.offset(int(n)))
		}
		if i%2 == 1 && i > 1 && offsets[i] < offsets[i-1] {
			return object.Value{}, object.ErrRecipe
		}
	}
	m := &match{window: window{pattern: p, subject: text, from: offsets[0], to: offsets[1]}, lastGroup: int32(max(lastGroup.SmallInt(), -1)), spans: offsets[2:]}
	t.Note(m.size())
	return object.Ref(m), nil
}

func init() {
	object.RegisterMaker("match", 7, makeMatch)
	object.RegisterMaker("pattern", 2, func(t *object.Thread, a []object.Value) (object.Value, error) {
		p, err := compile(t, a[0], a[1])
		return object.RefOrNone(p), err
	})
}
