"""Answers cases with CPython's re: one JSON case a line in, one outcome a line out.

Text crosses as ASCII JSON. Offsets in outcomes count bytes of UTF-8.
"""

import json
import re
import sys
import warnings
from typing import Any


def describe(match: re.Match[Any] | None) -> str:
    if match is None:
        return "-"

    def offset(index: int) -> int:
        if index < 0 or isinstance(match.string, bytes):
            return index
        return len(match.string[:index].encode("utf-8", "surrogatepass"))

    spans = " ".join(str(offset(index)) for span in match.regs for index in span)
    return f"[{spans}]{match.lastindex or 0}"


def outcome(case: dict[str, Any]) -> str:
    def text(key: str) -> Any:
        return case.get(key, "").encode() if case.get("bytes") else case.get(key, "")

    re.purge()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pattern = re.compile(text("pattern"), case.get("flags", 0))
    parts = [f"flags={pattern.flags}", *(str(warning.message) for warning in caught)]
    subject = text("subject")
    pos = len(case.get("subject", "")[: case.get("pos", 0)].encode()) if case.get("bytes") else case.get("pos", 0)
    parts += [describe(find(subject, pos)) for find in (pattern.match, pattern.fullmatch)]
    parts += [describe(match) for match in pattern.finditer(subject, pos)]
    if "template" in case:
        replaced = pattern.sub(text("template"), subject)
        parts.append((replaced if isinstance(replaced, bytes) else replaced.encode()).hex())
    return "; ".join(parts)


for line in sys.stdin:
    try:
        answer = outcome(json.loads(line))
    except re.error as error:
        answer = f"PatternError: {error.msg} at {-1 if error.pos is None else error.pos}"
    except (ValueError, OverflowError, IndexError, SystemError) as error:
        answer = f"{type(error).__name__}: {error} at -1"
    print(json.dumps(answer))
