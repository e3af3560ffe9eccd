// Package typing is Python's typing module. Annotations are lazy, so most
// scripts only import its names: each part is loaded when one of its names is.
package typing

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed _typing_forms.py
	formsSource string
	//go:embed _typing.py
	variablesSource string
	//go:embed _typing_protocols.py
	protocolsSource string
	//go:embed _typing_records.py
	recordsSource string
	//go:embed _typing_hints.py
	hintsSource string
	//go:embed _typing_io.py
	streamsSource string
	//go:embed _typing_private.py
	privateSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "typing", Define: define},
		&object.ModuleSpec{Name: "_typing_substitution", Define: defineSubstitution},
		&object.ModuleSpec{Name: "_typing_forms", Source: formsSource},
		&object.ModuleSpec{Name: "_typing", Source: variablesSource},
		&object.ModuleSpec{Name: "_typing_protocols", Source: protocolsSource},
		&object.ModuleSpec{Name: "_typing_records", Source: recordsSource},
		&object.ModuleSpec{Name: "_typing_hints", Source: hintsSource},
		&object.ModuleSpec{Name: "_typing_io", Source: streamsSource},
		&object.ModuleSpec{Name: "_typing_private", Source: privateSource},
	)
}

// parts lists the module that holds each name.
var parts = [...]struct{ module, names string }{
	{"_typing_forms", `Annotated Any Callable ClassVar Concatenate Final Literal LiteralString Never NewType NoReturn NotRequired
		Optional ReadOnly Required Self TypeAlias TypeGuard TypeIs Unpack get_args get_origin
		AbstractSet AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString ChainMap Collection Container
		ContextManager Coroutine Counter DefaultDict Deque Dict FrozenSet Generator Hashable ItemsView Iterable Iterator KeysView
		List Mapping MappingView Match MutableMapping MutableSequence MutableSet OrderedDict Pattern Reversible Sequence Set Sized
		Tuple Type ValuesView _AnnotatedAlias _BaseGenericAlias _GenericAlias _SpecialForm _SpecialGenericAlias
		_CallableGenericAlias _ConcatenateGenericAlias _Final _LiteralGenericAlias _UnpackGenericAlias _tp_cache`},
	{"_typing", "AnyStr Generic NoDefault ParamSpec ParamSpecArgs ParamSpecKwargs TypeAliasType TypeVar TypeVarTuple"},
	{"_typing_protocols", `Protocol SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex SupportsInt SupportsRound
		get_protocol_members is_protocol runtime_checkable _ProtocolMeta _get_protocol_attrs`},
	{"_typing_records", "NamedTuple TypedDict is_typeddict _TypedDictMeta _prohibited"},
	{"_typing_hints", `assert_never assert_type clear_overloads dataclass_transform evaluate_forward_ref final get_overloads
		get_type_hints no_type_check no_type_check_decorator overload override reveal_type`},
	{"_typing_io", "BinaryIO IO TextIO"},
	{"_typing_private", `_ASSERT_NEVER_REPR_MAX_LENGTH _TypingEllipsis _UnionGenericAlias _alias _caller _check_generic_specialization
		_collect_parameters _collect_type_parameters _deduplicate _eval_type _generic_class_getitem _is_param_expr _overload_dummy
		_strip_annotations _type_check _type_convert _type_repr`},
	{"annotationlib", "ForwardRef"},
}

func define(d *object.ModuleDef) {
	d.Doc("The names that type annotations use.")
	d.Value("TYPE_CHECKING", object.False)
	d.Value("Text", object.Ref(object.StrType))
	d.Type(object.UnionType, object.GenericAliasType)
	d.Func("cast(typ, val)", func(_ *object.Thread, a []object.Value) (object.Value, error) { return a[1], nil })
	all := []string{"TYPE_CHECKING", "Text", "Union", "cast"}
	for _, part := range parts {
		names := strings.Fields(part.names)
		d.Forward(part.module, names...)
		all = append(all, names...)
	}
	d.Forward("_typing", "T", "KT", "VT", "T_co", "T_contra")
	d.Forward("_typing_records", "NamedTupleMeta")
	d.Forward("_typing_protocols", "EXCLUDED_ATTRIBUTES")
	d.Exports(slices.DeleteFunc(all, func(name string) bool { return name[0] == '_' })...)
}

// defineSubstitution gives typing's aliases the rules of the built-in ones.
func defineSubstitution(d *object.ModuleDef) {
	d.Func("parameters(args, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		args, err := t.ToTuple(a[0])
		if err != nil {
			return object.Value{}, err
		}
		return builtins.TypeParameters(t, args.Items)
	})
	d.Func("substitute(alias, args, subscript, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		args, err := t.ToTuple(a[1])
		if err == nil {
			args, err = builtins.SubstituteTypes(t, a[0], args.Items, a[2])
		}
		return object.RefOrNone(args), err
	})
}
