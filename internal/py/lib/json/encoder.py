"""The JSON encoder as a class, for subclassing."""

from _json_codec import encode as _encode
from _json_codec import encode_basestring, encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

INFINITY = float("inf")
py_encode_basestring = c_encode_basestring = encode_basestring
py_encode_basestring_ascii = c_encode_basestring_ascii = encode_basestring_ascii


class JSONEncoder:
    """Writes values as JSON text. Override default() to support more types."""

    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable[[Any], Any] | None = None,
    ) -> None:
        self.skipkeys, self.ensure_ascii, self.check_circular = skipkeys, ensure_ascii, check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        if separators is None and indent is not None:
            separators = (",", self.key_separator)
        if separators is not None:
            self.item_separator, self.key_separator = separators
        if default is not None:
            vars(self)["default"] = default

    def default(self, o: Any) -> Any:
        """Return a stand-in for a value that JSON has no form for, or raise TypeError."""
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def iterencode(self, o: Any, _one_shot: bool = False) -> Iterator[str]:
        """Yield the JSON text of o."""
        flags = (self.skipkeys, self.ensure_ascii, self.check_circular, self.allow_nan)
        yield _encode(o, *flags, self.indent, (self.item_separator, self.key_separator), self.default, self.sort_keys)

    def encode(self, o: Any) -> str:
        """Return the JSON text of o."""
        return "".join(self.iterencode(o, _one_shot=True))
