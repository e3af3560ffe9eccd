"""Special forms such as Optional, and the aliases that subscripting makes."""

import sys
import types

from _typing_substitution import parameters, substitute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Value

__name__ = "typing"

_Union: Value = types.UnionType


def _caller_module() -> str:
    """Return the name of the module that called the function that calls this one."""
    return sys._getframe(2).f_globals.get("__name__", "__main__")


def _as_tuple(subscript: Value) -> tuple[Value, ...]:
    return subscript if isinstance(subscript, tuple) else (subscript,)


def _convert(argument: Value) -> Value:
    """Return the type that None or a string stands for."""
    if isinstance(argument, str):
        from annotationlib import ForwardRef

        reference = ForwardRef(argument)
        _ = argument.isidentifier() or reference.__forward_code__
        return reference
    return types.NoneType if argument is None else argument


def _checked(argument: Value, complaint: str, qualifiers: tuple[Value, ...] = ()) -> Value:
    """Convert a type argument, and refuse what cannot be one."""
    if isinstance(argument, type):
        if argument.__dict__.get("_is_base_form"):
            raise TypeError(f"Plain {argument} is not valid as type argument")
    elif type(argument) is tuple:
        raise TypeError(f"{complaint} Got {argument!r:.100}.")
    elif isinstance(argument, _SpecialForm):
        if (type(argument) is not _SpecialForm or not argument._is_plain_type) and argument not in qualifiers:
            raise TypeError(f"Plain {argument} is not valid as type argument")
    elif type(argument) is _GenericAlias and argument.__origin__ in (ClassVar, Final):
        if argument.__origin__ not in qualifiers:
            raise TypeError(f"{argument} is not valid as type argument")
    return _convert(argument)


def _spell(value: Value) -> str:
    if isinstance(value, (type, types.FunctionType)):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    if isinstance(value, (tuple, list)):
        return f"[{_spell_all(value)}]"
    return "..." if value is ... else repr(value)


def _spell_all(values: Value) -> str:
    return ", ".join(map(_spell, values))


_MOST_CACHED = 512


def _tp_cache(func: Value = None, /, *, typed: bool = False) -> Value:
    """Remember a function's results, so that List[int] is List[int]."""
    if func is None:
        return _tp_cache
    known: dict[Value, Value] = {}

    def remembering(*args: Value) -> Value:
        # The types keep Literal[1] apart from Literal[True].
        key = args, tuple(map(type, _as_tuple(args[-1]))) if args else ()
        try:
            made = known.get(key)
        except TypeError:
            made = key = None  # type: ignore[assignment]
        if made is None:
            made = func(*args)
            if len(known) >= _MOST_CACHED:
                known.clear()
            if key is not None:
                known[key] = made
        return made

    return remembering


class _Joinable:
    """Something that | makes a union of."""

    __slots__ = ()

    def __or__(self, other: Value) -> Value:
        return _Union[self, other]

    def __ror__(self, other: Value) -> Value:
        return _Union[other, self]


class _AnyMeta(type):
    def __instancecheck__(cls, obj: Value) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(obj)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    """The type that is compatible with every other."""

    def __new__(cls, *args: Value, **kwargs: Value) -> Value:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


class _Final:
    """A class that only a subclass which passes _root=True may extend."""

    __slots__ = ("__weakref__",)

    def __init_subclass__(cls, /, *args: Value, **kwds: Value) -> None:
        if "_root" not in kwds and cls.__module__ != "typing":
            raise TypeError("Cannot subclass special typing classes")


class _SpecialForm(_Final, _Joinable):
    """A name with a meaning of its own in annotations. build makes its subscripted form, if it has one.

    Packages use the class as a decorator of such a function.
    """

    __slots__ = ("_name", "_getitem", "_is_plain_type", "__name__", "__dict__")
    __iter__ = None

    def __init__(self, name: Value, build: Value = None) -> None:
        self._is_plain_type = build is None
        if not isinstance(name, str):
            name, build, self.__doc__ = name.__name__, name, name.__doc__
        self._name = self.__name__ = name
        self._getitem = build

    def __getattr__(self, name: str) -> str:
        if name == "__qualname__":
            return self._name
        raise AttributeError(name)

    def __repr__(self) -> str:
        return "typing." + self._name

    def __reduce__(self) -> str:
        return self._name

    @_tp_cache
    def __getitem__(self, subscript: Value) -> Value:
        if self._getitem is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._getitem(self, subscript)

    def __call__(self, *args: Value, **kwds: Value) -> Value:
        raise TypeError(f"Cannot instantiate {self}")

    def __mro_entries__(self, bases: Value) -> Value:
        raise TypeError(f"Cannot subclass {self}")

    def __instancecheck__(self, obj: Value) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: Value) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")


