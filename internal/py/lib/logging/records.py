"""The part of logging that turns a record into output: levels, records, formatters, filters and handlers."""

import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "logging"

_nameToLevel = dict(CRITICAL=50, FATAL=50, ERROR=40, WARN=30, WARNING=30, INFO=20, DEBUG=10, NOTSET=0)
_levelToName = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
_started = time.time_ns()
_named_handlers: dict[str, Any] = {}


def getLevelName(level: Any) -> Any:
    """Return the name of a level, or the level of a name."""
    if level in _levelToName:
        return _levelToName[level]
    return _nameToLevel.get(level, f"Level {level}")


def _checkLevel(level: Any) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _nameToLevel:
        raise ValueError(f"Unknown level: {level!r}")
    return _nameToLevel[level]


def _task_name() -> str | None:
    try:
        return sys.modules["asyncio"].current_task().get_name() if "asyncio" in sys.modules else None
    except RuntimeError, AttributeError:
        return None


class LogRecord:
    """One event: its message, level, place and time."""

    def __init__(
        self,
        name: Any,
        level: Any,
        pathname: Any,
        lineno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: str | None = None,
        sinfo: str | None = None,
        **kwargs: Any,
    ) -> None:
        if type(args) is tuple and len(args) == 1 and hasattr(args[0], "keys"):
            match args[0]:
                case {} if args[0]:
                    args = args[0]
        now = time.time_ns()
        self.name, self.msg, self.args, self.levelname, self.levelno = name, msg, args, getLevelName(level), level
        self.pathname, self.filename = pathname, str(pathname).rpartition("/")[2]
        self.module = self.filename.rpartition(".")[0] or self.filename
        self.exc_info, self.exc_text, self.stack_info, self.lineno, self.funcName = exc_info, None, sinfo, lineno, func
        self.created, self.msecs = now / 1e9, float(now // 1_000_000 % 1000)
        self.relativeCreated = (now - _started) / 1e6
        self.thread, self.threadName, self.processName, self.process = 1, "MainThread", "MainProcess", 1
        if (threading := sys.modules.get("threading")) is not None:
            self.thread, self.threadName = threading.get_ident(), threading.current_thread().name
        self.taskName = _task_name()

    def getMessage(self) -> str:
        """Return the message with its arguments filled in."""
        return str(self.msg) % self.args if self.args else str(self.msg)

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'


class PercentStyle:
    """A format with fields like %(name)s."""

    default_format = "%(message)s"
    _basic = "%(levelname)s:%(name)s:%(message)s"
    _time_fields: tuple[str, ...] = ("%(asctime)",)

    def __init__(self, fmt: str | None, *, defaults: Any = None) -> None:
        self._fmt, self._defaults = fmt or self.default_format, defaults

    def usesTime(self) -> bool:
        for field in self._time_fields:
            if field in self._fmt:
                return True
        return False

    def validate(self) -> None:
        import re

        if not re.search(r"%\(\w+\)[-+ #0]*[\d*]*(?:\.[\d*]+)?[a-gA-GiIoOr-sR-SuUxX%]", self._fmt):
            raise ValueError(f"Invalid format '{self._fmt}' for '%' style")

    def _fill(self, values: Any) -> str:
        return self._fmt % values

    def format(self, record: Any) -> str:
        try:
            return self._fill(self._defaults | record.__dict__ if self._defaults else record.__dict__)
        except KeyError as missing:
            raise ValueError(f"Formatting field not found in record: {missing}")  # noqa: B904 (CPython chains it so)


class StrFormatStyle(PercentStyle):
    """A format with fields like {name}."""

    default_format = "{message}"
    _basic, _time_fields = "{levelname}:{name}:{message}", ("{asctime",)

    def validate(self) -> None:
        from string import Formatter

        try:
            fields = [part for part in Formatter().parse(self._fmt) if part[1]]
            for _, _, _, conversion in fields:
                if conversion not in (None, "r", "s", "a"):
                    raise ValueError(f"invalid conversion: {conversion!r}")
            if not fields:
                raise ValueError("no fields")
        except ValueError as fault:
            raise ValueError(f"invalid format: {fault}") from None

    def _fill(self, values: Any) -> str:
        return self._fmt.format_map(values)


class StringTemplateStyle(PercentStyle):
    """A format with fields like ${name}."""

    default_format = "${message}"
    _basic, _time_fields = "${levelname}:${name}:${message}", ("$asctime", "${asctime}")

    def _template(self) -> Any:
        from string import Template

        return Template(self._fmt)

    def validate(self) -> None:
        if not self._template().is_valid():
            raise ValueError("invalid format: bare '$' not allowed")
        if not self._template().get_identifiers():
            raise ValueError("invalid format: no fields")

    def _fill(self, values: Any) -> str:
        return self._template().substitute(values)


def _style_class(style: str) -> type[PercentStyle]:
    if style not in ("%", "{", "$"):
        raise ValueError("Style must be one of: %,{,$")
    return {"%": PercentStyle, "{": StrFormatStyle, "$": StringTemplateStyle}[style]


class Formatter:
    """Turn a record into text. style is '%', '{' or '$', and says how fmt names the record's attributes."""

    converter = time.localtime
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: Any = None,
    ) -> None:
        self._style = _style_class(style)(fmt, defaults=defaults)
        if validate and fmt:
            self._style.validate()
        self._fmt, self.datefmt = self._style._fmt, datefmt

    def formatTime(self: Any, record: Any, datefmt: str | None = None) -> str:
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        return text if datefmt or not self.default_msec_format else self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: Any) -> str:
        import traceback

        return "".join(traceback.format_exception(*ei)).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: Any) -> str:
        return self._style.format(record)

    def usesTime(self) -> bool:
        return self._style.usesTime()

    def format(self, record: Any) -> str:
        """Return the record's text, followed by its exception and stack if it has them."""
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        for detail in record.exc_text, record.stack_info and self.formatStack(record.stack_info):
            if detail:
                text = text.removesuffix("\n") + "\n" + detail
        return text


