package re

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

var matchType = object.NewType("re.Match", nil, 0)

// match is a re.Match.
type match struct {
	object.Header
	lastGroup int32
	window
	// spans are byte offsets, as the matcher gives them.
	spans []int32
	// inline holds spans if there are few.
	inline [14]int32
}

const matchSize = 144

func (c *cursor) newMatch(t *object.Thread, spans []int32) *match {
	m := &match{window: c.window, lastGroup: int32(c.pattern.matcher.LastGroup())}
	m.spans = append(m.inline[:0], spans...)
	t.Note(m.size())
	return m
}

func (m *match) size() int {
	if len(m.spans) <= len(m.inline) {
		return matchSize
	}
	return matchSize + 4*cap(m.spans)
}

func (*match) Type() *object.Type { return matchType }

func (m *match) Walk(w *object.Walker) {
	w.Add(m.size())
	object.Visit(w, m.pattern)
	m.walk(w)
}

func init() { matchType.Define(defineMatch) }

func defineMatch(d *object.TypeDef) {
	d.Method("group(self, /, *groups)", matchGroup).Shortcut = groupShortcut
	d.Method("__getitem__(self, key, /)", matchGroup).Shortcut = itemShortcut
	// Having __getitem__ must not make a match a sequence.
	d.Value("__iter__", object.None)
	groups := d.Method("groups(self, /, default=None)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		m := object.Self[*match](a[0])
		return m.allGroups(t, m.spans, a[1])
	})
	groups.Shortcut, groups.ShortcutMakesNew = groupsShortcut, true
	d.Method("groupdict(self, /, default=None)", matchGroupDict)
	definePosition(d, "start", func(_ *object.Thread, m *match, group int) object.Value { return m.edge(2 * group) })
	definePosition(d, "end", func(_ *object.Thread, m *match, group int) object.Value { return m.edge(2*group + 1) })
	definePosition(d, "span", span)
	d.Method("expand(self, /, template)", matchExpand)
	defineField(d, "re", func(m *match) object.Value { return object.Ref(m.pattern) })
	defineField(d, "string", func(m *match) object.Value { return m.source })
	defineField(d, "pos", func(m *match) object.Value { return object.Int(m.index(int(m.from))) })
	defineField(d, "endpos", func(m *match) object.Value { return object.Int(m.index(int(m.to))) })
	d.Getter("lastindex", func(_ *object.Thread, self object.Value) (object.Value, error) {
		if group := object.Self[*match](self).lastGroup; group > 0 {
			return object.Int(int(group)), nil
		}
		return object.None, nil
	})
	d.Getter("lastgroup", func(t *object.Thread, self object.Value) (object.Value, error) {
		m := object.Self[*match](self)
		if i, named := m.pattern.program.NameIndex(int(m.lastGroup)); named {
			return object.Ref(m.pattern.groupNames(t)[i]), nil
		}
		return object.None, nil
	})
	d.Getter("regs", matchRegs)
	d.Method("__repr__(self, /)", matchRepr)
	defineImmutable(d)
	d.Generic()
}

func definePosition(d *object.TypeDef, name string, get func(t *object.Thread, m *match, group int) object.Value) {
	d.Method(name+"(self, group=0, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		m := object.Self[*match](a[0])
		group, err := m.groupNumber(t, a[1])
		if err != nil {
			return object.Value{}, err
		}
		return get(t, m, group), nil
	})
}

// edge returns an entry of spans as a Python index.
func (m *match) edge(i int) object.Value {
	if m.excerpt != nil && m.spans[i] >= 0 {
		return object.Int(m.excerpt.start + int(m.spans[i]))
	}
	return object.Int(m.index(int(m.spans[i])))
}

func span(t *object.Thread, m *match, group int) object.Value {
	return t.NewTuple(m.edge(2*group), m.edge(2*group+1))
}

