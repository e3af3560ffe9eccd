package object

// Instance is an instance of a class whose only native base is object. Other
// Go types embed it to get attributes and a class that can vary.
type Instance struct {
	Header
	typ *Type
	// attrs is __dict__, or the slot values if the class has __slots__.
	attrs Dict
	// moved is __dict__ when attrs is not: beside slots, or after an assignment to it.
	moved *Dict
}

const instanceSize = 64

// Attributed is an object that embeds an Instance.
type Attributed interface {
	Object
	AsInstance() *Instance
}

// AsInstance implements Attributed.
func (i *Instance) AsInstance() *Instance { return i }

// Type implements Object.
func (i *Instance) Type() *Type { return i.typ }

// SetType sets the class: of an embedded Instance when it is made, or for an assignment to __class__.
func (i *Instance) SetType(typ *Type) { i.typ = typ }

// Walk implements Object.
func (i *Instance) Walk(w *Walker) {
	w.Add(instanceSize - dictSize)
	if w.First(&i.attrs.Header) {
		i.attrs.Walk(w)
	}
	Visit(w, i.typ)
	Visit(w, i.moved)
}

// NewInstance makes an empty instance of a class, with room for the attributes that earlier ones had.
func (t *Thread) NewInstance(typ *Type) *Instance {
	i := blankInstance(typ.instanceKeys.len())
	i.typ, i.attrs.keys = typ, typ.instanceKeys
	t.Note(instanceSize + cap(i.attrs.values)*ValueSize)
	if typ.Has(HasFinalizer) {
		t.Engine.Watch(i)
	}
	return i
}

// Dict returns __dict__, or nil if the class allows none.
func (i *Instance) Dict() *Dict {
	switch {
	case i.moved != nil:
	case !i.typ.Has(HasDict):
		return nil
	case !i.typ.Has(HasSlots):
		return &i.attrs
	default:
		i.moved = new(Dict)
	}
	return i.moved
}

// SetDict replaces __dict__.
func (i *Instance) SetDict(d *Dict) { i.moved = d }

// DictOf returns the __dict__ of an instance, function or module, or nil if v has none.
func DictOf(v Value) *Dict {
	switch o := v.ref.(type) {
	case *Instance:
		return o.Dict()
	case interface{ Dict() *Dict }:
		return o.Dict()
	}
	return nil
}

// Derived is an instance of a subclass of a native type such as int or dict.
type Derived struct {
	Instance
	base Value
	// rowHash is the hash of a base that is a tuple, or 0 if that is not known yet.
	rowHash int64
}

// NewDerived wraps a native value in an instance of its subclass typ.
func (t *Thread) NewDerived(typ *Type, base Value) Value {
	t.Note(instanceSize + ValueSize)
	d := &Derived{Instance: Instance{typ: typ, attrs: Dict{keys: typ.instanceKeys}}, base: base}
	if typ.Has(HasFinalizer) {
		t.Engine.Watch(d)
	}
	return Ref(d)
}

// NewNamedRow returns an instance of a subclass of tuple, with a copy of items.
func (t *Thread) NewNamedRow(class *Type, items []Value) Value {
	if class.Has(HasDict | HasFinalizer) { // the tuple may outlive the instance, and must keep nothing else alive
		return t.NewDerived(class, t.NewTuple(items...))
	}
	t.Note(instanceSize + ValueSize + sequenceSize + len(items)*ValueSize)
	t.Owe(len(items))
	d, tuple := blankNamedRow(len(items))
	copyValues(tuple.Items, items)
	d.typ, d.attrs.keys, d.base = class, class.instanceKeys, Ref(tuple)
	return Ref(d)
}

// Unwrap implements Wrapper.
func (d *Derived) Unwrap() Value { return d.base }

// Walk implements Object.
func (d *Derived) Walk(w *Walker) {
	d.Instance.Walk(w)
	w.Add(ValueSize)
	w.Value(d.base)
}

// Cell holds a variable that closures share. Its value is absent while the variable is unbound.
type Cell struct {
	Header
	Value Value
}

// NewCell makes a cell.
func (t *Thread) NewCell(v Value) *Cell {
	t.Note(32)
	return &Cell{Value: v}
}

// Type implements Object.
func (*Cell) Type() *Type { return CellType }

// Walk implements Object.
func (c *Cell) Walk(w *Walker) {
	w.Add(32)
	w.Value(c.Value)
}
