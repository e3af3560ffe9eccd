"""Escape text for HTML, and the reverse."""

from _html import escape as _escape
from _html import resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["escape", "unescape"]


def escape(s: str, quote: bool = True) -> str:
    """Replace &, < and > by references, and with quote both kinds of quotation mark too."""
    if type(s) is str:
        return _escape(s, quote)
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text


def unescape(s: str) -> str:
    """Replace named and numbered character references, as a browser does."""
    return resolve(s, False) if "&" in s else s


def _replace_charref(s: Any) -> str:
    """Return the meaning of a match whose first group is a reference without its ampersand."""
    return resolve("&" + s[1], False)
