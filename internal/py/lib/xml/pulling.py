"""Hands out the events of a document with minidom's nodes. The whole document is parsed first."""

from xml.dom import expatbuilder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START_ELEMENT, END_ELEMENT, COMMENT, CHARACTERS = "START_ELEMENT", "END_ELEMENT", "COMMENT", "CHARACTERS"
START_DOCUMENT, END_DOCUMENT = "START_DOCUMENT", "END_DOCUMENT"
PROCESSING_INSTRUCTION, IGNORABLE_WHITESPACE = "PROCESSING_INSTRUCTION", "IGNORABLE_WHITESPACE"
default_bufsize = 2**14 - 20


def _events(document: Any) -> Any:
    """Yield each event, its node, and the children that were taken out of it."""
    yield START_DOCUMENT, document, ()
    pending = [(False, document.documentElement)]
    while pending:
        has_begun, node = pending.pop()
        if has_begun:
            yield END_ELEMENT, node, ()
        elif node.nodeType == node.ELEMENT_NODE:
            children = [node.removeChild(node.firstChild) for _ in range(len(node.childNodes))]
            yield START_ELEMENT, node, children
            if not getattr(node, "_is_expanded", False):
                pending += [(True, node), *[(False, child) for child in reversed(children)]]
        elif node.nodeType != node.COMMENT_NODE:
            is_instruction = node.nodeType == node.PROCESSING_INSTRUCTION_NODE
            yield PROCESSING_INSTRUCTION if is_instruction else CHARACTERS, node, ()


class DOMEventStream:
    """An iterator of (event, node) pairs."""

    def __init__(self, stream: Any, parser: Any, bufsize: int) -> None:
        import io
        import xml.sax

        content = stream.read()
        if parser is not None:  # it may refuse the document, as those of defusedxml do
            parser.setContentHandler(xml.sax.ContentHandler())
            parser.parse(io.StringIO(content) if isinstance(content, str) else io.BytesIO(content))
        self._events = _events(expatbuilder.parseString(content))
        self._children: Any = []

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> tuple[str, Any]:
        event, node, self._children = next(self._events)
        return event, node

    def getEvent(self) -> tuple[str, Any] | None:
        return next(self, None)

    def expandNode(self, node: Any) -> None:
        """Give the element that has just started its content, and pass over the events of that."""
        for child in self._children:
            node.appendChild(child)
        self._children.clear()
        node._is_expanded = True


def parse(stream_or_string: Any, parser: Any = None, bufsize: int | None = None) -> DOMEventStream:
    if not isinstance(stream_or_string, str):
        return DOMEventStream(stream_or_string, parser, default_bufsize)
    with open(stream_or_string, "rb") as file:
        return DOMEventStream(file, parser, default_bufsize)


def parseString(string: str, parser: Any = None) -> DOMEventStream:
    import io

    return DOMEventStream(io.StringIO(string), parser, default_bufsize)


def _do_pulldom_parse(func: Any, args: Any, kwargs: Any) -> Any:
    """Return the document that parse or parseString reads, before any event has taken it apart."""
    return next(func(*args, **kwargs))[1]