_plain = Formatter()


class BufferingFormatter:
    """Turn several records into one text, between a header and a footer."""

    def __init__(self, linefmt: Any = None) -> None:
        self.linefmt = linefmt or _plain

    def formatHeader(self, records: Any) -> str:
        return ""

    formatFooter = formatHeader

    def format(self, records: Any) -> str:
        if not records:
            return ""
        return self.formatHeader(records) + "".join(map(self.linefmt.format, records)) + self.formatFooter(records)


class Filter:
    """Pass the records of one logger and its descendants."""

    def __init__(self, name: str = "") -> None:
        self.name, self.nlen = name, len(name)

    def filter(self, record: Any) -> bool:
        return not self.name or f"{record.name}.".startswith(self.name + ".")


class Filterer:
    """The filters of a logger or handler. Each is a callable, or has a filter method."""

    def __init__(self) -> None:
        self.filters: list[Any] = []

    def addFilter(self, filter: Any) -> None:
        self.filters += [] if filter in self.filters else [filter]

    def removeFilter(self, filter: Any) -> None:
        self.filters = [other for other in self.filters if other != filter]

    def filter(self, record: Any) -> Any:
        """Return False if a filter refuses the record, or else the record, which filters may replace."""
        for test in self.filters:
            if not (verdict := getattr(test, "filter", test)(record)):
                return False
            record = verdict if isinstance(verdict, LogRecord) else record
        return record


class _Lock:
    """A lock that is always free: no thread interrupts the code of this module."""

    def acquire(self, *args: Any, **kwargs: Any) -> bool:
        return True

    def release(self, *exception: object) -> None:
        pass

    __enter__, __exit__ = acquire, release


