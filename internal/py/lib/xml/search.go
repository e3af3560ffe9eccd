package xml

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

func defineSearches(d *object.TypeDef) {
	d.Method("iter(self, /, tag=None)", func(t *thread, a []value) (value, error) {
		t.Note(128)
		it := &descent{first: a[0], tag: a[1]}
		if tag, ok := object.As[*object.Str](a[1]); ok && tag.String() == "*" {
			it.tag = object.None
		}
		return object.Ref(it), nil
	})
	d.Method("iterfind(self, /, path, namespaces=None)", inPython(pathsModule, "iterfind"))
	search := func(signature string, byTag func(t *thread, parent *element, a []value) (value, error)) {
		name, _, _ := strings.Cut(signature, "(")
		byPath := inPython(pathsModule, name)
		d.Method(signature, func(t *thread, a []value) (value, error) {
			if !isPlainTag(t, a[1]) || !a[len(a)-1].IsNone() {
				return byPath(t, a)
			}
			return byTag(t, elementOf(a[0]), a)
		})
	}
	search("findall(self, /, path, namespaces=None)", func(t *thread, parent *element, a []value) (value, error) {
		found := t.NewList(nil)
		for next := 0; ; {
			child, err := parent.nextTagged(t, a[1], &next)
			if child.Present() {
				err = found.Append(t, child)
			}
			if child.Absent() || err != nil {
				return object.Ref(found), err
			}
		}
	})
	search("find(self, /, path, namespaces=None)", func(t *thread, parent *element, a []value) (value, error) {
		child, err := parent.nextTagged(t, a[1], new(int))
		return child.Or(object.None), err
	})
	search("findtext(self, /, path, default=None, namespaces=None)", func(t *thread, parent *element, a []value) (value, error) {
		child, err := parent.nextTagged(t, a[1], new(int))
		if child.Absent() {
			return a[2], err
		}
		if text := elementOf(child).text; !text.IsNone() {
			return text, nil
		}
		return object.Ref(object.EmptyStr), nil
	})
}

// isPlainTag reports whether a path only names children, as "item" and "{uri}item" do.
func isPlainTag(t *thread, path value) bool {
	s, ok := object.As[*object.Str](path)
	if !ok {
		return false
	}
	name := s.String()
	t.Owe(len(name) / 16)
	if strings.HasPrefix(name, "{") {
		if uri, local, ok := strings.Cut(name, "}"); ok && len(uri) > 2 {
			name = local
		}
	}
	for i := range len(name) {
		switch name[i] {
		case '/', '*', '[', '@', '.', '{':
			return false
		}
	}
	return true
}

func (e *element) hasTag(t *thread, tag value) (bool, error) {
	own, _ := e.tag.Object().(*object.Str)
	if wanted, ok := tag.Object().(*object.Str); ok && own != nil && len(own.String()) < 256 {
		return own.String() == wanted.String(), nil
	}
	return t.Equal(e.tag, tag)
}

// nextTagged returns the first child from *next on that has a tag, or absent, and moves *next past it.
func (e *element) nextTagged(t *thread, tag value, next *int) (value, error) {
	for *next < len(e.children.Items) {
		child := e.children.Items[*next]
		*next++
		same, err := elementOf(child).hasTag(t, tag)
		if err == nil {
			err = t.Tick()
		}
		if err != nil {
			return value{}, err
		}
		if same {
			return child, nil
		}
	}
	return value{}, nil
}

// descent yields an element and all below it in document order, or those of them with a tag.
type descent struct {
	object.Header
	first, tag value
	path       []visit
}

// visit is an element whose children from next on are still to come.
type visit struct {
	parent *element
	next   int
}

func (*descent) Type() *object.Type { return descentType }

func (it *descent) Walk(w *object.Walker) {
	w.Add(96 + 16*cap(it.path))
	w.Value(it.first, it.tag)
	for _, v := range it.path {
		w.Object(v.parent)
	}
}

func (it *descent) advance() (next value) {
	next, it.first = it.first, value{}
	for next.Absent() && len(it.path) > 0 {
		if v := &it.path[len(it.path)-1]; v.next < len(v.parent.children.Items) {
			next = v.parent.children.Items[v.next]
			v.next++
		} else {
			it.path = it.path[:len(it.path)-1]
		}
	}
	return next
}

// Next implements object.Iterator.
func (it *descent) Next(t *thread) (value, error) {
	for {
		next := it.advance()
		if next.Absent() {
			return next, nil
		}
		e := elementOf(next)
		if len(it.path) == cap(it.path) { // an element may contain itself
			if err := t.ChargeItems(2*len(it.path), 16); err != nil {
				return value{}, err
			}
		}
		if it.path = append(it.path, visit{parent: e}); it.tag.IsNone() {
			return next, nil
		}
		if same, err := e.hasTag(t, it.tag); same || err != nil {
			return next, err
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
}
