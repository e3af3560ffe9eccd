"""Write objects in pickle's protocols 4 and 5."""

from copyreg import dispatch_table

from _pickle_native import Memo, PickleError, PicklingError, UnpicklingError, write, written_as  # noqa: F401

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


class Pickler:
    """Writes objects to a binary file. An object that was written before is only referred to."""

    def __init__(
        self, file: Any, protocol: int | None = None, fix_imports: bool = True, buffer_callback: Any = None
    ) -> None:
        self._protocol = written_as(protocol)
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
