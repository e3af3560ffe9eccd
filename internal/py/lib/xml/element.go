package xml

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	elementType = object.NewType(treeModule+".Element", nil, object.Subclassable)
	descentType = object.NewIteratorType("_elementtree._element_iterator")
)

const elementSize = 160

// element is an Element. Its children are all elements, or instances of subclasses.
type element struct {
	object.Header
	tag, text, tail value
	attrib          *object.Dict // nil until it is needed
	children        object.List
}

func (*element) Type() *object.Type { return elementType }

func (e *element) Walk(w *object.Walker) {
	w.Add(elementSize)
	w.Value(e.tag, e.text, e.tail)
	object.Visit(w, e.attrib)
	w.Items(e.children.Items)
}

// Iterate implements object.Iterable.
func (e *element) Iterate(t *thread) object.Iterator { return e.children.Iterate(t) }

func newElement(t *thread, tag value, attrib *object.Dict) *element {
	t.Note(elementSize)
	return &element{tag: tag, text: object.None, tail: object.None, attrib: attrib}
}

func elementOf(v value) *element {
	if e, ok := v.Object().(*element); ok {
		return e
	}
	return object.Self[*element](v)
}

func (e *element) attributes(t *thread) *object.Dict {
	if e.attrib == nil {
		e.attrib = t.NewLooseDict()
	}
	return e.attrib
}

// initialise takes the arguments of Element(): a tag, then a dict and keywords that may be absent.
func (e *element) initialise(t *thread, a []value) error {
	e.tag, e.attrib = a[0], nil
	for _, source := range a[1:3] {
		if d, ok := object.As[*object.Dict](source); ok {
			if err := e.attributes(t).Merge(t, d); err != nil {
				return err
			}
		} else if source.Present() {
			return object.WrongArgument("Element() argument 2", "dict", source)
		}
	}
	return nil
}

func subElement(t *thread, a []value) (value, error) {
	parent, ok := object.As[*element](a[0])
	if !ok {
		return value{}, object.WrongArgument("SubElement() argument 1", elementType.FullName(), a[0])
	}
	child := newElement(t, a[1], nil)
	if err := child.initialise(t, a[1:]); err != nil {
		return value{}, err
	}
	return object.Ref(child), parent.children.Append(t, object.Ref(child))
}

func defineElement(d *object.TypeDef) {
	d.Doc("An XML element: a tag, attributes, text, a list of children, and the tail of text that follows it.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		return object.Ref(newElement(t, object.None, nil)), nil
	})
	d.Method("__init__(self, tag, /, attrib=?, **extra)", func(t *thread, a []value) (value, error) {
		return object.None, elementOf(a[0]).initialise(t, a[1:])
	})
	d.Method("makeelement(self, tag, attrib, /)", func(t *thread, a []value) (value, error) {
		return t.Call(object.Ref(elementType), a[1], a[2])
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		if !t.EnterRepr(elementOf(a[0])) {
			return value{}, object.RuntimeErrorf("reentrant call inside %s.__repr__", a[0].TypeName())
		}
		defer t.LeaveRepr()
		out := t.NewBuilder()
		out.WriteString("<Element ")
		out.Repr(elementOf(a[0]).tag)
		out.WriteString(fmt.Sprintf(" at %#x>", t.ID(a[0])))
		return out.Str()
	})
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		e := elementOf(a[0])
		e.text, e.tail, e.attrib, e.children.Items = object.None, object.None, nil, nil
		return object.None, nil
	})
	d.Method("__copy__(self, /)", func(t *thread, a []value) (value, error) {
		e := elementOf(a[0])
		copied := newElement(t, e.tag, e.attrib)
		copied.text, copied.tail = e.text, e.tail
		return object.Ref(copied), copied.children.AppendAll(t, e.children.Items)
	})
	d.Method("__deepcopy__(self, memo, /)", inPython(treeModule, "_deep_copy"))
	d.Method("itertext(self, /)", inPython(treeModule, "_texts"))
	defineFields(d)
	defineChildren(d)
	defineSearches(d)
}

// inPython is a method that a function of a Python module implements.
func inPython(module, name string) object.Func {
	return func(t *thread, a []value) (value, error) {
		fn, err := t.ImportFrom(module, name)
		if err != nil {
			return value{}, err
		}
		return t.Call(fn, a...)
	}
}

