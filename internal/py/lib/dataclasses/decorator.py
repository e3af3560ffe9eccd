"""Classes whose methods are written from their annotated fields."""

import sys
import types

from _dataclasses import describe, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FrozenInstanceError(AttributeError):
    """Raised by an assignment to a frozen dataclass."""


class _MISSING_TYPE:
    pass


class _KW_ONLY_TYPE:
    pass


class _Marker:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


MISSING = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()
_FIELD, _FIELD_CLASSVAR, _FIELD_INITVAR = map(_Marker, ("_FIELD", "_FIELD_CLASSVAR", "_FIELD_INITVAR"))
_FIELD_BASE = _Marker
_HAS_DEFAULT_FACTORY = _Marker("<factory>")
_NO_METADATA: Any = types.MappingProxyType({})


def _spell(annotation: Any) -> str:
    if isinstance(annotation, type):
        return f"{annotation.__module__}.{annotation.__qualname__}".removeprefix("builtins.")
    return getattr(annotation, "__forward_arg__", None) or repr(annotation).replace("typing.", "")


class InitVar:
    """Marks a field that is only passed to __post_init__."""

    __slots__ = ("type",)

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)

    def __repr__(self) -> str:
        return f"dataclasses.InitVar[{self.type.__name__ if isinstance(self.type, type) else repr(self.type)}]"


class Field:
    """The description of one field."""

    __slots__ = (
        "name", "type", "default", "default_factory", "init", "repr", "hash", "compare", "metadata", "kw_only", "doc",
        "_field_type",
    )  # fmt: skip
    __class_getitem__: Any = classmethod(types.GenericAlias)

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: bool,
        repr: bool,
        hash: Any,
        compare: bool,
        metadata: Any,
        kw_only: Any,
        doc: Any,
    ) -> None:
        self.name: Any = None
        self.type: Any = None
        self._field_type: Any = None
        self.default, self.default_factory, self.kw_only, self.doc = default, default_factory, kw_only, doc
        self.init, self.repr, self.hash, self.compare = init, repr, hash, compare
        self.metadata = _NO_METADATA if metadata is None else types.MappingProxyType(metadata)

    def __repr__(self) -> str:
        return describe(self, Field.__slots__, ",")

    def __set_name__(self, owner: Any, name: str) -> None:
        if hasattr(type(self.default), "__set_name__"):
            self.default.__set_name__(owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
    doc: Any = None,
) -> Any:
    """Describe a field that needs more than a plain default."""
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


class _DataclassParams(types.SimpleNamespace):
    def __repr__(self) -> str:
        return f"_DataclassParams({','.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _own_annotations(cls: type) -> Any:
    try:
        return cls.__annotations__
    except Exception:
        from annotationlib import get_annotations

        forward_references: Any = 3
        return get_annotations(cls, format=forward_references)


def _module_namespace(cls: type) -> dict[str, Any]:
    return getattr(sys.modules.get(cls.__module__), "__dict__", {})


def _role(cls: type, annotation: Any) -> Any:
    """Return what an annotation makes of its name: one of the three kinds of field, or KW_ONLY."""
    if type(annotation) is type:
        return _FIELD_INITVAR if annotation is InitVar else _FIELD
    text = getattr(annotation, "__forward_arg__", annotation)
    if isinstance(text, str):
        holder, _, name = "".join(text.partition("[")[0].split()).rpartition(".")
        namespace = _module_namespace(cls)
        annotation = getattr(namespace.get(holder), name, None) if holder else namespace.get(name)
    if annotation is KW_ONLY:
        return KW_ONLY
    if annotation is InitVar or type(annotation) is InitVar:
        return _FIELD_INITVAR
    form = getattr(annotation, "__origin__", annotation)
    return _FIELD_CLASSVAR if type(form).__name__ == "_SpecialForm" and form.__name__ == "ClassVar" else _FIELD


def _declare(cls: type, name: str, annotation: Any, role: Any, kw_only: bool) -> Field:
    given = getattr(cls, name, MISSING)
    if not isinstance(given, Field):
        given = field(default=MISSING if isinstance(given, types.MemberDescriptorType) else given)
    elif given.default is not MISSING:
        setattr(cls, name, given.default)
    elif name in vars(cls):
        delattr(cls, name)
    given.name, given.type, given._field_type = name, annotation, role
    if role is not _FIELD and given.default_factory is not MISSING:
        raise TypeError(f"field {name} cannot have a default factory")
    if role is _FIELD_CLASSVAR:
        if given.kw_only is not MISSING:
            raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    elif given.kw_only is MISSING:
        given.kw_only = kw_only
    if role is _FIELD and given.default.__class__.__hash__ is None:
        raise ValueError(f"mutable default {type(given.default)} for field {name} is not allowed: use default_factory")
    return given


