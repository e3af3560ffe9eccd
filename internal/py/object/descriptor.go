package object

// Descriptor is a native object with __get__. instance is absent for access on the class.
type Descriptor interface {
	Object
	Get(t *Thread, instance Value, owner *Type) (Value, error)
}

// DataDescriptor is a native object with __set__ and __delete__ too. An absent value deletes.
type DataDescriptor interface {
	Descriptor
	Set(t *Thread, instance, value Value) error
}

// Method is a function that, found on a class, takes the instance as its first
// argument. Calls skip making the bound method.
type Method interface {
	Callable
	TakesSelf() bool
}

func isMethod(v Value) bool {
	if b, ok := v.ref.(*Builtin); ok {
		return b.Kind == KindMethod
	}
	m, ok := v.ref.(Method)
	return ok && m.TakesSelf()
}

// Bind applies the descriptor protocol to a member found on owner.
func (t *Thread) Bind(member, instance Value, owner *Type) (Value, error) {
	switch d := member.ref.(type) {
	case Descriptor:
		return d.Get(t, instance, owner)
	case Attributed, *Type:
		if get := t.Lookup(member.Type(), NameGet); get.Present() {
			return t.Call(get, member, instance.Or(None), Ref(owner))
		}
	}
	return member, nil
}

// IsDataDescriptor reports whether a class member takes precedence over an instance's own attribute.
func (t *Thread) IsDataDescriptor(member Value) bool {
	switch member.ref.(type) {
	case DataDescriptor:
		return true
	case Attributed, *Type:
		typ := member.Type()
		return t.Lookup(typ, NameSet).Present() || t.Lookup(typ, NameDelete).Present()
	}
	return false
}

func (t *Thread) setThrough(descriptor, instance, value Value) error {
	if d, ok := descriptor.ref.(DataDescriptor); ok {
		return d.Set(t, instance, value)
	}
	name, args := NameSet, []Value{instance, value}
	if value.Absent() {
		name, args = NameDelete, args[:1]
	}
	result, err := t.CallSpecial(descriptor, name, args...)
	if err == nil && result.Absent() {
		return AttributeErrorf("%s", name.s)
	}
	return err
}

// BoundMethod is a callable with its first argument filled in.
type BoundMethod struct {
	Header
	Func, Self Value
}

// NewBoundMethod binds fn to self.
func (t *Thread) NewBoundMethod(fn, self Value) Value {
	t.Note(64)
	return Ref(&BoundMethod{Func: fn, Self: self})
}

// Type implements Object.
func (m *BoundMethod) Type() *Type {
	switch b, native := m.Func.ref.(*Builtin); {
	case !native || b.Kind == KindFunction || b.Kind == KindNew:
		return MethodType
	case b.isSlot():
		return MethodWrapperType
	}
	return BuiltinFunctionType
}

// Walk implements Object.
func (m *BoundMethod) Walk(w *Walker) {
	w.Add(64)
	w.Value(m.Func, m.Self)
}

// Call implements Callable.
func (m *BoundMethod) Call(t *Thread, args []Value, names []*Str) (Value, error) {
	return t.CallWithSelf(m.Func, m.Self, args, names)
}

// GetSet is an attribute of a native type that Go functions compute.
type GetSet struct {
	Header
	Name  string
	Owner *Type
	get   func(t *Thread, self Value) (Value, error)
	set   func(t *Thread, self, value Value) error
}

// NewGetSet makes an attribute for a class, such as its instances' __dict__.
func NewGetSet(owner *Type, name string, get func(t *Thread, self Value) (Value, error), set func(t *Thread, self, value Value) error) *GetSet {
	return &GetSet{Name: name, Owner: owner, get: get, set: set}
}

// Type implements Object.
func (*GetSet) Type() *Type { return GetSetType }

// Walk implements Object.
func (g *GetSet) Walk(w *Walker) {
	w.Add(48)
	Visit(w, g.Owner)
}

func wrongReceiver(name string, owner *Type, instance Value) error {
	return TypeErrorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name, owner.MessageName(), instance.TypeName())
}