_OWN_ATTRIBUTES = frozenset(("_name", "_home", "_nparams", "_defaults", "_inst"))


def _is_passed_on(name: str) -> bool:
    return name not in _OWN_ATTRIBUTES and not (name.startswith("__") and name.endswith("__"))


class _BaseGenericAlias(_Final, _Joinable):
    """A stand-in for a class, which passes calls and ordinary attributes on to it."""

    _name: Value = None
    _inst = True

    def __getattr__(self, name: str) -> Value:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if _is_passed_on(name):
            return getattr(self.__origin__, name)
        raise AttributeError(name)

    def __setattr__(self, name: str, value: Value) -> None:
        if _is_passed_on(name):
            setattr(self.__origin__, name, value)
        else:
            vars(self)[name] = value

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *filter(_is_passed_on, dir(self.__origin__))})

    def __call__(self, *args: Value, **kwargs: Value) -> Value:
        if self._name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type"):
            raise TypeError(f"Type {self._name} cannot be instantiated; use {self.__origin__.__name__}() instead")
        instance = self.__origin__(*args, **kwargs)
        try:
            instance.__orig_class__ = self
        except Exception:
            pass
        return instance

    def __mro_entries__(self, bases: Value) -> tuple[Value, ...]:
        from _typing import Generic

        entries = () if self.__origin__ in bases else (self.__origin__,)
        for base in _after(self, bases):
            if isinstance(base, _BaseGenericAlias) or isinstance(base, type) and issubclass(base, Generic):
                return entries
        return (*entries, Generic)

    def __instancecheck__(self, obj: Value) -> bool:
        return self.__subclasscheck__(type(obj))

    def __subclasscheck__(self, cls: Value) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


def _after(base: Value, bases: Value) -> Value:
    return bases[bases.index(base) + 1 :] if base in bases else ()


class _GenericAlias(_BaseGenericAlias):
    """A generic class or special form with its arguments."""

    def __init__(self, origin: Value, args: Value, *, inst: bool = True, name: Value = None) -> None:
        args = _as_tuple(args)
        module = "typing" if name else origin.__module__
        vars(self).update(__origin__=origin, __args__=args, __parameters__=parameters(args))
        vars(self).update(_name=name, _inst=inst, __module__=module)

    def _identity(self) -> Value:
        return self.__origin__, self.__args__

    def __eq__(self, other: Value) -> Value:
        return self._identity() == other._identity() if isinstance(other, _GenericAlias) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        name = "typing." + self._name if self._name else _spell(self.__origin__)
        return f"{name}[{_spell_all(self.__args__) or '()'}]"

    def __reduce__(self) -> Value:
        return _rebuild, (type(self), vars(self))

    def __iter__(self) -> Value:
        yield Unpack[self]

    def __getitem__(self, subscript: Value) -> Value:
        if isinstance(self.__origin__, type) and vars(self.__origin__).get("_is_base_form"):
            raise TypeError(f"Cannot subscript already-subscripted {self}")
        return self.copy_with(substitute(self, self.__args__, tuple(map(_convert, _as_tuple(subscript)))))

    def copy_with(self, args: Value) -> Value:
        return type(self)(self.__origin__, args, name=self._name)

    def __mro_entries__(self, bases: Value) -> tuple[Value, ...]:
        origin = self.__origin__
        if isinstance(origin, _SpecialForm):
            raise TypeError(f"Cannot subclass {self}")
        if self._name:
            return super().__mro_entries__(bases)
        if origin.__name__ == "Generic" and vars(origin).get("_is_base_form"):
            # Protocol and any later alias bring Generic with them, in the right place.
            if any(isinstance(base, type) and vars(base).get("_is_base_form") for base in bases):
                return ()
            if any(isinstance(base, _BaseGenericAlias) and base is not self for base in _after(self, bases)):
                return ()
        return (origin,)


