"""The classes around connections, which packages subclass or name in annotations. Nothing can be connected."""

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "asyncio"


def _ignore(self: Any, *args: Any) -> None:
    pass


class BaseProtocol:
    __slots__ = ()
    connection_made = connection_lost = pause_writing = resume_writing = _ignore


class Protocol(BaseProtocol):
    __slots__ = ()
    data_received = eof_received = _ignore


class BufferedProtocol(BaseProtocol):
    __slots__ = ()
    get_buffer = buffer_updated = eof_received = _ignore


class DatagramProtocol(BaseProtocol):
    __slots__ = ()
    datagram_received = error_received = _ignore


class SubprocessProtocol(BaseProtocol):
    __slots__ = ()
    pipe_data_received = pipe_connection_lost = process_exited = _ignore


class IncompleteReadError(EOFError):
    def __init__(self, partial: bytes, expected: int | None) -> None:
        super().__init__(f"{len(partial)} bytes read on a total of {expected or 'undefined'} expected bytes")
        self.partial, self.expected = partial, expected


_refusal.errors(globals(), Exception, "LimitOverrunError")
_refusal.classes(
    globals(),
    _refusal.NETWORK,
    """BaseTransport ReadTransport:BaseTransport WriteTransport:BaseTransport Transport:WriteTransport
    DatagramTransport:BaseTransport SubprocessTransport:BaseTransport AbstractServer Server:AbstractServer StreamReader
    StreamWriter StreamReaderProtocol:Protocol""",
)
_refusal.classes(globals(), _refusal.PROCESSES, "Process SubprocessStreamProtocol:SubprocessProtocol")
