"""The small functions of pydoc that packages borrow. Its pages are those of help()."""

import contextlib
import inspect
import io
import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

help = help


def render_doc(thing: Any, title: str = "", forceload: int = 0, renderer: Any = None) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as page:
        help(thing)
    return page.getvalue()


def doc(thing: Any, title: str = "", forceload: int = 0, output: Any = None) -> None:
    (output or sys.stdout).write(render_doc(thing))


def plain(text: str) -> str:
    return re.sub(".\b", "", text)


def pager(text: str, title: str = "") -> None:
    sys.stdout.write(plain(text))


plainpager = plain_pager = pager


def getdoc(object: Any) -> str:
    return (inspect.getdoc(object) or "").rstrip()


def splitdoc(doc: str) -> tuple[str, str]:
    first, *rest = doc.strip().split("\n")
    return (first, "\n".join(rest[1:])) if not rest or not rest[0].strip() else ("", doc.strip())


def locate(path: str, forceload: int = 0) -> Any:
    """Return the object with a dotted name, or None."""
    from pkgutil import resolve_name

    for name in path, "builtins." + path:
        with contextlib.suppress(ImportError, AttributeError, ValueError):
            return resolve_name(name)
    return None
