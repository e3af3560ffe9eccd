"""Iterate over the lines of several files, and perhaps rewrite them in place."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["FileInput", "hook_compressed", "hook_encoded", "input"]


class FileInput:
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self,
        files: Any = None,
        inplace: bool = False,
        backup: str = "",
        *,
        mode: str = "r",
        openhook: Any = None,
        encoding: str | None = None,
        errors: str | None = None,
    ) -> None:
        if mode not in ("r", "rb"):
            raise ValueError("FileInput opening mode must be 'r' or 'rb'")
        if openhook and inplace:
            raise ValueError("FileInput cannot use an opening hook in inplace mode")
        names = [files] if isinstance(files, (str, os.PathLike)) else list(sys.argv[1:] if files is None else files)
        self._waiting, self._inplace, self._backup = [*map(os.fspath, names)] or ["-"], inplace, backup  # type: ignore[arg-type]
        self._mode, self._open = mode, openhook or open
        self._options: Any = {"encoding": encoding, "errors": errors} if encoding or errors else {}
        self._name = self._file = self._rewriting = None  # type: Any
        self._line = self._line_in_file = 0

    def _begin(self, name: str) -> None:
        self._name, self._line_in_file = "<stdin>" if name == "-" else name, 0
        if name == "-":
            self._file = sys.stdin.buffer if "b" in self._mode else sys.stdin
        elif self._inplace:
            os.replace(name, original := name + (self._backup or ".bak"))
            self._file = open(original, self._mode, **self._options)
            output = open(name, self._mode.replace("r", "w"), **self._options)
            self._rewriting, sys.stdout = (original, output, sys.stdout), output
        else:
            self._file = self._open(name, self._mode, **self._options)

    def nextfile(self) -> None:
        file, rewriting, self._file, self._rewriting = self._file, self._rewriting, None, None
        if file and not self.isstdin():
            file.close()
        if rewriting:
            original, output, sys.stdout = rewriting
            output.close()
            if not self._backup:
                os.remove(original)

    def readline(self) -> Any:
        while self._file or self._waiting:
            if not self._file:
                self._begin(self._waiting.pop(0))
            if line := self._file.readline():
                self._line, self._line_in_file = self._line + 1, self._line_in_file + 1
                return line
            self.nextfile()
        return b"" if "b" in self._mode else ""

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def close(self) -> None:
        self._waiting.clear()
        self.nextfile()

    def __iter__(self) -> Any:
        return self

    __enter__ = __iter__

    def __exit__(self, *exception: object) -> None:
        self.close()

    def filename(self) -> str | None:
        return self._name

    def lineno(self) -> int:
        return self._line

    def filelineno(self) -> int:
        return self._line_in_file

    def fileno(self) -> int:
        return self._file.fileno() if self._file else -1

    def isfirstline(self) -> bool:
        return self._line_in_file == 1

    def isstdin(self) -> bool:
        return self._name == "<stdin>"


_current: Any = None


def input(*args: Any, **options: Any) -> FileInput:
    """Return a FileInput, which the functions of this module then describe."""
    global _current
    if _current and _current._file:
        raise RuntimeError("input() already active")
    _current = FileInput(*args, **options)
    return _current


def _of_current(method: str) -> Any:
    def call() -> Any:
        if not _current and method != "close":
            raise RuntimeError("no active input()")
        return _current and getattr(_current, method)()

    __all__.append(method)
    return call


for _method in "close filelineno filename fileno isfirstline isstdin lineno nextfile".split():
    globals()[_method] = _of_current(_method)


def hook_encoded(encoding: str, errors: str | None = None) -> Any:
    return lambda filename, mode: open(filename, mode, encoding=encoding, errors=errors)


def hook_compressed(filename: str, mode: str, *, encoding: str | None = None, errors: str | None = None) -> Any:
    module = __import__({".gz": "gzip", ".bz2": "bz2"}.get(os.path.splitext(filename)[1], "io"))
    return module.open(filename, mode if "b" in mode else mode + "t", encoding=encoding, errors=errors)
