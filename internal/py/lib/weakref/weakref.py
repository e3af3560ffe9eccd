"""Weak references. This interpreter does not count references, so they keep their objects alive."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = "ref proxy WeakKeyDictionary WeakValueDictionary WeakSet WeakMethod finalize ReferenceType ProxyType".split()
__all__ += ["CallableProxyType", "ProxyTypes"]

_REFUSED = (bool, float, complex, str, bytearray, list, dict, range, slice, object, type(None))


def _referable(obj: Any) -> Any:
    if type(obj) in _REFUSED or isinstance(obj, (int, bytes, tuple)):
        raise TypeError(f"cannot create weak reference to '{type(obj).__name__}' object")
    return obj


class ReferenceType:
    """Call it to get the object."""

    __slots__ = ("_target", "__callback__")
    __class_getitem__: Any = classmethod(type(list[int]))

    def __new__(cls, obj: Any, callback: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        self: Any = object.__new__(cls)
        self._target, self.__callback__ = _referable(obj), callback
        return self

    def __init__(self, obj: Any, callback: Any = None, /) -> None:
        """Accept what a subclass passes on."""

    def __call__(self: Any) -> Any:
        return self._target

    def __eq__(self, other: object) -> bool:
        return self() == other() if isinstance(other, ReferenceType) else NotImplemented

    def __hash__(self) -> int:
        return hash(self())

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def __repr__(self) -> str:
        return f"<weakref at {id(self):#x}; to '{type(self()).__name__}' at {id(self()):#x}>"


ref = ReferenceType


class WeakMethod(ref):
    """A reference to a bound method."""


def proxy(obj: Any, callback: Any = None, /) -> Any:
    """Return the object itself, which is all that a proxy that never dies could stand for."""
    return _referable(obj)


class ProxyType:
    """Nothing is an instance, since proxy returns its argument."""


CallableProxyType, ProxyTypes = ProxyType, (ProxyType,)


class finalize:
    """A clean-up for an object. It runs once, when it is called: never because the object has gone."""

    def __init__(self, obj: Any, func: Any, /, *args: Any, **kwargs: Any) -> None:
        self._pending: Any = (_referable(obj), func, args, kwargs)
        self.atexit = True

    alive = property(lambda self: self._pending is not None)

    def peek(self) -> Any:
        return self._pending

    def detach(self) -> Any:
        pending, self._pending = self._pending, None
        return pending

    def __call__(self, _: Any = None) -> Any:
        pending = self.detach()
        return pending and pending[1](*pending[2], **pending[3])
