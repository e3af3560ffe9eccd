"""Read TOML 1.0."""

import re

from _tomllib import parse as _parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ("loads", "load", "TOMLDecodeError")

_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"{_CLOCK}:[0-5]\d(?:\.\d+)?"
_MOMENT = rf"(?a)({_TIME})|\d{{4}}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])([Tt ]{_TIME}(?:[Zz]|[-+]{_CLOCK})?)?"


class TOMLDecodeError(ValueError):
    """A document is not valid TOML; msg, doc, pos, lineno and colno say how and where."""

    def __init__(self, msg: str = "", doc: str | None = None, pos: int = 0) -> None:
        if doc is not None:
            self.msg, self.doc, self.pos = msg, doc, pos
            self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
            msg += f" (at line {self.lineno}, column {self.colno})" if pos < len(doc) else " (at end of document)"
        super().__init__(msg)


def _read_moment(text: str, at: int) -> tuple[Any, int] | None:
    """Return the date or time that starts at a place, if one does, and the length of its text."""
    if not (found := re.compile(_MOMENT).match(text, at)):
        return None
    from datetime import date, datetime, time

    try:
        return (time if found[1] else datetime if found[2] else date).fromisoformat(found[0].upper()), len(found[0])
    except ValueError as error:
        raise TOMLDecodeError("Invalid date or datetime", text, at) from error


def loads(s: str, /, *, parse_float: Any = float) -> dict[str, Any]:
    """Parse TOML from a str."""
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not '{type(s).__qualname__}'")
    return _parse(s.replace("\r\n", "\n"), parse_float, TOMLDecodeError)


def load(fp: Any, /, *, parse_float: Any = float) -> dict[str, Any]:
    """Parse TOML from a binary file."""
    if isinstance(content := fp.read(), str):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(content.decode(), parse_float=parse_float)
