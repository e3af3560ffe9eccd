package object

import "github.com/sandboa/sandboa/internal/py/support/op"

// The special names that native code looks up.
var (
	NameAbs           = StaticStr("__abs__")
	NameAEnter        = StaticStr("__aenter__")
	NameAExit         = StaticStr("__aexit__")
	NameAIter         = StaticStr("__aiter__")
	NameAll           = StaticStr("__all__")
	NameANext         = StaticStr("__anext__")
	NameAnnotate      = StaticStr("__annotate__")
	NameAnnotations   = StaticStr("__annotations__")
	NameAwait         = StaticStr("__await__")
	NameBool          = StaticStr("__bool__")
	NameBytes         = StaticStr("__bytes__")
	NameCall          = StaticStr("__call__")
	NameClass         = StaticStr("__class__")
	NameClassGetItem  = StaticStr("__class_getitem__")
	NameClassCell     = StaticStr("__classcell__")
	NameComplex       = StaticStr("__complex__")
	NameContains      = StaticStr("__contains__")
	NameDelAttr       = StaticStr("__delattr__")
	NameDelete        = StaticStr("__delete__")
	NameDelItem       = StaticStr("__delitem__")
	NameDict          = StaticStr("__dict__")
	NameDir           = StaticStr("__dir__")
	NameDoc           = StaticStr("__doc__")
	NameEnter         = StaticStr("__enter__")
	NameExit          = StaticStr("__exit__")
	NameFile          = StaticStr("__file__")
	NameFloat         = StaticStr("__float__")
	NameFormat        = StaticStr("__format__")
	NameGet           = StaticStr("__get__")
	NameGetAttr       = StaticStr("__getattr__")
	NameGetAttribute  = StaticStr("__getattribute__")
	NameGetItem       = StaticStr("__getitem__")
	NameHash          = StaticStr("__hash__")
	NameIndex         = StaticStr("__index__")
	NameInit          = StaticStr("__init__")
	NameInitSubclass  = StaticStr("__init_subclass__")
	NameInstanceCheck = StaticStr("__instancecheck__")
	NameInt           = StaticStr("__int__")
	NameInvert        = StaticStr("__invert__")
	NameIter          = StaticStr("__iter__")
	NameLen           = StaticStr("__len__")
	NameLengthHint    = StaticStr("__length_hint__")
	NameMatchArgs     = StaticStr("__match_args__")
	NameMissing       = StaticStr("__missing__")
	NameModule        = StaticStr("__module__")
	NameMROEntries    = StaticStr("__mro_entries__")
	NameName          = StaticStr("__name__")
	NameNeg           = StaticStr("__neg__")
	NameNew           = StaticStr("__new__")
	NameNext          = StaticStr("__next__")
	NameNotes         = StaticStr("__notes__")
	NameOrigBases     = StaticStr("__orig_bases__")
	NamePackage       = StaticStr("__package__")
	NamePath          = StaticStr("__path__")
	NamePos           = StaticStr("__pos__")
	NamePrepare       = StaticStr("__prepare__")
	NameQualName      = StaticStr("__qualname__")
	NameRepr          = StaticStr("__repr__")
	NameReversed      = StaticStr("__reversed__")
	NameRound         = StaticStr("__round__")
	NameSet           = StaticStr("__set__")
	NameSetName       = StaticStr("__set_name__")
	NameSetAttr       = StaticStr("__setattr__")
	NameSetItem       = StaticStr("__setitem__")
	NameSlots         = StaticStr("__slots__")
	NameStr           = StaticStr("__str__")
	NameSubclassCheck = StaticStr("__subclasscheck__")
	NameTypeParams    = StaticStr("__type_params__")
	NameKeys          = StaticStr("keys")
)

var compareNames = [...]*Str{
	op.Lt: StaticStr("__lt__"), op.Le: StaticStr("__le__"), op.Eq: StaticStr("__eq__"),
	op.Ne: StaticStr("__ne__"), op.Gt: StaticStr("__gt__"), op.Ge: StaticStr("__ge__"),
}

var unaryNames = [...]*Str{op.Neg: NameNeg, op.Pos: NamePos, op.Invert: NameInvert, op.Abs: NameAbs}

type operatorNames struct{ forward, reflected, inPlace *Str }

var binaryNames = func() (names [op.BinaryCount]operatorNames) {
	for o := range op.BinaryCount {
		stem := o.Stem() + "__"
		names[o] = operatorNames{StaticStr("__" + stem), StaticStr("__r" + stem), StaticStr("__i" + stem)}
	}
	return names
}()

// CompareName returns the name of a comparison's method.
func CompareName(o op.Compare) *Str { return compareNames[o] }