// groupNumber resolves a group's number or name.
func (m *match) groupNumber(t *object.Thread, key object.Value) (int, error) {
	number, err := -1, error(nil)
	if key.IsSmallInt() {
		number = int(key.SmallInt())
	} else if name, ok := object.As[*object.Str](key); ok {
		if n, known := m.pattern.program.GroupNumber(name.String()); known {
			number = n
		}
		err = t.SpendBytes(len(name.String()))
	} else if t.HasIndex(key) {
		number, err = t.ToClampedInt(key)
	} else if len(m.pattern.program.Names()) > 0 {
		_, err = t.HashKey(key)
	}
	if err == nil && uint(number) >= uint(len(m.spans)/2) {
		err = object.IndexErrorf("no such group")
	}
	return number, err
}

func (m *match) groupAt(t *object.Thread, key object.Value) (object.Value, error) {
	number, err := m.groupNumber(t, key)
	if err != nil {
		return object.Value{}, err
	}
	return m.group(t, m.spans, number, object.None), t.Tick()
}

// groupShortcut returns one group of a str that is given by its number, or by one of a few names.
func groupShortcut(t *object.Thread, a []object.Value) object.Value {
	if len(a) == 0 || len(a) > 2 {
		return object.Value{}
	}
	m, ok := a[0].Object().(*match)
	if !ok || m.str == nil || len(m.spans) > 64 {
		return object.Value{}
	}
	number := int64(0)
	if len(a) == 2 {
		number = -1
		if name, ok := a[1].Object().(*object.Str); ok && len(name.String()) < 64 {
			for _, group := range m.pattern.program.Names() {
				if group.Name == name.String() {
					number = int64(group.Number)
					break
				}
			}
		} else if a[1].IsSmallInt() {
			number = a[1].SmallInt()
		}
	}
	if uint64(number) >= uint64(len(m.spans)/2) {
		return object.Value{}
	}
	if from := m.spans[2*number]; from >= 0 {
		return t.Substring(m.str, int(from), int(m.spans[2*number+1]))
	}
	return object.None
}

func groupsShortcut(t *object.Thread, a []object.Value) object.Value {
	if len(a) == 1 {
		if m, ok := a[0].Object().(*match); ok {
			return m.shortGroups(t, m.spans, object.None)
		}
	}
	return object.Value{}
}

func itemShortcut(t *object.Thread, a []object.Value) object.Value {
	if len(a) != 2 {
		return object.Value{}
	}
	return groupShortcut(t, a)
}

func matchGroup(t *object.Thread, a []object.Value) (object.Value, error) {
	m, keys := object.Self[*match](a[0]), a[1:]
	switch len(keys) {
	case 0:
		return m.group(t, m.spans, 0, object.None), nil
	case 1:
		return m.groupAt(t, keys[0])
	}
	tuple, err := t.NewTupleLen(len(keys))
	for i := 0; err == nil && i < len(keys); i++ {
		tuple.Items[i], err = m.groupAt(t, keys[i])
	}
	return object.RefOrNone(tuple), err
}

func matchGroupDict(t *object.Thread, a []object.Value) (object.Value, error) {
	m := object.Self[*match](a[0])
	names := m.pattern.groupNames(t)
	result := t.NewShortDict(min(len(names), fewGroups))
	t.Keep(object.Ref(result))
	for i, group := range m.pattern.program.Names() {
		if err := t.Tick(); err != nil {
			return object.Value{}, err
		}
		if err := result.SetStr(t, names[i], m.group(t, m.spans, group.Number, a[1])); err != nil {
			return object.Value{}, err
		}
	}
	return object.Ref(result), nil
}

func matchRegs(t *object.Thread, self object.Value) (object.Value, error) {
	defer t.CloseScope(t.OpenScope())
	m := object.Self[*match](self)
	tuple, err := t.NewTupleLen(len(m.spans) / 2)
	if err != nil {
		return object.Value{}, err
	}
	for group := range tuple.Items {
		tuple.Items[group] = span(t, m, group)
	}
	return object.Ref(tuple), nil
}

func matchRepr(t *object.Thread, a []object.Value) (object.Value, error) {
	m := object.Self[*match](a[0])
	text, err := shortRepr(t, m.group(t, m.spans, 0, object.None), 50)
	return t.NewStr(fmt.Sprintf("<re.Match object; span=(%d, %d), match=%s>", m.edge(0).SmallInt(), m.edge(1).SmallInt(), text)), err
}
