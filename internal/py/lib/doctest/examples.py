"""Finds docstrings, and the examples in them."""

import re
import sys
from types import ModuleType

from _doctest_checking import OPTIONFLAGS_BY_NAME
from _linecache import source_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "doctest"  # to anyone who prints these classes

_TRACEBACK = r"(?ms)Traceback \((?:most recent call last|innermost last)\):\s*$.*?^(\w.*)"
_DIRECTIVE = r"""(?m)#\s*doctest:\s*([^\n'"]*)$"""


def _ended(text: str) -> str:
    return text if text.endswith("\n") else text + "\n"


class Example:
    """One statement, with what it should print or raise."""

    def __init__(
        self, source: str, want: str, exc_msg: str | None = None, lineno: int = 0, indent: int = 0, options: Any = None
    ) -> None:
        self.source, self.want = _ended(source), want and _ended(want)
        self.lineno, self.indent, self.options = lineno, indent, {} if options is None else options
        self.exc_msg = None if exc_msg is None else _ended(exc_msg)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.source, self.want, self.lineno))


class DocTest:
    """The examples of one docstring, which share their variables."""

    def __init__(
        self, examples: list[Example], globs: Any, name: str, filename: str | None, lineno: int | None, docstring: str
    ) -> None:
        self.examples, self.globs, self.docstring = examples, globs.copy(), docstring
        self.name, self.filename, self.lineno = name, filename, lineno

    def __repr__(self) -> str:
        count = {0: "no examples", 1: "1 example"}.get(len(self.examples), f"{len(self.examples)} examples")
        return f"<{type(self).__name__} {self.name} from {self.filename}:{self.lineno} ({count})>"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.docstring, self.name))

    def _place(self) -> Any:
        return self.name, self.filename, -1 if self.lineno is None else self.lineno, id(self)

    def __lt__(self, other: Any) -> bool:
        return self._place() < other._place() if isinstance(other, DocTest) else NotImplemented


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _starts(line: str, prompt: str) -> bool:
    return line.lstrip(" ").startswith(prompt)


class DocTestParser:
    """Reads the examples in a text."""

    def parse(self, string: str, name: str = "<string>") -> list[Any]:
        """Return the examples, with the texts before, between and after them."""
        lines = string.expandtabs().split("\n")
        margin = min((_margin(line) for line in lines if line.strip()), default=0)
        lines = [line[margin:] for line in lines]
        parts: list[Any] = []
        at = text_start = 0
        while at < len(lines):
            start = at
            at += 1
            if not _starts(lines[start], ">>>"):
                continue
            while at < len(lines) and _starts(lines[at], "..."):
                at += 1
            output_start = at
            while at < len(lines) and lines[at].strip(" ") and not _starts(lines[at], ">>>"):
                at += 1
            parts.append("".join(line + "\n" for line in lines[text_start:start]))
            if example := self._example(lines[start:output_start], lines[output_start:at], start, name):
                example.indent += margin
                parts.append(example)
            text_start = at
        return [*parts, "\n".join(lines[text_start:])]

    def _example(self, code: list[str], output: list[str], start: int, name: str) -> Example | None:
        indent = _margin(code[0])
        for number, line in enumerate(code, start + 1):
            if line[indent + 3 : indent + 4] not in ("", " "):
                prompt = line[indent : indent + 3]
                raise ValueError(f"line {number} of the docstring for {name} lacks blank after {prompt}: {line!r}")
        for number, line in enumerate(code + output, start + 1):
            if _margin(line) < indent or (number <= start + len(code) and _margin(line) > indent):
                raise ValueError(
                    f"line {number} of the docstring for {name} has inconsistent leading whitespace: {line!r}"
                )
        source = "\n".join(line[indent + 4 :] for line in code)
        want = "".join(line[indent:] + "\n" for line in output)
        options = {}
        for option in " ".join(re.findall(_DIRECTIVE, source)).replace(",", " ").split():
            if option[0] not in "+-" or option[1:] not in OPTIONFLAGS_BY_NAME:
                raise ValueError(f"line {start + 1} of the doctest for {name} has an invalid option: {option!r}")
            options[OPTIONFLAGS_BY_NAME[option[1:]]] = option[0] == "+"
        if not re.match(r" *(#.*)?$", source):
            raised = re.match(_TRACEBACK, want)
            return Example(source, want, raised[1] if raised else None, start, indent, options)
        if options:
            raise ValueError(
                f"line {start} of the doctest for {name} has an option directive on a line with no example: {source!r}"
            )
        return None

    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        return [part for part in self.parse(string, name) if isinstance(part, Example)]

    def get_doctest(self, string: str, globs: Any, name: str, filename: str | None, lineno: int | None) -> DocTest:
        return DocTest(self.get_examples(string, name), globs, name, filename, lineno, string)


