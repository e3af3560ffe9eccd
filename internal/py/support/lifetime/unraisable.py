"""Reports an exception that nobody can catch, such as one from __del__."""

import sys
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def unraisablehook(unraisable: Any, /) -> None:
    """Print an exception that could not be raised to sys.stderr."""
    import traceback

    culprit = "" if unraisable.object is None else f" {unraisable.object!r}"
    print(f"{unraisable.err_msg or 'Exception ignored in'}{culprit}:", file=sys.stderr)
    traceback.print_exception(unraisable.exc_type, unraisable.exc_value, unraisable.exc_traceback, chain=False)


__unraisablehook__ = unraisablehook


def report(error: BaseException, message: str, culprit: object) -> None:
    details = SimpleNamespace(exc_type=type(error), exc_value=error, exc_traceback=error.__traceback__)
    details.err_msg, details.object = message if culprit is None else f"{message} {culprit!r}", None
    (getattr(sys, "unraisablehook", None) or unraisablehook)(details)
