"""Handlers that rotate files, hold records back or put them on a queue."""

import logging
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT = {
    "SocketHandler DatagramHandler SysLogHandler SMTPHandler HTTPHandler NTEventLogHandler": "has no network",
    "TimedRotatingFileHandler WatchedFileHandler": "does not have it",
}


def __getattr__(name: str) -> Any:
    error = AttributeError(f"module 'logging.handlers' has no attribute {name!r}")
    for names, reason in _ABSENT.items():
        if name in names.split():
            error.add_note(f"This sandbox {reason}. Use StreamHandler, FileHandler or RotatingFileHandler.")
    raise error


class RotatingFileHandler(logging.FileHandler):
    """Write to a file, which becomes NAME.1 when it would reach maxBytes. backupCount old files are kept."""

    namer: Any = None
    rotator: Any = None

    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: Any = None,
        delay: bool = False,
        errors: Any = None,
    ) -> None:
        super().__init__(filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes, self.backupCount = maxBytes, backupCount

    def rotation_filename(self, default_name: str) -> str:
        return self.namer(default_name) if self.namer else default_name

    def rotate(self, source: str, dest: str) -> None:
        if self.rotator:
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.replace(source, dest)

    def shouldRollover(self: Any, record: Any) -> bool:
        self.stream = self.stream or self._open()
        size = self.stream.tell()
        return size > 0 and 0 < self.maxBytes <= size + len(self.format(record)) + 1

    def doRollover(self: Any) -> None:
        self._close_file()
        names = [self.rotation_filename(f"{self.baseFilename}.{n + 1}") for n in range(self.backupCount)]
        for newer, older in reversed(list(zip(names, names[1:], strict=False))):
            if os.path.exists(newer):
                os.replace(newer, older)
        if names:
            self.rotate(self.baseFilename, names[0])
        self.stream = None if self.delay else self._open()

    def emit(self, record: Any) -> None:
        try:
            if self.shouldRollover(record):
                self.doRollover()
        except Exception:
            self.handleError(record)
        else:
            super().emit(record)


class BufferingHandler(logging.Handler):
    """Keep records in a list, and flush it when it is full."""

    flushOnClose = True

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffer: list[Any] = []

    def shouldFlush(self, record: Any) -> bool:
        return len(self.buffer) >= self.capacity

    def emit(self, record: Any) -> None:
        self.buffer.append(record)
        if self.shouldFlush(record):
            self.flush()

    def flush(self) -> None:
        self.buffer.clear()

    def close(self) -> None:
        if self.flushOnClose:
            self.flush()
        super().close()


class MemoryHandler(BufferingHandler):
    """Hold records until there are enough, or one is severe enough, and then give them to another handler."""

    def __init__(
        self, capacity: int, flushLevel: int = logging.ERROR, target: Any = None, flushOnClose: bool = True
    ) -> None:
        super().__init__(capacity)
        self.flushLevel, self.target, self.flushOnClose = flushLevel, target, flushOnClose

    def setTarget(self, target: Any) -> None:
        self.target = target

    def shouldFlush(self, record: Any) -> bool:
        return record.levelno >= self.flushLevel or super().shouldFlush(record)

    def flush(self) -> None:
        while self.target and self.buffer:
            self.target.handle(self.buffer.pop(0))

    def close(self) -> None:
        super().close()
        self.target = None


class QueueHandler(logging.Handler):
    """Put formatted copies of records on a queue."""

    def __init__(self, queue: Any) -> None:
        super().__init__()
        self.queue, self.listener = queue, None

    def prepare(self, record: Any) -> Any:
        from copy import copy

        text, prepared = self.format(record), copy(record)
        vars(prepared).update(msg=text, message=text, args=None, exc_info=None, exc_text=None, stack_info=None)
        return prepared

    def enqueue(self, record: Any) -> None:
        self.queue.put_nowait(record)

    def emit(self, record: Any) -> None:
        try:
            self.enqueue(self.prepare(record))
        except Exception:
            self.handleError(record)


class QueueListener:
    """Pass the records of a queue to handlers, in a thread."""

    _sentinel = None

    def __init__(self, queue: Any, *handlers: Any, respect_handler_level: bool = False) -> None:
        self.queue, self.handlers, self.respect_handler_level = queue, handlers, respect_handler_level
        self._thread: Any = None

    def __enter__(self) -> QueueListener:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def dequeue(self, block: bool) -> Any:
        return self.queue.get(block)

    def prepare(self, record: Any) -> Any:
        return record

    def handle(self, record: Any) -> None:
        record = self.prepare(record)
        for handler in self.handlers:
            if not self.respect_handler_level or record.levelno >= handler.level:
                handler.handle(record)

    def start(self) -> None:
        from threading import Thread

        if self._thread is not None:
            raise RuntimeError("Listener already started")
        self._thread = Thread(target=self._monitor, daemon=True)
        self._thread.start()

    def _monitor(self) -> None:
        task_done = getattr(self.queue, "task_done", tuple)
        while (record := self.dequeue(True)) is not self._sentinel:
            self.handle(record)
            task_done()
        task_done()

    def enqueue_sentinel(self) -> None:
        self.queue.put_nowait(self._sentinel)

    def stop(self) -> None:
        if self._thread is not None:
            self.enqueue_sentinel()
            self._thread.join()
            self._thread = None
