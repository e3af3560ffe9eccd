"""Shell-style patterns: *, ?, [abc] and [!abc]."""

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_CACHE_SIZE = 512
_matchers: dict[Any, Any] = {}


def _character_set(body: str) -> str:
    """Translate what is between brackets."""
    negated = body.startswith("!")
    body = body[negated:]
    members = ""
    while body:
        is_range = body[1:2] == "-" and len(body) > 2
        ends, body = (body[0] + body[2], body[3:]) if is_range else (body[0], body[1:])
        if ends[0] <= ends[-1]:
            members += "-".join("\\" + c if c in "\\-&~|" else c for c in ends)
    if not members:
        return "." if negated else "(?!)"
    return "[" + ("^" if negated else "\\" * (members[0] in "^[")) + members + "]"


def _between_stars(pattern: str, any_character: str) -> list[str]:
    """Translate the stretches of a pattern that its runs of stars separate."""
    stretches = [""]
    position = 0
    while position < len(pattern):
        character = pattern[position]
        position += 1
        # A bracket that comes first in a set is a member of it.
        close = pattern.find("]", position + 1 + pattern.startswith("!", position)) if character == "[" else -1
        if close >= 0:
            stretches[-1] += _character_set(pattern[position:close])
            position = close + 1
        elif character != "*":
            stretches[-1] += any_character if character == "?" else re.escape(character)
        elif stretches[-1] or len(stretches) == 1:
            stretches.append("")
    return stretches


def translate(pat: str) -> str:
    """Return the regular expression for a pattern."""
    first, *rest = _between_stars(pat, ".")
    # Taking the earliest place for each inner stretch is always right, so it need not be retried.
    inner = "".join(f"(?>.*?{stretch})" for stretch in rest[:-1])
    return f"(?s:{first}{inner}{'.*' + rest[-1] if rest else ''})\\z"


def _matcher(pattern: Any) -> Any:
    if pattern not in _matchers:
        if len(_matchers) >= _CACHE_SIZE:
            _matchers.clear()
        if isinstance(pattern, bytes):
            _matchers[pattern] = re.compile(translate(pattern.decode("latin-1")).encode("latin-1")).match
        else:
            _matchers[pattern] = re.compile(translate(pattern)).match
    return _matchers[pattern]


def fnmatchcase(name: Any, pat: Any) -> bool:
    """Report whether a string matches a pattern."""
    return (_matchers.get(pat) or _matcher(pat))(name) is not None


def fnmatch(name: Any, pat: Any) -> bool:
    """Report whether a string or path matches a pattern."""
    if type(name) is not str or type(pat) is not str:
        name, pat = os.fspath(name), os.fspath(pat)
    return (_matchers.get(pat) or _matcher(pat))(name) is not None


def filter(names: Iterable[Any], pat: Any) -> list[Any]:
    """Return the names that match a pattern."""
    matches = _matcher(os.fspath(pat))
    return [name for name in names if matches(name)]


def filterfalse(names: Iterable[Any], pat: Any) -> list[Any]:
    """Return the names that do not match a pattern."""
    matches = _matcher(os.fspath(pat))
    return [name for name in names if not matches(name)]
