"""A scanner in Python, for decoders that replace how objects, arrays or strings are read."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["make_scanner"]

NUMBER_RE = re.compile(r"(-?(?:0|[1-9][0-9]*))(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_WORDS = {"null": None, "true": True, "false": False}


def py_make_scanner(context: Any) -> Any:
    """Return a function that reads the value at an index with the parse_ functions of context."""

    def scan_once(text: str, at: int) -> tuple[Any, int]:
        match text[at : at + 1]:
            case '"':
                return context.parse_string(text, at + 1, context.strict)
            case "[":
                return context.parse_array((text, at + 1), scan_once)
            case "{":
                hooks = context.object_hook, context.object_pairs_hook
                return context.parse_object((text, at + 1), context.strict, scan_once, *hooks, {})
        if number := NUMBER_RE.match(text, at):
            return (context.parse_float if number[2] or number[3] else context.parse_int)(number[0]), number.end()
        for word in *_WORDS, "NaN", "Infinity", "-Infinity":
            if text.startswith(word, at):
                return _WORDS[word] if word in _WORDS else context.parse_constant(word), at + len(word)
        raise StopIteration(at)

    return scan_once


make_scanner, c_make_scanner = py_make_scanner, None
