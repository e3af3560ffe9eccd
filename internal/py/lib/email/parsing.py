"""Read mail messages."""

import re
from email.message import EmailMessage, Message
from email.policy import EmailPolicy, compat32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BytesFeedParser", "BytesHeaderParser", "BytesParser", "FeedParser", "HeaderParser", "Parser"]

_HEADER = re.compile(r"([!-9;-~]*):[ \t]*(.*(?:\n[ \t].*)*)\n?")


class Parser:
    """Makes messages of text."""

    _headers_only = False

    def __init__(self, _class: Any = None, *, policy: Any = compat32) -> None:
        self._class, self.policy = _class or (EmailMessage if isinstance(policy, EmailPolicy) else Message), policy

    def parse(self, fp: Any, headersonly: bool = False) -> Any:
        return self.parsestr(fp.read(), headersonly)

    def parsestr(self, text: str, headersonly: bool = False) -> Any:
        return self._read(text, headersonly or self._headers_only, "text/plain")

    def _read(self, text: str, headers_only: bool, default_type: str) -> Any:
        message: Any = self._class(policy=self.policy)
        message._default_type, position = default_type, 0
        if envelope := re.match(r"(From [^\r\n]*)\r?\n", text):
            message._unixfrom, position = envelope[1], envelope.end()
        while header := _HEADER.match(text, position):
            message.set_raw(header[1], header[2].strip("\r\n").lstrip())
            position = header.end()
        message._payload = body = re.sub(r"\A\r?\n", "", text[position:], count=1)
        if headers_only:
            return message
        if message.get_content_type() == "message/rfc822":
            message._payload = [self._read(body, False, "text/plain")]
        elif message.get_content_maintype() == "multipart" and (boundary := message.get_boundary()):
            mark = rf"(?:\A|\r?\n)--{re.escape(boundary)}"
            inside, *after = re.split(mark + r"--[ \t]*(?:\r?\n|\Z)", body, maxsplit=1)
            before, *parts = re.split(mark + r"[ \t]*\r?\n", inside)
            if parts:
                kind = "message/rfc822" if message.get_content_subtype() == "digest" else "text/plain"
                message.preamble, message.epilogue = before or None, after[0] if after else None
                message._payload = [self._read(part, False, kind) for part in parts]
        return message


class BytesParser(Parser):
    """Makes messages of bytes."""

    def parse(self, fp: Any, headersonly: bool = False) -> Any:
        return self.parsebytes(fp.read().replace(b"\r\n", b"\n"), headersonly)

    def parsebytes(self, text: bytes, headersonly: bool = False) -> Any:
        return self.parsestr(text.decode("ascii", "surrogateescape"), headersonly)


class HeaderParser(Parser):
    """A Parser that leaves the body as text."""

    _headers_only = True


class BytesHeaderParser(BytesParser):
    """A BytesParser that leaves the body as text."""

    _headers_only = True


class FeedParser:
    """Takes a message in pieces, and reads it at close."""

    def __init__(self, _factory: Any = None, *, policy: Any = compat32) -> None:
        self._parser, self._text = Parser(_factory, policy=policy), ""

    def feed(self, data: Any) -> None:
        self._text += data

    def close(self) -> Any:
        return self._parser.parsestr(self._text)


class BytesFeedParser(FeedParser):
    def feed(self, data: Any) -> None:
        self._text += data.decode("ascii", "surrogateescape")


def message_from_string(s: str, *args: Any, **options: Any) -> Any:
    return Parser(*args, **options).parsestr(s)


def message_from_bytes(s: bytes, *args: Any, **options: Any) -> Any:
    return BytesParser(*args, **options).parsebytes(s)


def message_from_file(fp: Any, *args: Any, **options: Any) -> Any:
    return Parser(*args, **options).parse(fp)


def message_from_binary_file(fp: Any, *args: Any, **options: Any) -> Any:
    return BytesParser(*args, **options).parse(fp)
