"""Turn elements into text, for xml.etree.ElementTree."""

import io
from xml.etree.ElementTree import Comment, Element, ProcessingInstruction, QName

from _xml import write_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_namespace_map = {
    "http://www.w3.org/XML/1998/namespace": "xml",
    "http://www.w3.org/1999/xhtml": "html",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "http://schemas.xmlsoap.org/wsdl/": "wsdl",
    "http://www.w3.org/2001/XMLSchema": "xs",
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
    "http://purl.org/dc/elements/1.1/": "dc",
}
HTML_EMPTY = {*"area base basefont br col embed frame hr img input isindex link meta param source track wbr".split()}


def _raise_serialization_error(text: Any) -> None:
    raise TypeError(f"cannot serialize {text!r} (type {type(text).__name__})")


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        _raise_serialization_error(text)
    return text


def _escape_cdata(text: Any) -> str:
    return _checked(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _escape_attrib(text: Any) -> str:
    return (
        _escape_cdata(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#09;")
    )


def _escape_attrib_html(text: Any) -> str:
    return _checked(text).replace("&", "&amp;").replace(">", "&gt;").replace('"', "&quot;")


def _serialize_text(write: Any, elem: Any) -> None:
    write("".join(elem.itertext()) + (elem.tail or ""))


class _ListDataStream(io.BufferedIOBase):
    """A file that appends what is written to a list."""

    def __init__(self, lst: list[Any]) -> None:
        self.lst = lst

    def writable(self) -> bool:
        return True

    seekable = writable

    def write(self, b: Any) -> Any:
        self.lst.append(b)

    def tell(self) -> int:
        return len(self.lst)


class _Writer:
    def __init__(self, html: bool, default_namespace: str | None, short: bool) -> None:
        self.html, self.default_namespace, self.short = html, default_namespace, short
        self.prefixes = {default_namespace: ""} if default_namespace else {}
        self.spellings: dict[Any, str] = {}
        self.parts: list[str] = []

    def name(self, name: Any) -> str:
        if name not in self.spellings:
            self.spellings[name] = self.spell(_checked(name.text if isinstance(name, QName) else name))
        return self.spellings[name]

    def spell(self, name: str) -> str:
        if not name.startswith("{"):
            if self.default_namespace:
                raise ValueError("cannot use non-qualified names with default_namespace option")
            return name
        uri, local = name[1:].rsplit("}", 1)
        prefix = self.prefixes.get(uri, _namespace_map.get(uri, f"ns{len(self.prefixes)}"))
        if prefix != "xml":
            self.prefixes[uri] = prefix
        return f"{prefix}:{local}" if prefix else local

    def value(self, value: Any) -> str:
        if isinstance(value, QName):
            return self.name(value)
        return _escape_attrib_html(value) if self.html else _escape_attrib(value)

    def element(self, element: Any) -> None:
        tag, text, add = element.tag, element.text, self.parts.append
        if tag is Comment or tag is ProcessingInstruction:
            add(("<!--%s-->" if tag is Comment else "<?%s?>") % (_escape_cdata(text) if self.html else text,))
        elif tag is None:
            self.content(element, False)
        else:
            name = self.name(tag)
            add("<" + name)
            for key, value in element.items():
                add(f' {self.name(key)}="{self.value(value)}"')
            if self.short and not (text or len(element) or self.html):
                add(" />")
            else:
                add(">")
                self.content(element, self.html and name.lower() in ("script", "style"))
                add("" if self.html and name.lower() in HTML_EMPTY else f"</{name}>")
        if element.tail:
            add(_escape_cdata(element.tail))

    def content(self, element: Any, raw: bool) -> None:
        if text := element.text:
            self.parts.append(self.name(text) if isinstance(text, QName) else text if raw else _escape_cdata(text))
        if type(element) is Element and not self.html:
            write_children(self, self.parts, self.spellings, bool(self.short), element)
        else:
            for child in element:
                self.element(child)

    def document(self, root: Any) -> str:
        self.element(root)
        # The root declares every namespace, and only now are they all known.
        for prefix, uri in sorted((prefix, uri) for uri, prefix in self.prefixes.items() if root.tag is not None):
            self.parts[0] += f' xmlns{prefix and ":"}{prefix}="{self.value(uri)}"'
        return "".join(self.parts)


def render(root: Any, encoding: Any, method: Any, declaration: Any, default_namespace: Any, short: bool) -> Any:
    method, encoding = method or "xml", encoding or "us-ascii"
    if method not in ("xml", "html", "text"):
        raise ValueError(f"unknown method {method!r}")
    if method == "text":
        text = "".join(root.itertext()) + (root.tail or "")
    else:
        text = _Writer(method == "html", default_namespace, short).document(root)
    textual = encoding.lower() == "unicode"
    if declaration is None:
        declaration = encoding.lower() not in ("unicode", "utf-8", "us-ascii")
    if declaration and method == "xml":
        text = f"<?xml version='1.0' encoding='{'utf-8' if textual else encoding}'?>\n" + text
    return text if textual else text.encode(encoding, "xmlcharrefreplace")
