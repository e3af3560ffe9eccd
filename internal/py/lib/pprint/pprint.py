"""Shows nested data within a line width."""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from functools import cmp_to_key

from _pprint import one_line as _one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["pprint", "pformat", "isreadable", "isrecursive", "saferepr", "PrettyPrinter", "pp"]


def _compare_anything(a: Any, b: Any) -> int:
    try:
        return -1 if a < b else 0
    except TypeError:
        return -1 if (str(type(a)), id(a)) < (str(type(b)), id(b)) else 0


def _in_order(keys: Iterable[Any]) -> list[Any]:
    keys = list(keys)
    try:
        return sorted(keys)
    except TypeError:
        return sorted(keys, key=cmp_to_key(_compare_anything))


def _recursion_note(value: Any) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


class PrettyPrinter:
    """Formats values with one set of options."""

    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._indent, self._width, self._depth = int(indent), int(width), depth
        if self._indent < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if self._width == 0:
            raise ValueError("width must be != 0")
        self._stream = sys.stdout if stream is None else stream
        self._compact, self._sort_dicts, self._underscore_numbers = compact, sort_dicts, underscore_numbers

    def pprint(self, object: Any) -> None:
        if self._stream is not None:
            self._stream.write(self.pformat(object) + "\n")

    def pformat(self, object: Any) -> str:
        return _Layout(self).show(object, 0, 0)

    def isrecursive(self, object: Any) -> bool:
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: Any) -> bool:
        _, readable, recursive = self.format(object, {}, 0, 0)
        return readable and not recursive

    def _entries(self, mapping: Any) -> list[tuple[Any, Any]]:
        entries = dict(mapping.items())
        return [(key, entries[key]) for key in (_in_order(entries) if self._sort_dicts else entries)]

    def format(self, object: Any, context: dict[int, Any], maxlevels: int | None, level: int) -> tuple[str, bool, bool]:
        """Return the text of a value on one line, whether eval could read it, and whether it contains itself."""
        return _one_line(self, object, context, maxlevels, level, _usual_format)


_usual_format = PrettyPrinter.format


