"""Extract, format and print exceptions and stacks."""

import linecache
import sys

from _traceback import hint, location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = """extract_stack extract_tb format_exception format_exception_only format_list format_stack format_tb
print_exc format_exc print_exception print_last print_stack print_tb clear_frames FrameSummary StackSummary
TracebackException walk_stack walk_tb print_list""".split()

_OMITTED = object()
_SHOWN_REPEATS = 3


def _attempt(convert: Any, value: Any, role: str) -> str:
    try:
        return convert(value)
    except Exception:
        return f"<{role} {convert.__name__}() failed>"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _write(parts: Iterable[str], file: Any) -> None:
    for part in parts:
        (sys.stderr if file is None else file).write(part)


class FrameSummary:
    """One frame's file, line number, function name and source line."""

    __slots__ = ("filename", "lineno", "end_lineno", "colno", "end_colno", "name", "locals", "_line", "_code")

    def __init__(
        self,
        filename: str,
        lineno: Any,
        name: str,
        *,
        lookup_line: bool = True,
        locals: Any = None,
        line: str | None = None,
        end_lineno: int | None = None,
        colno: int | None = None,
        end_colno: int | None = None,
        _code: Any = None,
    ) -> None:
        self.filename, self.lineno, self.name, self._line, self._code = filename, lineno, name, line, _code
        self.end_lineno, self.colno, self.end_colno = lineno if end_lineno is None else end_lineno, colno, end_colno
        self.locals = {key: _attempt(repr, value, "local") for key, value in locals.items()} if locals else None

    @property
    def line(self) -> str | None:
        if self._line is None and self.lineno is not None:
            if self._code is None or self.filename in linecache.cache and self.filename.startswith("<"):
                self._line = linecache.getline(self.filename, self.lineno)
            else:
                lines = vars(linecache)["_lines_of_code"](self._code)
                self._line = "".join(lines[self.lineno - 1 : self.lineno])
        return self._line and self._line.strip()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __len__(self) -> int:
        return 4

    def __getitem__(self, pos: Any) -> Any:
        return (*self,)[pos]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FrameSummary):
            return self[:3] == other[:3] and self.locals == other.locals
        return (*self,) == other if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    """A list of FrameSummary, outermost first."""

    @classmethod
    def extract(
        cls, frame_gen: Any, *, limit: int | None = None, lookup_lines: bool = True, capture_locals: bool = False
    ) -> Any:
        """Summarise (frame, line number) pairs: the first limit of them, or the last if it is negative."""
        if limit is None and (default := vars(sys).get("tracebacklimit")) is not None:
            limit = max(default, 0)
        pairs = list(frame_gen)
        stack = cls()
        for frame, line in pairs[limit:] if limit and limit < 0 else pairs[:limit]:
            code, variables = frame.f_code, frame.f_locals if capture_locals else None
            stack.append(FrameSummary(code.co_filename, line, code.co_name, locals=variables, _code=code))
        return stack

    @classmethod
    def from_list(cls, a_list: Any) -> Any:
        """Summarise FrameSummary objects or (file, line number, name, line) tuples."""
        return cls(f if isinstance(f, FrameSummary) else FrameSummary(f[0], f[1], f[2], line=f[3]) for f in a_list)

    def format_frame_summary(self, frame_summary: Any, **options: Any) -> Any:
        """Return the text of one frame. An override may return None to leave it out."""
        filename, number, name, line = frame_summary
        text = f'  File "{filename}", line {number}, in {name}\n' + (f"    {line}\n" if line else "")
        return text + "".join(f"    {key} = {value}\n" for key, value in sorted((frame_summary.locals or {}).items()))

    def format(self, **options: Any) -> list[str]:
        """Return the text of each frame, with long runs of the same one cut short."""
        runs: list[Any] = []
        for frame in self:
            if (text := self.format_frame_summary(frame)) is not None:
                if not runs or runs[-1][0] != frame[:3]:
                    runs.append((frame[:3], []))
                runs[-1][1].append(text)
        parts = []
        for _, texts in runs:
            parts += texts[:_SHOWN_REPEATS]
            if len(texts) > _SHOWN_REPEATS:
                parts.append(f"  [Previous line repeated {_count(len(texts) - _SHOWN_REPEATS, 'more time')}]\n")
        return parts


def _behind(margin: str, parts: Iterable[str]) -> list[str]:
    return ["".join(margin + line for line in part.splitlines(keepends=True)) for part in parts]