// Get implements Descriptor.
func (g *GetSet) Get(t *Thread, instance Value, _ *Type) (Value, error) {
	if instance.Absent() {
		return Ref(g), nil
	}
	if !instance.IsInstance(g.Owner) {
		return Value{}, wrongReceiver(g.Name, g.Owner, instance)
	}
	// A getter may read an attribute of something that leads back to the instance.
	if err := t.Enter(); err != nil {
		return Value{}, err
	}
	scope := t.OpenScope()
	v, err := g.get(t, instance)
	t.CloseScope(scope)
	t.Leave()
	return v, err
}

// Set implements DataDescriptor.
func (g *GetSet) Set(t *Thread, instance, value Value) error {
	if !instance.IsInstance(g.Owner) {
		return wrongReceiver(g.Name, g.Owner, instance)
	}
	if g.set == nil {
		return AttributeErrorf("attribute '%s' of '%s' objects is not writable", g.Name, g.Owner.MessageName())
	}
	return g.set(t, instance, value)
}

// Member is one name of a class's __slots__.
type Member struct {
	Header
	Name  *Str
	Owner *Type
}

// Type implements Object.
func (*Member) Type() *Type { return MemberType }

// Walk implements Object.
func (m *Member) Walk(w *Walker) {
	w.Add(24)
	Visit(w, m.Name)
	Visit(w, m.Owner)
}

func (m *Member) slots(instance Value) (*Dict, error) {
	if i, ok := instance.ref.(Attributed); ok && instance.IsInstance(m.Owner) {
		return &i.AsInstance().attrs, nil
	}
	return nil, wrongReceiver(m.Name.s, m.Owner, instance)
}

// Get implements Descriptor.
func (m *Member) Get(_ *Thread, instance Value, _ *Type) (Value, error) {
	if instance.Absent() {
		return Ref(m), nil
	}
	slots, err := m.slots(instance)
	if err != nil {
		return Value{}, err
	}
	if v := slots.GetStr(m.Name); v.Present() {
		return v, nil
	}
	return Value{}, NoAttribute(instance, m.Name)
}

// Set implements DataDescriptor.
func (m *Member) Set(t *Thread, instance, value Value) error {
	slots, err := m.slots(instance)
	if err != nil {
		return err
	}
	if value.Present() {
		return slots.SetStr(t, m.Name, value)
	}
	old, err := slots.Delete(t, Ref(m.Name))
	if err == nil && old.Absent() {
		return AttributeErrorf("%s", m.Name.s)
	}
	return err
}

// Property is an instance of property. Accessors that were not given are None.
type Property struct {
	Header
	Getter, Setter, Deleter Value
	Doc, Name               Value
	// DocFromGetter is set when Doc was taken from the getter, so that a copy with a new getter takes its doc.
	DocFromGetter bool
}

// Type implements Object.
func (*Property) Type() *Type { return PropertyType }

// Walk implements Object.
func (p *Property) Walk(w *Walker) {
	w.Add(144)
	w.Value(p.Getter, p.Setter, p.Deleter, p.Doc, p.Name)
}

// Get implements Descriptor.
func (p *Property) Get(t *Thread, instance Value, _ *Type) (Value, error) {
	if instance.Absent() {
		return Ref(p), nil
	}
	if !p.Getter.Given() {
		return Value{}, p.lacks(t, "getter", instance)
	}
	return t.Call(p.Getter, instance)
}

// Set implements DataDescriptor.
func (p *Property) Set(t *Thread, instance, value Value) (err error) {
	switch {
	case value.Present() && p.Setter.Given():
		_, err = t.Call(p.Setter, instance, value)
	case value.Present():
		err = p.lacks(t, "setter", instance)
	case p.Deleter.Given():
		_, err = t.Call(p.Deleter, instance)
	default:
		err = p.lacks(t, "deleter", instance)
	}
	return err
}

func (p *Property) lacks(t *Thread, accessor string, instance Value) error {
	known := p.Name
	if known.Absent() && p.Getter.Given() {
		known, _ = t.OptionalAttr(p.Getter, NameName) // only for the message
	}
	if name, ok := As[*Str](known); ok {
		return AttributeErrorf("property '%s' of '%s' object has no %s", name.s, instance.Type().QualName, accessor)
	}
	return AttributeErrorf("property of '%s' object has no %s", instance.Type().QualName, accessor)
}
