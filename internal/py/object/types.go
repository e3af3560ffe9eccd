package object

// The built-in types that the interpreter itself must recognise.
var (
	ObjectType = newRootType()
	TypeType   = NewType("type", nil, Subclassable)

	NoneType           = NewType("NoneType", nil, 0)
	NotImplementedType = NewType("NotImplementedType", nil, 0)
	EllipsisType       = NewType("ellipsis", nil, 0)

	IntType     = NewType("int", nil, Subclassable|MatchesSelf)
	BoolType    = NewType("bool", IntType, MatchesSelf)
	FloatType   = NewType("float", nil, Subclassable|MatchesSelf)
	ComplexType = NewType("complex", nil, Subclassable)

	StrType       = NewType("str", nil, Subclassable|MatchesSelf)
	BytesType     = NewType("bytes", nil, Subclassable|MatchesSelf)
	ByteArrayType = NewType("bytearray", nil, Subclassable|MatchesSelf)

	ListType      = NewType("list", nil, Drains|Subclassable|MatchesSelf|MatchesSequence)
	TupleType     = NewType("tuple", nil, Drains|Subclassable|MatchesSelf|MatchesSequence)
	RangeType     = NewType("range", nil, MatchesSequence)
	SliceType     = NewType("slice", nil, 0)
	DictType      = NewType("dict", nil, Drains|Subclassable|MatchesSelf|MatchesMapping)
	SetType       = NewType("set", nil, Drains|Subclassable|MatchesSelf)
	FrozenSetType = NewType("frozenset", nil, Drains|Subclassable|MatchesSelf)

	EnumerateType = NewType("enumerate", nil, Subclassable)
	ZipType       = NewType("zip", nil, Subclassable)

	ModuleType           = NewType("module", nil, Subclassable)
	CellType             = NewType("cell", nil, 0)
	TracebackType        = NewType("traceback", nil, 0)
	MethodType           = NewType("method", nil, 0)
	BuiltinFunctionType  = NewType("builtin_function_or_method", nil, 0)
	MethodDescriptorType = NewType("method_descriptor", nil, 0)
	SlotWrapperType      = NewType("wrapper_descriptor", nil, 0)
	MethodWrapperType    = NewType("method-wrapper", nil, 0)
	ClassMethodDescrType = NewType("classmethod_descriptor", nil, 0)
	GetSetType           = NewType("getset_descriptor", nil, 0)
	MemberType           = NewType("member_descriptor", nil, 0)
	PropertyType         = NewType("property", nil, Subclassable)
	ClassMethodType      = NewType("classmethod", nil, Subclassable|HasDict)
	StaticMethodType     = NewType("staticmethod", nil, Subclassable|HasDict)
	SuperType            = NewType("super", nil, Subclassable)
	GenericAliasType     = NewType("types.GenericAlias", nil, Subclassable)
	UnionType            = NewType("typing.Union", nil, 0)
)
