"""Escape text for XML, and the reverse."""


def _replaced(text: str, *tables: dict[str, str] | None) -> str:
    for table in tables:
        for old, new in (table or {}).items():
            text = text.replace(old, new)
    return text


def escape(data: str, entities: dict[str, str] | None = None) -> str:
    """Replace &, < and >, and the keys of entities."""
    return _replaced(data, {"&": "&amp;", "<": "&lt;", ">": "&gt;"}, entities)


def unescape(data: str, entities: dict[str, str] | None = None) -> str:
    """Replace &amp;, &lt; and &gt;, and the keys of entities."""
    return _replaced(data, {"&lt;": "<", "&gt;": ">"}, entities, {"&amp;": "&"})


def quoteattr(data: str, entities: dict[str, str] | None = None) -> str:
    """Escape a text and put it in quotation marks, as an attribute's value."""
    text = _replaced(escape(data, entities), {"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
    return f"'{text}'" if '"' in text and "'" not in text else '"' + text.replace('"', "&quot;") + '"'
