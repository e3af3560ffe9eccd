"""Reading annotations as values, as values with forward references, or as text."""

# ruff: noqa: F822

import builtins
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Format", "ForwardRef", "call_annotate_function", "call_evaluate_function", "get_annotate_from_class_namespace",
    "get_annotations", "annotations_to_string", "type_repr",
]  # fmt: skip

_VALUE, _INTERNAL, _FORWARDREF, _STRING = 1, 2, 3, 4


def __getattr__(name: str) -> Any:
    # Most users of this module want only ForwardRef, and should not pay for enum.
    if name != "Format":
        raise AttributeError(f"module 'annotationlib' has no attribute {name!r}")
    from enum import IntEnum

    functional: Any = IntEnum
    made = functional("Format", "VALUE VALUE_WITH_FAKE_GLOBALS FORWARDREF STRING", module="annotationlib")
    return globals().setdefault(name, made)


def __dir__() -> list[str]:
    return list({*globals(), "Format"})


def _module_namespace(name: Any) -> dict[str, Any]:
    return getattr(sys.modules.get(name), "__dict__", {})


def _globals_of(owner: Any) -> dict[str, Any]:
    if isinstance(owner, types.ModuleType):
        return vars(owner)
    if not isinstance(owner, type):
        for _ in range(100):
            if hasattr(owner, "__wrapped__"):
                owner = owner.__wrapped__
        if hasattr(owner, "__globals__"):
            return owner.__globals__
    return _module_namespace(getattr(owner, "__module__", None))


def _scope(owner: Any, variables: Any, type_params: Any = None) -> dict[str, Any]:
    """Return the local names for an annotation of owner: its type parameters, then its own variables."""
    if type_params is None:
        type_params = getattr(owner, "__type_params__", ())
    if variables is None:
        variables = vars(owner) if isinstance(owner, type) else {}
    return {**{parameter.__name__: parameter for parameter in type_params}, **variables}


def _evaluate(text: str, globals: Any, locals: Any) -> Any:
    return eval(f"({text},)[0]" if text.startswith("*") else text, globals, locals)


class ForwardRef:
    """The text of an annotation that cannot be evaluated yet."""

    __slots__ = ("__forward_arg__", "__forward_module__", "__forward_is_class__", "__owner__", "__weakref__")
    __forward_is_argument__ = True

    def __init__(self, arg: str, *, module: Any = None, owner: Any = None, is_class: bool = False) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__ = arg
        self.__forward_module__ = module
        self.__forward_is_class__ = is_class
        self.__owner__ = owner

    def __init_subclass__(cls, /, *args: Any, **kwds: Any) -> None:
        raise TypeError("Cannot subclass ForwardRef")

    @property
    def __forward_code__(self) -> Any:
        try:
            return compile(self.__forward_arg__.removeprefix("*"), "<string>", "eval")
        except SyntaxError:
            raise SyntaxError(f"Forward reference must be an expression -- got {self.__forward_arg__!r}") from None

    def evaluate(
        self, *, globals: Any = None, locals: Any = None, type_params: Any = None, owner: Any = None, format: int = 1
    ) -> Any:
        """Return the annotation's value. With FORWARDREF, a failure returns this reference itself."""
        text = self.__forward_arg__
        if format == _STRING:
            return text
        if format not in (_VALUE, _FORWARDREF):
            raise NotImplementedError(format)
        if owner is None:
            owner = self.__owner__
        if globals is None:
            module = self.__forward_module__
            globals = _globals_of(owner) if module is None else _module_namespace(module)
        scope = _scope(owner, locals, type_params)
        for namespace in scope, globals, vars(builtins):
            if text in namespace:
                return namespace[text]
        _ = self.__forward_code__
        try:
            return _evaluate(text, globals, scope)
        except Exception:
            if format == _VALUE:
                raise
            return self

    def __key(self) -> tuple[Any, ...]:
        return self.__forward_arg__, self.__forward_module__, self.__forward_is_class__, self.__owner__

    def __eq__(self, other: Any) -> Any:
        return self.__key() == other.__key() if isinstance(other, ForwardRef) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__key())

    def __or__(self, other: Any) -> Any:
        return _UNION[self, other]

    def __ror__(self, other: Any) -> Any:
        return _UNION[other, self]

    def __repr__(self) -> str:
        details = zip(("module", "is_class", "owner"), self.__key()[1:], strict=True)
        extras = "".join(f", {name}={value!r}" for name, value in details if value is not None and value is not False)
        return f"ForwardRef({self.__forward_arg__!r}{extras})"