class TracebackException:
    """What is needed to print an exception later, with its causes and members."""

    exc_type: Any = None

    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        capture_locals: bool = False,
        compact: bool = False,
        max_group_width: int = 15,
        max_group_depth: int = 10,
        save_exc_type: bool = True,
    ) -> None:
        seen, pending = {id(exc_value)}, [(self, exc_type, exc_value, exc_traceback)]

        def later(error: Any) -> Any:
            seen.add(id(error))
            pending.append((object.__new__(TracebackException), type(error), error, error.__traceback__))
            return pending[-1][0]

        def unseen(error: Any) -> Any:
            return None if error is None or id(error) in seen else later(error)

        while pending:
            node: Any
            node, kind, error, tb = pending.pop()
            node.max_group_width, node.max_group_depth = max_group_width, max_group_depth
            node.stack = StackSummary.extract(walk_tb(tb), limit=limit, capture_locals=capture_locals)
            node._describe(kind, error)
            node.exc_type = kind if save_exc_type else None
            node.__suppress_context__ = getattr(error, "__suppress_context__", False)
            node.__cause__ = unseen(getattr(error, "__cause__", None))
            hidden = compact and (node.__cause__ is not None or node.__suppress_context__)
            node.__context__ = None if hidden else unseen(getattr(error, "__context__", None))
            node.exceptions = list(map(later, error.exceptions)) if isinstance(error, BaseExceptionGroup) else None

    def _describe(self, kind: Any, error: Any) -> None:
        self.exc_type_qualname: Any = kind and kind.__qualname__
        self.exc_type_module: Any = kind and kind.__module__
        self.__notes__ = getattr(error, "__notes__", None)
        self._text = self._message = _attempt(str, error, "exception") + hint(error)
        self._location = location(error).splitlines(keepends=True)
        if isinstance(error, SyntaxError):
            self.filename, self.text, self.msg = error.filename, error.text, error.msg
            self.offset, self.end_offset = error.offset, error.end_offset
            self.lineno, self.end_lineno = (None if n is None else str(n) for n in (error.lineno, error.end_lineno))
            self._message = str(error.msg or "<no detail available>")
            if error.lineno is None and error.filename is not None:
                self._message += f" ({error.filename})"

    @classmethod
    def from_exception(cls, exc: BaseException, *args: Any, **kwargs: Any) -> Any:
        """Describe an exception; the options are the constructor's."""
        return cls(type(exc), exc, exc.__traceback__, *args, **kwargs)

    @property
    def exc_type_str(self) -> Any:
        module, name = self.exc_type_module, self.exc_type_qualname
        if name is None or module in ("builtins", "__main__"):
            return name
        return f"{module if isinstance(module, str) else '<unknown>'}.{name}"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, TracebackException) else NotImplemented

    def __str__(self) -> str:
        return self._text

    def format_exception_only(self, *, show_group: bool = False, **options: Any) -> Iterator[str]:
        """Yield the type, message and notes, and with show_group those of a group's members."""
        yield from self._location
        yield f"{self.exc_type_str}: {self._message}\n" if self._message else f"{self.exc_type_str}\n"
        if isinstance(self.__notes__, (list, tuple)):
            for note in self.__notes__:
                yield from (line + "\n" for line in _attempt(str, note, "note").split("\n"))
        elif self.__notes__ is not None:
            yield _attempt(repr, self.__notes__, "__notes__") + "\n"
        for member in show_group and vars(self)["exceptions"] or ():
            for part in member.format_exception_only(show_group=True):
                yield from _behind("   ", part.splitlines(keepends=True))

    def format(self, *, chain: bool = True, **options: Any) -> Iterator[str]:
        """Yield the whole report in parts, each of which ends with a newline."""
        yield from self._report(chain, 0)

    def _report(self, chain: bool, depth: int) -> list[str]:
        margin = "  " * depth + "| " if depth else ""
        node: Any = self
        newest_first = [self._alone(chain, depth)]
        while chain:
            if node.__cause__ is not None:
                node, link = node.__cause__, "The above exception was the direct cause of the following exception:"
            elif node.__context__ is not None and not node.__suppress_context__:
                node, link = node.__context__, "During handling of the above exception, another exception occurred:"
            else:
                break
            newest_first += _behind(margin, [f"\n{link}\n\n"]), node._alone(chain, depth)
        return [part for parts in reversed(newest_first) for part in parts]

    def _alone(self: Any, chain: bool, depth: int) -> list[str]:
        own = [*self.stack.format(), *self.format_exception_only()]
        title = ["Traceback (most recent call last):\n"] if self.stack else []
        if self.exceptions is None:
            return _behind("  " * depth + "| " if depth else "", title + own)
        if depth > self.max_group_depth:
            return [f"{'  ' * depth}| ... (max_group_depth is {self.max_group_depth})\n"]
        corner, depth = "| " if depth else "+ ", depth or 1
        indent, width = "  " * depth, self.max_group_width
        parts = _behind(indent + corner + "Exception Group ", title) + _behind(indent + "| ", own)
        boxes = [(str(n), member._report(chain, depth + 1)) for n, member in enumerate(self.exceptions[:width], 1)]
        if len(self.exceptions) > width:
            boxes.append(("...", [f"{indent}  | and {_count(len(self.exceptions) - width, 'more exception')}\n"]))
        for n, (label, content) in enumerate(boxes):
            parts += f"{indent}{'  ' if n else '+-'}+{'-' * 16} {label} {'-' * 16}\n", *content
        bottom = f"+{'-' * 36}\n"
        # The bottom line of a nested group closes this one too.
        return parts if parts[-1].lstrip() == bottom else [*parts, f"{indent}  {bottom}"]

    def print(self, *, file: Any = None, chain: bool = True, **options: Any) -> None:
        """Write the report to a file, by default sys.stderr."""
        _write(self.format(chain=chain), file)


