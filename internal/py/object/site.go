package object

import "math"

// Site is an inline cache: what one instruction found when it last looked up its name.
type Site struct {
	Name *Str
	// An entry of a dict is known by its key table and its position there.
	keys  *keyTable
	index int32
	// lacking is a key table whose first size keys do not include the name.
	size    int32
	lacking *keyTable
	// What was found on typ holds until the session's ClassEpoch passes epoch.
	typ   *Type
	epoch uint32
	kind  siteKind
	// owner is the class namespace with the entry, or the globals that lack it.
	owner *Dict
	// Value is the member of typ that was found, or the last container that the instruction made.
	Value Value
	// older holds what was found for the receivers before, for code that sees several classes.
	older *Site
}

type siteKind uint8

const (
	siteEmpty        siteKind = iota
	siteOwn                   // an entry of the instance's attrs
	siteMethod                // Value, to be bound to the receiver
	siteNativeMethod          // siteMethod for a type that cannot change, and whose instances have no attributes
	siteStrMethod             // siteNativeMethod for the three types that the dispatch loop knows
	siteListMethod
	siteDictMethod
	siteStatic     // Value is a staticmethod
	siteDescriptor // Value.Get
	siteShared     // an entry of owner, read through an instance
	siteOfClass    // an entry of owner, read through the class typ
	siteField      // the item at size of a named tuple
	siteClass      // __class__, which is Value
	siteOther      // nothing that can be cached for typ
)

const (
	// SiteSize is the size of a Site.
	SiteSize  = 88
	maxOlder  = 5
	noEntries = -1
)

// Forget drops what the site refers to, so that it holds no garbage.
func (s *Site) Forget() { *s = Site{Name: s.Name} }

// Entry returns the cached entry of d, or nil. The entry may have been deleted.
func (s *Site) Entry(d *Dict) *Value {
	if i := uint(uint32(s.index)); d.keys == s.keys && i < uint(len(d.values)) {
		return &d.values[i]
	}
	return nil
}

// Locate finds the name in d and caches where, or returns nil.
func (s *Site) Locate(d *Dict) *Value {
	if d.keys == nil {
		return nil
	}
	i := d.keys.findStr(s.Name, s.Name.Hash())
	if uint(i) >= uint(len(d.values)) {
		return nil
	}
	s.keys, s.index = d.keys.pinned(), int32(i)
	return &d.values[i]
}

func (k *keyTable) pinned() *keyTable {
	if k != nil && !k.shared {
		k.cached = true
	}
	return k
}

func (s *Site) lacks(d *Dict) bool { return d.keys == s.lacking && len(d.values) <= int(s.size) }

// noteLack records that d does not have the name, nor will any dict of its shape.
func (s *Site) noteLack(d *Dict) {
	s.lacking, s.size = d.keys.pinned(), int32(len(d.values))
	if k := d.keys; k != nil && k.revivable != nil && k.revivable.s == s.Name.s {
		k.revivable = nil
	}
	if d.IsShape() {
		if s.size = int32(d.keys.findStr(s.Name, s.Name.Hash())); s.size < 0 {
			s.size = int32(len(d.keys.entries))
		}
	}
}

// Builtin returns the cached entry of builtins if globals still lacks the name, or nil.
func (s *Site) Builtin(globals, builtins *Dict) *Value {
	if globals == s.owner && s.lacks(globals) {
		return s.Entry(builtins)
	}
	return nil
}

// LocateBuiltin is Locate in builtins, for a name that globals lacks.
func (s *Site) LocateBuiltin(globals, builtins *Dict) *Value {
	entry := s.Locate(builtins)
	if entry != nil {
		s.owner = globals
		s.noteLack(globals)
	}
	return entry
}

// For returns the part of the site that knows an instance's class, or any part if none does.
func (s *Site) For(i *Instance) *Site {
	if s.typ == i.typ { // apart, since Go puts a loop's test out of line
		return s
	}
	for s.typ != i.typ && s.older != nil {
		s = s.older
	}
	return s
}

// Own returns the cached attribute of an instance, or nil. It may have been deleted.
func (s *Site) Own(t *Thread, i *Instance) *Value {
	if i.typ == s.typ && s.epoch == t.ClassEpoch && i.moved == nil {
		return s.Entry(&i.attrs)
	}
	return nil
}

