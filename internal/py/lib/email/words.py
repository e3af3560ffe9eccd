"""Text that is not ASCII in the headers of mail (RFC 2047)."""

import re
from binascii import a2b_base64, a2b_qp
from email.utils import _encoded_word, _sent_as  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Header", "decode_header", "make_header"]

_WORD = r"=\?([^?\s]*)\?([bBqQ])\?([^?]*)\?="


def decode_header(header: Any) -> list[tuple[Any, str | None]]:
    """Return the runs of a header as bytes with their charsets, or its text alone if it has no encoded word."""
    if isinstance(header, Header):
        return [(text.encode(_sent_as(charset)), charset) for text, charset in header._runs]
    if not re.search(_WORD, header):
        return [(header, None)]
    runs: list[tuple[Any, str | None]] = []
    for plain, charset, form, body in re.findall(
        rf"(?s)(.*?)(?:{_WORD}|\Z)", re.sub(r"\r?\n\s*", " ", header).lstrip()
    ):
        if plain and not (plain.isspace() and form):
            runs.append((plain.encode("raw-unicode-escape"), None))
        if form:
            data = a2b_base64(body + "==") if form in "bB" else a2b_qp(body, header=True)
            if runs and runs[-1][1] == charset.lower():
                data = runs.pop()[0] + data
            runs.append((data, charset.lower()))
    return runs


def _text(data: bytes, charset: str, errors: str = "replace") -> str:
    try:
        return data.decode(charset, errors)
    except LookupError:
        return data.decode("utf-8", "replace")


def _decoded(header: str) -> str:
    """Return a header's text on one line. Raw bytes in it are taken for UTF-8."""
    header = re.sub(r"[\r\n]", "", header).encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    runs = decode_header(header)
    return "".join(
        run if isinstance(run, str) else _text(run, charset or "raw-unicode-escape") for run, charset in runs
    )


def _encoded(text: str, charset: str = "utf-8", separator: str = " ", leeway: int = 0) -> str:
    """Return encoded words, of which none is longer than the 75 characters allowed."""
    words, start = [], 0
    for end in range(1, len(text) + 1):
        if end == len(text) or len(_encoded_word(text[start : end + 1], charset, leeway)) > 75:
            words.append(_encoded_word(text[start:end], charset, leeway))
            start = end
    return separator.join(words)


class Header:
    """A header's value as runs of text, each with a charset."""

    def __init__(self, s: Any = None, charset: str | None = None, *layout: Any, **named_layout: Any) -> None:
        self._charset = charset
        self._runs: list[tuple[str, str]] = []
        if s is not None:
            self.append(s)

    def append(self, s: Any, charset: str | None = None, errors: str = "strict") -> None:
        charset = (charset or self._charset or "us-ascii").lower()
        text = s if isinstance(s, str) else s.decode(charset, errors)
        self._runs.append((text, "utf-8" if charset == "us-ascii" and not text.isascii() else charset))

    def __str__(self) -> str:
        joined, was_plain = "", False
        for text, charset in self._runs:
            is_plain = charset == "us-ascii"
            touching = (text[:1] if is_plain else "x") + (joined[-1:] if was_plain else "x")
            if joined and (is_plain or was_plain) and not re.search(r"[\s()\\]", touching):
                joined += " "
            joined, was_plain = joined + text, is_plain
        return joined

    def __eq__(self, other: object) -> bool:
        return other == str(self)

    def encode(self, splitchars: str = "", maxlinelen: int | None = None, linesep: str = "\n") -> str:
        return " ".join(
            text.strip() if charset == "us-ascii" else _encoded(text, charset, linesep + " ")
            for text, charset in self._runs
        )


def make_header(decoded_seq: Any, *layout: Any, **named_layout: Any) -> Header:
    header = Header()
    for text, charset in decoded_seq:
        header.append(text, charset)
    return header