class _Layout:
    """Breaks one value into lines. Methods take the column where a text starts, and the width of its tail."""

    def __init__(self, printer: PrettyPrinter) -> None:
        self.printer, self.width, self.indent = printer, printer._width, printer._indent
        # The containers that are being broken, by id.
        self.open: dict[int, Any] = {}

    def flat(self, value: Any) -> str:
        return self.printer.format(value, self.open.copy(), self.printer._depth, len(self.open))[0]

    def show(self, value: Any, column: int, tail: int) -> str:
        if id(value) in self.open:
            return _recursion_note(value)
        text = self.flat(value)
        if column + len(text) + tail <= self.width:
            return text
        breaker = _breaker_for(value)
        if breaker is None:
            return text
        self.open[id(value)] = 1
        text = breaker(self, value, column, tail)
        del self.open[id(value)]
        return text

    def lines(self, rows: list[tuple[str, Any]], column: int, tail: int) -> str:
        """Put each value on a line of its own, after its label."""
        texts = [
            label + self.show(value, column + len(label), tail if number == len(rows) else 1)
            for number, (label, value) in enumerate(rows, 1)
        ]
        return (",\n" + " " * column).join(texts)

    def entries(self, entries: Iterable[tuple[Any, Any]], column: int, tail: int) -> str:
        rows = [(self.flat(key) + ": ", value) for key, value in entries]
        return "{" + " " * (self.indent - 1) + self.lines(rows, column + self.indent, tail + 1) + "}"

    def items(self, items: Any, column: int, tail: int) -> str:
        padding = " " * (self.indent - 1)
        column += self.indent
        if not self.printer._compact:
            return padding + self.lines([("", item) for item in items], column, tail)
        rows: list[str] = []
        # The width of the last row if it can take more, else more than any line has.
        used = too_wide = abs(self.width) + 1
        for number, item in enumerate(items, 1):
            last = number == len(items)
            text, room = self.flat(item), self.width - column - 1 - (tail if last else 0)
            if used + 2 + len(text) <= room:
                rows[-1] += ", " + text
                used += 2 + len(text)
            elif len(text) <= room:
                rows.append(text)
                used = len(text)
            else:
                rows.append(self.show(item, column, tail if last else 1))
                used = too_wide
        return padding + (",\n" + " " * column).join(rows)

    def call(self, name: str, rows: list[tuple[str, Any]], column: int, tail: int) -> str:
        return f"{name}({self.lines(rows, column + len(name) + 1, tail + 1)})"

    def of_dict(self, value: Any, column: int, tail: int) -> str:
        return self.entries(self.printer._entries(value), column, tail)

    def of_list(self, value: Any, column: int, tail: int) -> str:
        return f"[{self.items(value, column, tail + 1)}]"

    def of_tuple(self, value: Any, column: int, tail: int) -> str:
        closing = ",)" if len(value) == 1 else ")"
        return "(" + self.items(value, column, tail + len(closing)) + closing

    def of_set(self, value: Any, column: int, tail: int) -> str:
        if not value:
            return repr(value)
        opening, closing = ("{", "}") if type(value) is set else (type(value).__name__ + "({", "})")
        return opening + self.items(_in_order(value), column + len(opening) - 1, tail + len(closing)) + closing

    def of_deque(self, value: Any, column: int, tail: int) -> str:
        if not value:
            return repr(value)
        opening = type(value).__name__ + "("
        column += len(opening)
        if value.maxlen is None:
            return f"{opening}[{self.items(value, column, tail + 2)}])"
        return f"{opening}[{self.items(value, column, 2)}],\n{' ' * column}maxlen={value.maxlen!r})"

    def of_ordered_dict(self, value: Any, column: int, tail: int) -> str:
        return self.call(type(value).__name__, [("", list(value.items()))], column, tail) if value else repr(value)

    def of_default_dict(self, value: Any, column: int, tail: int) -> str:
        if not value:
            return repr(value)
        opening = type(value).__name__ + "("
        column += len(opening)
        return f"{opening}{self.flat(value.default_factory)},\n{' ' * column}{self.of_dict(value, column, tail + 1)})"

    def of_counter(self, value: Any, column: int, tail: int) -> str:
        if not value:
            return repr(value)
        opening = type(value).__name__ + "("
        return f"{opening}{self.entries(value.most_common(), column + len(opening), tail + 1)})"

    def of_chain_map(self, value: Any, column: int, tail: int) -> str:
        return self.call(type(value).__name__, [("", layer) for layer in value.maps], column, tail)

    def of_mapping_proxy(self, value: Any, column: int, tail: int) -> str:
        return self.call("mappingproxy", [("", value.copy())], column, tail)

    def of_wrapper(self, value: Any, column: int, tail: int) -> str:
        # The data stands in for its wrapper, at the same level.
        del self.open[id(value)]
        text = self.show(value.data, column, tail)
        self.open[id(value)] = 1
        return text

    def record(self, name: str, fields: Iterable[tuple[str, Any]], column: int, tail: int) -> str:
        rows = [(f"{key}=", _Verbatim("...") if id(value) in self.open else value) for key, value in fields]
        return self.call(name, rows, column, tail - 1)

    def of_namespace(self, value: Any, column: int, tail: int) -> str:
        name = type(value).__name__
        return self.record("namespace" if name == "SimpleNamespace" else name, vars(value).items(), column, tail)

    def of_dataclass(self, value: Any, column: int, tail: int) -> str:
        from dataclasses import fields

        shown = [(field.name, getattr(value, field.name)) for field in fields(value) if field.repr]
        return self.record(type(value).__name__, shown, column, tail)

    def literals(self, pieces: list[Any], column: int, parenthesised: bool) -> str:
        text = ("\n" + " " * column).join(map(repr, pieces))
        return f"({text})" if parenthesised else text

    def of_str(self, value: str, column: int, tail: int) -> str:
        outermost = len(self.open) == 1
        column += outermost
        room, lines, pieces = self.width - column, value.splitlines(keepends=True), []
        for number, line in enumerate(lines, 1):
            pieces += _pack(_words(line), room, tail + outermost if number == len(lines) else 0)
        return self.literals(pieces, column, outermost) if len(pieces) > 1 else repr(value)

    def of_bytes(self, value: bytes, column: int, tail: int) -> str:
        if len(value) <= 4:
            return repr(value)
        outermost = len(self.open) == 1
        column += outermost
        groups = [value[i : i + 4] for i in range(0, len(value), 4)]
        pieces = _pack(groups, self.width - column, tail + outermost if len(value) % 4 else 0)
        return self.literals(pieces, column, outermost)

    def of_bytearray(self, value: bytearray, column: int, tail: int) -> str:
        data = bytes(value)
        self.open[id(data)] = 1
        text = self.of_bytes(data, column + len("bytearray("), tail + 1)
        del self.open[id(data)]
        return f"bytearray({text})"