// recall makes the entry for typ the site's first, and reports whether it is current.
func (s *Site) recall(t *Thread, typ *Type, ofClass bool) bool {
	if s.typ == typ && (s.kind == siteOfClass) == ofClass {
		return s.epoch == t.ClassEpoch
	}
	if s.typ == nil {
		return false
	}
	other := s
	for n := 0; n < maxOlder && (other.typ != typ || (other.kind == siteOfClass) != ofClass); n++ {
		if other.older == nil {
			t.Note(SiteSize)
			other.older = &Site{Name: s.Name}
			other = other.older
			break
		}
		other = other.older
	}
	first, rest := s.older, other.older
	*s, *other = *other, *s
	s.older, other.older = first, rest
	return s.typ == typ && s.epoch == t.ClassEpoch && (s.kind == siteOfClass) == ofClass
}

func (s *Site) reset(t *Thread, typ *Type, kind siteKind) {
	*s = Site{Name: s.Name, older: s.older, typ: typ, epoch: t.ClassEpoch, kind: kind, index: noEntries, size: noEntries}
}

func instanceOf(v Value) *Instance {
	switch o := v.ref.(type) {
	case *Instance:
		return o
	case *Str, *List, *Dict:
		return nil
	case Attributed:
		return o.AsInstance()
	}
	return nil
}

// Resolve looks the name up on v through the cache. It returns the value, or
// with unbound set a method that takes v first. It returns absent where only GetAttr knows.
func (s *Site) Resolve(t *Thread, v Value) (result Value, unbound bool) {
	switch o := v.ref.(type) {
	case *Module:
		if s.kind != siteEmpty {
			s.reset(t, nil, siteEmpty)
		}
		if o.class != nil {
			return Value{}, false
		}
		entry := s.Entry(o.dict)
		if (entry == nil || entry.Absent()) && !IsDunder(s.Name.s) {
			entry = s.Locate(o.dict)
		}
		if entry == nil {
			return Value{}, false
		}
		return *entry, false
	case *Type:
		return s.resolveOnClass(t, o)
	}
	typ, i := v.Type(), instanceOf(v)
	if !s.recall(t, typ, false) {
		s.fill(t, v, typ, i)
	}
	if i != nil && i.moved != nil {
		return Value{}, false
	}
	switch s.kind {
	case siteOwn:
		entry := s.Entry(&i.attrs)
		if entry == nil || entry.Absent() {
			if entry = s.Locate(&i.attrs); entry == nil {
				return Value{}, false
			}
		}
		return *entry, false
	case siteNativeMethod, siteStrMethod, siteListMethod, siteDictMethod:
		return s.Value, true
	case siteMethod, siteShared, siteStatic:
		if i != nil && !s.lacks(&i.attrs) {
			if own := i.attrs.GetStr(s.Name); own.Present() {
				return Value{}, false
			}
			s.noteLack(&i.attrs)
		}
		if s.kind == siteShared {
			return s.shared(), false
		}
		if static, ok := s.Value.ref.(*StaticMethod); ok {
			return static.Func, false
		}
		return s.Value, true
	case siteClass:
		return s.Value, false
	case siteField:
		if item := s.Cached(t, &v); item != nil {
			return *item, false
		}
		return Value{}, false
	default:
		return Value{}, false
	}
}

// TupleField is a data descriptor that reads one item of a tuple.
type TupleField interface{ FieldIndex() int }

