"""Escape text for HTML, and the reverse."""

from _html import resolve

__all__ = ["escape", "unescape"]


def escape(s: str, quote: bool = True) -> str:
    """Replace &, < and > by references, and with quote both kinds of quotation mark too."""
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text


def unescape(s: str) -> str:
    """Replace named and numbered character references, as a browser does."""
    return resolve(s, False) if "&" in s else s