def _collect_fields(cls: type, kw_only: bool) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for base in cls.__mro__[-2:0:-1]:
        found.update(getattr(base, "__dataclass_fields__", ()))
    annotations, divided = _own_annotations(cls), False
    for name, annotation in annotations.items():
        role = _role(cls, annotation)
        if role is not KW_ONLY:
            found[name] = _declare(cls, name, annotation, role, kw_only or divided)
        elif divided:
            raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            divided = True
    for name, member in vars(cls).items():
        if type(member) is Field and name not in annotations:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found


def _check_frozen_bases(cls: type, frozen: bool) -> None:
    inherited = {b.__dataclass_params__.frozen for b in cls.__mro__[1:-1] if hasattr(b, "__dataclass_params__")}
    if not frozen and True in inherited:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if frozen and inherited == {False}:
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")


class _Methods:
    """Writes the methods that must run fast as source text, and compiles them together."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.lines: list[str] = []
        self.names: list[str] = []
        self.constants: dict[str, Any] = {}

    def constant(self, value: Any) -> str:
        name = f"__dataclass_{len(self.constants)}__"
        self.constants[name] = value
        return name

    def add(self, name: str, parameters: str, *body: str) -> None:
        self.names.append(name)
        self.lines.append(f" def {name}({parameters}):\n  " + "\n  ".join(body or ("pass",)) + "\n")

    def add_comparison(self, name: str, test: str) -> None:
        self.add(name, "self, other", f"return {test} if other.__class__ is self.__class__ else NotImplemented")

    def install(self) -> None:
        # The globals are those of the class's module, where get_type_hints looks up the annotations of __init__.
        made: dict[str, Any] = {}
        source = f"def make({', '.join(self.constants)}):\n{''.join(self.lines)} return [{', '.join(self.names)}]"
        exec(source, _module_namespace(self.cls) or {"__name__": self.cls.__module__}, made)
        for name, function in zip(self.names, made["make"](*self.constants.values()), strict=True):
            _install(self.cls, name, function)


def _install(cls: type, name: str, function: Any) -> None:
    function.__name__, function.__qualname__ = name, f"{cls.__qualname__}.{name}"
    setattr(cls, name, function)


def _has_default(f: Field) -> bool:
    return f.default is not MISSING or f.default_factory is not MISSING


def _parameter_list(taken: list[Field], spell: Any) -> list[str]:
    keywords = [spell(f) for f in taken if f.kw_only]
    return [spell(f) for f in taken if not f.kw_only] + (["*", *keywords] if keywords else [])


def _write_init(methods: _Methods, inputs: list[Field], options: Any) -> None:
    defaulted = None
    for f in inputs:
        if f.init and not f.kw_only:
            if _has_default(f):
                defaulted = f
            elif defaulted:
                raise TypeError(f"non-default argument {f.name!r} follows default argument {defaulted.name!r}")
    this = "__dataclass_self__" if any(f.name == "self" for f in inputs) else "self"
    unset, store = methods.constant(_HAS_DEFAULT_FACTORY), methods.constant(object.__setattr__)
    body = []
    for f in inputs:
        if f.default_factory is not MISSING:
            value = methods.constant(f.default_factory) + "()"
            if f.init:
                value += f" if {f.name} is {unset} else {f.name}"
        elif f.init:
            value = f.name
        elif options.slots and f.default is not MISSING:
            value = methods.constant(f.default)
        else:
            continue
        if f._field_type is _FIELD:
            body.append(f"{store}({this}, {f.name!r}, {value})" if options.frozen else f"{this}.{f.name} = {value}")
    if hasattr(methods.cls, "__post_init__"):
        body.append(f"{this}.__post_init__({', '.join(f.name for f in inputs if f._field_type is _FIELD_INITVAR)})")

    def parameter(f: Field) -> str:
        if not _has_default(f):
            return f.name
        return f"{f.name}={unset if f.default is MISSING else methods.constant(f.default)}"

    methods.add("__init__", ", ".join([this, *_parameter_list([f for f in inputs if f.init], parameter)]), *body)


def _describe_parameter(f: Field) -> str:
    text = f"{f.name}: {_spell(f.type)}"
    return f"{text} = {_HAS_DEFAULT_FACTORY if f.default is MISSING else f.default!r}" if _has_default(f) else text


class _SignatureDoc:
    """A class's __doc__, which is seldom read, and costs a repr of every default."""

    def __init__(self, name: str, taken: list[Field]) -> None:
        self.name, self.taken = name, taken

    def __get__(self, instance: Any, owner: Any = None) -> str:
        return f"{self.name}({', '.join(_parameter_list(self.taken, _describe_parameter))})"