func defineFields(d *object.TypeDef) {
	field := func(name string, of func(*element) *value) {
		d.GetSet(name, func(_ *thread, self value) (value, error) { return *of(elementOf(self)), nil },
			func(_ *thread, self, v value) error {
				if v.Absent() {
					return object.AttributeErrorf("can't delete element attribute")
				}
				*of(elementOf(self)) = v
				return nil
			})
	}
	field("tag", func(e *element) *value { return &e.tag })
	field("text", func(e *element) *value { return &e.text })
	field("tail", func(e *element) *value { return &e.tail })
	d.GetSet("attrib", func(t *thread, self value) (value, error) { return object.Ref(elementOf(self).attributes(t)), nil },
		func(_ *thread, self, v value) error {
			attrib, ok := object.As[*object.Dict](v)
			if !ok {
				return object.TypeErrorf("attrib must be dict, not %s", v.Or(object.None).TypeName())
			}
			elementOf(self).attrib = attrib
			return nil
		})
	d.Method("get(self, /, key, default=None)", func(t *thread, a []value) (found value, err error) {
		if attrib := elementOf(a[0]).attrib; attrib != nil {
			found, err = attrib.Get(t, a[1])
		}
		return found.Or(a[2]), err
	})
	d.Method("set(self, key, value, /)", func(t *thread, a []value) (value, error) {
		return object.None, elementOf(a[0]).attributes(t).Set(t, a[1], a[2])
	})
	listing := func(name string, part object.DictPart) {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) {
			list := t.NewList(nil)
			if attrib := elementOf(a[0]).attrib; attrib != nil {
				return object.Ref(list), list.Extend(t, object.IteratorValue(attrib.IteratePart(t, part)))
			}
			return object.Ref(list), nil
		})
	}
	listing("keys", object.DictKeys)
	listing("items", object.DictItems)
}

// elementsIn returns a tuple of the items of an iterable, which must all be elements.
func elementsIn(t *thread, iterable value) (value, error) {
	items, err := t.ToTuple(iterable)
	if err != nil {
		return value{}, err
	}
	for _, item := range items.Items {
		if !item.IsInstance(elementType) {
			return value{}, object.TypeErrorf("expected an Element, not %q", item.TypeName())
		}
	}
	return object.Ref(items), nil
}

// onChildren calls a method of the list of children, and rewords its complaint about a missing one.
func onChildren(t *thread, self value, method, missing string, args ...value) (value, error) {
	result, err := t.CallMethod(object.Ref(&elementOf(self).children), t.MakeStr(method), args...)
	if object.Matches(err, object.IndexError) {
		err = object.IndexErrorf("%s", missing)
	}
	return result, err
}

func defineChildren(d *object.TypeDef) {
	taking := func(signature, argument string) {
		name, _, _ := strings.Cut(signature, "(")
		d.Method(signature, func(t *thread, a []value) (value, error) {
			child := a[len(a)-1]
			if !child.IsInstance(elementType) {
				return value{}, object.WrongArgument(name+"() "+argument, elementType.FullName(), child)
			}
			if name == "append" {
				return object.None, elementOf(a[0]).children.Append(t, child)
			}
			result, err := onChildren(t, a[0], name, "", a[1:]...)
			if object.Matches(err, object.ValueError) {
				err = object.ValueErrorf("Element.remove(x): element not found")
			}
			return result, err
		})
	}
	taking("append(self, subelement, /)", "argument 1")
	taking("insert(self, index, subelement, /)", "argument 2")
	taking("remove(self, subelement, /)", "argument")
	d.Method("extend(self, elements, /)", func(t *thread, a []value) (value, error) {
		items, err := elementsIn(t, a[1])
		if err != nil {
			return value{}, err
		}
		return object.None, elementOf(a[0]).children.Extend(t, items)
	})
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(len(elementOf(a[0]).children.Items)), nil
	})
	d.Method("__bool__(self, /)", inPython(treeModule, "_has_children"))
	indexed := func(signature, missing string) {
		name, _, _ := strings.Cut(signature, "(")
		d.Method(signature, func(t *thread, a []value) (_ value, err error) {
			if children := elementOf(a[0]).children.Items; name == "__getitem__" && a[1].IsSmallInt() && uint64(a[1].SmallInt()) < uint64(len(children)) {
				return children[a[1].SmallInt()], nil
			}
			isSlice, args := a[1].IsInstance(object.SliceType), append([]value(nil), a[1:]...)
			switch {
			case !isSlice && !t.HasIndex(a[1]):
				err = object.TypeErrorf("element indices must be integers")
			case len(args) == 2 && isSlice:
				args[1], err = elementsIn(t, args[1])
			case len(args) == 2:
				_, err = elementsIn(t, t.NewTuple(args[1]))
			}
			if err != nil {
				return value{}, err
			}
			return onChildren(t, a[0], name, missing, args...)
		})
	}
	indexed("__getitem__(self, key, /)", "child index out of range")
	indexed("__setitem__(self, key, value, /)", "child assignment index out of range")
	indexed("__delitem__(self, key, /)", "child assignment index out of range")
}