def _rebuild(cls: Value, attributes: Value) -> Value:
    alias = object.__new__(cls)
    vars(alias).update(attributes)
    return alias


class _LiteralGenericAlias(_GenericAlias):
    def _identity(self) -> Value:
        return Literal, frozenset((type(value), value) for value in self.__args__)


class _AnnotatedAlias(_GenericAlias):
    __iter__ = None  # type: ignore[assignment]

    def __init__(self, origin: Value, metadata: Value) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), name="Annotated")
        self.__metadata__ = metadata

    def _identity(self) -> Value:
        return Annotated, self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        return f"typing.Annotated[{', '.join((_spell(self.__origin__), *map(repr, self.__metadata__)))}]"

    def copy_with(self, args: Value) -> Value:
        return _AnnotatedAlias(args[0], self.__metadata__)

    def __mro_entries__(self, bases: Value) -> tuple[Value, ...]:
        return (self.__origin__,)


class _UnpackGenericAlias(_GenericAlias):
    def __repr__(self) -> str:
        return f"typing.Unpack[{_spell(self.__args__[0])}]"

    @property
    def __typing_is_unpacked_typevartuple__(self) -> bool:
        return type(self.__args__[0]).__name__ == "TypeVarTuple"

    @property
    def __typing_unpacked_tuple_args__(self) -> Value:
        return self.__args__[0].__args__ if get_origin(self.__args__[0]) is tuple else None


def _is_parameter_list(value: Value) -> bool:
    """Report whether a value stands for all the parameters of a callable."""
    return value is ... or type(value).__name__ == "ParamSpec" or isinstance(value, _ConcatenateGenericAlias)


def _flat_signature(args: Value) -> tuple[Value, ...]:
    first, *rest = args
    return (*first, *rest) if isinstance(first, (list, tuple)) else (first, *rest)


def _signature(args: Value) -> tuple[Value, Value]:
    *taken, result = args
    return taken[0] if len(taken) == 1 and _is_parameter_list(taken[0]) else taken, result


class _ConcatenateGenericAlias(_GenericAlias):
    def copy_with(self, args: Value) -> Value:
        *leading, last = args
        if isinstance(last, (list, tuple)):
            return (*leading, *last)
        return super().copy_with((*leading, *last.__args__) if isinstance(last, _ConcatenateGenericAlias) else args)


class _CallableGenericAlias(_GenericAlias):
    __iter__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"typing.Callable[{_spell_all(_signature(self.__args__))}]"

    def copy_with(self, args: Value) -> Value:
        return super().copy_with(_flat_signature(args))


