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


def _scanned(scan_once: Any, text: str, index: int) -> Any:
    try:
        return scan_once(text, index)
    except StopIteration as stop:
        raise JSONDecodeError("Expecting value", text, stop.value) from None


def _members(text: str, index: int, closer: str, read: Any) -> tuple[list[Any], int]:
    found: list[Any] = []
    while not text.startswith(closer, index := _skip_space(text, index)):
        if found and not text.startswith(",", index):
            raise JSONDecodeError("Expecting ',' delimiter", text, index)
        member, index = read(_skip_space(text, index + bool(found)))
        found.append(member)
    return found, index + 1


def JSONArray(s_and_end: tuple[str, int], scan_once: Any) -> tuple[Any, int]:
    text, index = s_and_end
    return _members(text, index, "]", lambda at: _scanned(scan_once, text, at))


def JSONObject(
    s_and_end: tuple[str, int], strict: bool, scan_once: Any, object_hook: Any, object_pairs_hook: Any, memo: Any = None
) -> tuple[Any, int]:
    text, index = s_and_end

    def pair(at: int) -> Any:
        if not text.startswith('"', at):
            raise JSONDecodeError("Expecting property name enclosed in double quotes", text, at)
        key, at = scanstring(text, at + 1, strict)
        if not text.startswith(":", at := _skip_space(text, at)):
            raise JSONDecodeError("Expecting ':' delimiter", text, at)
        value, at = _scanned(scan_once, text, _skip_space(text, at + 1))
        return (key, value), at

    pairs, index = _members(text, index, "}", pair)
    return object_pairs_hook(pairs) if object_pairs_hook else (object_hook or dict)(dict(pairs)), index


class JSONDecoder:
    """Reads JSON text, passing objects, numbers and constants through the given hooks."""

    # As in CPython, these three are used only by a scanner that json.scanner.py_make_scanner makes.
    parse_object, parse_array, parse_string = map(staticmethod, (JSONObject, JSONArray, scanstring))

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

    def scan_once(self, s: str, idx: int) -> Any:
        return scan(s, idx, *self._settings)

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        """Return the value that starts at idx, and the index after it. Any text may follow."""
        return _scanned(self.scan_once, s, idx)

    def decode(self, s: str) -> Any:
        """Return the one value that s holds."""
        if not isinstance(s, str):
            raise TypeError(f"the JSON object must be str, not {type(s).__name__}")
        value, after = self.raw_decode(s, idx=_skip_space(s, 0))
        if (rest := _skip_space(s, after)) < len(s):
            raise JSONDecodeError("Extra data", s, rest)
        return value