// Cached returns the attribute of v where the site knows it to be a plain entry of a module, a class or a named tuple. Otherwise it returns nil.
func (s *Site) Cached(t *Thread, v *Value) (entry *Value) {
	switch o := v.ref.(type) {
	case *Derived:
		if tp, ok := o.base.ref.(*Tuple); ok && s.kind == siteField && s.typ == o.typ && s.epoch == t.ClassEpoch && int(s.size) < len(tp.Items) {
			return &tp.Items[s.size]
		}
	case *Instance:
		if s = s.For(o); s.typ != o.typ || s.epoch != t.ClassEpoch {
			return nil
		} else if s.kind == siteClass {
			return &s.Value
		} else if s.kind == siteShared && o.moved == nil && s.lacks(&o.attrs) {
			entry = s.Entry(s.owner)
		}
	case *Type:
		if s.typ != o || s.kind != siteOfClass || s.epoch != t.ClassEpoch {
			return nil
		} else if s.owner != nil {
			entry = s.Entry(s.owner)
		} else if _, isInstance := s.Value.ref.(*Instance); isInstance {
			return &s.Value
		}
	case *Module:
		if s.kind == siteEmpty && o.class == nil {
			entry = s.Entry(o.dict)
		}
	}
	if entry == nil || entry.Absent() {
		return nil
	}
	return entry
}

// Get returns the attribute of v, for native code that reads the same one again and again.
func (s *Site) Get(t *Thread, v Value) (Value, error) {
	entry := s.Cached(t, &v)
	if i, ok := v.ref.(*Instance); ok && entry == nil {
		entry = s.For(i).Own(t, i)
	}
	if entry != nil && entry.Present() {
		return *entry, nil
	}
	if result, unbound := s.Resolve(t, v); result.Present() && !unbound {
		return result, nil
	}
	return t.GetAttr(v, s.Name)
}

// Descriptor returns the cached data descriptor that decides the attribute of v, or nil.
func (s *Site) Descriptor(t *Thread, v Value) Descriptor {
	if s.kind != siteDescriptor {
		return nil
	}
	return s.descriptorOf(t, v)
}

func (s *Site) descriptorOf(t *Thread, v Value) Descriptor {
	if _, isType := v.ref.(*Type); isType || s.epoch != t.ClassEpoch || s.typ != v.Type() {
		return nil
	}
	d, _ := s.Value.ref.(Descriptor)
	return d
}

// HasMethodOf reports whether Value is the cached method of a str, list or dict.
func (s *Site) HasMethodOf(receiver Value) bool {
	var ok bool
	switch s.kind {
	case siteStrMethod:
		_, ok = receiver.ref.(*Str)
	case siteListMethod:
		_, ok = receiver.ref.(*List)
	case siteDictMethod:
		_, ok = receiver.ref.(*Dict)
	default:
	}
	return ok
}

// HasNativeMethod reports whether Value is the cached method of every instance of a native type.
func (s *Site) HasNativeMethod(typ *Type) bool { return s.typ == typ && s.kind == siteNativeMethod }

// HasMethod reports whether Value is the cached method of an instance.
func (s *Site) HasMethod(t *Thread, i *Instance) bool {
	return i.typ == s.typ && s.kind == siteMethod && s.epoch == t.ClassEpoch && i.moved == nil && s.lacks(&i.attrs)
}

// isInert reports whether a class member reads as itself, now and until a class changes.
func (t *Thread) isInert(member Value) bool {
	if _, ok := member.ref.(Descriptor); ok {
		return false
	}
	return isPlainData(member) || t.Lookup(member.Type(), NameGet).Absent() && !t.IsDataDescriptor(member)
}

func (s *Site) fill(t *Thread, v Value, typ *Type, i *Instance) {
	s.reset(t, typ, siteOther)
	if !t.Inherits(typ, NameGetAttribute, ObjectType) {
		return
	}
	member, owner := t.findMember(typ, s.Name)
	slot, isSlot := member.ref.(*Member)
	_, isData := member.ref.(DataDescriptor)
	field, isField := member.ref.(TupleField)
	plainDict := i != nil && typ.Has(HasDict) && !typ.Has(HasSlots)
	switch {
	case isSlot && i != nil && slot.Name.s == s.Name.s && typ.IsSubtype(slot.Owner):
		s.kind = siteOwn
	case isClassGetter(member):
		s.kind, s.Value = siteClass, Ref(typ)
	case isField && field.FieldIndex() <= math.MaxInt32:
		s.kind, s.size = siteField, int32(field.FieldIndex())
	case isData:
		if t.Lookup(typ, NameGetAttr).Absent() { // with that, an AttributeError from the descriptor is not final
			s.kind, s.Value = siteDescriptor, member
		}
	case i == nil && DictOf(v) != nil:
	case plainDict && (member.Absent() || i.attrs.GetStr(s.Name).Present() && !t.IsDataDescriptor(member)):
		s.kind = siteOwn
	case member.Absent():
	case isMethod(member):
		s.kind, s.Value = methodKind(typ), member
	case member.Type() == StaticMethodType:
		s.kind, s.Value = siteStatic, member
	case t.isInert(member):
		s.kind, s.owner = siteShared, owner.members
	}
}

