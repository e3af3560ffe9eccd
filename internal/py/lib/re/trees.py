"""A pattern as the tree that CPython's parser makes. Parser generators measure patterns with it. Matching does not."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Named(int):
    name: str

    def __repr__(self) -> str:
        return self.name


def _constants(names: str, prefix: str = "", first: int = 0) -> dict[str, Any]:
    made = {}
    for number, name in enumerate(names.split(), first):
        made[name] = globals()[prefix + name] = constant = _Named(number)
        constant.name = prefix + name
    return made


_OP = _constants(
    """FAILURE SUCCESS ANY ANY_ALL ASSERT ASSERT_NOT AT BRANCH CATEGORY CHARSET BIGCHARSET GROUPREF GROUPREF_EXISTS IN
    INFO JUMP LITERAL MARK MAX_UNTIL MIN_UNTIL NOT_LITERAL NEGATE RANGE REPEAT REPEAT_ONE SUBPATTERN MIN_REPEAT_ONE
    ATOMIC_GROUP POSSESSIVE_REPEAT"""
) | _constants("MIN_REPEAT MAX_REPEAT", first=43)
_AT = _constants("BEGINNING BEGINNING_LINE BEGINNING_STRING BOUNDARY NON_BOUNDARY END END_LINE END_STRING", "AT_")
_CLASS = _constants("DIGIT NOT_DIGIT SPACE NOT_SPACE WORD NOT_WORD LINEBREAK NOT_LINEBREAK", "CATEGORY_")
MAXREPEAT, MAXWIDTH, error = _constants("MAXREPEAT", first=2**32 - 1)["MAXREPEAT"], 1 << 64, re.error
FLAGS = {"i": 2, "L": 4, "m": 8, "s": 16, "u": 32, "x": 64, "a": 256}
_FLAG_NAMES = "IGNORECASE LOCALE MULTILINE DOTALL UNICODE VERBOSE ASCII".split()
globals().update({"SRE_FLAG_" + name: bit for name, bit in zip(_FLAG_NAMES, FLAGS.values(), strict=True)})

_CATEGORIES = dict(zip("dDsSwW", _CLASS.values(), strict=False))
_ANCHORS = {"A": "BEGINNING_STRING", "b": "BOUNDARY", "B": "NON_BOUNDARY", "Z": "END_STRING", "z": "END_STRING"}
_CHARACTER = r"(?s)x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|[0-7]{1,3}|."


class State:
    def __init__(self, flags: int = 0) -> None:
        self.flags, self.groupdict, self.groupwidths = flags, {}, [None]  # type: Any, Any, Any

    groups = property(lambda self: len(self.groupwidths))


class SubPattern(list):
    """A list of (operator, argument) pairs."""

    data = property(lambda self: self)

    def __init__(self, state: State, data: Any = ()) -> None:
        super().__init__(data)
        self.state = state

    def _width(self, operator: Any, argument: Any) -> Any:
        match operator.name:
            case "ANY" | "IN" | "LITERAL" | "NOT_LITERAL":
                return 1, 1
            case "ATOMIC_GROUP" | "SUBPATTERN":
                return (argument if isinstance(argument, list) else argument[-1]).getwidth()  # type: ignore[union-attr]
            case "BRANCH" | "GROUPREF_EXISTS":
                choices = argument[1] if operator.name == "BRANCH" else argument[1:]
                least, most = zip(*[choice.getwidth() if choice else (0, 0) for choice in choices], strict=True)
                return min(least), max(most)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most = argument[2].getwidth()
                return least * argument[0], MAXWIDTH if most and argument[1] == MAXREPEAT else most * argument[1]
            case "GROUPREF":
                return self.state.groupwidths[argument]
        return 0, 0

    def getwidth(self) -> Any:
        """Return the fewest and the most characters that a match has."""
        widths = [self._width(*item) for item in self]
        return tuple(min(sum(width[end] for width in widths), MAXWIDTH) for end in (0, 1))


class _Reader:
    """Reads a pattern that is known to be valid."""

    def __init__(self, text: str, state: State) -> None:
        self.text, self.at, self.state = text, 0, state

    def take(self, pattern: str) -> Any:
        if found := re.compile(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def choices(self, verbose: bool) -> list[SubPattern]:
        found = [SubPattern(self.state)]
        while self.at < len(self.text) and not self.take(r"\)"):
            items = found[-1]
            if verbose and self.take(r"(?a)\s+|#.*") or self.take(r"\(\?(?:#[^)]*|[aiLmsux]+)\)"):
                continue
            if self.take(r"\|"):
                found.append(SubPattern(self.state))
            elif repeat := self.take(r"(?:([*+?])|\{(?!\})([0-9]*)(,?)([0-9]*)\})([?+]?)"):
                sign, least, comma, most, manner = repeat.groups()
                low = int(sign == "+" or least or 0)
                high = 1 if sign == "?" else int(most) if most else MAXREPEAT if sign or comma else low
                inner = items[-1][1][-1] if self.is_plain_group(items[-1]) else SubPattern(self.state, items[-1:])
                items[-1] = _OP[{"": "MAX", "?": "MIN", "+": "POSSESSIVE"}[manner] + "_REPEAT"], (low, high, inner)
            else:
                items.append(self.atom(verbose))
        for items in found:
            items[:] = [part for item in items for part in (item[1][-1] if self.is_plain_group(item) else [item])]
        return found

    def is_plain_group(self, item: Any) -> bool:
        return item[0] is _OP["SUBPATTERN"] and item[1][:3] == (None, 0, 0)

    def alternation(self, verbose: bool) -> SubPattern:
        found = self.choices(verbose)
        return found[0] if len(found) == 1 else SubPattern(self.state, [(_OP["BRANCH"], (None, found))])

    def atom(self, verbose: bool) -> Any:
        if self.take(r"\("):
            return self.group(verbose)
        if found := self.take(r"\[(\^?)"):
            return self.members(bool(found[1]))
        if found := self.take(r"\\([AbBZz])|[$^]"):
            return _OP["AT"], _AT[_ANCHORS.get(found[1]) or ("END" if found[0] == "$" else "BEGINNING")]
        if found := self.take(r"\\(?![0-7]{3})([1-9][0-9]?)"):
            return _OP["GROUPREF"], int(found[1])
        if self.take(r"\."):
            return _OP["ANY"], None
        item = self.character()
        return (_OP["IN"], [item]) if item[0] is _OP["CATEGORY"] else item

    def character(self) -> Any:
        if not self.take(r"\\"):
            return _OP["LITERAL"], ord(self.take("(?s).")[0])
        escape = self.take(_CHARACTER)[0]
        if escape in _CATEGORIES:
            return _OP["CATEGORY"], _CATEGORIES[escape]
        is_coded = escape.isascii() and escape[0].isalnum()
        return _OP["LITERAL"], ord(f"\\{escape}".encode().decode("unicode-escape") if is_coded else escape)

    def members(self, negated: bool) -> Any:
        items: list[Any] = []
        while not (items and self.take(r"\]")):
            item = self.character()
            items.append((_OP["RANGE"], (item[1], self.character()[1])) if self.take(r"-(?!\])") else item)
        if len(items := list(dict.fromkeys(items))) == 1 and items[0][0] is _OP["LITERAL"]:
            return _OP["NOT_LITERAL" if negated else "LITERAL"], items[0][1]
        return _OP["IN"], [(_OP["NEGATE"], None)] * negated + items

    def group(self, verbose: bool) -> Any:
        state = self.state
        if found := self.take(r"\?(<?)([=!])"):
            return _OP["ASSERT" if found[2] == "=" else "ASSERT_NOT"], (
                -1 if found[1] else 1,
                self.alternation(verbose),
            )
        if self.take(r"\?>"):
            return _OP["ATOMIC_GROUP"], self.alternation(verbose)
        if found := self.take(r"\?P=([^)]+)\)"):
            return _OP["GROUPREF"], state.groupdict[found[1]]
        if found := self.take(r"\?\(([^)]+)\)"):
            yes, no, *_ = *self.choices(verbose), None
            return _OP["GROUPREF_EXISTS"], (state.groupdict.get(found[1]) or int(found[1]), yes, no)
        if found := self.take(r"\?(\w*)-?(\w*):"):
            added, removed = (sum(FLAGS[letter] for letter in letters) for letters in found.groups())
            inner = self.alternation("x" in found[1] or verbose and "x" not in found[2])
            return _OP["SUBPATTERN"], (None, added, removed, inner)
        number = state.groups
        state.groupwidths.append(None)
        if found := self.take(r"\?P<([^>]+)>"):
            state.groupdict[found[1]] = number
        inner = self.alternation(verbose)
        state.groupwidths[number] = inner.getwidth()
        return _OP["SUBPATTERN"], (number, 0, 0, inner)


def parse(str: Any, flags: int = 0, state: Any = None) -> SubPattern:
    flags = re.compile(str, flags).flags
    text = str.decode("latin-1") if isinstance(str, bytes) else str
    return _Reader(text, State(flags)).alternation(bool(flags & re.VERBOSE))
