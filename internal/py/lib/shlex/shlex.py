"""Split and quote text as a Unix shell does."""

import _shlex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TextIO

__all__ = ["shlex", "split", "quote", "join"]

_WORD = "abcdfeghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ACCENTED = "".join([chr(code) for code in (*range(0xDF, 0x100), *range(0xC0, 0xDF)) if code & 0x1F != 0x17])


def _as_stream(source: str | TextIO) -> TextIO:
    import io

    return io.StringIO(source) if isinstance(source, str) else source


class shlex:
    """A tokenizer whose character classes are attributes."""

    def __init__(
        self,
        instream: str | TextIO | None = None,
        infile: str | None = None,
        posix: bool = False,
        punctuation_chars: bool | str = False,
    ) -> None:
        if instream is None:
            import sys

            instream, infile = sys.stdin, None
        self.instream, self.infile, self.lineno = _as_stream(instream), infile, 1
        self.posix = posix
        self.eof = None if posix else ""
        self.whitespace, self.whitespace_split, self.commenters = " \t\r\n", False, "#"
        self.quotes, self.escape, self.escapedquotes = "'\"", "\\", '"'
        self.wordchars = _WORD + _ACCENTED if posix else _WORD
        self._operators = "();<>|&" if punctuation_chars is True else punctuation_chars or ""
        if self._operators:
            self.wordchars = "".join([char for char in self.wordchars + "~-./*?=" if char not in self._operators])
        self.source: str | None = None
        self.debug, self.token = 0, ""
        self._unread = ""
        self._pushed: list[str | None] = []
        self._suspended: list[tuple[TextIO, str | None, int]] = []

    @property
    def punctuation_chars(self) -> str:
        return self._operators

    def __iter__(self) -> shlex:
        return self

    def __next__(self) -> Any:
        if (token := self.get_token()) == self.eof:
            raise StopIteration
        return token

    def push_token(self, tok: str | None) -> None:
        """Make tok the next token."""
        self._pushed.append(tok)

    def push_source(self, newstream: str | TextIO, newfile: str | None = None) -> None:
        """Read from another stream until it ends."""
        self._suspended.append((self.instream, self.infile, self.lineno))
        self.instream, self.infile, self.lineno = _as_stream(newstream), newfile, 1

    def pop_source(self) -> None:
        """Close the current stream and return to the one before."""
        self.instream.close()
        self.instream, self.infile, self.lineno = self._suspended.pop()

    def sourcehook(self, newfile: str) -> tuple[str, TextIO] | None:
        """Open the file that follows the source keyword, relative to the current one."""
        name = newfile[1:-1] if newfile.startswith('"') else newfile
        if isinstance(self.infile, str) and not name.startswith("/"):
            name = self.infile[: self.infile.rfind("/") + 1] + name
        return name, open(name)

    def error_leader(self, infile: str | None = None, lineno: int | None = None) -> str:
        """Return the start of an error message that names the current place."""
        return f'"{self.infile if infile is None else infile}", line {self.lineno if lineno is None else lineno}: '

    def get_token(self) -> str | None:
        """Return the next token, or eof."""
        while not self._pushed:
            token = self.read_token()
            if self.source is not None and token == self.source:
                if opened := self.sourcehook(self.read_token() or ""):
                    self.push_source(opened[1], opened[0])
            elif token == self.eof and self._suspended:
                self.pop_source()
            else:
                return token
        return self._pushed.pop()

    def read_token(self) -> str | None:
        """Return the next token of the current stream, whatever has been pushed."""
        self.token = ""
        while char := self._read():
            if char in self.whitespace:
                continue
            if char in self.commenters:
                self._skip_comment()
            elif char in self._operators and not self._escapes(char) and char not in self.wordchars:
                return self._read_operator(char)
            elif not self.posix and char in self.quotes and char not in self.wordchars:
                self.token = char
                self._read_quoted(char)
                return self.token + char
            elif self._escapes(char) or char in self.wordchars or char in self.quotes or self.whitespace_split:
                return self._read_word(char)
            else:
                return char
        return self.eof

    def _read(self) -> str:
        char, self._unread = self._unread or self.instream.read(1), ""
        self.lineno += char == "\n"
        return char

    def _skip_comment(self) -> None:
        self.instream.readline()
        self.lineno += 1

    def _escapes(self, char: str) -> bool:
        return self.posix and char in self.escape

    def _read_escaped(self) -> str:
        if char := self._read():
            return char
        raise ValueError("No escaped character")

    def _read_quoted(self, quote: str) -> None:
        while (char := self._read()) != quote:
            if not char:
                raise ValueError("No closing quotation")
            if self._escapes(char) and quote in self.escapedquotes:
                escaped = self._read_escaped()
                char = escaped if escaped in (char, quote) else char + escaped
            self.token += char

    def _next_in_token(self) -> str:
        """Return the next character, or "" if whitespace or a comment ends the token."""
        while (char := self._read()) and char not in self.whitespace:
            if char not in self.commenters:
                return char
            self._skip_comment()
            if self.posix:
                break
        return ""

    def _read_operator(self, char: str) -> str:
        while char and char in self._operators:
            self.token += char
            char = self._next_in_token()
        self._unread = char
        return self.token

    def _read_word(self, char: str) -> str:
        while char:
            if self.posix and char in self.quotes:
                self._read_quoted(char)
            elif self._escapes(char):
                self.token += self._read_escaped()
            elif char in self.wordchars or char in self.quotes or self.whitespace_split and char not in self._operators:
                self.token += char
            else:
                if self._operators:
                    self._unread = char
                else:
                    self.push_token(char)
                break
            char = self._next_in_token()
        return self.token


def split(s: str, comments: bool = False, posix: bool = True) -> list[str]:
    """Split a command line into its words."""
    if s is None:
        raise ValueError("s argument must not be None")
    if posix and isinstance(s, str):
        return _shlex.split(s, bool(comments))
    lexer = shlex(s, posix=posix)
    lexer.whitespace_split, lexer.commenters = True, "#" if comments else ""
    return list(lexer)


def quote(s: str) -> str:
    """Return s as one word of a command line."""
    if s and not isinstance(s, str):
        raise TypeError(f"expected string object, got {type(s).__name__!r}")
    return _shlex.quote(s or "")


def join(split_command: Iterable[str]) -> str:
    """Make a command line of words."""
    return " ".join(map(quote, split_command))
