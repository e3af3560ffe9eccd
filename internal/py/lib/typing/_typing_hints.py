"""get_type_hints, and the functions and decorators that only a type checker acts on."""

import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"

_STRING = 4
_READ_ONLY = AttributeError, TypeError


class _Resolver:
    """Replaces the forward references inside types by what they name."""

    def __init__(self, format: Any, **scope: Any) -> None:
        self.format, self.scope = format, scope
        self.pending: set[str] = set()

    def hint(self, value: Any) -> Any:
        from annotationlib import ForwardRef

        if isinstance(value, str):
            value = ForwardRef(value)
        if not isinstance(value, ForwardRef):
            return types.NoneType if value is None else _map_arguments(value, self.argument)
        text = value.__forward_arg__
        if text in self.pending:
            return value
        scope = self.scope | {"globals": None} if value.__forward_module__ else self.scope
        found = value.evaluate(format=self.format, **scope)
        self.pending.add(text)
        try:
            return self.hint(found)
        finally:
            self.pending.remove(text)

    def argument(self, value: Any) -> Any:
        return None if value is None else self.hint(value)


def _map_arguments(tp: Any, change: Any) -> Any:
    """Return a subscripted type with change applied to each of its arguments."""
    from _typing_forms import Literal, _GenericAlias, _Union

    if not isinstance(tp, (_GenericAlias, types.GenericAlias, _Union)) or tp.__origin__ is Literal:
        return tp
    args = tuple(map(change, tp.__args__))
    if args == tp.__args__:
        return tp
    if isinstance(tp, _GenericAlias):
        return tp.copy_with(args)
    if isinstance(tp, _Union):
        return _Union[args]
    alias = types.GenericAlias.__new__(type(tp), tp.__origin__, args)  # type: ignore[arg-type]
    return next(iter(alias)) if tp.__unpacked__ else alias


def _without_extras(tp: Any) -> Any:
    from _typing_forms import Annotated, NotRequired, ReadOnly, Required, get_origin

    while get_origin(tp) in (Annotated, Required, NotRequired, ReadOnly):
        (tp,) = tp.__args__
    return _map_arguments(tp, _without_extras)


def get_type_hints(
    obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False, *, format: Any = None
) -> dict[str, Any]:
    """Return the annotations of a function, module, or class and its bases, with strings evaluated."""
    from annotationlib import get_annotations

    if getattr(obj, "__no_type_check__", False):
        return {}
    if not (callable(obj) or isinstance(obj, types.ModuleType) or hasattr(obj, "__annotations__")):
        raise TypeError(f"{obj!r} is not a module, class, or callable.")
    format = format or 1
    hints: dict[str, Any] = {}
    for owner in reversed(obj.__mro__) if isinstance(obj, type) else (obj,):
        annotations = get_annotations(owner, format=format)
        if format == _STRING:
            hints |= annotations
            continue
        variables = localns
        if isinstance(owner, type) and localns is None and globalns is None:
            # A field's default must not hide the type of the same name, as in `date: "date" = None`.
            module = getattr(sys.modules.get(owner.__module__), "__dict__", ())
            variables = {name: member for name, member in vars(owner).items() if name not in module}
        resolver = _Resolver(format, globals=globalns, locals=variables, owner=owner)
        for name, annotation in annotations.items():
            hint = resolver.hint(annotation)
            hints[name] = hint if include_extras else _without_extras(hint)
    return hints


def evaluate_forward_ref(
    forward_ref: Any,
    *,
    owner: Any = None,
    globals: Any = None,
    locals: Any = None,
    type_params: Any = None,
    format: Any = None,
) -> Any:
    """Evaluate a forward reference, and those inside its value."""
    if format == _STRING:
        return forward_ref.__forward_arg__
    return _Resolver(format or 1, globals=globals, locals=locals, type_params=type_params, owner=owner).hint(
        forward_ref
    )


def _mark(target: Any, name: str) -> Any:
    try:
        setattr(target, name, True)
    except _READ_ONLY:
        pass
    return target


def final(f: Any) -> Any:
    return _mark(f, "__final__")


def override(method: Any, /) -> Any:
    return _mark(method, "__override__")


def no_type_check(arg: Any) -> Any:
    for name, member in vars(arg).items() if isinstance(arg, type) else ():
        if getattr(member, "__qualname__", None) == f"{arg.__qualname__}.{name}":
            no_type_check(getattr(member, "__func__", member))
    return _mark(arg, "__no_type_check__")


def no_type_check_decorator(decorator: Any) -> Any:
    from functools import wraps

    return wraps(decorator)(lambda *args, **kwargs: no_type_check(decorator(*args, **kwargs)))


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: Any = (),
    **kwargs: Any,
) -> Any:
    settings = dict(locals())

    def record(target: Any) -> Any:
        target.__dataclass_transform__ = settings
        return target

    return record


_overloads: dict[tuple[str, str], dict[int, Any]] = {}


def _overloads_of(func: Any) -> dict[int, Any]:
    func = getattr(func, "__func__", func)
    return _overloads.setdefault((func.__module__, func.__qualname__), {})


def _unimplemented(*args: Any, **kwds: Any) -> Any:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions outside a stub module "
        "should always be followed by an implementation that is not @overload-ed."
    )


def overload(func: Any) -> Any:
    if code := getattr(getattr(func, "__func__", func), "__code__", None):
        _overloads_of(func)[code.co_firstlineno] = func
    return _unimplemented


def get_overloads(func: Any) -> list[Any]:
    return list(_overloads_of(func).values())


def clear_overloads() -> None:
    _overloads.clear()


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> Any:
    text, limit = repr(arg), 100
    raise AssertionError(f"Expected code to be unreachable, but got: {text[:limit]}{'...' * (len(text) > limit)}")


def reveal_type(obj: Any, /) -> Any:
    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj
