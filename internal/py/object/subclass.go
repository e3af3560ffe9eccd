package object

var nameBases = StaticStr("__bases__")

// IsInstanceOf returns isinstance(v, classes).
func (t *Thread) IsInstanceOf(v, classes Value) (bool, error) {
	if class, ok := classes.ref.(*Type); ok && (class.Meta == nil || class == v.Type()) {
		return t.RealInstance(v, class)
	}
	return t.askClasses(v, classes, NameInstanceCheck, t.IsInstanceOf, "isinstance() arg 2 must be a type, a tuple of types, or a union")
}

// IsPlainlyInstance is isinstance for a few classes, where that runs no Python code.
func (t *Thread) IsPlainlyInstance(v Value, classes []Value) (yes, known bool) {
	typ := v.Type()
	for i := range classes {
		switch class, ok := classes[i].ref.(*Type); {
		case ok && typ == class:
			return true, true
		case !ok || class.Meta != nil && !t.Inherits(class.Meta, NameInstanceCheck, TypeType):
			return false, false
		case typ.IsSubtype(class):
			return true, true
		case typ.IsClass() && !t.TellsItsClass(typ) || class == CoroutineType:
			return false, false // it may have a __class__ of its own
		}
	}
	return false, true
}

// IsSubclassOf returns issubclass(v, classes).
func (t *Thread) IsSubclassOf(v, classes Value) (bool, error) {
	if class, ok := classes.ref.(*Type); ok && class.Meta == nil {
		return t.RealSubclass(v, class)
	}
	if _, isType := v.ref.(*Type); !isType && !classes.IsInstance(TupleType) && t.Lookup(classes.Type(), NameSubclassCheck).Absent() {
		return t.RealSubclass(v, ObjectType)
	}
	return t.askClasses(v, classes, NameSubclassCheck, t.IsSubclassOf, "issubclass() arg 2 must be a class, a tuple of classes, or a union")
}

func (t *Thread) askClasses(v, classes Value, hook *Str, test func(v, class Value) (bool, error), refusal string) (bool, error) {
	if alternatives, ok := As[*Tuple](classes); ok {
		if err := t.Enter(); err != nil {
			return false, err
		}
		defer t.Leave()
		for _, class := range alternatives.Items {
			if err := t.Tick(); err != nil {
				return false, err
			}
			if yes, err := test(v, class); yes || err != nil {
				return yes, err
			}
		}
		return false, nil
	}
	result, err := t.CallSpecial(classes, hook, v)
	if err != nil {
		return false, err
	}
	if result.Absent() {
		return false, TypeErrorf("%s", refusal)
	}
	return t.Truth(result)
}

// RealInstance is type.__instancecheck__: by the object's type, or else by the __class__ that it claims.
func (t *Thread) RealInstance(v Value, class *Type) (bool, error) {
	typ := v.Type()
	if typ.IsSubtype(class) {
		return true, nil
	}
	if !typ.IsClass() {
		// Scripts ask inspect.iscoroutine whether to await a result, which may be the native coroutine of a tool call.
		return class == CoroutineType && typ.Name == class.Name, nil
	}
	if t.TellsItsClass(typ) {
		return false, nil
	}
	claimed, err := t.OptionalAttr(v, NameClass)
	other, ok := claimed.ref.(*Type)
	return ok && other.IsSubtype(class), err
}

// RealSubclass is type.__subclasscheck__.
func (t *Thread) RealSubclass(v Value, class *Type) (bool, error) {
	if typ, ok := v.ref.(*Type); ok {
		return typ.IsSubtype(class), nil
	}
	bases, err := t.OptionalAttr(v, nameBases)
	if err != nil {
		return false, err
	}
	if tp, ok := As[*Tuple](bases); ok {
		return t.askClasses(Ref(class), Ref(tp), NameSubclassCheck, func(_, base Value) (bool, error) { return t.RealSubclass(base, class) }, "")
	}
	return false, TypeErrorf("issubclass() arg 1 must be a class")
}

// Metaclass returns the most derived of meta and the types of the bases.
func (t *Thread) Metaclass(meta *Type, bases []Value) (*Type, error) {
	for _, base := range bases {
		if err := t.Tick(); err != nil {
			return nil, err
		}
		switch other := base.Type(); {
		case meta.IsSubtype(other):
		case other.IsSubtype(meta):
			meta = other
		default:
			return nil, TypeErrorf("metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return meta, nil
}
