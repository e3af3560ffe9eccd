"""Protocols: classes that other classes match by their members."""

from _abc import searching_subclasses
from _typing import Generic, TypeVar
from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"

EXCLUDED_ATTRIBUTES = frozenset(
    """__abstractmethods__ __annotate__ __annotate_func__ __annotations__ __annotations_cache__ __class_getitem__
    __dict__ __doc__ __final__ __firstlineno__ __init__ __match_args__ __module__ __new__ __orig_bases__
    __orig_class__ __parameters__ __protocol_attrs__ __slots__ __static_attributes__ __subclasshook__ __type_params__
    __weakref__ __non_callable_proto_members__ _abc_impl _is_protocol _is_runtime_protocol""".split()
)
# The classes of the standard library that a protocol may extend.
_STRUCTURAL = frozenset(
    """AbstractAsyncContextManager AbstractContextManager AsyncIterable AsyncIterator Awaitable Buffer Callable
    Collection Container Hashable Iterable Iterator PathLike Reader Reversible Sized Writer""".split()
)


def is_protocol(tp: Any, /) -> bool:
    return isinstance(tp, type) and bool(vars(tp).get("_is_protocol")) and not vars(tp).get("_is_base_form")


def _annotated_names(cls: type) -> Any:
    try:
        return getattr(cls, "__annotations__", ())
    except Exception:
        from annotationlib import get_annotations

        forward_references: Any = 3
        return get_annotations(cls, format=forward_references)


def _get_protocol_attrs(cls: type) -> set[str]:
    names: set[str] = set()
    for base in cls.__mro__[:-1]:
        if not vars(base).get("_is_base_form"):
            names.update(vars(base), _annotated_names(base))
    return names - EXCLUDED_ATTRIBUTES


def _may_be_extended(base: type) -> bool:
    if base.__module__ in ("collections.abc", "contextlib", "os", "io"):
        return base.__name__ in _STRUCTURAL
    return base in (object, Generic) or is_protocol(base)


def _counts(member: Any, protocol: Any, name: str) -> bool:
    """Report whether a member fills its place in a protocol: None disables a method."""
    return member is not None or not callable(getattr(protocol, name, None))


def _class_provides(cls: type, protocol: Any, name: str) -> bool:
    for base in cls.__mro__:
        if name in vars(base):
            return _counts(vars(base)[name], protocol, name)
    return False


def _require_runtime(protocol: Any) -> None:
    if not getattr(protocol, "_is_runtime_protocol", False):
        raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")


def _has_methods(cls: Any, candidate: type) -> Any:
    if not vars(cls).get("_is_runtime_protocol"):
        return NotImplemented
    declared = _get_protocol_attrs(candidate) if is_protocol(candidate) else ()
    return all(n in declared or _class_provides(candidate, cls, n) for n in cls.__protocol_attrs__) or NotImplemented


def _abstract_init(self: Any, *args: Any, **kwargs: Any) -> None:
    """Refuse to make a protocol's instance, and be out of the way of a class that implements one."""
    cls = type(self)
    if cls._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    if cls.__init__ is _abstract_init:
        for base in cls.__mro__:
            if vars(base).get("__init__", _abstract_init) is not _abstract_init:
                cls.__init__ = vars(base)["__init__"]
                return cls.__init__(self, *args, **kwargs)


class _ProtocolMeta(ABCMeta):
    def __init__(cls: Any, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> None:
        super().__init__(name, bases, namespace, **kwargs)
        if not is_protocol(cls):
            return
        for base in cls.__bases__:
            if base is not Protocol and not _may_be_extended(base):
                raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
        cls.__protocol_attrs__ = _get_protocol_attrs(cls)

    def __subclasscheck__(cls: Any, other: Any) -> bool:
        if cls is Protocol:
            return type.__subclasscheck__(cls, other)
        if not isinstance(other, type):
            raise TypeError("issubclass() arg 1 must be a class")
        if cls._is_protocol and not searching_subclasses():
            _require_runtime(cls)
            data = sorted(name for name in cls.__protocol_attrs__ if not callable(getattr(cls, name, None)))
            if data and vars(cls)["__subclasshook__"] is _METHODS_HOOK:
                raise TypeError(
                    "Protocols with non-method members don't support issubclass(). "
                    f"Non-method members: {', '.join(map(repr, data))}."
                )
        return super().__subclasscheck__(other)

    def __instancecheck__(cls: Any, instance: Any) -> bool:
        if cls is Protocol:
            return type.__instancecheck__(cls, instance)
        if not cls._is_protocol:
            return super().__instancecheck__(instance)
        _require_runtime(cls)
        if ABCMeta.__subclasscheck__(cls, type(instance)):
            return True
        own = getattr(instance, "__dict__", {})
        return all(
            _counts(own[name], cls, name) if name in own else _class_provides(type(instance), cls, name)
            for name in cls.__protocol_attrs__
        )


_METHODS_HOOK: Any = classmethod(_has_methods)


class Protocol(Generic, metaclass=_ProtocolMeta):
    """The base of classes that describe members which other classes have."""

    __slots__ = ()
    _is_base_form = True
    _is_protocol = True
    _is_runtime_protocol = False

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        cls._is_protocol = Protocol in cls.__bases__
        if "__subclasshook__" not in vars(cls):
            cls.__subclasshook__ = _METHODS_HOOK
        if cls._is_protocol and cls.__init__ is object.__init__:
            cls.__init__ = _abstract_init


def runtime_checkable(cls: Any) -> Any:
    """Let isinstance() test for a protocol's members."""
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    cls.__non_callable_proto_members__ = {n for n in cls.__protocol_attrs__ if not callable(getattr(cls, n, None))}
    return cls


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return frozenset(tp.__protocol_attrs__)


_T_co = TypeVar("T_co", covariant=True)


def __getattr__(name: str) -> Any:
    """Make SupportsInt and its kind when they are first imported."""
    stem = name.removeprefix("Supports").lower()
    if stem not in ("abs", "bytes", "complex", "float", "index", "int", "round"):
        raise AttributeError(name)
    namespace = {"__slots__": (), f"__{stem}__": abstractmethod(lambda self, *args: None)}
    if stem in ("abs", "round"):
        namespace["__orig_bases__"] = (Protocol.__class_getitem__(_T_co),)
    return globals().setdefault(name, runtime_checkable(_ProtocolMeta(name, (Protocol,), namespace)))
