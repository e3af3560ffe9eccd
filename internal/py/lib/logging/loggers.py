"""Log events through a tree of named loggers, to handlers that format and write them."""

import sys

import _lifetime
from _logging_records import (
    BufferingFormatter,
    FileHandler,
    Filter,
    Filterer,
    Formatter,
    Handler,
    LogRecord,
    NullHandler,
    PercentStyle,  # noqa: F401 (public)
    StreamHandler,
    StrFormatStyle,  # noqa: F401 (public)
    StringTemplateStyle,  # noqa: F401 (public)
    _checkLevel,
    _levelToName,
    _named_handlers,
    _nameToLevel,
    _StderrHandler,
    _style_class,
    getLevelName,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BufferingFormatter", "Filter", "Handler", "NullHandler"]
__all__ += """BASIC_FORMAT CRITICAL DEBUG ERROR FATAL FileHandler Formatter INFO LogRecord Logger LoggerAdapter NOTSET
StreamHandler WARN WARNING addLevelName basicConfig captureWarnings critical debug disable error exception fatal
getLevelName getLogger getLoggerClass info log makeLogRecord setLoggerClass shutdown warn warning getLogRecordFactory
setLogRecordFactory lastResort raiseExceptions getLevelNamesMapping getHandlerByName getHandlerNames""".split()

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = 0, 10, 20, 30, 40, 50
WARN, FATAL = WARNING, CRITICAL
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

raiseExceptions = True
lastResort = _StderrHandler(WARNING)
_record_factory = LogRecord
_replaced_showwarning = None


def _level_method(level: int, name: str) -> Any:
    def method(self: Any, msg: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(self, LoggerAdapter):
            self.log(level, msg, *args, **kwargs)
        elif self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    method.__name__, method.__qualname__ = name, "Logger." + name
    method.__doc__ = f"Log msg % args at the level {name.upper()}."
    return method


class _Speaker:
    """The ways to log that loggers and adapters share."""

    debug, info = _level_method(DEBUG, "debug"), _level_method(INFO, "info")
    warning, error = _level_method(WARNING, "warning"), _level_method(ERROR, "error")
    critical = fatal = _level_method(CRITICAL, "critical")

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **kwargs: Any) -> None:
        """Log an error with the exception being handled."""
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    def warn(self, msg: Any, *args: Any, **kwargs: Any) -> None:
        """The deprecated spelling of warning."""
        _discourage_warn("method")
        self.warning(msg, *args, **kwargs)

    def __repr__(self: Any) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


def _discourage_warn(kind: str) -> None:
    import warnings

    warnings.warn(f"The 'warn' {kind} is deprecated, use 'warning' instead", DeprecationWarning, stacklevel=3)


class Logger(_Speaker, Filterer):
    """A named source of records. Get one with getLogger."""

    manager: Any
    root: Any

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        Filterer.__init__(self)
        self.name, self.level, self.propagate, self.disabled = name, _checkLevel(level), True, False
        self.parent: Any = None
        self.handlers: list[Any] = []

    def setLevel(self, level: Any) -> None:
        self.level = _checkLevel(level)

    def getEffectiveLevel(self) -> int:
        """Return the level of the nearest logger that has one."""
        while not self.level and self.parent:
            self = self.parent
        return self.level

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > self.manager.disable and level >= self.getEffectiveLevel()

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        """Log msg % args at a level."""
        if not isinstance(level, int):
            if raiseExceptions:
                raise TypeError("level must be an integer")
        elif self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    def findCaller(self, stack_info: bool = False, stacklevel: int = 1) -> Any:
        """Return the file, line, function and, if asked for, stack of the code that is logging."""
        frame: Any = sys._getframe()
        while stacklevel > 0 and (outer := frame.f_back):
            frame = outer
            stacklevel -= frame.f_globals is not globals()
        stack = None
        if stack_info:
            import traceback

            stack = "Stack (most recent call last):\n" + "".join(traceback.format_stack(frame))[:-1]
        return frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, stack

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: Any,
        args: Any,
        exc_info: Any,
        func: Any = None,
        extra: Any = None,
        sinfo: Any = None,
    ) -> Any:
        record = _record_factory(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        for key in extra or ():
            if key in vars(record) or key == "message" or key == "asctime":
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            vars(record)[key] = extra[key]
        return record

    def _log(
        self,
        level: int,
        msg: Any,
        args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        file, line, function, stack = self.findCaller(stack_info, stacklevel)
        self.handle(self.makeRecord(self.name, level, file, line, msg, args, exc_info, function, extra, stack))

    def handle(self, record: Any) -> None:
        if not self.disabled and (verdict := self.filter(record)):
            self.callHandlers(verdict if isinstance(verdict, LogRecord) else record)

    def _reachable_handlers(self) -> list[Any]:
        found = list(self.handlers)
        while self.propagate and self.parent:
            self = self.parent
            found += self.handlers
        return found

    def callHandlers(self, record: Any) -> None:
        """Give a record to this logger's handlers and its ancestors', or to lastResort if there are none."""
        for handler in self._reachable_handlers() or (lastResort,):
            if handler is not None and record.levelno >= handler.level:
                handler.handle(record)

    def hasHandlers(self) -> bool:
        return bool(self._reachable_handlers())

    def addHandler(self, hdlr: Any) -> None:
        self.handlers += [] if hdlr in self.handlers else [hdlr]

    def removeHandler(self, hdlr: Any) -> None:
        self.handlers = [other for other in self.handlers if other != hdlr]

    def getChild(self, suffix: str) -> Any:
        return self.manager.getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Any]:
        own = "" if self is root else self.name
        known = self.manager.loggerDict.items()
        return {logger for name, logger in known if isinstance(logger, Logger) and name.rpartition(".")[0] == own}

    def __reduce__(self) -> Any:
        return getLogger, (self.name,)


class RootLogger(Logger):
    """The ancestor of all loggers."""

    def __init__(self, level: Any) -> None:
        Logger.__init__(self, "root", level)


class PlaceHolder:
    """A name that has no logger yet, though some below it have."""

    def __init__(self) -> None:
        self.below: list[Logger] = []


class Manager:
    """The tree of loggers."""

    def __init__(self, rootnode: Logger) -> None:
        self.root, self.disable = rootnode, NOTSET
        self.loggerClass: Any = None
        self.loggerDict: dict[str, Any] = {}

    def setLoggerClass(self, klass: Any) -> None:
        if not issubclass(klass, Logger):
            raise TypeError("logger not derived from logging.Logger: " + klass.__name__)
        self.loggerClass = klass

    def getLogger(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError("A logger name must be a string")
        known = self.loggerDict.get(name)
        if isinstance(known, Logger):
            return known
        logger = self.loggerDict[name] = (self.loggerClass or Logger)(name)
        logger.manager, logger.parent = self, self.root
        for descendant in known.below if known else ():
            if not descendant.parent.name.startswith(name + "."):
                descendant.parent = logger
        while name := name.rpartition(".")[0]:
            ancestor = self.loggerDict.setdefault(name, PlaceHolder())
            if isinstance(ancestor, Logger):
                logger.parent = ancestor
                break
            ancestor.below.append(logger)
        return logger


root = Logger.root = RootLogger(WARNING)
Logger.manager = Manager(root)


def _of_logger(name: str) -> Any:
    return property(lambda self: getattr(self.logger, name))


class LoggerAdapter(_Speaker):
    """A logger that adds context to every record. Override process to change how."""

    name, manager, _log = _of_logger("name"), _of_logger("manager"), _of_logger("_log")

    def __init__(self, logger: Any, extra: Any = None, merge_extra: bool = False) -> None:
        self.logger, self.extra, self.merge_extra = logger, extra, merge_extra

    __class_getitem__: Any = classmethod(type(list[int]))

    def process(self, msg: Any, kwargs: Any) -> Any:
        own = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = self.extra if own is None else {**(self.extra or {}), **own}
        return msg, kwargs

    def log(self, level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
        if self.isEnabledFor(level):
            text, options = self.process(msg, kwargs)
            self.logger.log(level, text, *args, **options)

    def isEnabledFor(self, level: int) -> bool:
        return self.logger.isEnabledFor(level)

    def setLevel(self, level: Any) -> None:
        self.logger.setLevel(level)

    def getEffectiveLevel(self) -> int:
        return self.logger.getEffectiveLevel()

    def hasHandlers(self) -> bool:
        return self.logger.hasHandlers()


def getLogger(name: str | None = None) -> Any:
    """Return the logger with a dotted name, making it if need be, or the root logger."""
    return Logger.manager.getLogger(name) if name and name != "root" else root


def _basic_handlers(options: dict[str, Any]) -> Any:
    handlers = options.pop("handlers", None)
    encoding, errors = options.pop("encoding", None), options.pop("errors", "backslashreplace")
    if handlers is not None:
        if "stream" in options or "filename" in options:
            raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
        return handlers
    if "stream" in options and "filename" in options:
        raise ValueError("'stream' and 'filename' should not be specified together")
    filename, mode = options.pop("filename", None), options.pop("filemode", "a")
    if filename:
        return [FileHandler(filename, mode, encoding, errors=errors)]
    return [StreamHandler(options.pop("stream", None))]


def basicConfig(**kwargs: Any) -> None:
    """Give the root logger a handler, unless it has one.

    The keywords are level, format, datefmt, style, stream, filename, filemode, encoding, errors, handlers and force.
    """
    if kwargs.pop("force", False):
        old, root.handlers = root.handlers, []
        for handler in old:
            handler.close()
    if root.handlers:
        return
    handlers, style = _basic_handlers(kwargs), kwargs.pop("style", "%")
    formatter = Formatter(kwargs.pop("format", _style_class(style)._basic), kwargs.pop("datefmt", None), style)
    for handler in handlers:
        handler.setFormatter(handler.formatter or formatter)
        root.addHandler(handler)
    if (level := kwargs.pop("level", None)) is not None:
        root.setLevel(level)
    if kwargs:
        raise ValueError("Unrecognised argument(s): " + ", ".join(kwargs))


def _on_root(name: str) -> Any:
    def function(msg: Any, *args: Any, **kwargs: Any) -> None:
        basicConfig()
        getattr(root, name)(msg, *args, **kwargs)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"Call {name} on the root logger, which first gets a handler if it has none."
    return function


debug, info, warning, error, exception, critical, fatal = map(
    _on_root, ("debug", "info", "warning", "error", "exception", "critical", "fatal")
)


def log(level: int, msg: Any, *args: Any, **kwargs: Any) -> None:
    """Call log on the root logger, which first gets a handler if it has none."""
    basicConfig()
    root.log(level, msg, *args, **kwargs)


def warn(msg: Any, *args: Any, **kwargs: Any) -> None:
    """The deprecated spelling of warning."""
    _discourage_warn("function")
    warning(msg, *args, **kwargs)


def disable(level: Any = CRITICAL) -> None:
    """Drop every record up to a level, whatever its logger allows."""
    Logger.manager.disable = _checkLevel(level)


def addLevelName(level: int, levelName: str) -> None:
    _levelToName[level], _nameToLevel[levelName] = levelName, level


def getLevelNamesMapping() -> dict[str, int]:
    return dict(_nameToLevel)


def getHandlerByName(name: str) -> Any:
    return _named_handlers.get(name)


def getHandlerNames() -> frozenset[str]:
    return frozenset(_named_handlers)


def getLoggerClass() -> Any:
    return Logger.manager.loggerClass or Logger


def setLoggerClass(klass: Any) -> None:
    Logger.manager.setLoggerClass(klass)


def getLogRecordFactory() -> Any:
    return _record_factory


def setLogRecordFactory(factory: Any) -> None:
    global _record_factory
    _record_factory = factory


def makeLogRecord(dict: Any) -> Any:
    """Return a record with the given attributes."""
    record = _record_factory(None, None, "", 0, "", (), None, None)
    vars(record).update(dict)
    return record


def _all_handlers() -> list[Any]:
    """Return the handlers of every logger, each before the one that it passes records to."""
    found: dict[int, Any] = {}
    for logger in *Logger.manager.loggerDict.values(), root:
        for handler in getattr(logger, "handlers", ()):
            chain = set()
            while isinstance(handler, Handler) and id(handler) not in chain:
                chain.add(id(handler))
                found[id(handler)] = found.pop(id(handler), handler)
                handler = getattr(handler, "target", None)
    return list(found.values())


def _flush_held_records() -> None:
    """Pass on the records that handlers hold back, while the call's output still has somewhere to go."""
    for handler in _all_handlers():
        # BufferingHandler's own flush only forgets its records.
        sends = type(handler).flush.__qualname__ != "BufferingHandler.flush"
        if sends and getattr(handler, "buffer", None) and getattr(handler, "flushOnClose", True):
            try:
                handler.flush()
            except OSError, ValueError:
                pass  # its stream was closed first


def shutdown() -> None:
    """Flush and close the handlers of every logger."""
    for handler in _all_handlers():
        try:
            if getattr(handler, "flushOnClose", True):
                handler.flush()
            handler.close()
        except OSError, ValueError:
            pass  # its stream was closed first


_lifetime.register(_flush_held_records, shutdown)


def _log_warning(message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None) -> None:
    import warnings

    text = warnings.formatwarning(message, category, filename, lineno, line)
    if file is not None:
        file.write(text)
        return
    logger = getLogger("py.warnings")
    logger.handlers = logger.handlers or [NullHandler()]
    logger.warning(text)


def captureWarnings(capture: bool) -> None:
    """Send warnings to the logger py.warnings, or stop doing so."""
    global _replaced_showwarning
    import warnings

    if capture and _replaced_showwarning is None:
        _replaced_showwarning, warnings.showwarning = warnings.showwarning, _log_warning
    elif not capture and _replaced_showwarning is not None:
        warnings.showwarning, _replaced_showwarning = _replaced_showwarning, None
