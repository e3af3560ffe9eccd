"""Python source as tokens, and tokens as source."""

import re
import token
from builtins import open as _builtin_open
from codecs import BOM_UTF8, lookup
from collections import namedtuple
from io import TextIOWrapper
from token import *  # noqa: F403

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = "tokenize generate_tokens detect_encoding untokenize TokenInfo open TokenError".split()
__all__ += token.__all__

cookie_re = re.compile(rb"^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)
blank_re = re.compile(rb"^[ \t\f]*(?:[#\r\n]|$)", re.ASCII)

# Packages build their own patterns from these.
Whitespace, Comment, Name = r"[ \f\t]*", r"#[^\r\n]*", r"\w+"
_DIGITS = r"[0-9](?:_?[0-9])*"
Intnumber = r"(?:0[xX](?:_?[0-9a-fA-F])+|0[bB](?:_?[01])+|0[oO](?:_?[0-7])+|[1-9](?:_?[0-9])*|0(?:_?0)*)"
Exponent = rf"[eE][-+]?{_DIGITS}"
Floatnumber = rf"(?:(?:{_DIGITS}\.(?:{_DIGITS})?|\.{_DIGITS})(?:{Exponent})?|{_DIGITS}{Exponent})"
Imagnumber = rf"(?:{Floatnumber}|{_DIGITS})[jJ]"
Number = f"(?:{Imagnumber}|{Floatnumber}|{Intnumber})"


class TokenError(Exception):
    """The source ends inside a string or a bracket."""


class TokenInfo(namedtuple("TokenInfo", "type string start end line")):
    def __repr__(self) -> str:
        rest = f"string={self.string!r}, start={self.start!r}, end={self.end!r}, line={self.line!r}"
        return f"TokenInfo(type={self.type} ({token.tok_name[self.type]}), {rest})"

    @property
    def exact_type(self) -> int:
        return token.EXACT_TOKEN_TYPES.get(self.string, self.type) if self.type == token.OP else self.type


def _declared_encoding(line: bytes) -> str | None:
    if not (found := cookie_re.match(line)):
        return None
    name = found[1].decode()
    spelling = name.lower().replace("_", "-") + "-"
    if spelling.startswith("utf-8-"):
        return "utf-8"
    if spelling.startswith(("latin-1-", "iso-8859-1-", "iso-latin-1-")):
        return "iso-8859-1"
    try:
        lookup(name)
    except LookupError:
        raise SyntaxError(f"unknown encoding: {name}") from None
    return name


def detect_encoding(readline: Any) -> tuple[str, list[bytes]]:
    """Return the encoding of a source, and the lines that were read to find it."""
    source = iter(readline, b"")
    first = next(source, b"")
    lines = [first.removeprefix(BOM_UTF8)]
    declared = _declared_encoding(lines[0])
    if lines[0] and not declared and blank_re.match(lines[0]):
        lines.append(next(source, b""))
        declared = _declared_encoding(lines[1])
    encoding = declared or "utf-8"
    try:
        b"".join(lines).decode(encoding)
    except UnicodeDecodeError:
        raise SyntaxError("invalid or missing encoding declaration") from None
    if first.startswith(BOM_UTF8):
        if encoding != "utf-8":
            raise SyntaxError("encoding problem: utf-8")
        encoding = "utf-8-sig"
    return encoding, list(filter(None, lines))


def open(filename: Any) -> Any:
    """Open a source file as text, in the encoding that it declares."""
    file = _builtin_open(filename, "rb")
    try:
        encoding = detect_encoding(file.readline)[0]
        file.seek(0)
        return TextIOWrapper(file, encoding, line_buffering=True)
    except BaseException:
        file.close()
        raise


def generate_tokens(readline: Any) -> Any:
    """Yield the tokens of a source whose lines are strs."""
    from _token_scanner import Scanner

    return Scanner(readline).tokens()


def tokenize(readline: Any) -> Any:
    """Yield the encoding and then the tokens of a source whose lines are bytes."""
    encoding, read = detect_encoding(readline)
    encoding = encoding.replace("utf-8-sig", "utf-8")
    yield TokenInfo(token.ENCODING, encoding, (0, 0), (0, 0), "")
    yield from generate_tokens(lambda: (read.pop(0) if read else readline()).decode(encoding))


_MIDDLES = token.FSTRING_MIDDLE, token.TSTRING_MIDDLE
_STARTS, _ENDS = (token.FSTRING_START, token.TSTRING_START), (token.FSTRING_END, token.TSTRING_END)


def _spelt(kind: int, text: str) -> str:
    if kind not in _MIDDLES:
        return text
    return re.sub(r"(\\\\|\\N\{[^}]*\})|[{}]", lambda found: found[1] or found[0] * 2, text)


def _at_positions(tokens: list[Any]) -> str:
    out, (row, column), previous = [], (1, 0), ""  # type: ignore[var-annotated]
    for kind, text, start, end, line in tokens:
        if kind in (token.INDENT, token.DEDENT, token.ENDMARKER):
            continue
        if start < (row, column):
            raise ValueError(f"start ({start[0]},{start[1]}) precedes previous end ({row},{column})")
        if start[0] > row:
            kept = previous.rstrip("\r\n").removesuffix("\\")
            joint = "\\\r\n" if previous.endswith("\r\n") else "\\\n"
            out += kept[len(kept.rstrip()) :], joint * (start[0] - row)
            column = 0
        gap, spelt = line[column : start[1]], _spelt(kind, text)
        out += gap if gap.isspace() else " " * (start[1] - column), spelt
        row, column, previous = end[0], end[1], line
        if kind in (token.NEWLINE, token.NL):
            row, column = row + 1, 0
        elif kind in _MIDDLES:
            column += len(spelt.rpartition("\n")[2]) - len(text.rpartition("\n")[2])
    return "".join(out)


def _spaced(tokens: list[Any]) -> str:
    out, indents, starts_line, nesting, previous = [], [""], False, 0, (token.NL, "")
    for kind, text, *_ in tokens:
        if kind == token.INDENT:
            indents.append(text)
        elif kind == token.DEDENT:
            indents.pop()
        else:
            if starts_line and kind not in (token.NEWLINE, token.NL):
                out.append(indents[-1])
            touches = kind in (token.STRING, *_STARTS) and previous[0] in (token.STRING, *_ENDS)
            if touches or nesting and kind == previous[0] == token.OP and text == previous[1] in "{}":
                out.append(" ")
            out.append(_spelt(kind, text) + " " * (kind in (token.NAME, token.NUMBER)))
            nesting += (kind in _STARTS) - (kind in _ENDS)
            starts_line, previous = kind in (token.NEWLINE, token.NL), (kind, text)
    return "".join(out)


def untokenize(iterable: Any) -> Any:
    """Return source that gives these tokens: bytes if the first names an encoding, and otherwise a str."""
    tokens = list(iterable)
    encoding = tokens.pop(0)[1] if tokens and tokens[0][0] == token.ENCODING else None
    placed = next((i for i, each in enumerate(tokens) if len(each) == 2), len(tokens))
    text = _at_positions(tokens[:placed]) + _spaced(tokens[placed:])
    return text.encode(encoding) if encoding else text