def _repr_method(names: list[str]) -> Any:
    return lambda self: describe(self, names, ", ")


def _as_tuple(holder: str, chosen: list[Field]) -> str:
    return f"({''.join([f'{holder}.{f.name}, ' for f in chosen])})"


def _refuse_overwriting(cls: type, name: str, advice: str = "") -> None:
    if name in vars(cls):
        raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")


def _write_comparisons(methods: _Methods, stored: list[Field], options: Any) -> None:
    cls = methods.cls
    own = vars(cls)
    compared = [f for f in stored if f.compare]
    if options.eq and "__eq__" not in own:
        terms = " and ".join([f"self.{f.name} == other.{f.name}" for f in compared]) or "True"
        methods.add_comparison("__eq__", f"(self is other or {terms})")
    if options.order:
        for name, operator in ("__lt__", "<"), ("__le__", "<="), ("__gt__", ">"), ("__ge__", ">="):
            _refuse_overwriting(cls, name, " Consider using functools.total_ordering")
            methods.add_comparison(name, f"{_as_tuple('self', compared)} {operator} {_as_tuple('other', compared)}")
    # A class that defines only __eq__ gets __hash__ = None without having asked for it.
    if "__hash__" in own and (own["__hash__"] is not None or "__eq__" not in own):
        if options.unsafe_hash:
            _refuse_overwriting(cls, "__hash__")
    elif options.unsafe_hash or options.eq and options.frozen:
        hashed = [f for f in stored if (f.compare if f.hash is None else f.hash)]
        methods.add("__hash__", "self", f"return hash({_as_tuple('self', hashed)})")
    elif options.eq:
        cls.__hash__ = None  # type: ignore[assignment]


def _freeze(cls: Any, names: frozenset[str]) -> None:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    for function in __setattr__, __delattr__:
        _refuse_overwriting(cls, function.__name__)
        _install(cls, function.__name__, function)


def _replace(self: Any, /, **changes: Any) -> Any:
    return replaced(self, changes, _FIELD_CLASSVAR, _FIELD_INITVAR, MISSING)


def _build(cls: Any, options: Any) -> Any:
    cls.__dataclass_params__ = options
    declared = _collect_fields(cls, options.kw_only)
    _check_frozen_bases(cls, options.frozen)
    if options.order and not options.eq:
        raise ValueError("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        raise TypeError("weakref_slot is True but slots is False")
    cls.__dataclass_fields__ = declared
    inputs = [f for f in declared.values() if f._field_type is not _FIELD_CLASSVAR]
    stored = [f for f in inputs if f._field_type is _FIELD]
    taken = [f for f in inputs if f.init]
    for f in inputs:
        if not f.name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {f.name!r}")

    own, methods = vars(cls), _Methods(cls)
    if options.init and "__init__" not in own:
        _write_init(methods, inputs, options)
    if options.repr and "__repr__" not in own:
        _install(cls, "__repr__", _repr_method([f.name for f in stored if f.repr]))
    _write_comparisons(methods, stored, options)
    methods.install()
    if "__init__" in methods.names:
        cls.__init__.__annotations__ = {f.name: f.type for f in taken} | {"return": None}
    if "__replace__" not in own:
        cls.__replace__ = _replace
    if options.match_args and "__match_args__" not in own:
        cls.__match_args__ = tuple([f.name for f in taken if not f.kw_only])  # type: ignore[misc]
    if not cls.__doc__:
        cls.__doc__ = _SignatureDoc(cls.__name__, taken if options.init else [])
    if options.slots:
        from _dataclasses_instances import _with_slots

        cls = _with_slots(cls, options)
    if options.frozen:
        _freeze(cls, frozenset([f.name for f in stored]))
    if getattr(cls, "__abstractmethods__", None):
        from abc import update_abstractmethods

        update_abstractmethods(cls)
    return cls


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    """Add __init__, __repr__, __eq__ and the other methods asked for, from a class's annotations."""
    options = _DataclassParams(
        init=init, repr=repr, eq=eq, order=order, unsafe_hash=unsafe_hash, frozen=frozen, match_args=match_args,
        kw_only=kw_only, slots=slots, weakref_slot=weakref_slot,
    )  # fmt: skip
    return (lambda cls: _build(cls, options)) if cls is None else _build(cls, options)


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    """Return the fields of a dataclass or of its instance."""
    declared = getattr(class_or_instance, "__dataclass_fields__", None)
    if declared is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([f for f in declared.values() if f._field_type is _FIELD])


def is_dataclass(obj: Any) -> bool:
    """Report whether obj is a dataclass or an instance of one."""
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")