class _AbstractCallableAlias(types.GenericAlias):
    """What subscripting collections.abc.Callable gives."""

    __slots__ = ()
    __module__ = "collections.abc"

    def __new__(cls, origin: Value, args: Value) -> Value:
        if not isinstance(args, tuple) or len(args) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        if not isinstance(args[0], (list, tuple)) and not _is_parameter_list(args[0]):
            raise TypeError(f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {args[0]}")
        return super().__new__(cls, origin, _flat_signature(args))

    def __repr__(self) -> str:
        return f"collections.abc.Callable[{_spell_all(_signature(self.__args__))}]"

    def __reduce__(self) -> Value:
        return type(self), (self.__origin__, _signature(self.__args__))

    def __getitem__(self, subscript: Value) -> Value:
        args = _flat_signature(substitute(self, self.__args__, subscript))
        return type(self)(self.__origin__, _signature(args))


class _SpecialGenericAlias(_BaseGenericAlias):
    """An older name for a class, such as List. The class's module is imported when it is first needed."""

    __iter__ = None

    def __init__(
        self, origin: Value, nparams: int, defaults: Value = (), *, inst: bool = True, name: Value = None
    ) -> None:
        vars(self).update(_name=name or origin.__name__, _inst=inst, _nparams=nparams, _defaults=defaults)
        vars(self)["_home" if isinstance(origin, str) else "__origin__"] = origin

    def __getattr__(self, name: str) -> Value:
        if name != "__origin__":
            return super().__getattr__(name)
        module, _, member = self._home.rpartition(".")
        origin = self.__origin__ = getattr(__import__(module, fromlist=[member]), member)
        return origin

    def __repr__(self) -> str:
        return "typing." + self._name

    def __reduce__(self) -> str:
        return self._name

    def __subclasscheck__(self, cls: Value) -> bool:
        return issubclass(cls.__origin__ if isinstance(cls, _SpecialGenericAlias) else cls, self.__origin__)

    @_tp_cache
    def __getitem__(self, subscript: Value) -> Value:
        if self is Callable:
            return _callable(subscript)
        args = tuple([_checked(arg, "Parameters to generic types must be types.") for arg in _as_tuple(subscript)])
        most = self._nparams
        least = most - len(self._defaults)
        if most == 0:
            raise TypeError(f"{self} is not a generic class")
        if most > 0 and not least <= len(args) <= most:
            amount, expected = "many" if len(args) > most else "few", f"at least {least}" if self._defaults else most
            raise TypeError(f"Too {amount} arguments for {self}; actual {len(args)}, expected {expected}")
        return self.copy_with(args + self._defaults[len(args) - least :])

    def copy_with(self, args: Value) -> Value:
        return _GenericAlias(self.__origin__, args, name=self._name)


def _callable(subscript: Value) -> Value:
    if not isinstance(subscript, tuple) or len(subscript) != 2:
        raise TypeError("Callable must be used as Callable[[arg, ...], result].")
    _checked(subscript[1], "Callable[args, result]: result must be a type.")
    return _CallableGenericAlias(Callable.__origin__, tuple(map(_convert, _flat_signature(subscript))), name="Callable")


def _qualifier(form: Value, subscript: Value) -> Value:
    allowed = (Final,) if form is ClassVar else (ClassVar,) if form is Final else ()
    alias = _UnpackGenericAlias if form is Unpack else _GenericAlias
    noun = "only a single type" if form in (Required, NotRequired, ReadOnly) else "only single type"
    name = form._name if form in (Required, NotRequired, ReadOnly) else form
    return alias(form, (_checked(subscript, f"{name} accepts {noun}.", allowed),))


def _optional(form: Value, subscript: Value) -> Value:
    return _Union[_checked(subscript, f"{form} requires a single type."), None]


def _literal(form: Value, subscript: Value) -> Value:
    values: list[Value] = []
    for value in _as_tuple(subscript):
        values += value.__args__ if isinstance(value, _LiteralGenericAlias) else (value,)
    try:
        values = list({(type(value), value): value for value in values}.values())
    except TypeError:
        pass
    return _LiteralGenericAlias(form, tuple(values))


def _annotated(form: Value, subscript: Value) -> Value:
    if not isinstance(subscript, tuple) or len(subscript) < 2:
        raise TypeError("Annotated[...] should be used with at least two arguments (a type and an annotation).")
    origin = _checked(subscript[0], "Annotated[t, ...]: t must be a type.", (ClassVar, Final))
    return _AnnotatedAlias(origin, subscript[1:])


def _concatenate(form: Value, subscript: Value) -> Value:
    if subscript == ():
        raise TypeError("Cannot take a Concatenate of no types.")
    *leading, last = _as_tuple(subscript)
    if not _is_parameter_list(last):
        raise TypeError("The last parameter to Concatenate should be a ParamSpec variable or ellipsis.")
    return _ConcatenateGenericAlias(form, (*map(_convert, leading), last))


class NewType(_Joinable):
    """A distinct name for a type. Calling it returns its argument."""

    def __init__(self, name: str, tp: Value) -> None:
        self.__qualname__ = name
        self.__name__ = name.rpartition(".")[2]
        self.__supertype__ = tp
        self.__module__ = _caller_module()

    def __call__(self, value: Value, /) -> Value:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"

    def __reduce__(self) -> str:
        return self.__qualname__

    def __mro_entries__(self, bases: Value) -> Value:
        def refuse(cls: type) -> None:
            name = cls.__name__
            raise TypeError(
                "Cannot subclass an instance of NewType. "
                f"Perhaps you were looking for: `{name} = NewType({name!r}, {self.__name__})`"
            )

        return (type(self.__name__, (), {"__init_subclass__": refuse}),)


def get_origin(tp: Value) -> Value:
    """Return what was subscripted to make a type, or None."""
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (_BaseGenericAlias, types.GenericAlias, _Union)):
        return tp.__origin__
    if type(tp).__name__ in ("ParamSpecArgs", "ParamSpecKwargs"):
        return tp.__origin__
    return tp if isinstance(tp, type) and tp.__name__ == "Generic" and vars(tp).get("_is_base_form") else None