class _Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def _words(line: str) -> list[str]:
    """Split text after each run of white space."""
    cuts = [i for i in range(1, len(line)) if line[i - 1].isspace() and not line[i].isspace()]
    return [line[start:end] for start, end in zip([0, *cuts], [*cuts, len(line)], strict=True)]


def _pack(parts: list[Any], room: int, tail: int) -> list[Any]:
    """Join neighbouring parts for as long as their repr fits. The last must leave room for a tail."""
    pieces = parts[:1]
    for number, part in enumerate(parts[1:], 2):
        if len(repr(pieces[-1] + part)) > room - (tail if number == len(parts) else 0):
            pieces.append(part)
        else:
            pieces[-1] += part
    return pieces


_BREAKERS: dict[Any, Any] = {
    dict.__repr__: _Layout.of_dict,
    list.__repr__: _Layout.of_list,
    tuple.__repr__: _Layout.of_tuple,
    set.__repr__: _Layout.of_set,
    frozenset.__repr__: _Layout.of_set,
    str.__repr__: _Layout.of_str,
    bytes.__repr__: _Layout.of_bytes,
    bytearray.__repr__: _Layout.of_bytearray,
    deque.__repr__: _Layout.of_deque,
    OrderedDict.__repr__: _Layout.of_ordered_dict,
    defaultdict.__repr__: _Layout.of_default_dict,
    Counter.__repr__: _Layout.of_counter,
    type(type.__dict__).__repr__: _Layout.of_mapping_proxy,
}
# These go by name, so that their modules need not be imported.
_BREAKERS_BY_NAME: dict[str, Any] = {
    "collections.ChainMap": _Layout.of_chain_map,
    "collections.UserDict": _Layout.of_wrapper,
    "collections.UserList": _Layout.of_wrapper,
    "collections.UserString": _Layout.of_wrapper,
    "types.SimpleNamespace": _Layout.of_namespace,
}


def _breaker_for(value: Any) -> Callable[[_Layout, Any, int, int], str] | None:
    """Return how to break a value into lines, or None if its repr is its author's own."""
    shown_as = type(value).__repr__
    if breaker := _BREAKERS.get(shown_as):
        return breaker
    owner = next(base for base in type(value).__mro__ if "__repr__" in vars(base))
    written_in = getattr(shown_as, "__globals__", {}).get("__name__")
    if written_in == "dataclasses" and "__dataclass_params__" in vars(owner):
        return _Layout.of_dataclass
    return _BREAKERS_BY_NAME.get(f"{owner.__module__}.{owner.__name__}")


def pformat(
    object: Any,
    indent: int = 1,
    width: int = 80,
    depth: int | None = None,
    *,
    compact: bool = False,
    sort_dicts: bool = True,
    underscore_numbers: bool = False,
) -> str:
    """Return the text that pprint would print."""
    options = {"compact": compact, "sort_dicts": sort_dicts, "underscore_numbers": underscore_numbers}
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pprint(
    object: Any,
    stream: Any = None,
    indent: int = 1,
    width: int = 80,
    depth: int | None = None,
    *,
    compact: bool = False,
    sort_dicts: bool = True,
    underscore_numbers: bool = False,
) -> None:
    """Print a value over as many lines as it needs."""
    options = {"compact": compact, "sort_dicts": sort_dicts, "underscore_numbers": underscore_numbers}
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **kwargs: Any) -> None:
    """Print a value as pprint does, but with dicts in their own order."""
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> str:
    """Return a repr that names the places where a value contains itself."""
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: Any) -> bool:
    """Report whether eval could rebuild a value from its text."""
    return PrettyPrinter().isreadable(object)


def isrecursive(object: Any) -> bool:
    """Report whether a value contains itself."""
    return PrettyPrinter().isrecursive(object)
