"""Read TOML 1.0."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ("loads", "load", "TOMLDecodeError")

_CONTROLS = r"\0-\x08\x0b-\x1f\x7f"
_blanks = re.compile(r"[ \t]*").match
_comment = re.compile(rf"[ \t]*(?:#[^\n{_CONTROLS}]*)?").match
_bare_key = re.compile(r"[-\w]+", re.A).match
_plain = re.compile(rf"""[^"'\\\n{_CONTROLS}]*""").match
_number = re.compile(
    r"0x[\da-fA-F](?:_?[\da-fA-F])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*"
    r"|[-+]?(?:(inf|nan)|(?:0|[1-9](?:_?\d)*)((?:\.\d(?:_?\d)*)?(?:[eE][-+]?\d(?:_?\d)*)?))",
    re.A,
).match
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"{_CLOCK}:[0-5]\d(?:\.\d+)?"
_MOMENT = rf"(?a)({_TIME})|\d{{4}}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])([Tt ]{_TIME}(?:[Zz]|[-+]{_CLOCK})?)?"
_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}

# How a table or array came to be, which decides what may add to it. A table only named on the way to another has none.
_BY_HEADER, _BY_DOTTED_KEY, _AS_VALUE = range(3)


class TOMLDecodeError(ValueError):
    """A document is not valid TOML; msg, doc, pos, lineno and colno say how and where."""

    def __init__(self, msg: str = "", doc: str | None = None, pos: int = 0) -> None:
        if doc is not None:
            self.msg, self.doc, self.pos = msg, doc, pos
            self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
            msg += f" (at line {self.lineno}, column {self.colno})" if pos < len(doc) else " (at end of document)"
        super().__init__(msg)


