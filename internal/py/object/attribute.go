package object

// NoAttribute makes the AttributeError for a name that v lacks.
func NoAttribute(v Value, name *Str) error {
	var e *Exception
	switch o := v.ref.(type) {
	case *Type:
		e = Errorf(AttributeError, "type object '%s' has no attribute '%s'", o.MessageName(), name.s)
	case *Module:
		e = Errorf(AttributeError, "module '%s' has no attribute '%s'", o.Name(), name.s)
	default:
		e = Errorf(AttributeError, "'%s' object has no attribute '%s'", v.TypeName(), name.s)
	}
	return e.With("name", Ref(name)).With("obj", v)
}

// GetAttr returns v.name.
func (t *Thread) GetAttr(v Value, name *Str) (Value, error) {
	result, err := t.findAttr(v, name)
	if err == nil && result.Absent() {
		err = NoAttribute(v, name)
	} else if e, ok := err.(*Exception); ok && e.typ == AttributeError && !e.Field("name").Given() && !e.Field("obj").Given() {
		err = e.With("name", Ref(name)).With("obj", v)
	}
	return result, err
}

// OptionalAttr returns v.name, or absent where GetAttr raises AttributeError.
func (t *Thread) OptionalAttr(v Value, name *Str) (Value, error) {
	result, err := t.findAttr(v, name)
	if err != nil && Matches(err, AttributeError) {
		return Value{}, nil
	}
	return result, err
}

// hookOwner returns the native type that supplies a hook such as __getattribute__, or nil if a class does.
func hookOwner(hook Value, name *Str) *Type {
	if hook.Absent() {
		return ObjectType
	}
	if b, ok := hook.ref.(*Builtin); ok && b.Name == name.s {
		return b.Owner
	}
	return nil
}

// findAttr returns absent and no error for a plain miss, which saves making the exception.
func (t *Thread) findAttr(v Value, name *Str) (result Value, err error) {
	if i, ok := v.ref.(*Instance); ok && i.moved == nil && t.habitsOf(i.typ)&readsItsDict != 0 && t.Lookup(i.typ, name).Absent() {
		return i.attrs.GetStr(name), nil
	}
	typ := v.Type()
	if class, isType := v.ref.(*Type); isType && (typ == TypeType || t.Inherits(typ, NameGetAttribute, TypeType)) {
		result, err = t.TypeAttr(class, name)
	} else if t.Inherits(typ, NameGetAttribute, ObjectType) {
		result, err = t.GenericAttr(v, name)
	} else {
		result, err = t.callMember(t.Lookup(typ, NameGetAttribute), v, Ref(name))
	}
	if err == nil && result.Present() || err != nil && !Matches(err, AttributeError) {
		return result, err
	}
	if m, ok := As[*Module](v); ok {
		if found, moduleErr := m.missingAttr(t, name); moduleErr != nil || found.Present() {
			return found, moduleErr
		}
	}
	if fallback := t.Lookup(typ, NameGetAttr); fallback.Present() {
		return t.callMember(fallback, v, Ref(name))
	}
	return Value{}, err
}

// GenericAttr is object.__getattribute__, but returns absent for a missing attribute.
func (t *Thread) GenericAttr(v Value, name *Str) (Value, error) {
	typ := v.Type()
	member := t.Lookup(typ, name)
	if d := DictOf(v); d != nil {
		if own := d.GetStr(name); own.Present() && !t.overridesInstance(member) {
			return own, nil
		}
	}
	if member.Absent() {
		return member, nil
	}
	return t.Bind(member, v, typ)
}

func (t *Thread) overridesInstance(member Value) bool {
	return member.Present() && t.IsDataDescriptor(member) && t.Lookup(member.Type(), NameGet).Present()
}

// TypeAttr is type.__getattribute__, but returns absent for a missing attribute.
func (t *Thread) TypeAttr(typ *Type, name *Str) (Value, error) {
	meta := typ.Type()
	inMeta := t.Lookup(meta, name)
	if !t.overridesInstance(inMeta) {
		if member := t.Lookup(typ, name); member.Present() {
			return t.Bind(member, Value{}, typ)
		}
	}
	if inMeta.Absent() {
		return inMeta, nil
	}
	return t.Bind(inMeta, Ref(typ), meta)
}

// SetAttr does `v.name = value`, or `del v.name` if value is absent.
func (t *Thread) SetAttr(v Value, name *Str, value Value) (err error) {
	hookName := NameSetAttr
	if value.Absent() {
		hookName = NameDelAttr
	}
	if t.Inherits(v.Type(), hookName, ObjectType) {
		return t.GenericSetAttr(v, name, value)
	}
	if hook := t.Lookup(v.Type(), hookName); value.Absent() {
		_, err = t.callMember(hook, v, Ref(name))
	} else {
		_, err = t.callMember(hook, v, Ref(name), value)
	}
	return err
}

// GenericSetAttr is __setattr__ and __delattr__ of object and of type.
func (t *Thread) GenericSetAttr(v Value, name *Str, value Value) error {
	class, isType := v.ref.(*Type)
	if isType && !class.IsClass() {
		return t.SetMember(class, name, value)
	}
	member := t.Lookup(v.Type(), name)
	if member.Present() && t.IsDataDescriptor(member) {
		return t.setThrough(member, v, value)
	}
	if isType {
		if value.Absent() && class.members.GetStr(name).Absent() {
			return NoAttribute(v, name)
		}
		return t.SetMember(class, name, value)
	}
	d := DictOf(v)
	switch {
	case d == nil && member.Present():
		return AttributeErrorf("'%s' object attribute '%s' is read-only", v.TypeName(), name.s)
	case d == nil:
		return Errorf(AttributeError, "'%s' object has no attribute '%s' and no __dict__ for setting new attributes",
			v.TypeName(), name.s).With("name", Ref(name)).With("obj", v)
	case value.Present():
		return d.SetStr(t, name, value)
	}
	old, err := d.Delete(t, Ref(name))
	if err == nil && old.Absent() {
		return NoAttribute(v, name)
	}
	return err
}

// SuperAttr returns super(class, self).name, or absent. start is self if that is a type, else its type.
func (t *Thread) SuperAttr(class, start *Type, self Value, name *Str) (Value, error) {
	member := SuperMember(class, start, name)
	t.Owe(len(start.MRO))
	if member.Absent() {
		return member, nil
	}
	if self.Is(Ref(start)) {
		self = Value{}
	}
	return t.Bind(member, self, start)
}

// SuperMember finds a name in the part of start's MRO that follows class.
func SuperMember(class, start *Type, name *Str) Value {
	passed := false
	for _, base := range start.MRO {
		if passed {
			if v := base.Members().GetStr(name); v.Present() {
				return v
			}
		}
		passed = passed || base == class
	}
	return Value{}
}