def walk_tb(tb: Any) -> Iterator[Any]:
    """Yield the frame and line number of each entry of a traceback."""
    while tb is not None:
        yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


def walk_stack(f: Any) -> Iterator[Any]:
    """Yield a frame, by default the caller's, and those that called it, each with its line number."""
    frame, pairs = f or sys._getframe(1), []
    while frame:
        pairs.append((frame, frame.f_lineno))
        frame = frame.f_back
    return iter(pairs)


def extract_tb(tb: Any, limit: int | None = None) -> Any:
    """Return the StackSummary of a traceback."""
    return StackSummary.extract(walk_tb(tb), limit=limit)


def extract_stack(f: Any = None, limit: int | None = None) -> Any:
    """Return the StackSummary of the calls that led to a frame, by default the caller's."""
    return StackSummary(reversed(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)))


def format_list(extracted_list: Any) -> list[str]:
    """Return the text of each extracted frame."""
    return StackSummary.from_list(extracted_list).format()


def format_tb(tb: Any, limit: int | None = None) -> list[str]:
    """Return the text of each frame of a traceback."""
    return extract_tb(tb, limit).format()


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    """Return the text of each frame of the stack."""
    return extract_stack(f or sys._getframe(1), limit).format()


def _capture(exc: Any, value: Any, tb: Any, limit: int | None) -> TracebackException:
    """Accept an exception alone, or the three values of sys.exc_info()."""
    if (value is _OMITTED) != (tb is _OMITTED):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _OMITTED:
        if exc is not None and not isinstance(exc, BaseException):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, getattr(exc, "__traceback__", None)
    return TracebackException(type(value), value, tb, limit=limit, compact=True)


def format_exception(
    exc: Any, /, value: Any = _OMITTED, tb: Any = _OMITTED, limit: int | None = None, chain: bool = True, **options: Any
) -> list[str]:
    """Return the report of an exception in parts."""
    return list(_capture(exc, value, tb, limit).format(chain=chain))


def format_exception_only(exc: Any, /, value: Any = _OMITTED, *, show_group: bool = False, **options: Any) -> list[str]:
    """Return the type, message and notes of an exception in parts."""
    captured = _capture(None, exc if value is _OMITTED else value, None, 0)
    return list(captured.format_exception_only(show_group=show_group))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    """Return the report of the exception being handled."""
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exception(
    exc: Any,
    /,
    value: Any = _OMITTED,
    tb: Any = _OMITTED,
    limit: int | None = None,
    file: Any = None,
    chain: bool = True,
    **options: Any,
) -> None:
    """Write the report of an exception to a file, by default sys.stderr."""
    _write(format_exception(exc, value, tb, limit, chain), file)


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    """Write the report of the exception being handled."""
    print_exception(sys.exception(), limit=limit, file=file, chain=chain)


def print_last(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    """Write the report of sys.last_exc."""
    if not hasattr(sys, "last_exc"):
        raise ValueError("no last exception")
    print_exception(sys.last_exc, limit=limit, file=file, chain=chain)


def print_list(extracted_list: Any, file: Any = None) -> None:
    """Write extracted frames."""
    _write(format_list(extracted_list), file)


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    """Write the frames of a traceback."""
    _write(format_tb(tb, limit), file)


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    """Write the frames of the stack."""
    _write(format_stack(f or sys._getframe(1), limit), file)


def clear_frames(tb: Any) -> None:
    """Release the local variables of a traceback's frames."""
    for frame, _ in walk_tb(tb):
        frame.clear()
