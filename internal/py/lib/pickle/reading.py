"""Turn objects into bytes and back."""

from _pickle import (  # type: ignore[attr-defined]
    DEFAULT_PROTOCOL,
    HIGHEST_PROTOCOL,
    PickleError,
    Pickler,
    PicklingError,
    UnpicklingError,
    _follow,
    dump,
    dumps,
    loads,
)

import _pickle_native as _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_PROTOCOL", "HIGHEST_PROTOCOL", "PickleError", "Pickler", "PicklingError", "Unpickler"]
__all__ += ["UnpicklingError", "dump", "dumps", "load", "loads"]


def _getattribute(obj: Any, dotted_path: list[str]) -> Any:
    return _follow(obj, ".".join(dotted_path))


class Unpickler:
    """Reads objects from a binary file."""

    def __init__(
        self, file: Any, *, fix_imports: bool = True, encoding: str = "ASCII", errors: str = "strict", buffers: Any = ()
    ) -> None:
        if not hasattr(file, "read") or not hasattr(file, "readline"):
            raise TypeError("file must have 'read' and 'readline' attributes")
        self._file, self._encoding, self.memo = file, (encoding, errors), _native.Memo()

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        return _native.find_named(module_name, global_name)

    def persistent_load(self, pid: Any, /) -> Any:
        raise UnpicklingError(
            "A load persistent id instruction was encountered, but no persistent_load function was specified."
        )

    def load(self) -> Any:
        if not self.memo:  # an empty dict starts afresh
            self.memo = _native.Memo()
        return _native.read(self, self.memo, b"", self._file)

    def _old_value(self, opcode: str, data: bytes, second_line: bytes = b"") -> Any:
        """Return the value of an opcode of the oldest protocols, or of a long int, from its argument."""
        match opcode:
            case "\x8a" | "\x8b":
                return int.from_bytes(data, "little", signed=True)
            case "I" if data in (b"00", b"01"):
                return data == b"01"
            case "I" | "L" | "g" | "p":
                return int(data.removesuffix(b"L"))
            case "F":
                return float(data)
            case "V":
                return data.decode("raw-unicode-escape")
            case "P":
                return self.persistent_load(data.decode())
            case "c":
                return self.find_class(data.decode(), second_line.decode())
            case "S":
                data = data.decode("unicode-escape")[1:-1].encode("latin-1")
        return data if self._encoding[0] == "bytes" else data.decode(*self._encoding)


def load(file: Any, **options: Any) -> Any:
    return Unpickler(file, **options).load()


def _fileless(encoding: str, errors: str) -> Unpickler:
    """Return the unpickler that loads() turns to for the rare opcodes."""
    unpickler = object.__new__(Unpickler)
    unpickler._encoding = encoding, errors
    return unpickler
