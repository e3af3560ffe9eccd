package xml

import (
	"math"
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
	search := func(signature string, limit int, result func(t *thread, found *object.List, a []value) value) {
		name, _, _ := strings.Cut(signature, "(")
		byPath := inPython(pathsModule, name)
		d.Method(signature, func(t *thread, a []value) (value, error) {
			if !isPlainTag(t, a[1]) || !a[len(a)-1].IsNone() {
				return byPath(t, a)
			}
			found, err := elementOf(a[0]).childrenTagged(t, a[1], limit)
			return result(t, found, a), err
		})
	}
	search("findall(self, /, path, namespaces=None)", math.MaxInt, func(_ *thread, found *object.List, _ []value) value {
		return object.Ref(found)
	})
	search("find(self, /, path, namespaces=None)", 1, func(_ *thread, found *object.List, _ []value) value {
		if len(found.Items) == 0 {
			return object.None
		}
		return found.Items[0]
	})
	search("findtext(self, /, path, default=None, namespaces=None)", 1, func(_ *thread, found *object.List, a []value) value {
		if len(found.Items) == 0 {
			return a[2]
		}
		if text := elementOf(found.Items[0]).text; !text.IsNone() {
			return text
		}
		return object.Ref(object.EmptyStr)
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
	if uri, local, ok := strings.Cut(name, "}"); ok && len(uri) > 2 && uri[0] == '{' {
		name = local
	}
	return !strings.ContainsAny(name, "/*[@.{")
}

func (e *element) childrenTagged(t *thread, tag value, limit int) (*object.List, error) {
	found := t.NewList(nil)
	for i := 0; i < len(e.children.Items) && len(found.Items) < limit; i++ {
		child := e.children.Items[i]
		same, err := t.Equal(elementOf(child).tag, tag)
		if same {
			err = found.Append(t, child)
		} else if err == nil {
			err = t.Tick()
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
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
		if same, err := t.Equal(e.tag, it.tag); same || err != nil {
			return next, err
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
}
