"""Splits Python source into tokens, a line at a time."""

import re
import token
from tokenize import Number, TokenError, TokenInfo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BLANK = re.compile(r"[ \t\f]*")
_OPERATOR = "|".join(map(re.escape, sorted(token.EXACT_TOKEN_TYPES, key=len, reverse=True)))
_TOKEN = re.compile(
    r"[ \t\f]*(?:(?P<quote>(?i:[bft]r|r[bft]|[rbftu])?(?:'''|\"\"\"|['\"]))"
    rf"|(?P<NUMBER>0[0-9_]*[0-9](?![0-9_.eEjJ])|{Number})|(?P<NAME>[\w\x80-\U0010ffff]+)|(?P<COMMENT>#[^\r\n]*)"
    rf"|(?P<end>\r?\n|\Z)|(?P<joint>\\\r?(?:\n|\Z))|(?P<OP><>|{_OPERATOR}|[^\\]))"
)
_MARKS = re.compile(r"(?s)\\N\{|\\\r\n|\\[^{}]|[{}\n'\"]")


class Scanner:
    def __init__(self, readline: Any) -> None:
        self.readline, self.line, self.row, self.column = readline, "", 0, 0
        self.depth = 0

    def advance(self) -> bool:
        try:
            self.line = self.readline()
        except StopIteration:
            self.line = ""
        self.row, self.column = self.row + 1, 0
        return bool(self.line)

    def take(self, kind: int, end: int) -> Any:
        start, self.column = self.column, end
        return TokenInfo(kind, self.line[start:end], (self.row, start), (self.row, end), self.line)

    def tokens(self) -> Any:
        indents = [0]
        while self.advance():
            margin = _BLANK.match(self.line)[0]  # type: ignore[index]
            if self.line[len(margin) : len(margin) + 1] in "#\r\n":
                yield from self.code(token.NL)
                continue
            width = len(margin.rpartition("\f")[2].expandtabs())
            if width > indents[-1]:
                indents.append(width)
                yield self.take(token.INDENT, len(margin))
            elif width not in indents:
                text = self.line.rstrip("\n")
                place = "<string>", self.row, len(text) + 1, text
                raise IndentationError("unindent does not match any outer indentation level", place)
            self.column = len(margin)
            while width < indents[-1]:
                indents.pop()
                yield self.take(token.DEDENT, self.column)
            yield from self.code(token.NEWLINE)
        for _ in indents[1:]:
            yield self.take(token.DEDENT, 0)
        yield self.take(token.ENDMARKER, 0)

    def code(self, ending: int | None) -> Any:
        """Yield the rest of a logical line, or with no ending the expression of an f-string's field."""
        floor = self.depth
        while True:
            found = _TOKEN.match(self.line, self.column)
            if found is None:
                place = self.row, len(self.line)
                raise TokenError("unexpected character after line continuation character", place)
            kind: Any = found.lastgroup
            self.column, text = found.start(kind), found[kind]
            if kind == "quote":
                yield from self.string(text)
            elif kind in ("end", "joint"):
                is_last = kind == "end" and ending is not None and not self.depth
                if is_last and ending == token.NEWLINE and not text:
                    yield self.take(token.NEWLINE, self.column)._replace(end=(self.row, self.column + 1))
                elif kind == "end":
                    yield self.take(ending if is_last and ending else token.NL, found.end())
                if is_last:
                    return
                if not self.advance():
                    raise TokenError("unexpected EOF in multi-line statement", (self.row - 1, 0))
            elif ending is None and self.depth == floor and text[0] in ":}":
                return
            else:
                self.depth = max(self.depth + (text in "([{") - (text in ")]}"), 0)
                yield self.take(getattr(token, kind), found.end())

    def text_until(self, kind: int, quote: str, opened: Any, raw: bool = False, in_spec: bool = False) -> Any:
        """Return a token of the text up to a closing quote, or in an f-string up to a brace."""
        start, lines, position, in_name = (self.row, self.column), [self.line], self.column, False
        while True:
            found = _MARKS.search(self.line, position)
            mark = found[0] if found else ""
            if mark == "\n" and len(quote) == 1 or not found and not self.advance():
                raise self.unterminated(kind, quote, opened)
            if not found:
                lines.append(self.line)
                position = 0
                continue
            end, position = found.start(), found.end()
            if kind == token.STRING:
                if self.line.startswith(quote, end):
                    end += len(quote)
                    break
            elif mark == "\\N{":
                in_name, position = not raw, position - raw
            elif mark == "}" and in_name:
                end = position
                break
            elif mark in "{}" or self.line.startswith(quote, end):
                break
        is_doubled = mark in "{}" and not in_spec and not in_name and self.line.startswith(mark * 2, end)
        end += is_doubled
        self.column = end + is_doubled
        whole = "".join(lines)
        made = TokenInfo(kind, whole[start[1] : len(whole) - len(self.line) + end], start, (self.row, end), whole)
        return made, is_doubled or in_name

    def unterminated(self, kind: int, quote: str, opened: Any) -> Exception:
        place = opened[0], opened[1] + 1
        if kind == token.STRING and len(quote) == 3:
            return TokenError("EOF in multi-line string", place)
        name = "triple-quoted " * (len(quote) == 3) + ("string" if kind == token.STRING else "f-string")
        return TokenError(f"unterminated {name} literal (detected at line {self.row - (not self.line)})", place)

    def string(self, opener: str) -> Any:
        prefix, opened = opener.rstrip("'\"").lower(), (self.row, self.column)
        quote = opener[len(prefix) :]
        if "f" in prefix or "t" in prefix:
            first = token.FSTRING_START if "f" in prefix else token.TSTRING_START
            yield self.take(first, self.column + len(opener))
            yield from self.pieces(first + 1, quote, opened, "r" in prefix, False)
            yield self.take(first + 2, self.column + len(quote))
        else:
            self.column += len(opener)
            body = self.text_until(token.STRING, quote, opened)[0]
            yield body._replace(string=opener + body.string, start=opened)

    def pieces(self, kind: int, quote: str, opened: Any, raw: bool, in_spec: bool) -> Any:
        """Yield the texts and fields of an f-string, or of a field's format."""
        while True:
            text, goes_on = self.text_until(kind, quote, opened, raw, in_spec)
            following = "" if goes_on else self.line[self.column]
            if text.string or in_spec and following == "}":
                yield text
            if following == "{":
                yield from self.field(kind, quote, opened, raw)
            elif following and in_spec != (following == "}"):
                problem = "expecting '}'" if in_spec else "single '}' is not allowed"
                raise TokenError(f"f-string: {problem}", (self.row, self.column + 1))
            elif following:
                return

    def field(self, kind: int, quote: str, opened: Any, raw: bool) -> Any:
        yield self.take(token.OP, self.column + 1)
        yield from self.code(None)
        if self.line[self.column] == ":":
            yield self.take(token.OP, self.column + 1)
            yield from self.pieces(kind, quote, opened, raw, True)
        yield self.take(token.OP, self.column + 1)
