"""Write objects in pickle's protocols 4 and 5."""

import sys
from copyreg import dispatch_table

from _pickle_native import Memo, PickleError, PicklingError, UnpicklingError, write  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HIGHEST_PROTOCOL = DEFAULT_PROTOCOL = 5
_UNNAMED_TYPES = {type(value): (type, (value,)) for value in (None, ..., NotImplemented)}


def _follow(owner: Any, path: str) -> Any:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


def _int_as_bytes(number: int) -> bytes:
    return number.to_bytes(max(number, ~number).bit_length() // 8 + 1, "little", signed=True)


def _built_in_recipe(obj: Any, protocol: int) -> Any:
    """Reduce a class, a function, or an object of the module re."""
    if isinstance(obj, type) or type(obj).__module__ != "re":
        return _UNNAMED_TYPES.get(obj, obj.__qualname__)
    import re

    return (re.compile, (obj.pattern, obj.flags)) if type(obj) is re.Pattern else obj.__reduce_ex__(protocol)


def _home_of(obj: Any, name: str) -> str:
    """Return the module in which a reader will find an object by its name."""
    if "<locals>" in name.split("."):
        raise PicklingError(f"Can't pickle local object {obj!r}")
    module = getattr(obj, "__module__", None) or "builtins"
    try:
        __import__(module)
        found = _follow(sys.modules[module], name)
    except ImportError as error:
        raise PicklingError(f"Can't pickle {obj!r}: {error}") from None
    except AttributeError:
        raise PicklingError(f"Can't pickle {obj!r}: it's not found as {module}.{name}") from None
    if found is not obj:
        raise PicklingError(f"Can't pickle {obj!r}: it's not the same object as {module}.{name}")
    return module


def _written_as(protocol: int | None) -> int:
    if protocol is not None and protocol > HIGHEST_PROTOCOL:
        raise ValueError(f"pickle protocol must be <= {HIGHEST_PROTOCOL}")
    return DEFAULT_PROTOCOL if protocol is None or protocol < 0 else max(protocol, 4)


class Pickler:
    """Writes objects to a binary file. An object that was written before is only referred to."""

    def __init__(
        self, file: Any, protocol: int | None = None, fix_imports: bool = True, buffer_callback: Any = None
    ) -> None:
        self._protocol = _written_as(protocol)
        if not hasattr(file, "write"):
            raise TypeError("file must have a 'write' attribute")
        self._file, self.memo = file, Memo()

    def clear_memo(self) -> None:
        self.memo.clear()

    def persistent_id(self, obj: Any) -> Any:
        return None

    def dump(self, obj: Any) -> None:
        if not self.memo:  # an empty dict starts afresh
            self.memo = Memo()
        substitutes = getattr(self.persistent_id, "__func__", None) is not Pickler.persistent_id
        hooks = self.persistent_id if substitutes else None, getattr(self, "reducer_override", None)
        self._file.write(write(obj, self._protocol, self.memo, *hooks, getattr(self, "dispatch_table", dispatch_table)))


def dump(obj: Any, file: Any, protocol: int | None = None, **options: Any) -> None:
    Pickler(file, protocol, **options).dump(obj)


def dumps(obj: Any, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None) -> bytes:
    return write(obj, _written_as(protocol), Memo(), None, None, dispatch_table)
