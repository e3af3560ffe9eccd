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
	class.initEpoch, class.plainInit, class.rowWidth = t.ClassEpoch, nil, 0
	if class.Native == TupleType && t.Inherits(class, NameInit, ObjectType) && t.Inherits(class.Type(), NameCall, TypeType) {
		maker := t.Lookup(class, NameNew)
		if static, ok := maker.ref.(*StaticMethod); ok {
			maker = static.Func
		}
		if rows, ok := maker.ref.(RowMaker); ok {
			class.rowWidth = rows.Width()
		}
	}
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

// RowMaker is the __new__ of a named tuple. Given Width positional arguments, it does NewNamedRow.
type RowMaker interface{ Width() int }

// RowWidth returns the number of arguments for which a call of the class is NewNamedRow, or 0. PlainInit must have been asked first.
func (typ *Type) RowWidth() int {
	if typ.Has(Abstract) {
		return 0
	}
	return typ.rowWidth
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