class _Reader:
    def __init__(self, text: str, parse_float: Any) -> None:
        self.text, self.at, self.parse_float = text, 0, parse_float
        self.origins: dict[int, int] = {}

    def error(self, message: str) -> TOMLDecodeError:
        return TOMLDecodeError(message, self.text, self.at)

    def take(self, expected: str) -> bool:
        if found := self.text.startswith(expected, self.at):
            self.at += len(expected)
        return found

    def scan(self, match: Any) -> Any:
        if found := match(self.text, self.at):
            self.at = found.end()
        return found

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def skip_line_end(self) -> bool:
        if "#" in self.scan(_comment)[0] and self.peek() not in "\n":
            raise self.error(f"Found invalid character {self.peek()!r}")
        return self.take("\n")

    def skip_lines(self) -> None:
        while self.skip_line_end():
            pass

    def document(self) -> dict[str, Any]:
        root: dict[str, Any] = {}
        table, path = root, ()
        self.skip_lines()
        while self.peek():
            if self.take("["):
                table, path = self.header(root)
            elif self.peek() in "\"'" or _bare_key(self.peek()):
                self.assign(table, path)
            else:
                raise self.error("Invalid statement")
            if not self.skip_line_end() and self.peek():
                raise self.error("Expected newline or end of document after a statement")
            self.skip_lines()
        return root

    def key(self) -> tuple[str, ...]:
        parts: list[str] = []
        while not parts or self.take("."):
            self.scan(_blanks)
            if found := self.scan(_bare_key):
                parts.append(found[0])
            elif self.peek() in ('"', "'"):
                parts.append(self.string(self.peek()))
            else:
                raise self.error("Invalid initial character for a key part")
            self.scan(_blanks)
        return tuple(parts)

    def header(self, table: Any) -> Any:
        repeated = self.take("[")
        path = self.key()
        for depth, name in enumerate(path, 1):
            last, new = depth == len(path), name not in table
            table = table.setdefault(name, [] if last and repeated else {})
            origin = self.origins.get(id(table))
            if origin == _AS_VALUE and repeated:
                raise self.error(f"Cannot mutate immutable namespace {path}")
            if origin == _AS_VALUE or last and not repeated and origin is not None:
                raise self.error(f"Cannot declare {path} twice")
            if not isinstance(table, list if last and repeated else (dict, list)):
                raise self.error("Cannot overwrite a value")
            if last and (new or not repeated):
                self.origins[id(table)] = _BY_HEADER
            if isinstance(table, list):
                table += [{}] if last else []
                table = table[-1]
        if not self.take("]]" if repeated else "]"):
            closer = "']]' at the end of an array" if repeated else "']' at the end of a table"
            raise self.error(f"Expected {closer} declaration")
        return table, path

    def assign(self, table: Any, path: Any) -> None:
        """Read key = value into a table, whose path is None if it is inline."""
        key = self.key()
        if not self.take("="):
            raise self.error("Expected '=' after a key in a key/value pair")
        self.scan(_blanks)
        value = self.value()
        for depth, name in enumerate(key[:-1], 1):
            table = table.setdefault(name, {})
            origin = self.origins.get(id(table))
            if origin == _AS_VALUE:
                raise self.error(f"Cannot mutate immutable namespace {key if path is None else path + key[:-1]}")
            if origin == _BY_HEADER:
                raise self.error(f"Cannot redefine namespace {path + key[:depth]}")
            if not isinstance(table, dict):
                raise self.error("Cannot overwrite a value")
            self.origins[id(table)] = _BY_DOTTED_KEY
        if key[-1] in table:
            raise self.error(f"Duplicate inline table key {key[-1]!r}" if path is None else "Cannot overwrite a value")
        table[key[-1]] = value
        if isinstance(value, (dict, list)):
            self.origins[id(value)] = _AS_VALUE

    def value(self) -> Any:
        if (first := self.peek()) in ('"', "'"):
            return self.string(first * 3 if self.text.startswith(first * 3, self.at) else first)
        if self.take("["):
            return self.array()
        if self.take("{"):
            return self.inline_table()
        if self.take("true") or self.take("false"):
            return first == "t"
        start = self.text[self.at : self.at + 5]
        if (start[2:3] == ":" or start[4:] == "-") and (found := re.compile(_MOMENT).match(self.text, self.at)):
            return self.moment(found)
        if not (found := self.scan(_number)):
            raise self.error("Invalid value")
        if not (found[1] or found[2]):
            return int(found[0], 0)
        if isinstance(number := self.parse_float(found[0]), (dict, list)):
            raise ValueError("parse_float must not return dicts or lists")
        return number

    def moment(self, found: Any) -> Any:
        from datetime import date, datetime, time

        try:
            value = (time if found[1] else datetime if found[2] else date).fromisoformat(found[0].upper())
        except ValueError as error:
            raise self.error("Invalid date or datetime") from error
        self.at = found.end()
        return value

    def array(self) -> list[Any]:
        items = []
        self.skip_lines()
        while not self.take("]"):
            items.append(self.value())
            self.skip_lines()
            if not self.take(",") and self.peek() != "]":
                raise self.error("Unclosed array")
            self.skip_lines()
        return items

    def inline_table(self) -> dict[str, Any]:
        table: dict[str, Any] = {}
        self.scan(_blanks)
        while not self.take("}"):
            if table and not self.take(","):
                raise self.error("Unclosed inline table")
            self.assign(table, None)
            self.scan(_blanks)
        return table

    def string(self, quote: str) -> str:
        multiline, literal, parts = len(quote) == 3, quote[0] == "'", []
        self.at += len(quote)
        if multiline:
            self.take("\n")
        while True:
            parts.append(self.scan(_plain)[0])
            if self.take(quote):
                return "".join(parts) + quote[0] * (multiline and self.take(quote[0]) + self.take(quote[0]))
            character = self.peek()
            if character == "\\" and not literal:
                parts.append(self.escape(multiline))
            elif character in ('"', "'", "\\") or character == "\n" and multiline:
                parts.append(character)
                self.at += 1
            elif not literal:
                raise self.error(f"Illegal character {character!r}" if character else "Unterminated string")
            elif self.text.find(quote, self.at) >= 0:
                raise self.error(f"Found invalid character {character!r}")
            else:
                raise TOMLDecodeError(f"Expected {quote!r}", self.text, len(self.text))

    def escape(self, multiline: bool) -> str:
        if multiline and self.scan(re.compile(r"\\[ \t]*\n[ \t\n]*").match):
            return ""
        letter = self.text[self.at + 1 : self.at + 2]
        self.at += 2
        if letter in _ESCAPES:
            return _ESCAPES[letter]
        if letter not in ("u", "U"):
            raise self.error("Unescaped '\\' in a string")
        if not (digits := self.scan(re.compile(f"[0-9a-fA-F]{{{4 if letter == 'u' else 8}}}").match)):
            raise self.error("Invalid hex value")
        if (number := int(digits[0], 16)) > 0x10FFFF or 0xD800 <= number < 0xE000:
            raise self.error("Escaped character is not a Unicode scalar value")
        return chr(number)


def loads(s: str, /, *, parse_float: Any = float) -> dict[str, Any]:
    """Parse TOML from a str."""
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not '{type(s).__qualname__}'")
    return _Reader(s.replace("\r\n", "\n"), parse_float).document()


def load(fp: Any, /, *, parse_float: Any = float) -> dict[str, Any]:
    """Parse TOML from a binary file."""
    if isinstance(content := fp.read(), str):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(content.decode(), parse_float=parse_float)
