"""The parts of dataclasses that convert instances, and that make a class anew."""

import sys
import types
from dataclasses import (  # type: ignore[attr-defined]
    _FIELD,
    _FIELD_CLASSVAR,
    _FIELD_INITVAR,
    MISSING,
    dataclass,
    fields,
)

from _dataclasses import plain, replaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "dataclasses"


def _plain_other(value: Any, factory: Any, named: bool) -> Any:
    """Copy what is neither a dataclass nor exactly a list, a tuple or a dict."""
    kind = type(value)
    if not issubclass(kind, (list, tuple, dict)):
        import copy

        return copy.deepcopy(value)

    def copied(item: Any) -> Any:
        return plain(item, factory, named, _FIELD, _plain_other)

    if not issubclass(kind, dict):
        items = (copied(item) for item in value)
        return kind(*items) if issubclass(kind, tuple) and hasattr(value, "_fields") else kind(items)
    pairs = ((copied(key), copied(item)) for key, item in value.items())
    if not hasattr(kind, "default_factory"):
        return kind(pairs)
    result = kind(value.default_factory)
    for key, item in pairs:
        result[key] = item
    return result


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    """Return a deep copy of the fields, as a dict."""
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError("asdict() should be called on dataclass instances")
    return plain(obj, dict_factory, True, _FIELD, _plain_other)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    """Return a deep copy of the fields, as a tuple."""
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError("astuple() should be called on dataclass instances")
    return plain(obj, tuple_factory, False, _FIELD, _plain_other)


def replace(obj: Any, /, **changes: Any) -> Any:
    """Return a new instance with some fields changed."""
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError("replace() should be called on dataclass instances")
    return replaced(obj, changes, _FIELD_CLASSVAR, _FIELD_INITVAR, MISSING)


def _field_parts(entry: Any) -> tuple[Any, ...]:
    if isinstance(entry, str):
        from typing import Any

        return entry, Any
    if len(entry) not in (2, 3):
        raise TypeError(f"Invalid field: {entry!r}")
    return tuple(entry)


def make_dataclass(
    cls_name: str,
    fields: Any,
    *,
    bases: Any = (),
    namespace: Any = None,
    module: Any = None,
    decorator: Any = dataclass,
    **options: Any,
) -> Any:
    """Make a dataclass. Each field is a name, (name, type) or (name, type, default); options are dataclass()'s."""
    from keyword import iskeyword

    annotations: dict[str, Any] = {}
    body = {**(namespace or {}), "__annotations__": annotations}
    for name, annotation, *default in map(_field_parts, fields):
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in annotations:
            raise TypeError(f"Field name duplicated: {name!r}")
        annotations[name] = annotation
        if default:
            (body[name],) = default
    body["__module__"] = module or sys._getframe(1).f_globals.get("__name__", "__main__")
    return decorator(types.new_class(cls_name, bases, None, lambda target: target.update(body)), **options)


def _field_values(self: Any) -> list[Any]:
    return [getattr(self, f.name) for f in fields(self)]


def _restore_fields(self: Any, state: list[Any]) -> None:
    for f, value in zip(fields(self), state, strict=False):
        object.__setattr__(self, f.name, value)


def _repoint_super(member: Any, old: type, new: type) -> None:
    """Make super() in a method refer to the new class."""
    functions = (member.fget, member.fset, member.fdel) if isinstance(member, property) else (member,)
    for function in functions:
        while isinstance(function, (types.FunctionType, classmethod, staticmethod)):
            if isinstance(function, types.FunctionType):
                for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
                    if name == "__class__" and cell.cell_contents is old:
                        cell.cell_contents = new
            function = getattr(function, "__wrapped__", None)


def _with_slots(cls: Any, options: Any) -> Any:
    """Return a copy of a dataclass that stores its fields in slots."""
    if "__slots__" in vars(cls):
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names = [f.name for f in fields(cls)] + ["__weakref__"] * options.weakref_slot
    storage = (types.MemberDescriptorType, types.GetSetDescriptorType)
    inherited = {name for base in cls.__mro__[1:] for name in names if isinstance(vars(base).get(name), storage)}
    body = {key: member for key, member in vars(cls).items() if key not in (*names, "__dict__", "__weakref__")}
    body.update(__slots__=tuple(name for name in names if name not in inherited), __qualname__=cls.__qualname__)
    if options.frozen:
        body = {"__getstate__": _field_values, "__setstate__": _restore_fields} | body
    twin = type(cls)(cls.__name__, cls.__bases__, body)
    for member in body.values():
        _repoint_super(member, cls, twin)
    return twin