def _innermost(thing: Any) -> Any:
    """Return the function behind a property, a method or a decorator."""
    import inspect

    if isinstance(thing, property):
        thing = thing.fget
    elif type(thing).__name__ == "cached_property":
        thing = thing.func
    try:
        return inspect.unwrap(getattr(thing, "__func__", thing))
    except ValueError:
        return thing


def _docstring_line(thing: Any, lines: list[str]) -> int | None:
    """Return where an object's docstring starts, counting from 0."""
    start = None
    if isinstance(thing, ModuleType):
        start = 0
    elif isinstance(thing, type):
        heading = re.compile(rf"\s*class\s+{re.escape(thing.__name__)}\b")
        first = vars(thing).get("__firstlineno__", 1) - 1
        start = next((at for at in range(first, len(lines)) if heading.match(lines[at])), None)
    elif code := getattr(_innermost(thing), "__code__", None):
        # A session's scripts have no file, but their functions know their source.
        start, lines = code.co_firstlineno - 1, source_of(code).split("\n")
    if start is None or getattr(thing, "__doc__", None) is None:
        return None
    opening = re.compile(r"""(?:.*:)?\s*\w*["']""")
    return next((at for at in range(start, len(lines)) if opening.match(lines[at])), None)


class DocTestFinder:
    """Collects the docstrings of an object, and of the functions and classes that it defines."""

    def __init__(
        self, verbose: bool = False, parser: Any = None, recurse: bool = True, exclude_empty: bool = True
    ) -> None:
        self._verbose, self._parser = verbose, parser or DocTestParser()
        self._recurse, self._exclude_empty = recurse, exclude_empty

    def find(
        self, obj: Any, name: str | None = None, module: Any = None, globs: Any = None, extraglobs: Any = None
    ) -> list[DocTest]:
        import linecache

        if name is None and (name := getattr(obj, "__name__", None)) is None:
            raise ValueError(f"DocTestFinder.find: name must be given when obj.__name__ doesn't exist: {type(obj)!r}")
        if module is None:
            module = obj if isinstance(obj, ModuleType) else sys.modules.get(getattr(obj, "__module__", ""))
        module = module or None
        filename = module and (getattr(module, "__file__", None) or module.__name__)
        lines = linecache.getlines(filename) if filename else []
        variables = {**((vars(module) if module else {}) if globs is None else globs), **(extraglobs or {})}
        variables.setdefault("__name__", "__main__")
        tests = []
        for title, thing in self._things(name, obj, module, {}):
            text = thing if isinstance(thing, str) else getattr(thing, "__doc__", None)
            if text or not self._exclude_empty:
                text = "" if text is None else str(text)
                tests.append(self._parser.get_doctest(text, variables, title, filename, _docstring_line(thing, lines)))
        return sorted(tests)

    def _things(self, name: str, thing: Any, module: Any, seen: dict[int, Any]) -> Iterator[tuple[str, Any]]:
        import inspect

        if self._verbose:
            print(f"Finding tests in {name}")
        if id(thing) in seen:
            return
        seen[id(thing)] = thing
        yield name, thing
        if not self._recurse or not isinstance(thing, (ModuleType, type)):
            return
        for key, member in list(vars(thing).items()):
            if isinstance(thing, type) and isinstance(member, (staticmethod, classmethod)):
                member = member.__func__
            is_property = isinstance(thing, type) and isinstance(member, property)
            if is_property or (
                (isinstance(member, type) or inspect.isroutine(member) or inspect.isroutine(_innermost(member)))
                and (module is None or getattr(member, "__module__", None) == module.__name__)
            ):
                yield from self._things(f"{name}.{key}", member, module, seen)
        for key, member in getattr(thing, "__test__", {}).items() if isinstance(thing, ModuleType) else ():
            if not isinstance(key, str):
                raise ValueError(f"DocTestFinder.find: __test__ keys must be strings: {type(key)!r}")
            if not isinstance(member, (str, type, ModuleType)) and not inspect.isroutine(member):
                raise ValueError(
                    "DocTestFinder.find: __test__ values must be strings, functions, methods, classes, or modules: "
                    f"{type(member)!r}"
                )
            yield from self._things(f"{name}.__test__.{key}", member, module, seen)


def script_from_examples(s: str) -> str:
    """Return the examples of a text as code, and the rest as comments."""
    lines = []
    for part in DocTestParser().parse(s):
        if isinstance(part, str):
            lines += [f"# {line}".rstrip() for line in part.split("\n")[:-1]]
        else:
            lines += [part.source[:-1], *["# Expected:"] * bool(part.want)]
            lines += [f"## {line}" for line in part.want.splitlines()]
    kept = [at for at, line in enumerate(lines) if line != "#"]
    return "\n".join(lines[kept[0] : kept[-1] + 1] if kept else []) + "\n"
