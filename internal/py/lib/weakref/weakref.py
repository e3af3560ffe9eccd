"""References that do not keep their objects alive."""

import _lifetime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = "ref proxy WeakKeyDictionary WeakValueDictionary WeakSet WeakMethod finalize ReferenceType ProxyType".split()
__all__ += "CallableProxyType ProxyTypes getweakrefcount getweakrefs".split()

_REFUSED = (bool, float, complex, str, bytearray, list, dict, range, slice, object, type(None))


def _link(obj: Any, owner: Any, callback: Any) -> Any:
    kind = type(obj)
    has_only_slots = "__slots__" in vars(kind) and not hasattr(kind, "__weakref__") and not issubclass(kind, type)
    if kind in _REFUSED or issubclass(kind, (int, bytes, tuple)) or has_only_slots:
        raise TypeError(f"cannot create weak reference to '{kind.__name__}' object")
    return _lifetime.link(obj, owner, callback)


def getweakrefs(object: Any, /) -> list[Any]:
    """Return the references and proxies to an object."""
    _lifetime.collect()
    return _lifetime.owners(object, 2**31 - 1)


def getweakrefcount(object: Any, /) -> int:
    return len(getweakrefs(object))


class ReferenceType:
    """Call it to get the object, or None once that has been dropped."""

    __slots__ = ("_link", "_hash")
    __class_getitem__: Any = classmethod(type(list[int]))
    _link: Any
    _hash: int | None

    def __new__(cls, obj: Any, callback: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        if cls is ReferenceType and callback is None:
            for other in _lifetime.owners(obj, 4):
                if type(other) is ReferenceType and other.__callback__ is None:
                    return other
        self = object.__new__(cls)
        self._link, self._hash = _link(obj, self, callback), None
        return self

    def __init__(self, obj: Any, callback: Any = None, /) -> None:
        """Accept what a subclass passes on."""

    __callback__ = property(lambda self: self._link.callback)

    def __call__(self) -> Any:
        return self._link.target

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ReferenceType):
            return NotImplemented
        mine, theirs = self._link.target, other._link.target
        return self is other if mine is None or theirs is None else mine == theirs

    def __hash__(self) -> int:
        if self._hash is None:
            if (target := self._link.target) is None:
                raise TypeError("weak object has gone away")
            self._hash = hash(target)
        return self._hash

    def __copy__(self, memo: Any = None) -> Any:
        return self

    __deepcopy__ = __copy__

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'weakref.ReferenceType' object")

    def __repr__(self) -> str:
        if (target := self._link.target) is None:
            return f"<weakref at {id(self):#x}; dead>"
        kind = type(target)
        home = "" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}."
        return f"<weakref at {id(self):#x}; to '{home}{kind.__qualname__}' at {id(target):#x}>"


ref = ReferenceType


class KeyedRef(ref):
    """A reference that remembers the key under which it is stored."""

    __slots__ = ("key",)

    def __init__(self, ob: Any, callback: Any, key: Any) -> None:
        self.key = key


class WeakMethod(ref):
    """A reference to a bound method, which lasts as long as its instance."""

    __slots__ = ("_function", "_bind", "__weakref__")
    _function: Any
    _bind: Any

    def __new__(cls, meth: Any, callback: Any = None) -> Any:
        if not hasattr(meth, "__self__") or not hasattr(meth, "__func__"):
            raise TypeError(f"argument should be a bound method, not {type(meth)}")
        self = ref.__new__(cls, meth.__self__, callback)
        self._function, self._bind = meth.__func__, type(meth)
        return self

    def __call__(self) -> Any:
        instance = self._link.target
        return None if instance is None else self._bind(self._function, instance)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WeakMethod):
            return NotImplemented
        return ref.__eq__(self, other) and self._function == other._function

    __hash__ = ref.__hash__


# The finalizers that have not been called, oldest first. It keeps them alive.
_waiting: dict[finalize, None] = {}


def _finalize_all() -> None:
    while due := [finalizer for finalizer in _waiting if finalizer.atexit]:
        for finalizer in reversed(due):
            try:
                finalizer()
            except Exception:
                import traceback

                traceback.print_exc()


_lifetime.register(tuple, _finalize_all)


class finalize:
    """Calls a function once: when an object has been dropped, the session ends, or this is called."""

    def __init__(self, obj: Any, func: Any, /, *args: Any, **kwargs: Any) -> None:
        self._ref, self._call, self._atexit = ref(obj, self), (func, args, kwargs), True
        _waiting[self] = None

    alive = property(lambda self: self in _waiting)

    @property
    def atexit(self) -> bool:
        return self._atexit and self in _waiting

    @atexit.setter
    def atexit(self, value: object) -> None:
        self._atexit = bool(value)

    def _take(self) -> Any:
        del _waiting[self]
        call = self._call
        del self._ref, self._call
        return call

    def peek(self) -> Any:
        obj = self._ref() if self in _waiting else None
        return None if obj is None else (obj, *self._call)

    def detach(self) -> Any:
        if details := self.peek():
            self._take()
        return details

    def __call__(self, _: Any = None) -> Any:
        if self not in _waiting:
            return None
        func, args, kwargs = self._take()
        return func(*args, **kwargs)

    def __repr__(self) -> str:
        details = self.peek()
        state = f"for {type(details[0]).__name__!r} at {id(details[0]):#x}" if details else "dead"
        return f"<{type(self).__name__} object at {id(self):#x}; {state}>"