_UNION: Any = types.UnionType


def type_repr(value: Any) -> str:
    """Return a value as an annotation would spell it."""
    if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    return "..." if value is ... else repr(value)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else type_repr(value)


def annotations_to_string(annotations: Any) -> dict[str, str]:
    """Return annotations with each value as text."""
    return {name: _as_text(value) for name, value in annotations.items()}


def _check_format(format: int) -> None:
    if format == _INTERNAL:
        raise ValueError("The VALUE_WITH_FAKE_GLOBALS format is for internal use only")
    if format not in (_VALUE, _FORWARDREF, _STRING):
        raise ValueError(f"Unsupported format {format!r}")


def _adopt(value: Any, owner: Any) -> None:
    """Tell the forward references that the compiler left in an annotation where they were written."""
    if isinstance(value, ForwardRef):
        if value.__owner__ is None:
            value.__owner__, value.__forward_is_class__ = owner, isinstance(owner, type)
    elif isinstance(value, types.GenericAlias):
        for argument in value.__args__:
            _adopt(argument, owner)


def _call(function: Any, format: int, to_text: Any) -> Any:
    _check_format(format)
    try:
        return function(format)
    except NotImplementedError:
        if format == _VALUE:
            raise
    result = function(_VALUE)
    return to_text(result) if format == _STRING else result


def call_annotate_function(annotate: Any, format: int, *, owner: Any = None) -> Any:
    """Call an __annotate__ function, falling back on values where it lacks the format."""
    result = _call(annotate, format, annotations_to_string)
    if format == _FORWARDREF and owner is not None and isinstance(result, dict):
        for value in result.values():
            _adopt(value, owner)
    return result


def call_evaluate_function(evaluate: Any, format: int, *, owner: Any = None) -> Any:
    """Call a function such as TypeVar.evaluate_bound, which may be None."""
    return None if evaluate is None else _call(evaluate, format, _as_text)


def get_annotate_from_class_namespace(obj: Any) -> Any:
    """Return the annotate function in the namespace of a class that is being made, or None."""
    return obj.get("__annotate__", obj.get("__annotate_func__"))


def _stored(obj: Any) -> Any:
    found = getattr(obj, "__annotations__", None)
    if found is not None and not isinstance(found, dict):
        raise ValueError(f"{obj!r}.__annotations__ is neither a dict nor None")
    return found


def _computed(obj: Any, format: int) -> Any:
    annotate = getattr(obj, "__annotate__", None)
    if annotate is None:
        return None
    found = call_annotate_function(annotate, format, owner=obj)
    if not isinstance(found, dict):
        raise ValueError(f"{obj!r}.__annotate__ returned a non-dict")
    return found


def get_annotations(
    obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False, format: int = 1
) -> dict[str, Any]:
    """Return a new dict of the annotations of a class, module or callable."""
    if eval_str and format != _VALUE:
        raise ValueError("eval_str=True is only supported with format=Format.VALUE")
    _check_format(format)
    if format == _STRING and (found := _computed(obj, format)) is not None:
        return dict(found)
    try:
        found = _stored(obj)
    except Exception:
        if format == _VALUE or (found := _computed(obj, format)) is None:
            raise
    if found is None:
        found = _computed(obj, format)
    if found is None:
        if not callable(obj):
            raise TypeError(f"{obj!r} does not have annotations")
        return {}
    if format == _STRING:
        return annotations_to_string(found)
    if not eval_str:
        return dict(found)
    if globals is None:
        globals = _globals_of(obj)
    scope = _scope(obj, locals)
    return {name: _evaluate(v, globals, scope) if isinstance(v, str) else v for name, v in found.items()}
