"""The registry of functions that take objects apart for copying."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["pickle", "constructor", "add_extension", "remove_extension", "clear_extension_cache"]

dispatch_table: dict[type, Any] = {complex: lambda number: (complex, (number.real, number.imag))}
_extension_registry: dict[tuple[str, str], int] = {}
_inverted_registry: dict[int, tuple[str, str]] = {}
_extension_cache: dict[int, Any] = {}
_CLASS_FLAG = 1 << 9


def pickle(ob_type: type, pickle_function: Any, constructor_ob: Any = None) -> None:
    """Have the instances of a type reduced by a function."""
    if not callable(pickle_function):
        raise TypeError("reduction functions must be callable")
    if constructor_ob is not None:
        constructor(constructor_ob)
    dispatch_table[ob_type] = pickle_function


def constructor(object: Any) -> None:
    if not callable(object):
        raise TypeError("constructors must be callable")


def __newobj__(cls: Any, *args: Any) -> Any:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: Any, args: Any, kwargs: Any) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def _reconstructor(cls: Any, base: Any, state: Any) -> Any:
    arguments = () if base is object else (state,)
    instance = base.__new__(cls, *arguments)
    if base.__init__ is not object.__init__:
        base.__init__(instance, *arguments)
    return instance


def _reduce_ex(self: Any, proto: int) -> Any:
    """Reduce an object for protocols 0 and 1, by way of its nearest built-in base."""
    cls = self.__class__
    native = next(base for base in cls.__mro__ if not base.__flags__ & _CLASS_FLAG)
    if native is cls is not object:
        raise TypeError(f"cannot pickle {cls.__name__!r} object")
    if cls.__getstate__ is object.__getstate__ and getattr(self, "__slots__", None):
        raise TypeError("a class that defines __slots__ without defining __getstate__ cannot be pickled")
    recipe = _reconstructor, (cls, native, None if native is object else native(self))
    state = self.__getstate__()
    return (*recipe, state) if state else recipe


def add_extension(module: str, name: str, code: int) -> None:
    key, code = (module, name), int(code)
    if not 0 < code < 1 << 31:
        raise ValueError("code out of range")
    if _extension_registry.get(key, code) != code:
        raise ValueError(f"key {key} is already registered with code {_extension_registry[key]}")
    if _inverted_registry.get(code, key) != key:
        raise ValueError(f"code {code} is already in use for key {_inverted_registry[code]}")
    _extension_registry[key], _inverted_registry[code] = code, key


def remove_extension(module: str, name: str, code: int) -> None:
    key = module, name
    if _extension_registry.get(key) != code:
        raise ValueError(f"key {key} is not registered with code {code}")
    del _extension_registry[key], _inverted_registry[code]
    _extension_cache.pop(code, None)


def clear_extension_cache() -> None:
    _extension_cache.clear()
