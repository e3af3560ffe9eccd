"""The options of doctest, and the comparison of an example's output with what is expected."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "doctest"  # to anyone who prints these classes

BLANKLINE_MARKER, ELLIPSIS_MARKER = "<BLANKLINE>", "..."
OPTIONFLAGS_BY_NAME: dict[str, int] = {}


def register_optionflag(name: str) -> int:
    return OPTIONFLAGS_BY_NAME.setdefault(name, 1 << len(OPTIONFLAGS_BY_NAME))


DONT_ACCEPT_TRUE_FOR_1, DONT_ACCEPT_BLANKLINE, NORMALIZE_WHITESPACE, ELLIPSIS, SKIP, IGNORE_EXCEPTION_DETAIL = map(
    register_optionflag,
    "DONT_ACCEPT_TRUE_FOR_1 DONT_ACCEPT_BLANKLINE NORMALIZE_WHITESPACE ELLIPSIS SKIP IGNORE_EXCEPTION_DETAIL".split(),
)
REPORT_UDIFF, REPORT_CDIFF, REPORT_NDIFF, REPORT_ONLY_FIRST_FAILURE, FAIL_FAST = map(
    register_optionflag, "REPORT_UDIFF REPORT_CDIFF REPORT_NDIFF REPORT_ONLY_FIRST_FAILURE FAIL_FAST".split()
)
COMPARISON_FLAGS = REPORT_UDIFF - 1
REPORTING_FLAGS = REPORT_UDIFF | REPORT_CDIFF | REPORT_NDIFF | REPORT_ONLY_FIRST_FAILURE | FAIL_FAST


def _indented(text: str) -> str:
    return "\n".join(line and "    " + line for line in text.split("\n"))


def _matches_around_ellipses(want: str, got: str) -> bool:
    if ELLIPSIS_MARKER not in want:
        return want == got
    first, *middle, last = want.split(ELLIPSIS_MARKER)
    if len(first) + len(last) > len(got) or not got.startswith(first) or not got.endswith(last):
        return False
    at, end = len(first), len(got) - len(last)
    for piece in middle:
        if (at := got.find(piece, at, end)) < 0:
            return False
        at += len(piece)
    return True


class OutputChecker:
    """Decides whether output is as expected, and describes how it is not."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        want, got = (text.encode("ascii", "backslashreplace").decode() for text in (want, got))
        if want == got:
            return True
        if not optionflags & DONT_ACCEPT_TRUE_FOR_1 and (want, got) in (("1\n", "True\n"), ("0\n", "False\n")):
            return True
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            want = "\n".join("" if line.rstrip() == BLANKLINE_MARKER else line for line in want.split("\n"))
            got = "\n".join("" if line.isspace() else line for line in got.split("\n"))
        if optionflags & NORMALIZE_WHITESPACE:
            want, got = " ".join(want.split()), " ".join(got.split())
        return _matches_around_ellipses(want, got) if optionflags & ELLIPSIS else want == got

    def output_difference(self, example: Any, got: str, optionflags: int) -> str:
        want = example.want
        if not optionflags & DONT_ACCEPT_BLANKLINE:
            got = re.sub(r"(?m)^ *\n", BLANKLINE_MARKER + "\n", got)
        is_long = min(want.count("\n"), got.count("\n")) > 2
        if optionflags & REPORT_NDIFF or (is_long and optionflags & (REPORT_UDIFF | REPORT_CDIFF)):
            return _differences(want.splitlines(True), got.splitlines(True), optionflags)
        expected = f"Expected:\n{_indented(want)}" if want else "Expected nothing\n"
        return expected + (f"Got:\n{_indented(got)}" if got else "Got nothing\n")


def _differences(want: list[str], got: list[str], flags: int) -> str:
    import difflib

    if flags & REPORT_UDIFF:
        kind, lines = "unified diff with -expected +actual", list(difflib.unified_diff(want, got, n=2))[2:]
    elif flags & REPORT_CDIFF:
        kind, lines = "context diff with expected followed by actual", list(difflib.context_diff(want, got, n=2))[2:]
    else:
        kind, lines = "ndiff with -expected +actual", list(difflib.ndiff(want, got))
    return f"Differences ({kind}):\n{_indented(''.join(lines))}"