def get_args(tp: Value) -> tuple[Value, ...]:
    """Return the arguments of a subscripted type."""
    if isinstance(tp, _AnnotatedAlias):
        return (tp.__origin__, *tp.__metadata__)
    if isinstance(tp, (_CallableGenericAlias, _AbstractCallableAlias)):
        return _signature(tp.__args__)
    return tp.__args__ if isinstance(tp, (_GenericAlias, types.GenericAlias, _Union)) else ()


Annotated = _SpecialForm("Annotated", _annotated)
ClassVar = _SpecialForm("ClassVar", _qualifier)
Concatenate = _SpecialForm("Concatenate", _concatenate)
Final = _SpecialForm("Final", _qualifier)
Literal = _SpecialForm("Literal", _literal)
NotRequired = _SpecialForm("NotRequired", _qualifier)
Optional = _SpecialForm("Optional", _optional)
ReadOnly = _SpecialForm("ReadOnly", _qualifier)
Required = _SpecialForm("Required", _qualifier)
Unpack = _SpecialForm("Unpack", _qualifier)
Callable = _SpecialGenericAlias("collections.abc.Callable", 2, name="Callable")

_NONE = (types.NoneType,)
_OLDER_NAMES: dict[str, Value] = {
    "AbstractSet": ("collections.abc.Set", 1),
    "AsyncContextManager": ("contextlib.AbstractAsyncContextManager", 2, (bool | None,)),
    "AsyncGenerator": ("collections.abc.AsyncGenerator", 2, _NONE),
    "ChainMap": ("collections.ChainMap", 2),
    "ContextManager": ("contextlib.AbstractContextManager", 2, (bool | None,)),
    "Counter": ("collections.Counter", 1),
    "DefaultDict": ("collections.defaultdict", 2),
    "Deque": ("collections.deque", 1),
    "Dict": ("builtins.dict", 2),
    "FrozenSet": ("builtins.frozenset", 1),
    "Generator": ("collections.abc.Generator", 3, _NONE * 2),
    "List": ("builtins.list", 1),
    "Match": ("re.Match", 1),
    "OrderedDict": ("collections.OrderedDict", 2),
    "Pattern": ("re.Pattern", 1),
    "Set": ("builtins.set", 1),
    "Tuple": ("builtins.tuple", -1),
    "Type": ("builtins.type", 1),
}
# How many arguments each of the names that typing shares with collections.abc takes.
_ABSTRACT_NAMES = dict(
    AsyncIterable=1, AsyncIterator=1, Awaitable=1, ByteString=0, Collection=1, Container=1, Coroutine=3, Hashable=0,
    ItemsView=2, Iterable=1, Iterator=1, KeysView=1, Mapping=2, MappingView=1, MutableMapping=2, MutableSequence=1,
    MutableSet=1, Reversible=1, Sequence=1, Sized=0, ValuesView=1,
)  # fmt: skip


def __getattr__(name: str) -> Value:
    """Make each of the remaining names when it is first imported."""
    made: Value
    if name in _OLDER_NAMES:
        made = _SpecialGenericAlias(*_OLDER_NAMES[name], name=name)
    elif name in _ABSTRACT_NAMES:
        made = _SpecialGenericAlias("collections.abc." + name, _ABSTRACT_NAMES[name], name=name)
    elif name in ("TypeGuard", "TypeIs"):
        made = _SpecialForm(name, _qualifier)
    elif name in ("LiteralString", "Never", "NoReturn", "Self", "TypeAlias"):
        made = _SpecialForm(name)
    else:
        raise AttributeError(name)
    return globals().setdefault(name, made)
