"""Reprs of limited size."""

import builtins
from functools import wraps
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["Repr", "repr", "recursive_repr"]


def recursive_repr(fillvalue: str = "...") -> Callable[[Any], Any]:
    """Make a __repr__ return fillvalue when it is reached again for the same object."""

    def decorate(method: Callable[[Any], str]) -> Callable[[Any], str]:
        showing: set[int] = set()

        @wraps(method)
        def guarded(self: Any) -> str:
            if id(self) in showing:
                return fillvalue
            showing.add(id(self))
            try:
                return method(self)
            finally:
                showing.remove(id(self))

        return guarded

    return decorate


def _in_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except Exception:
        return list(items)


# A class that only shares a name with one of these is shown as an instance.
_HOME_MODULES = dict.fromkeys(["tuple", "list", "set", "frozenset", "dict", "str", "int"], "builtins")
_HOME_MODULES.update(array="array", deque="collections")


class Repr:
    """Shows values with at most so many levels, items and characters."""

    def __init__(
        self,
        *,
        maxlevel: int = 6,
        maxtuple: int = 6,
        maxlist: int = 6,
        maxarray: int = 5,
        maxdict: int = 4,
        maxset: int = 6,
        maxfrozenset: int = 6,
        maxdeque: int = 6,
        maxstring: int = 30,
        maxlong: int = 40,
        maxother: int = 30,
        fillvalue: str = "...",
        indent: Any = None,
    ) -> None:
        self.maxlevel, self.fillvalue, self.indent = maxlevel, fillvalue, indent
        self.maxtuple, self.maxlist, self.maxarray, self.maxdeque = maxtuple, maxlist, maxarray, maxdeque
        self.maxdict, self.maxset, self.maxfrozenset = maxdict, maxset, maxfrozenset
        self.maxstring, self.maxlong, self.maxother = maxstring, maxlong, maxother

    def repr(self, x: Any) -> str:
        return self.repr1(x, self.maxlevel)

    def repr1(self, x: Any, level: int) -> str:
        name, module = "_".join(type(x).__name__.split()), type(x).__module__
        show: Callable[[Any, int], str] = self.repr_instance
        if _HOME_MODULES.get(name, module) == module:
            show = getattr(self, f"repr_{name}", show)
        return show(x, level)

    def _listing(self, items: Any, level: int, limit: int, show: Any = None, after_one: str = "") -> str:
        """Return what goes between the brackets of a container."""
        if not items:
            return ""
        if level <= 0:
            return self.fillvalue
        pieces = [(show or self.repr1)(item, level - 1) for item in islice(items, limit)]
        if len(items) > limit:
            pieces.append(self.fillvalue)
        if self.indent is None:
            return ", ".join(pieces) + (after_one if len(items) == 1 else "")
        step, depth = self._indent_step(), self.maxlevel - level
        return "".join(f"\n{step * (depth + 1)}{piece}," for piece in pieces) + "\n" + step * depth

    def _indent_step(self) -> str:
        if isinstance(self.indent, str):
            return self.indent
        if not isinstance(self.indent, int):
            raise TypeError(f"Repr.indent must be a str, int or None, not {type(self.indent)}")
        if self.indent < 0:
            raise ValueError(f"Repr.indent cannot be negative int (was {self.indent!r})")
        return " " * self.indent

    def _shorten(self, text: str, limit: int) -> str:
        if len(text) <= limit:
            return text
        kept = max(limit - 3, 0)
        return text[: kept // 2] + self.fillvalue + text[len(text) - (kept + 1) // 2 :]

    def repr_tuple(self, x: Any, level: int) -> str:
        return f"({self._listing(x, level, self.maxtuple, after_one=',')})"

    def repr_list(self, x: Any, level: int) -> str:
        return f"[{self._listing(x, level, self.maxlist)}]"

    def repr_deque(self, x: Any, level: int) -> str:
        return f"deque([{self._listing(x, level, self.maxdeque)}])"

    def repr_array(self, x: Any, level: int) -> str:
        items = f", [{self._listing(x, level, self.maxarray)}]" if x else ""
        return f"array('{x.typecode}'{items})"

    def repr_set(self, x: Any, level: int) -> str:
        return "{" + self._listing(_in_order(x), level, self.maxset) + "}" if x else "set()"

    def repr_frozenset(self, x: Any, level: int) -> str:
        return "frozenset({" + self._listing(_in_order(x), level, self.maxfrozenset) + "})" if x else "frozenset()"

    def repr_dict(self, x: Any, level: int) -> str:
        def entry(key: Any, inner: int) -> str:
            return f"{self.repr1(key, inner)}: {self.repr1(x[key], inner)}"

        return "{" + self._listing(_in_order(x), level, self.maxdict, entry) + "}"

    def repr_str(self, x: str, level: int) -> str:
        limit = self.maxstring
        if len(x) > limit:
            kept = max(limit - 3, 0)
            ends = builtins.repr(x[: kept // 2] + x[len(x) - (kept + 1) // 2 :])
            return ends[: kept // 2] + self.fillvalue + ends[len(ends) - (kept + 1) // 2 :]
        return self._shorten(builtins.repr(x), limit)

    def repr_int(self, x: int, level: int) -> str:
        try:
            return self._shorten(builtins.repr(x), self.maxlong)
        except ValueError:
            import math
            import sys

            digits, most = int(math.log10(abs(x))) + 1, sys.get_int_max_str_digits()
            return f"<int instance with roughly {digits} digits (limit at {most}) at {id(x):#x}>"

    def repr_instance(self, x: Any, level: int) -> str:
        try:
            return self._shorten(builtins.repr(x), self.maxother)
        except Exception:
            return f"<{type(x).__name__} instance at {id(x):#x}>"


aRepr = Repr()
repr = aRepr.repr
