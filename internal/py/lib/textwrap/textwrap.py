"""Wrap, shorten, indent and dedent text."""

import _textwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["TextWrapper", "wrap", "fill", "dedent", "indent", "shorten"]


def _ends_sentence(word: str) -> bool:
    if word.endswith(("'", '"')):
        word = word[:-1]
    return len(word) > 1 and word[-1] in ".!?" and "a" <= word[-2] <= "z"


class TextWrapper:
    """The options of wrap and fill, as attributes."""

    unicode_whitespace_trans = str.maketrans("\t\n\x0b\x0c\r ", " " * 6)

    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width, self.max_lines, self.placeholder = width, max_lines, placeholder
        self.initial_indent, self.subsequent_indent = initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize = expand_tabs, tabsize
        self.replace_whitespace, self.drop_whitespace = replace_whitespace, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens
        self.fix_sentence_endings = fix_sentence_endings

    def fill(self, text: str) -> str:
        """Return the wrapped text as one string."""
        return "\n".join(self.wrap(text))

    def wrap(self, text: str) -> list[str]:
        """Return the lines of the wrapped text, without line ends."""
        chunks = self._split_chunks(text)
        if self.fix_sentence_endings:
            self._fix_sentence_endings(chunks)
        return self._wrap_chunks(chunks)

    # Packages such as click and tabulate override these steps, so they have CPython's names and arguments.

    def _munge_whitespace(self, text: str) -> str:
        text = text.expandtabs(self.tabsize) if self.expand_tabs else text
        return text.translate(self.unicode_whitespace_trans) if self.replace_whitespace else text

    def _split_chunks(self, text: str) -> list[str]:
        return self._split(self._munge_whitespace(text))

    def _fix_sentence_endings(self, chunks: list[str]) -> None:
        for i in range(1, len(chunks)):
            if chunks[i] == " " and _ends_sentence(chunks[i - 1]):
                chunks[i] = "  "

    def _wrap_chunks(self, chunks: list[str]) -> list[str]:
        self._check_width()
        return self._lay_out(chunks[::-1])

    def _handle_long_word(self, reversed_chunks: list[str], cur_line: list[str], cur_len: int, width: int) -> None:
        size = width - cur_len if width >= 1 else 1
        if self.break_long_words and size > 0:
            word = reversed_chunks.pop()
            if self.break_on_hyphens and len(word) > size:
                stem = word[:size].rpartition("-")[0]
                if stem.strip("-"):
                    size = len(stem) + 1
            cur_line.append(word[:size])
            if len(word) > size or width == 0:
                reversed_chunks.append(word[size:])
        elif not cur_line:
            cur_line.append(reversed_chunks.pop())

    def _split(self, text: str) -> list[str]:
        if (pattern := getattr(self, "wordsep_re" if self.break_on_hyphens else "wordsep_simple_re", None)) is not None:
            return [chunk for chunk in pattern.split(text) if chunk]
        return _textwrap.chunks(text, self.break_on_hyphens)

    def _check_width(self) -> None:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")

    def _is_dropped(self, chunk: str) -> bool:
        return self.drop_whitespace and not chunk.strip()

    def _breaks_evenly(self, word: str) -> bool:
        """Tell whether a long word can be cut into lines at once. Line by line, its rest is copied each time."""
        is_plain = type(self) is TextWrapper and self.break_long_words and self.max_lines is None
        return is_plain and not (self.break_on_hyphens and "-" in word) and word.split() == [word]

    def _lay_out(self, stack: list[str]) -> list[str]:
        lines: list[str] = []
        while stack:
            margin = self.subsequent_indent if lines else self.initial_indent
            room = self.width - len(margin)
            if lines and self._is_dropped(stack[-1]):
                stack.pop()
            if lines and stack and len(stack[-1]) > room > 0 and self._breaks_evenly(word := stack[-1]):
                whole = (len(word) - 1) // room * room
                lines += [margin + word[start : start + room] for start in range(0, whole, room)]
                stack[-1] = word[whole:]
            taken = self._take_line(stack, room)
            if not taken:
                continue
            body = "".join(taken)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                finished = not stack or len(stack) == 1 and self._is_dropped(stack[0])
                if not finished or len(body) > room:
                    return self._cut_short(lines, margin, taken)
            lines.append(margin + body)
        return lines

    def _take_line(self, stack: list[str], room: int) -> list[str]:
        taken: list[str] = []
        used = _textwrap.take_fitting(stack, taken, room)
        if stack and len(stack[-1]) > room:
            self._handle_long_word(stack, taken, used, room)
        if taken and self._is_dropped(taken[-1]):
            taken.pop()
        return taken

    def _cut_short(self, lines: list[str], margin: str, taken: list[str]) -> list[str]:
        """End the text with the placeholder, after the last word that leaves room for it."""
        room = self.width - len(self.placeholder)
        length = len(margin) + sum(map(len, taken))
        while taken and (length > room or not taken[-1].strip()):
            length -= len(taken.pop())
        if taken:
            return [*lines, margin + "".join(taken) + self.placeholder]
        if lines and len(lines[-1].rstrip()) <= room:
            return [*lines[:-1], lines[-1].rstrip() + self.placeholder]
        return [*lines, margin + self.placeholder.lstrip()]


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    """Break a paragraph into lines. The keywords are TextWrapper's."""
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    """Like wrap, but return one string."""
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    """Collapse whitespace, and drop words from the end until the text fits."""
    return TextWrapper(width, max_lines=1, **kwargs).fill(" ".join(text.split()))


def dedent(text: str) -> str:
    """Remove the indentation that all lines share, and empty the blank ones."""
    if not isinstance(text, str):
        raise TypeError(f"expected str object, not {type(text).__qualname__!r}")
    return _textwrap.dedent(text)


def indent(text: str, prefix: str, predicate: Callable[[str], object] | None = None) -> str:
    """Put prefix before each line that predicate accepts; by default, each that is not blank."""
    if predicate is None and type(text) is str is type(prefix):
        return _textwrap.indent(text, prefix)
    accepts = str.strip if predicate is None else predicate
    return "".join([prefix + line if accepts(line) else line for line in text.splitlines(True)])