class Handler(Filterer):
    """The base of what sends records somewhere. Subclasses implement emit."""

    _name: Any = None
    _closed = False

    def __init__(self, level: Any = 0) -> None:
        Filterer.__init__(self)
        self.level = _checkLevel(level)
        self.formatter: Any = None
        self.createLock()

    def get_name(self) -> Any:
        return self._name

    def set_name(self, name: Any) -> None:
        _named_handlers.pop(self._name, None)
        self._name = name
        if name:
            _named_handlers[name] = self

    name = property(get_name, set_name)

    def createLock(self) -> None:
        self.lock = _Lock()

    def acquire(self) -> None:
        self.lock.acquire()

    def release(self) -> None:
        self.lock.release()

    def setLevel(self, level: Any) -> None:
        self.level = _checkLevel(level)

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> str:
        return (self.formatter or _plain).format(record)

    def emit(self, record: Any) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: Any) -> Any:
        """Emit the record if the filters pass it."""
        if verdict := self.filter(record):
            self.emit(verdict if isinstance(verdict, LogRecord) else record)
        return verdict

    def flush(self) -> None:
        """Send on whatever is held back; a plain handler holds nothing."""

    def close(self) -> None:
        self._closed = True
        _named_handlers.pop(self._name, None)

    def handleError(self, record: Any) -> None:
        """Report on sys.stderr the exception that emit is handling, unless logging.raiseExceptions is false."""
        if not (sys.modules["logging"].raiseExceptions and sys.stderr):
            return
        import traceback

        callers = [frame for frame in traceback.extract_stack() if "logging" not in frame.filename]
        sys.stderr.write(f"--- Logging error ---\n{traceback.format_exc()}Call stack:\n")
        traceback.print_list(callers)
        sys.stderr.write(f"Message: {record.msg!r}\nArguments: {record.args}\n")

    def _destination(self) -> Any:
        return ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {f'{self._destination()} '.lstrip()}({getLevelName(self.level)})>"


class NullHandler(Handler):
    """Drop every record."""

    def emit(self, record: Any) -> None:
        pass

    handle = emit


class StreamHandler(Handler):
    """Write records to a stream, by default sys.stderr."""

    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        Handler.__init__(self)
        self.stream = sys.stderr if stream is None else stream

    __class_getitem__: Any = classmethod(type(list[int]))

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: Any) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except Exception as error:
            if isinstance(error, RecursionError):
                raise
            self.handleError(record)

    def setStream(self, stream: Any) -> Any:
        """Change the stream, and return the old one, or None if it is the same."""
        if stream is self.stream:
            return None
        self.flush()
        old, self.stream = self.stream, stream
        return old

    def _destination(self) -> Any:
        return getattr(self.stream, "name", "")


class _StderrHandler(StreamHandler):
    """Write to whatever sys.stderr is at the time."""

    stream = property(lambda self: sys.stderr)

    def __init__(self, level: Any = 0) -> None:
        Handler.__init__(self, level)


class FileHandler(StreamHandler):
    """Write records to a file. With delay, it is opened for the first record."""

    def __init__(
        self, filename: Any, mode: str = "a", encoding: Any = None, delay: bool = False, errors: Any = None
    ) -> None:
        import os

        Handler.__init__(self)
        self.baseFilename = os.path.abspath(filename)
        self.mode, self.encoding, self.delay, self.errors = mode, encoding, delay, errors
        self.stream = None if delay else self._open()

    def _open(self) -> Any:
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record: Any) -> None:
        if self.stream is None:
            if self._closed and self.mode == "w":  # opening again would erase the log
                return
            self.stream = self._open()
        StreamHandler.emit(self, record)

    def _close_file(self) -> None:
        file, self.stream = self.stream, None
        if file is not None:
            file.close()

    def close(self) -> None:
        StreamHandler.close(self)
        self._close_file()

    def _destination(self) -> Any:
        return self.baseFilename
