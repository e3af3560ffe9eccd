"""Type variables, Generic and type aliases, which the syntax for type parameters makes too."""

import types

from _typing_forms import (
    Unpack,
    _as_tuple,
    _caller_module,
    _checked,
    _convert,
    _GenericAlias,
    _is_parameter_list,
    _Joinable,
    _spell,
    _tp_cache,
)
from _typing_substitution import parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"


class NoDefaultType:
    __slots__ = ()

    def __repr__(self) -> str:
        return "typing.NoDefault"

    def __reduce__(self) -> str:
        return "NoDefault"


NoDefault = NoDefaultType()


class _Lazy:
    """A value that is computed when it is first read; calling it gives the value in an annotation format."""

    __slots__ = ("compute", "known")

    def __init__(self, compute: Any, known: Any = None) -> None:
        self.compute, self.known = compute, known

    def get(self) -> Any:
        if self.compute is not None:
            self.known, self.compute = self.compute(), None
        return self.known

    def __call__(self, format: int = 1, /) -> Any:
        as_text = 4
        return _spell(self.get()) if format == as_text else self.get()


def _require_name(kind: str, name: Any) -> None:
    if not isinstance(name, str):
        raise TypeError(f"{kind}() argument 'name' must be str, not {type(name).__name__}")


class _Variable:
    """What the three kinds of type variable share."""

    _default: _Lazy

    def _declare(self, name: str, module: str, default: Any, variance: Any = (False, False, False)) -> None:
        _require_name(type(self).__name__.lower(), name)
        covariant, contravariant, inferred = map(bool, variance)
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if inferred and (covariant or contravariant):
            raise ValueError("Variance cannot be specified with infer_variance.")
        self.__name__, self.__module__, self._default = name, module, _Lazy(None, default)
        self.__covariant__, self.__contravariant__, self.__infer_variance__ = covariant, contravariant, inferred

    def __init_subclass__(cls) -> None:
        if cls.__base__ is not _Variable:
            raise TypeError(f"type 'typing.{cls.__bases__[0].__name__}' is not an acceptable base type")

    @property
    def __default__(self) -> Any:
        return self._default.get()

    @property
    def evaluate_default(self) -> Any:
        return self._default

    def has_default(self) -> bool:
        return self._default.compute is not None or self._default.known is not NoDefault

    def __repr__(self) -> str:
        sign = "" if self.__infer_variance__ else "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return sign + self.__name__

    def __reduce__(self) -> str:
        return self.__name__

    def __mro_entries__(self, bases: Any) -> Any:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class TypeVar(_Variable, _Joinable):
    """A variable that stands for one type."""

    def __init__(
        self,
        name: str,
        *constraints: Any,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._declare(name, _caller_module(), default, (covariant, contravariant, infer_variance))
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self.evaluate_bound = None if bound is None else _Lazy(None, _checked(bound, "Bound must be a type."))
        self.evaluate_constraints = _Lazy(None, constraints) if constraints else None

    @property
    def __bound__(self) -> Any:
        return self.evaluate_bound and self.evaluate_bound.get()

    @property
    def __constraints__(self) -> Any:
        return self.evaluate_constraints.get() if self.evaluate_constraints else ()

    def __typing_subst__(self, arg: Any) -> Any:
        return _checked(arg, "Parameters to generic types must be types.")

    def __typing_prepare_subst__(self, alias: Any, args: Any) -> Any:
        position = alias.__parameters__.index(self)
        if position < len(args):
            return args
        if position == len(args) and self.has_default():
            return (*args, self.__default__)
        raise TypeError(f"Too few arguments for {alias!r}; actual {len(args)}, expected at least {position + 1}")


class _ParamSpecPart:
    _part: str

    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __repr__(self) -> str:
        return f"{getattr(self.__origin__, '__name__', self.__origin__)}.{self._part}"

    def __eq__(self, other: Any) -> Any:
        return self.__origin__ == other.__origin__ if type(self) is type(other) else NotImplemented


class ParamSpecArgs(_ParamSpecPart):
    _part = "args"


class ParamSpecKwargs(_ParamSpecPart):
    _part = "kwargs"


class ParamSpec(_Variable, _Joinable):
    """A variable that stands for the parameters of a callable."""

    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)

    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        default: Any = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._declare(name, _caller_module(), default, (covariant, contravariant, infer_variance))
        self.__bound__ = bound

    def __typing_subst__(self, arg: Any) -> Any:
        if isinstance(arg, (list, tuple)):
            return tuple(map(_convert, arg))
        if _is_parameter_list(arg):
            return arg
        raise TypeError(f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {arg}")

    def __typing_prepare_subst__(self, alias: Any, args: Any) -> Any:
        variables, args = alias.__parameters__, list(args)
        position = variables.index(self)
        if position == len(args) and self.has_default():
            args.append(self.__default__)
        if position >= len(args):
            raise TypeError(f"Too few arguments for {alias}")
        if isinstance(args[position], (list, tuple)):
            args[position] = tuple(args[position])
        elif len(variables) == 1 and not _is_parameter_list(args[0]):
            return (tuple(args),)  # a lone ParamSpec needs no inner brackets
        return tuple(args)


class TypeVarTuple(_Variable):
    """A variable that stands for any number of types."""

    def __init__(self, name: str, *, default: Any = NoDefault) -> None:
        self._declare(name, _caller_module(), default)

    def __repr__(self) -> str:
        return self.__name__

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __typing_subst__(self, arg: Any) -> Any:
        raise TypeError("Substitution of bare TypeVarTuple is not supported")

    def __typing_prepare_subst__(self, alias: Any, args: Any) -> Any:
        variables = alias.__parameters__
        if sum(isinstance(variable, TypeVarTuple) for variable in variables) > 1:
            raise TypeError(f"More than one TypeVarTuple parameter in {alias}")
        others = len(variables) - 1
        if len(args) < others:
            raise TypeError(f"Too few arguments for {alias}; actual {len(args)}, expected at least {others}")
        start = variables.index(self)
        end = start + len(args) - others
        run = args[start:end]
        if not run and self.has_default():
            run = getattr(self.__default__, "__typing_unpacked_tuple_args__", None) or (self.__default__,)
        return (*args[:start], run, *args[end:])


def _is_variable(value: Any) -> bool:
    return isinstance(value, (TypeVar, ParamSpec)) or getattr(value, "__typing_is_unpacked_typevartuple__", 0) is True


def _declaring_alias(form: Any, variables: tuple[Any, ...]) -> Any:
    """Return Generic[...] or Protocol[...]."""
    if not variables:
        raise TypeError(f"Parameter list to {form.__name__}[...] cannot be empty")
    if not all(map(_is_variable, variables)):
        raise TypeError(
            f"Parameters to {form.__name__}[...] must all be type variables or parameter specification variables."
        )
    if len(set(variables)) < len(variables):
        raise TypeError(f"Parameters to {form.__name__}[...] must all be unique")
    return _GenericAlias(form, variables)


def _declared_parameters(bases: Any) -> tuple[Any, ...]:
    """Return the type variables of a class with these bases."""
    used = parameters(bases)
    declaring = [b for b in bases if type(b) is _GenericAlias and vars(b.__origin__).get("_is_base_form")]
    if sum(base.__origin__ is Generic for base in declaring) > 1:
        raise TypeError("Cannot inherit from Generic[...] multiple times.")
    if not declaring:
        return used
    declared = declaring[-1].__parameters__
    if missing := [variable for variable in used if variable not in declared]:
        names, listed = ", ".join(map(str, missing)), ", ".join(map(str, declared))
        raise TypeError(f"Some type variables ({names}) are not listed in {declaring[-1].__name__}[{listed}]")
    return declared


class Generic:
    """The base of classes that take type arguments."""

    __slots__ = ()
    _is_base_form = True

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        written = vars(cls).get("__orig_bases__", cls.__bases__)
        if Generic in written and not vars(cls).get("_is_base_form") and "__total__" not in vars(cls):
            raise TypeError("Cannot inherit from plain Generic")
        cls.__parameters__ = _declared_parameters(written)

    @_tp_cache
    def __class_getitem__(cls: Any, subscript: Any) -> Any:
        args = tuple(map(_convert, _as_tuple(subscript)))
        if vars(cls).get("_is_base_form"):
            return _declaring_alias(cls, args)
        variables = cls.__parameters__
        if not variables:
            raise TypeError(f"{cls} is not a generic class")
        for variable in variables:
            args = variable.__typing_prepare_subst__(cls, args)
        if len(args) > len(variables):
            raise TypeError(f"Too many arguments for {cls}; actual {len(args)}, expected {len(variables)}")
        flat: list[Any] = []
        for variable, arg in zip(variables, args, strict=True):
            flat += arg if isinstance(variable, TypeVarTuple) else (arg,)
        return _GenericAlias(cls, tuple(flat))


def _unpacked(variables: Any) -> tuple[Any, ...]:
    return tuple([Unpack[v] if isinstance(v, TypeVarTuple) else v for v in variables])


class TypeAliasType(_Joinable):
    """What a type statement makes."""

    __name__: str
    __type_params__: tuple[Any, ...]
    evaluate_value: Any = None

    def __init__(self, name: str, value: Any, *, type_params: tuple[Any, ...] = ()) -> None:
        _require_name("typealias", name)
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        self.__dict__.update(__name__=name, __type_params__=type_params, __module__=_caller_module())
        self.__dict__.update(__parameters__=_unpacked(type_params), evaluate_value=_Lazy(None, value))

    @property
    def __value__(self) -> Any:
        return self.evaluate_value.get()

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"attribute {name!r} of 'typing.TypeAliasType' objects is not writable")

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> str:
        return self.__name__

    def __iter__(self) -> Any:
        yield Unpack[self]

    def __getitem__(self, subscript: Any) -> Any:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return types.GenericAlias(self, subscript)


