"""Lines of source files, by number."""

import sys

from _linecache import source_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["getline", "clearcache", "checkcache", "lazycache"]

# An entry is (size, modification time, lines, path). One without a time was put here by a script, and stays.
cache: dict[str, Any] = {}
_latest = (None, [""])


def _split(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").split("\n")
    return [line + "\n" for line in (lines if lines[-1] else lines[:-1])]


def _lines_of_code(code: Any) -> list[str]:
    """Return the source that code came from. A session's scripts share a file name, so the name cannot find it."""
    global _latest
    if code.co_filename == "<string>":
        return []
    if _latest[0] is not code:
        _latest = (code, _split(source_of(code)))
    return _latest[1]


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    """Return the lines of a file or of a running script, or none if they cannot be read."""
    if filename in cache:
        return cache[filename][2]
    frame: Any = sys._getframe(1)
    while frame and frame.f_code.co_filename != filename:
        frame = frame.f_back
    return _lines_of_code(frame.f_code) if frame else updatecache(filename)


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    """Return one line, counting from 1, or '' if there is none."""
    lines = getlines(filename)
    return lines[lineno - 1] if 0 < lineno <= len(lines) else ""


def _stamp(path: str) -> Any:
    import os

    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    return status.st_size, status.st_mtime


def updatecache(filename: str, module_globals: Any = None) -> list[str]:
    """Read a file again, and return its lines."""
    cache.pop(filename, None)
    if not (stamp := filename and _stamp(filename)):
        return []
    try:
        with open(filename, encoding="utf-8-sig") as file:
            lines = _split(file.read())
    except OSError, UnicodeDecodeError:
        return []
    cache[filename] = (*stamp, lines, filename)
    return lines


def checkcache(filename: str | None = None) -> None:
    """Forget the files that have changed."""
    for name, entry in list(cache.items()):
        if filename in (None, name) and entry[1] is not None and _stamp(entry[3]) != entry[:2]:
            del cache[name]


def clearcache() -> None:
    """Forget every file."""
    cache.clear()


def lazycache(filename: str, module_globals: Any) -> bool:
    """Report that nothing was put off: no module here has a loader to ask for its source later."""
    return False
