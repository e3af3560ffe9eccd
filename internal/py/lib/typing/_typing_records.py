"""NamedTuple and TypedDict."""

import sys
import types
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"

_VALUE, _FORWARDREF, _STRING = 1, 3, 4


def _annotator(namespace: Any) -> Any:
    """Return a function that gives the annotations of a class body in a format."""
    if "__annotations__" not in namespace and (lazy := namespace.get("__annotate_func__")):
        return lazy
    known = namespace.get("__annotations__", {})

    def annotate(format: int) -> Any:
        if format != _STRING:
            return known
        from annotationlib import annotations_to_string

        return annotations_to_string(known)

    return annotate


def _resolving_strings(annotate: Any, module: Any) -> Any:
    """Wrap an annotate function so that None becomes its type and strings become forward references."""

    def convert(value: Any) -> Any:
        if isinstance(value, str):
            from annotationlib import ForwardRef

            return ForwardRef(value, module=module)
        return types.NoneType if value is None else value

    def converted(format: int) -> Any:
        found = annotate(format)
        return found if format == _STRING else {name: convert(value) for name, value in found.items()}

    return converted


def _is_generic_base(base: Any) -> bool:
    return bool(vars(base).get("_is_base_form")) and base.__name__ == "Generic"


_prohibited = frozenset(
    "__new__ __init__ __slots__ __getnewargs__ _fields _field_defaults _make _replace _asdict _source".split()
)


def _tuple_class(name: str, annotate: Any, defaults: Any, module: str) -> Any:
    names = list(annotate(_FORWARDREF))
    values = []
    for position, field in enumerate(names):
        if field in defaults:
            values.append(defaults[field])
        elif values:
            noun = "field" if len(values) == 1 else "fields"
            earlier = ", ".join(names[position - len(values) : position])
            raise TypeError(f"Non-default namedtuple field {field} cannot follow default {noun} {earlier}")
    cls: Any = namedtuple(name, names, defaults=values, module=module)  # type: ignore[misc]
    cls.__annotate__ = _resolving_strings(annotate, None)
    return cls


class NamedTupleMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any) -> Any:
        if not all(base is _NamedTuple or _is_generic_base(base) for base in bases):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        if "__classcell__" in namespace:
            raise TypeError("uses of super() and __class__ are unsupported in methods of NamedTuple subclasses")
        cls = _tuple_class(name, _annotator(namespace), namespace, namespace["__module__"])
        for key, member in namespace.items():
            if key in _prohibited:
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key in ("__annotations__", "__annotate_func__", "__classdictcell__") or key in cls._fields:
                continue
            setattr(cls, key, member)
            if hasattr(type(member), "__set_name__"):
                member.__set_name__(cls, key)
        if len(bases) > 1:
            cls.__bases__ = tuple(tuple if base is _NamedTuple else base for base in bases)
            (generic,) = (base for base in bases if base is not _NamedTuple)
            cls.__class_getitem__ = vars(generic)["__class_getitem__"]
            super(cls, cls).__init_subclass__()
        return cls


_NamedTuple = type.__new__(NamedTupleMeta, "NamedTuple", (), {})


def _calling_module() -> str:
    return sys._getframe(2).f_globals.get("__name__", "__main__")


def NamedTuple(typename: str, fields: Any = None, /, **kwargs: Any) -> Any:
    """Make a named tuple class whose fields have types; also a base for a class statement."""
    if fields is not None and kwargs:
        raise TypeError("Either list of fields or keywords can be provided to NamedTuple, not both")
    cls = _tuple_class(typename, _annotator({"__annotations__": dict(fields or kwargs)}), {}, _calling_module())
    cls.__orig_bases__ = (NamedTuple,)
    return cls


def _qualifiers(annotation: Any) -> set[str]:
    """Return the names of the forms, such as Required, around a type."""
    found = set()
    while type(annotation).__name__ in ("_GenericAlias", "_AnnotatedAlias"):
        if annotation.__name__ not in ("Annotated", "Required", "NotRequired", "ReadOnly"):
            break
        found.add(annotation.__name__)
        (annotation,) = annotation.__args__
    return found


class _TypedDictMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any, total: bool = True) -> Any:
        parents: Any = [base for base in bases if isinstance(base, _TypedDictMeta) and base is not _TypedDict]
        generic = [base for base in bases if not isinstance(base, _TypedDictMeta)]
        if not all(map(_is_generic_base, generic)):
            raise TypeError("cannot inherit from both a TypedDict type and a non-TypedDict base class")
        generic = generic or [base for parent in parents for base in parent.__bases__[:-1]][:1]
        own = _resolving_strings(_annotator(namespace), namespace.get("__module__"))

        def annotate(format: int) -> Any:
            merged: dict[str, Any] = {}
            for parent in parents:
                merged.update(parent.__annotate__(format))
            return merged | own(format)

        body = {"__orig_bases__": bases, **namespace, "__total__": total, "__annotate_func__": annotate}
        body.pop("__annotations__", None)
        cls: Any = super().__new__(mcls, name, (*generic, dict), body)
        _classify_keys(cls, parents, own(_FORWARDREF))
        return cls

    def __init__(cls, *args: Any, **kwargs: Any) -> None:
        pass

    __call__: Any = dict

    def __instancecheck__(cls, other: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __subclasscheck__ = __instancecheck__


def _classify_keys(cls: Any, parents: list[Any], annotations: Any) -> None:
    required: dict[str, bool] = {}
    read_only: dict[str, bool] = {}
    for parent in parents:
        for key in parent.__required_keys__ | parent.__optional_keys__:
            required[key], read_only[key] = key in parent.__required_keys__, key in parent.__readonly_keys__
    for key, annotation in annotations.items():
        forms = _qualifiers(annotation)
        if "ReadOnly" in forms and read_only.get(key) is False:
            raise TypeError(f"Cannot override mutable key {key!r} with read-only key")
        required[key] = "Required" in forms or bool(cls.__total__) and "NotRequired" not in forms
        read_only[key] = "ReadOnly" in forms
    cls.__required_keys__ = frozenset(filter(required.get, required))
    cls.__optional_keys__ = frozenset(required) - cls.__required_keys__
    cls.__readonly_keys__ = frozenset(filter(read_only.get, read_only))
    cls.__mutable_keys__ = frozenset(read_only) - cls.__readonly_keys__


_TypedDict = type.__new__(_TypedDictMeta, "TypedDict", (), {})


def TypedDict(typename: str, fields: Any = None, /, *, total: bool = True) -> Any:
    """Make a description of a dict with known keys; also a base for a class statement."""
    namespace = {"__annotations__": dict(fields or ()), "__module__": _calling_module(), "__orig_bases__": (TypedDict,)}
    return _TypedDictMeta(typename, (), namespace, total=total)


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)


vars(NamedTuple)["__mro_entries__"] = lambda bases: (_NamedTuple,)
vars(TypedDict)["__mro_entries__"] = lambda bases: (_TypedDict,)
