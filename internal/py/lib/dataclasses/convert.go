package dataclasses

import "github.com/sandboa/sandboa/internal/py/object"

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameFields  = object.StaticStr("__dataclass_fields__")
	nameKind    = object.StaticStr("_field_type")
	nameName    = object.StaticStr("name")
	nameInit    = object.StaticStr("init")
	nameDefault = object.StaticStr("default")
	nameClass   = object.StaticStr("__class__")
)

// sites read the attributes of Fields, and of instances by the position of the field.
type sites struct {
	kind, name, init object.Site
	fields           [16]object.Site
}

// Walk forgets the sites, so that they keep nothing alive.
func (s *sites) Walk(*object.Walker) {
	s.kind.Forget()
	s.name.Forget()
	s.init.Forget()
	clear(s.fields[:])
}

func sitesOf(t *thread) *sites {
	s := object.State[sites](t)
	if s.kind.Name == nil {
		s.kind.Name, s.name.Name, s.init.Name = nameKind, nameName, nameInit
	}
	return s
}

func (s *sites) nameOf(t *thread, field value) (*object.Str, error) {
	name, err := s.name.Get(t, field)
	if err != nil {
		return nil, err
	}
	text, ok := object.As[*object.Str](name)
	if !ok {
		return nil, object.TypeErrorf("attribute name must be string, not '%s'", name.TypeName())
	}
	return text, nil
}

func (s *sites) read(t *thread, instance value, position int, name *object.Str) (value, error) {
	site := &s.fields[position%len(s.fields)]
	if site.Name != name {
		*site = object.Site{Name: name}
	}
	return site.Get(t, instance)
}

// fieldsOf returns the dict of all the Fields of an instance.
func fieldsOf(t *thread, instance value) (*object.Dict, error) {
	declared, err := t.GetAttr(instance, nameFields)
	if err == nil && declared.Type() != object.DictType {
		declared, err = t.Call(object.Ref(object.DictType), declared)
	}
	if err != nil {
		return nil, err
	}
	t.Keep(declared)
	return object.Self[*object.Dict](declared), nil
}

// converter copies values deeply, with each dataclass replaced by what factory makes of its values, or if named of its pairs.
type converter struct {
	t     *thread
	sites *sites
	// kind marks the fields that are stored, and otherwise copies what the converter does not know.
	factory, named, kind, otherwise value
}

func plain(t *thread, a []value) (value, error) {
	c := converter{t, sitesOf(t), a[1], a[2], a[3], a[4]}
	return c.convert(a[0])
}

func (c *converter) convert(v value) (result value, err error) {
	t := c.t
	switch v.Object().(type) {
	case *object.Str, *object.Bytes, *object.BigInt, *object.Complex, *object.Range:
		return v, t.Tick()
	}
	if v.IsInline() {
		return v, t.Tick()
	}
	if err := t.Tick(); err != nil {
		return value{}, err
	}
	if err := t.Enter(); err != nil {
		return value{}, err
	}
	scope := t.OpenScope()
	t.Keep(v)
	result, err = c.copy(v)
	t.CloseScope(scope)
	t.Leave()
	return result, err
}

func (c *converter) copy(v value) (value, error) {
	t := c.t
	switch o := v.Object().(type) {
	case *object.List:
		list, err := c.copyItems(&o.Items)
		return object.RefOrNone(list), err
	case *object.Tuple:
		list, err := c.copyItems(&o.Items)
		if err != nil {
			return value{}, err
		}
		tuple, err := t.ToTuple(object.Ref(list))
		return object.RefOrNone(tuple), err
	case *object.Dict:
		return c.copyDict(o)
	}
	if t.Lookup(v.Type(), nameFields).Present() {
		return c.record(v)
	}
	return t.Call(c.otherwise, v, c.factory, c.named)
}

// shortLength is the most room that a container is given before its items are there.
const shortLength = 16

func (c *converter) newList(length int) *object.List {
	list := c.t.NewShortList(min(length, shortLength))
	c.t.Keep(object.Ref(list))
	return list
}

func (c *converter) copyItems(items *[]value) (*object.List, error) {
	list := c.newList(len(*items))
	for i := 0; i < len(*items); i++ {
		item, err := c.convert((*items)[i])
		if err == nil && !list.AppendInRoom(&item) {
			err = list.Append(c.t, item)
		}
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (c *converter) copyDict(d *object.Dict) (value, error) {
	t, size := c.t, d.Len()
	result := t.NewShortDict(min(size, shortLength))
	t.Keep(object.Ref(result))
	for i := d.Next(t, 0); i >= 0; i = d.Next(t, i+1) {
		key, item := d.At(i)
		key, err := c.convert(key)
		if err == nil {
			t.Keep(key)
			item, err = c.convert(item)
		}
		if err == nil {
			err = result.Set(t, key, item)
		}
		if err == nil && d.Len() != size {
			err = object.RuntimeErrorf("dictionary changed size during iteration")
		}
		if err != nil {
			return value{}, err
		}
	}
	return object.Ref(result), nil
}

func (c *converter) record(instance value) (value, error) {
	t, named := c.t, c.named.Is(object.True)
	declared, err := fieldsOf(t, instance)
	if err != nil {
		return value{}, err
	}
	if named && c.factory.Is(object.Ref(object.DictType)) {
		d := t.NewShortDict(min(declared.Len(), shortLength))
		t.Keep(object.Ref(d))
		return object.Ref(d), c.eachField(instance, declared, func(name *object.Str, item value) error { return d.SetStr(t, name, item) })
	}
	list := c.newList(declared.Len())
	err = c.eachField(instance, declared, func(name *object.Str, item value) error {
		if named {
			item = t.NewTuple(object.Ref(name), item)
		}
		return list.Append(t, item)
	})
	if err != nil {
		return value{}, err
	}
	if c.factory.Is(object.Ref(object.TupleType)) && len(list.Items) <= shortLength {
		return t.NewTuple(list.Items...), nil
	}
	return t.Call(c.factory, object.Ref(list))
}

// eachField visits a copy of the value of each stored field.
func (c *converter) eachField(instance value, declared *object.Dict, visit func(*object.Str, value) error) error {
	t := c.t
	for i := declared.Next(t, 0); i >= 0; i = declared.Next(t, i+1) {
		_, field := declared.At(i)
		if kind, err := c.sites.kind.Get(t, field); err != nil {
			return err
		} else if !kind.Is(c.kind) {
			t.Owe(1)
			continue
		}
		name, err := c.sites.nameOf(t, field)
		if err != nil {
			return err
		}
		item, err := c.sites.read(t, instance, i, name)
		if err == nil {
			item, err = c.convert(item)
		}
		if err == nil {
			err = visit(name, item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
