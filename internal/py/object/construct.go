package object

// PlainInit returns the __init__ of a class whose call does nothing but NewBlank and run that, or nil.
func (t *Thread) PlainInit(class *Type) Object {
	if class.Frozen() || class.Has(Abstract) {
		return nil
	}
	if class.initEpoch != t.ClassEpoch {
		t.findPlainInit(class)
	}
	return class.plainInit
}

func (t *Thread) findPlainInit(class *Type) {
	class.initEpoch, class.plainInit = t.ClassEpoch, nil
	maker := ObjectType
	if class.IsSubtype(BaseException) {
		maker = BaseException
	} else if class.Native != ObjectType {
		return
	}
	if t.Inherits(class, NameNew, maker) && t.Inherits(class.Type(), NameCall, TypeType) {
		class.plainInit = t.Lookup(class, NameInit).ref
	}
}

// NewBlank is __new__ for a class that has a PlainInit.
func (t *Thread) NewBlank(class *Type, positional []Value) Object {
	if class.Native == ObjectType {
		return t.NewInstance(class)
	}
	return t.newException(class, positional)
}

func (t *Thread) newException(class *Type, args []Value) *Exception {
	t.Note(ExceptionSize + len(args)*ValueSize)
	t.Owe(len(args))
	e := NewException(class, args...)
	if class.Has(HasFinalizer) {
		t.Engine.Watch(e)
	}
	return e
}

// SoleConstructor returns the __new__ of a native type whose call does nothing else, or nil.
func (typ *Type) SoleConstructor() *Builtin {
	if typ.built().initializer == nil {
		return typ.constructor
	}
	return nil
}
