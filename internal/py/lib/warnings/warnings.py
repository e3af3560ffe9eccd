"""Issue warnings, and choose which are shown, ignored or raised."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = "warn warn_explicit showwarning formatwarning filterwarnings simplefilter resetwarnings".split()
__all__ += ["catch_warnings", "deprecated"]  # noqa: F822 (deprecated is loaded on first use)

# A filter is (action, message, category, module, line); a pattern is None, an exact str or a compiled expression.
filters = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
onceregistry: dict[object, object] = {}

# Registries of warnings already shown are emptied when this differs from their own version.
_version = 0
_recording: list[object] | None = None


class WarningMessage:
    """One warning, as catch_warnings(record=True) keeps it."""

    def __init__(
        self,
        message: Any,
        category: Any,
        filename: str,
        lineno: int,
        file: Any = None,
        line: str | None = None,
        source: Any = None,
    ) -> None:
        self.message, self.category, self.filename, self.lineno = message, category, filename, lineno
        self.file, self.line, self.source = file, line, source
        self._category_name = category and category.__name__

    def __str__(self) -> str:
        return (
            f"{{message : {self.message!r}, category : {self.category and self.category.__name__!r}, "
            f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}}}"
        )


def formatwarning(message: Any, category: Any, filename: str, lineno: int, line: str | None = None) -> str:
    """Return the text that shows a warning."""
    if line is None:
        import linecache

        line = linecache.getline(filename, lineno)
    return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {line.strip()}\n" if line else "")


def showwarning(
    message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: str | None = None
) -> None:
    """Write a warning to a file, by default sys.stderr. Replace this function to send warnings elsewhere."""
    if _recording is not None:
        _recording.append(WarningMessage(message, category, filename, lineno, file, line))
    elif (target := sys.stderr if file is None else file) is not None:
        target.write(formatwarning(message, category, filename, lineno, line))


_own_showwarning = showwarning


def _filters_mutated() -> None:
    global _version
    _version += 1


def _install(action: str, message: Any, category: Any, module: Any, lineno: int, append: bool) -> None:
    if action not in ("default", "error", "ignore", "always", "all", "module", "once"):
        raise ValueError(f"invalid action: {action!r}")
    if not isinstance(lineno, int):
        raise TypeError("lineno must be an int")
    if lineno < 0:
        raise ValueError("lineno must be an int >= 0")
    entry: Any = (action, message, category, module, lineno)
    if not append:
        filters[:] = [entry, *(other for other in filters if other != entry)]
    elif entry not in filters:
        filters.append(entry)
    _filters_mutated()


def _pattern(what: str, text: str, flags: int) -> Any:
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a string")
    if not text:
        return None
    import re

    return re.compile(text, flags)


def filterwarnings(
    action: str, message: str = "", category: Any = Warning, module: str = "", lineno: int = 0, append: bool = False
) -> None:
    """Add a filter. message and module are regular expressions that must match at the start."""
    ignore_case = 2
    if not (isinstance(category, type) and issubclass(category, Warning)):
        raise TypeError("category must be a Warning subclass")
    _install(action, _pattern("message", message, ignore_case), category, _pattern("module", module, 0), lineno, append)


def simplefilter(action: str, category: Any = Warning, lineno: int = 0, append: bool = False) -> None:
    """Add a filter for every message and module."""
    _install(action, None, category, None, lineno, append)


class _OptionError(Exception):
    """A filter in the notation of the -W option is malformed."""


def _getaction(action: str) -> str:
    for name in "default", "always", "ignore", "module", "once", "error":
        if name.startswith("always" if action == "all" else action):
            return name
    raise _OptionError(f"invalid action: {action!r}")


def _getcategory(category: str) -> Any:
    module, _, name = (category or "Warning").rpartition(".")
    try:
        found = getattr(__import__(module or "builtins", fromlist=[name]), name)
    except ImportError, AttributeError:
        raise _OptionError(f"unknown warning category: {category!r}") from None
    if not issubclass(found, Warning):
        raise _OptionError(f"invalid warning category: {category!r}")
    return found


def _setoption(arg: str) -> None:
    """Add a filter that is written as action:message:category:module:line."""
    from re import escape

    if arg.count(":") > 4:
        raise _OptionError(f"too many fields (max 5): {arg!r}")
    action, message, category, module, line = map(str.strip, (arg + "::::").split(":")[:5])
    if line and not line.isdecimal():
        raise _OptionError(f"invalid lineno {line!r}")
    module = module and escape(module) + r"\z"
    filterwarnings(_getaction(action), escape(message), _getcategory(category), module, int(line or 0))


def resetwarnings() -> None:
    """Remove every filter."""
    filters.clear()
    _filters_mutated()


def _fits(pattern: Any, text: str) -> bool:
    return pattern is None or (pattern == text if type(pattern) is str else bool(pattern.match(text)))


def _action_for(text: str, category: Any, module: str, lineno: int) -> str:
    for action, message, base, place, line in filters:
        if issubclass(category, base) and line in (0, lineno) and _fits(message, text) and _fits(place, module):
            return action
    return defaultaction


def _issue(message: Any, category: Any, filename: str, lineno: int, module: str, shown: Any, source: Any) -> Any:
    """Show or ignore a warning, or return it if it is to be raised."""
    warning = message if isinstance(message, Warning) else category(message)
    text, category = str(message), type(warning)
    action = _action_for(text, category, module, lineno)
    if action == "ignore":
        return None
    if action == "error":
        return warning
    if shown is None and action == "once":
        shown = onceregistry
    if shown is not None and action not in ("always", "all"):
        if shown.get("version") != _version:
            shown.clear()
            shown["version"] = _version
        key = (text, category, lineno) if action == "default" else (text, category)
        if key in shown:
            return None
        shown[key] = True
    if _recording is not None and showwarning is _own_showwarning:
        _recording.append(WarningMessage(warning, category, filename, lineno, source=source))
    else:
        showwarning(warning, category, filename, lineno, None, None)
    return None


def _issue_from(frame: Any, level: int, skipped: tuple[str, ...], message: Any, category: Any, source: Any) -> Any:
    if skipped:
        level = max(level, 2)
    while frame and level > 1:
        frame = frame.f_back
        if not (frame and frame.f_code.co_filename.startswith((*skipped, "<importlib"))):
            level -= 1
    names, filename, line = (frame.f_globals, frame.f_code.co_filename, frame.f_lineno) if frame else ({}, "<sys>", 0)
    module = names.get("__name__", "<string>") if frame else "sys"
    return _issue(message, category, filename, line, module, names.setdefault("__warningregistry__", {}), source)


def warn_explicit(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: Any = None,
    module_globals: Any = None,
    source: Any = None,
) -> None:
    """Issue a warning about a given place."""
    if module is None:
        module = filename.removesuffix(".py") or "<unknown>"
    if (raised := _issue(message, category, filename, lineno, module, registry, source)) is not None:
        raise raised


class catch_warnings:
    """Restore the filters on leaving a with block. With record=True, collect its warnings in a list."""

    def __init__(
        self,
        *,
        record: bool = False,
        module: Any = None,
        action: str | None = None,
        category: Any = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        self._record, self._filter = record, (action, category, lineno, append)
        self._saved: Any = None
        self._entered, self._module = False, module or sys.modules[__name__]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'record=True' if self._record else ''})"

    def __enter__(self) -> Any:
        global filters, showwarning, _recording
        if self._saved:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        self._entered = True
        self._saved = filters, showwarning, _recording
        filters = list(filters)
        _filters_mutated()
        if self._filter[0] is not None:
            simplefilter(*self._filter)  # type: ignore[arg-type]
        if not self._record:
            return None
        showwarning, _recording = _own_showwarning, []
        return _recording

    def __exit__(self, *exception: object) -> None:
        global filters, showwarning, _recording
        if not self._saved:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        filters, showwarning, _recording = self._saved
        _filters_mutated()
