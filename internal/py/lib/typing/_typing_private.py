"""The private names of typing that packages such as typing_extensions and pydantic rely on."""

import sys
import types
from _typing import Generic

from _typing_forms import ClassVar, Final, _checked, _convert, _is_parameter_list, _SpecialGenericAlias, _spell
from _typing_hints import _Resolver, _unimplemented, _without_extras
from _typing_substitution import parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"

_ASSERT_NEVER_REPR_MAX_LENGTH = 100
_alias, _overload_dummy, _strip_annotations = _SpecialGenericAlias, _unimplemented, _without_extras
_type_repr = _spell
_generic_class_getitem = vars(Generic)["__class_getitem__"].__func__


class _TypingEllipsis:
    """Stands for ... among the arguments of an alias."""


class _UnionLike(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, types.UnionType)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is types.UnionType

    def __hash__(cls) -> int:
        return hash(types.UnionType)


class _UnionGenericAlias(metaclass=_UnionLike):
    def __new__(cls, origin: Any, args: Any, /, *, name: Any = None) -> Any:
        return types.UnionType[args]  # type: ignore[misc]


def _type_convert(arg: Any, module: Any = None, *, allow_special_forms: bool = False, owner: Any = None) -> Any:
    converted = _convert(arg)
    if isinstance(arg, str):
        return type(converted)(arg, module=module, owner=owner, is_class=allow_special_forms)
    return converted


def _type_check(
    arg: Any,
    msg: str,
    is_argument: bool = True,
    module: Any = None,
    *,
    allow_special_forms: bool = False,
    owner: Any = None,
) -> Any:
    qualifiers = (ClassVar, Final) if allow_special_forms else () if is_argument else (Final,)
    return _checked(_type_convert(arg, module, allow_special_forms=allow_special_forms, owner=owner), msg, qualifiers)


def _eval_type(
    t: Any, globalns: Any, localns: Any, type_params: Any = None, *, format: Any = None, owner: Any = None, **rest: Any
) -> Any:
    resolver = _Resolver(format or 1, globals=globalns, locals=localns, type_params=type_params, owner=owner)
    resolver.pending.update(rest.get("recursive_guard", ()))
    return t if t is None or isinstance(t, str) else resolver.hint(t)


def _is_param_expr(arg: Any) -> bool:
    return isinstance(arg, (list, tuple)) or _is_parameter_list(arg)


def _collect_type_parameters(args: Any, **checks: Any) -> Any:
    return parameters(args)


_collect_parameters = _collect_type_parameters


def _check_generic_specialization(cls: Any, arguments: Any) -> None:
    expected, actual = len(cls.__parameters__), len(arguments)
    if not expected:
        raise TypeError(f"{cls} is not a generic class")
    if actual > expected or actual < expected and not cls.__parameters__[actual].has_default():
        amount = "many" if actual > expected else "few"
        raise TypeError(f"Too {amount} arguments for {cls}; actual {actual}, expected {expected}")


def _deduplicate(params: Any, *, unhashable_fallback: bool = False) -> Any:
    return [param for position, param in enumerate(params) if param not in params[:position]]


def _caller(depth: int = 1, default: str = "__main__") -> str:
    return sys._getframemodulename(depth + 1) or default
