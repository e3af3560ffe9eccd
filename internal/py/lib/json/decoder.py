"""The JSON decoder as a class, for subclassing and for raw_decode."""

from _json_codec import JSONDecodeError, scan, scanstring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder"]

NaN = float("nan")
PosInf = float("inf")
NegInf = -PosInf
WHITESPACE_STR = " \t\n\r"
py_scanstring = c_scanstring = scanstring


def __getattr__(name: str) -> object:
    if name == "WHITESPACE":
        import re

        return re.compile(f"[{WHITESPACE_STR}]*")
    raise AttributeError(f"module 'json.decoder' has no attribute {name!r}")


def _skip_space(text: str, index: int) -> int:
    while index < len(text) and text[index] in WHITESPACE_STR:
        index += 1
    return index


class JSONDecoder:
    """Reads JSON text, passing objects, numbers and constants through the given hooks."""

    def __init__(
        self,
        *,
        object_hook: Callable[[dict[str, Any]], Any] | None = None,
        parse_float: Callable[[str], Any] | None = None,
        parse_int: Callable[[str], Any] | None = None,
        parse_constant: Callable[[str], Any] | None = None,
        strict: bool = True,
        object_pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None,
    ) -> None:
        self._settings = (strict, object_hook, parse_float, parse_int, parse_constant, object_pairs_hook)
        self.strict = strict
        self.object_hook = object_hook
        self.object_pairs_hook = object_pairs_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        """Return the value that starts at idx, and the index after it. Any text may follow."""
        found: tuple[Any, int] = scan(s, idx, *self._settings)
        return found

    def decode(self, s: str) -> Any:
        """Return the one value that s holds."""
        if not isinstance(s, str):
            raise TypeError(f"the JSON object must be str, not {type(s).__name__}")
        value, after = self.raw_decode(s, idx=_skip_space(s, 0))
        if (rest := _skip_space(s, after)) < len(s):
            raise JSONDecodeError("Extra data", s, rest)
        return value