func methodKind(typ *Type) siteKind {
	switch typ {
	case StrType:
		return siteStrMethod
	case ListType:
		return siteListMethod
	case DictType:
		return siteDictMethod
	}
	if typ.Frozen() && !typ.Has(HasDict) {
		return siteNativeMethod
	}
	return siteMethod
}

func (s *Site) resolveOnClass(t *Thread, class *Type) (result Value, unbound bool) {
	if !s.recall(t, class, true) {
		s.reset(t, class, siteOfClass)
		meta := class.Type()
		member, owner := t.findMember(class, s.Name)
		if member.Absent() || !t.Inherits(meta, NameGetAttribute, TypeType) || t.Lookup(meta, s.Name).Present() {
			return Value{}, false
		}
		if isPlainData(member) {
			s.owner = owner.members
		} else if isMethod(member) || isDecorated(member) || t.isInert(member) {
			s.Value = member
		}
	}
	if s.owner != nil {
		return s.shared(), false
	}
	switch member := s.Value.ref.(type) {
	case *ClassMethod:
		return member.Func, true
	case *StaticMethod:
		return member.Func, false
	}
	return s.Value, false
}

func isDecorated(member Value) bool {
	switch member.ref.(type) {
	case *ClassMethod, *StaticMethod:
		return true
	}
	return false
}

// shared returns the entry of the class namespace that the site has found.
func (s *Site) shared() Value {
	entry := s.Entry(s.owner)
	if entry == nil || entry.Absent() {
		if entry = s.Locate(s.owner); entry == nil {
			return Value{}
		}
	}
	return *entry
}

// Extend sets an attribute that an instance gets next, as others of its class did, and reports whether it could.
func (s *Site) Extend(t *Thread, i *Instance, value *Value) bool {
	d := &i.attrs
	n := len(d.values)
	if i.typ != s.typ || s.epoch != t.ClassEpoch || i.moved != nil || d.keys != s.keys || n != int(s.index) || n == cap(d.values) {
		return false
	}
	d.values = d.values[:n+1]
	d.values[n] = *value
	d.used++
	return true
}

// Store does `v.name = value`, and caches how.
func (s *Site) Store(t *Thread, v, value Value) error {
	i := instanceOf(v)
	if i == nil || i.moved != nil {
		return t.SetAttr(v, s.Name, value)
	}
	if !s.recall(t, i.typ, false) {
		s.reset(t, i.typ, siteOther)
		member := t.Lookup(i.typ, s.Name)
		slot, isSlot := member.ref.(*Member)
		if t.Inherits(i.typ, NameSetAttr, ObjectType) && (isSlot && slot.Name.s == s.Name.s && i.typ.IsSubtype(slot.Owner) ||
			i.typ.Has(HasDict) && !i.typ.Has(HasSlots) && !t.IsDataDescriptor(member)) {
			s.kind = siteOwn
		}
	}
	if s.kind != siteOwn {
		return t.SetAttr(v, s.Name, value)
	}
	if entry := s.Entry(&i.attrs); entry != nil && entry.Present() {
		*entry = value
		return nil
	}
	if s.Extend(t, i, &value) {
		return nil
	}
	err := i.attrs.SetStr(t, s.Name, value)
	s.Locate(&i.attrs)
	return err
}

// SuperMethod returns the method that super(class, self) binds for an instance of typ, or absent if it is anything else.
func (s *Site) SuperMethod(t *Thread, class, typ *Type) Value {
	if !s.recall(t, typ, false) || s.owner != class.members {
		s.reset(t, typ, siteOther)
		s.owner = class.members
		if member := SuperMember(class, typ, s.Name); isMethod(member) {
			s.Value = member
		}
	}
	return s.Value
}
