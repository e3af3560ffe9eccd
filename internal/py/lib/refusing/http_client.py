"""The names of http.client, and its reading of headers. No connection can be made."""

import re
import socket
from email.message import Message
from http import HTTPStatus

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_names = globals()
_names.update(HTTPStatus.__members__)
responses = {status: status.phrase for status in HTTPStatus}
HTTP_PORT, HTTPS_PORT = 80, 443
_MAXLINE, _MAXHEADERS = 65536, 100
_CS_IDLE, _CS_REQ_STARTED, _CS_REQ_SENT = "Idle", "Request-started", "Request-sent"
_is_legal_header_name = re.compile(rb"[^\s:][^\r\n:]*").fullmatch


class HTTPException(Exception):
    """The base of this module's errors."""


error = HTTPException
_refusal.errors(
    _names,
    HTTPException,
    """BadStatusLine ImproperConnectionState InvalidURL LineTooLong NotConnected UnimplementedFileMode UnknownProtocol
    UnknownTransferEncoding""",
)
_refusal.errors(_names, _names["ImproperConnectionState"], "CannotSendHeader CannotSendRequest ResponseNotReady")
RemoteDisconnected = type("RemoteDisconnected", (ConnectionResetError, _names["BadStatusLine"]), {})


class IncompleteRead(HTTPException):
    def __init__(self, partial: bytes, expected: int | None = None) -> None:
        self.args, self.partial, self.expected = (partial,), partial, expected


class HTTPMessage(Message):
    """The headers of a request or a response."""


def parse_headers(fp: Any, _class: Any = HTTPMessage) -> Any:
    """Read headers from a binary file, up to the empty line."""
    from email.parser import Parser

    lines = []
    while (line := fp.readline()) not in (b"\r\n", b"\n", b""):
        lines.append(line)
    return Parser(_class).parsestr(b"".join(lines).decode("latin-1"))


_refusal.classes(_names, _refusal.NETWORK, "HTTPResponse")


class HTTPConnection:
    default_port, response_class, debuglevel, auto_open = HTTP_PORT, _names["HTTPResponse"], 0, 1
    _http_vsn, _http_vsn_str = 11, "HTTP/1.1"
    sock = _tunnel_host = _tunnel_port = None

    def __init__(
        self,
        host: str,
        port: int | None = None,
        timeout: Any = socket._GLOBAL_DEFAULT_TIMEOUT,  # type: ignore[attr-defined]
        source_address: Any = None,
        blocksize: int = 8192,
        **tls: Any,
    ) -> None:
        self.host, self.port, self.timeout = host, port or self.default_port, timeout
        self.source_address, self.blocksize = source_address, blocksize

    def set_debuglevel(self, level: int) -> None:
        self.debuglevel = level

    def close(self) -> None:
        """Nothing is open."""


class HTTPSConnection(HTTPConnection):
    default_port = HTTPS_PORT


for _method in "connect request putrequest putheader endheaders send getresponse set_tunnel".split():
    setattr(HTTPConnection, _method, _refusal.function(__name__, f"HTTPConnection.{_method}", _refusal.NETWORK))
