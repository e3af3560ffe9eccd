"""The handlers of xml.sax.saxutils: one that writes XML, and one that passes events on."""

import io
import sys
from xml.sax import handler
from xml.sax.saxutils import escape, quoteattr
from xml.sax.xmlreader import XMLReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "xml.sax.saxutils"


def _takes_text(out: Any) -> bool:
    return isinstance(out, io.TextIOBase) or type(out).__name__ in ("StreamWriter", "StreamReaderWriter")


class XMLGenerator(handler.ContentHandler):
    """Writes the events that it receives to a file."""

    def __init__(self, out: Any = None, encoding: str = "iso-8859-1", short_empty_elements: bool = False) -> None:
        import codecs

        super().__init__()
        file = sys.stdout if out is None else out
        if out is None or _takes_text(out):
            self._write = file.write
        else:
            encoder = codecs.getincrementalencoder(encoding)("xmlcharrefreplace")
            self._write = lambda text: file.write(encoder.encode(text))  # type: ignore[arg-type]
        self._flush = getattr(file, "flush", tuple)
        self._encoding, self._short_empty_elements, self._pending_start_element = encoding, short_empty_elements, False
        self._prefixes: list[dict[str, Any]] = [{"http://www.w3.org/XML/1998/namespace": "xml"}]
        self._undeclared: list[tuple[str, str]] = []

    def _finish_pending_start_element(self, endElement: bool = False) -> None:
        if self._pending_start_element:
            self._pending_start_element = False
            self._write(">")

    def _add(self, text: str) -> None:
        self._finish_pending_start_element()
        self._write(text)

    def _qname(self, name: Any) -> str:
        prefix = name[0] and self._prefixes[-1][name[0]]
        return f"{prefix}:{name[1]}" if prefix else name[1]

    def _open(self, name: str, attributes: Any) -> None:
        inside = "".join([f" {key}={quoteattr(value)}" for key, value in attributes])
        self._add(f"<{name}{inside}{'' if self._short_empty_elements else '>'}")
        self._pending_start_element = self._short_empty_elements

    def _close(self, name: str) -> None:
        self._write("/>" if self._pending_start_element else f"</{name}>")
        self._pending_start_element = False

    def startDocument(self) -> None:
        self._write(f'<?xml version="1.0" encoding="{self._encoding}"?>\n')

    def endDocument(self) -> None:
        self._flush()

    def startPrefixMapping(self, prefix: Any, uri: str) -> None:
        self._prefixes.append(self._prefixes[-1] | {uri: prefix})
        self._undeclared.append((f"xmlns:{prefix}" if prefix else "xmlns", uri or ""))

    def endPrefixMapping(self, prefix: Any) -> None:
        self._prefixes.pop()

    def startElement(self, name: str, attrs: Any) -> None:
        self._open(name, attrs.items())

    def endElement(self, name: str) -> None:
        self._close(name)

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        self._open(self._qname(name), self._undeclared + [(self._qname(key), value) for key, value in attrs.items()])
        self._undeclared.clear()

    def endElementNS(self, name: Any, qname: Any) -> None:
        self._close(self._qname(name))

    def characters(self, content: Any) -> None:
        if content:
            self._add(escape(content if isinstance(content, str) else str(content, self._encoding)))

    def ignorableWhitespace(self, content: Any) -> None:
        if content:
            self._add(content if isinstance(content, str) else str(content, self._encoding))

    def processingInstruction(self, target: str, data: str) -> None:
        self._add(f"<?{target} {data}?>")


class XMLFilterBase(XMLReader):
    """Stands between a parser and its handlers, and passes everything on."""

    def __init__(self, parent: Any = None) -> None:
        super().__init__()
        self._parent = parent

    def getParent(self) -> Any:
        return self._parent

    def setParent(self, parent: Any) -> None:
        self._parent = parent

    def parse(self, source: Any) -> None:
        for role in "ContentHandler", "ErrorHandler", "EntityResolver", "DTDHandler":
            getattr(self._parent, "set" + role)(self)
        self._parent.parse(source)


def _pass_on(receiver: str, names: Any) -> None:
    def passing(name: str) -> Any:
        return lambda self, *args: getattr(getattr(self, receiver), name)(*args)

    for name in names:
        if not name.startswith("_"):
            setattr(XMLFilterBase, name, passing(name))


_pass_on("_cont_handler", vars(handler.ContentHandler))
_pass_on("_err_handler", vars(handler.ErrorHandler))
_pass_on("_dtd_handler", vars(handler.DTDHandler))
_pass_on("_ent_handler", vars(handler.EntityResolver))
_pass_on("_parent", ("setLocale", "getFeature", "setFeature", "getProperty", "setProperty"))