AnyStr = TypeVar("AnyStr", bytes, str)
T, KT, VT = TypeVar("T"), TypeVar("KT"), TypeVar("VT")
T_co, T_contra = TypeVar("T_co", covariant=True), TypeVar("T_contra", contravariant=True)

# The compiler calls the functions below. Each lazy argument is None, or a function of no arguments.


def _defaulting(variable: Any, default: Any) -> Any:
    if default is not None:
        variable._default = _Lazy(default)
    return variable


def _type_var(name: str, bound: Any, constraints: Any, default: Any) -> Any:
    variable = TypeVar(name, infer_variance=True)
    variable.evaluate_bound = bound and _Lazy(bound)
    variable.evaluate_constraints = constraints and _Lazy(constraints)
    return _defaulting(variable, default)


def _param_spec(name: str, default: Any) -> Any:
    return _defaulting(ParamSpec(name, infer_variance=True), default)


def _type_var_tuple(name: str, default: Any) -> Any:
    return _defaulting(TypeVarTuple(name), default)


def _type_alias(name: str, type_params: Any, value: Any) -> Any:
    alias = TypeAliasType(name, None, type_params=type_params)
    alias.__dict__.update(evaluate_value=_Lazy(value), __module__=value.__module__)
    return alias


def _generic_base(type_params: Any) -> Any:
    return _GenericAlias(Generic, _unpacked(type_params))
