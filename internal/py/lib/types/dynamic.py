"""The parts of types that make classes and coroutines at run time."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "types"


def resolve_bases(bases: Any) -> Any:
    """Replace each base that is not a class by its __mro_entries__."""
    resolved: list[Any] = []
    changed = False
    for base in bases:
        entries = (base,)
        if not isinstance(base, type) and hasattr(base, "__mro_entries__"):
            entries, changed = base.__mro_entries__(bases), True
            if not isinstance(entries, tuple):
                raise TypeError("__mro_entries__ must return a tuple")
        resolved += entries
    return tuple(resolved) if changed else bases


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, dict[str, Any]]:
    """Return the metaclass, the namespace and the remaining keywords of a class statement."""
    keywords = dict(kwds or ())
    meta = keywords.pop("metaclass", type(bases[0]) if bases else type)
    for other in map(type, bases) if isinstance(meta, type) else ():
        if issubclass(other, meta):
            meta = other
        elif not issubclass(meta, other):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass "
                "of the metaclasses of all its bases"
            )
    return meta, meta.__prepare__(name, bases, **keywords) if hasattr(meta, "__prepare__") else {}, keywords


def new_class(name: str, bases: Any = (), kwds: Any = None, exec_body: Any = None) -> Any:
    """Make a class as a class statement does; exec_body fills its namespace."""
    resolved = resolve_bases(bases)
    meta, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return meta(name, resolved, namespace, **keywords)


def get_original_bases(cls: Any, /) -> Any:
    """Return the bases as the class statement wrote them."""
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return vars(cls).get("__orig_bases__", cls.__bases__)


class DynamicClassAttribute:
    """A property that hides on the class, so that the metaclass's __getattr__ answers there."""

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None) -> None:
        self.fget, self.fset, self.fdel = fget, fset, fdel
        self.__doc__ = doc or fget.__doc__
        self.overwrite_doc = doc is None
        self.__isabstractmethod__ = bool(getattr(fget, "__isabstractmethod__", False))

    def __get__(self, instance: Any, ownerclass: Any = None) -> Any:
        if instance is not None:
            return self.__accessor(self.fget, "unreadable attribute")(instance)
        if self.__isabstractmethod__:
            return self
        raise AttributeError

    def __set__(self, instance: Any, value: Any) -> None:
        self.__accessor(self.fset, "can't set attribute")(instance, value)

    def __delete__(self, instance: Any) -> None:
        self.__accessor(self.fdel, "can't delete attribute")(instance)

    @staticmethod
    def __accessor(function: Any, refusal: str) -> Any:
        if function is None:
            raise AttributeError(refusal)
        return function

    def __with(self, *accessors: Any) -> Any:
        return type(self)(*accessors, doc=None if self.overwrite_doc else self.__doc__)  # type: ignore[misc]

    def getter(self, fget: Any) -> Any:
        return self.__with(fget, self.fset, self.fdel)

    def setter(self, fset: Any) -> Any:
        return self.__with(self.fget, fset, self.fdel)

    def deleter(self, fdel: Any) -> Any:
        return self.__with(self.fget, self.fset, fdel)


class _AwaitableGenerator:
    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def __await__(self) -> Any:
        return self._generator

    __iter__ = __await__

    def __next__(self) -> Any:
        return next(self._generator)

    def send(self, value: Any) -> Any:
        return self._generator.send(value)

    def throw(self, *exception: Any) -> Any:
        return self._generator.throw(*exception)

    def close(self) -> Any:
        return self._generator.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name.replace("cr_await", "gi_yieldfrom").replace("cr_", "gi_", 1))


def coroutine(func: Any) -> Any:
    """Make the generators that a function returns awaitable."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    coroutine_flag = 0x80
    if hasattr(func, "__code__") and func.__code__.co_flags & coroutine_flag:
        return func

    def awaitable(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        return _AwaitableGenerator(result) if hasattr(result, "send") and not hasattr(result, "__await__") else result

    for name in "__module__", "__name__", "__qualname__", "__doc__":
        if hasattr(func, name):
            setattr(awaitable, name, getattr(func, name))
    vars(awaitable).update(getattr(func, "__dict__", ()), __wrapped__=func)
    return awaitable
