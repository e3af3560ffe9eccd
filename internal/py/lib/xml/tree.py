"""Parse XML into a tree of elements, search and change it, and write it out."""

from _xml import Element, ParseError, Parser, SubElement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["Element", "ParseError", "SubElement"]
__all__ += """Comment dump ElementTree fromstring fromstringlist indent iselement iterparse parse PI
ProcessingInstruction QName tostring tostringlist TreeBuilder VERSION XML XMLID XMLParser XMLPullParser
register_namespace""".split()

VERSION = "1.3.0"
_CHUNK = 64 * 1024


def _deep_copy(element: Any, memo: Any) -> Any:
    from copy import deepcopy

    copied = Element(deepcopy(element.tag, memo), deepcopy(element.attrib, memo))
    copied.text, copied.tail = deepcopy(element.text, memo), deepcopy(element.tail, memo)
    copied.extend([deepcopy(child, memo) for child in element])
    return copied


def _texts(element: Any) -> Iterator[Any]:
    pending = [element]
    while pending:
        item = pending.pop()
        if not isinstance(item, Element):
            if item:
                yield item
            continue
        for child in item[::-1]:
            pending += child.tail, child
        if item.tag is not Comment and item.tag is not ProcessingInstruction:
            pending.append(item.text)


def _has_children(element: Any) -> bool:
    from warnings import warn

    advice = "Use specific 'len(elem)' or 'elem is not None' test instead."
    warn(
        f"Testing an element's truth value will always return True in future versions.  {advice}", DeprecationWarning, 2
    )
    return len(element) > 0


def iselement(element: Any) -> bool:
    return hasattr(element, "tag")


def Comment(text: Any = None) -> Any:
    """Return an element that is written as a comment."""
    comment = Element(Comment)
    comment.text = text
    return comment


def ProcessingInstruction(target: str, text: Any = None) -> Any:
    """Return an element that is written as <?target text?>."""
    instruction = Element(ProcessingInstruction)
    instruction.text = f"{target} {text}" if text else target
    return instruction


PI = ProcessingInstruction


def _by_text(method: str) -> Any:
    return lambda self, other: getattr(self.text, method)(other.text if isinstance(other, QName) else other)


class QName:
    """A name in a namespace. As a value, it is written with a prefix too."""

    def __init__(self, text_or_uri: str, tag: str | None = None) -> None:
        self.text = f"{{{text_or_uri}}}{tag}" if tag else text_or_uri

    __eq__, __lt__, __le__, __gt__, __ge__ = map(_by_text, ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"))

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"


class TreeBuilder:
    """Build a tree from calls of start, data and end. close returns its root."""

    def __init__(
        self,
        element_factory: Any = None,
        *,
        comment_factory: Any = None,
        pi_factory: Any = None,
        insert_comments: bool = False,
        insert_pis: bool = False,
    ) -> None:
        self._new_element, self._new_comment = element_factory or Element, comment_factory or Comment
        self._new_pi, self._keeps_comments, self._keeps_pis = pi_factory or PI, insert_comments, insert_pis
        self._open: list[Any] = []
        self._pieces: list[str] = []
        self._top: Any = None
        self._text_place: Any = None

    def _move_to(self, element: Any, field: str) -> Any:
        if self._pieces and self._text_place:
            setattr(*self._text_place, "".join(self._pieces))  # type: ignore[call-arg]
        self._pieces.clear()
        self._text_place = element, field
        return element

    def data(self, data: str) -> None:
        self._pieces.append(data)

    def start(self, tag: Any, attrs: Any) -> Any:
        element = self._new_element(tag, attrs)
        if self._open:
            self._open[-1].append(element)
        elif self._top is None:
            self._top = element
        else:
            raise ParseError("multiple elements on top level")
        self._open.append(element)
        return self._move_to(element, "text")

    def end(self, tag: Any) -> Any:
        if not self._open:
            raise IndexError("pop from empty stack")
        return self._move_to(self._open.pop(), "tail")

    def _aside(self, element: Any, keep: bool) -> Any:
        if keep and self._open:
            self._open[-1].append(self._move_to(element, "tail"))
        return element

    def comment(self, text: str) -> Any:
        return self._aside(self._new_comment(text), self._keeps_comments)

    def pi(self, target: str, text: Any = None) -> Any:
        return self._aside(self._new_pi(target, text), self._keeps_pis)

    def close(self) -> Any:
        return self._top


def _declared_encoding(start: bytes) -> str:
    if start[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    if not start.startswith(b"<?xml"):
        return "utf-8"
    words = start.partition(b"?>")[0].partition(b"encoding")[2].replace(b"'", b'"').split(b'"')
    return words[1].decode("latin-1") if len(words) > 1 else "utf-8"


class XMLParser:
    """Parse text that is fed in pieces, into a tree or into calls of a target's methods."""

    def __init__(self, *, target: Any = None, encoding: str | None = None) -> None:
        self.entity: dict[str, str] = {}
        self._target, self._encoding, self._head = target, encoding, b""
        self._decoder: Any = None
        self._native: Any = None
        self._declarations: Any = None

    @property
    def parser(self) -> Any:
        """The part of an expat parser that reports declarations, with which defusedxml forbids them."""
        from xml.parsers.expat import _Declarations  # type: ignore[attr-defined]

        self._declarations = self._declarations or _Declarations()
        return self._declarations

    @property
    def target(self) -> Any:
        if self._target is None:
            self._target = TreeBuilder()
        return self._target

    def _connect(self, wrap: Any = lambda event, method: method) -> None:
        events = ("start", "end", "data", "comment", "pi", "start-ns", "end-ns", "doctype")
        handlers = [wrap(event, getattr(self.target, event.replace("-", "_"), None)) for event in events]
        self._native = Parser(self.entity, *handlers, *(self._declarations._events() if self._declarations else ()))

    def _decode(self, data: Any, last: bool) -> str:
        if not self._decoder:
            data, self._head = self._head + bytes(memoryview(data)), b""
            if not last and b">" not in data[:1000] and len(data) < 1000:  # the declaration is still to come
                self._head = data
                return ""
            encoding = self._encoding or _declared_encoding(data[:1000])
            if last:
                return data.decode(encoding, "surrogateescape")
            import codecs

            self._decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        return self._decoder.decode(data, last)

    def _feed(self, data: Any, last: bool) -> Any:
        if not self._native and (self._target is not None or self._declarations):
            self._connect()
        self._native = self._native or Parser(self.entity)
        if not isinstance(data, (str, bytes, bytearray, memoryview)):
            raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
        return self._native.feed(data if isinstance(data, str) else self._decode(data, last), last)

    def feed(self, data: Any) -> None:
        self._feed(data, False)

    def flush(self) -> None:
        """Parse what was put off, which is nothing: feed always goes as far as it can."""

    def close(self) -> Any:
        """Finish, and return the root, or what the target's close returns."""
        root = self._feed(b"", True)
        return self._target.close() if root is None and hasattr(self._target, "close") else root


class XMLPullParser:
    """Parse text that is fed in pieces, and hand out (event, element) pairs."""

    def __init__(self, events: Any = None, *, _parser: Any = None) -> None:
        from collections import deque

        wanted = ("end",) if events is None else tuple(events)
        for event in wanted:
            if event not in ("start", "end", "comment", "pi", "start-ns", "end-ns"):
                raise ValueError(f"unknown event '{event}'")
        queue: Any = deque()

        def recording(event: str, method: Any) -> Any:
            def record(*args: Any) -> None:
                queue.append((event, method(*args) if method else args if event == "start-ns" else None))

            return record if event in wanted else method

        self._queue, self._parser = queue, _parser or XMLParser()
        if _parser or "comment" in wanted or "pi" in wanted:
            self._parser._connect(recording)
        else:
            self._parser._native = native = Parser(self._parser.entity)
            names = [event if event in wanted else None for event in ("start", "end")]
            native.report_to(queue.append, *names, recording("start-ns", None), recording("end-ns", None))

    def feed(self, data: Any) -> None:
        if self._parser is None:
            raise ValueError("feed() called after end of stream")
        try:
            self._parser.feed(data)
        except SyntaxError as error:
            self._queue.append(error)  # raised in its turn, after the events before it

    def flush(self) -> None:
        self._parser.flush()

    def close(self) -> None:
        parser, self._parser = self._parser, None
        self._root = parser.close()

    def read_events(self) -> Iterator[Any]:
        while self._queue:
            if isinstance(event := self._queue.popleft(), SyntaxError):
                raise event
            yield event


def _chunks(source: Any) -> Iterator[Any]:
    """Yield None once a file or path is open, and then its content."""
    file = source if hasattr(source, "read") else open(source, "rb")
    try:
        yield None
        while chunk := file.read(_CHUNK):
            yield chunk
    finally:
        if file is not source:
            file.close()


class _EventStream:
    def __init__(self, source: Any, parser: XMLPullParser) -> None:
        self.root, self._queue = None, parser._queue
        self._chunks: Any = _chunks(source)
        self._events = self._generate(parser)
        next(self._chunks)

    def _generate(self, parser: XMLPullParser) -> Any:
        for chunk in self._chunks:
            parser.feed(chunk)
            yield from parser.read_events()
        parser.close()
        yield from parser.read_events()
        self.root = parser._root

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        queue = self._queue
        return queue.popleft() if queue and type(queue[0]) is tuple else next(self._events)

    def close(self) -> None:
        self._queue.clear()
        self._events.close()
        self._chunks.close()


def iterparse(source: Any, events: Any = None, parser: Any = None) -> Any:
    """Iterate the (event, element) pairs of a file or path as it is parsed; by default only 'end' events."""
    return _EventStream(source, XMLPullParser(events, _parser=parser))


def fromstringlist(sequence: Any, parser: Any = None) -> Any:
    """Parse a document that is given in pieces, and return its root."""
    parser = parser or XMLParser()
    for piece in sequence:
        parser.feed(piece)
    return parser.close()


def XML(text: Any, parser: Any = None) -> Any:
    """Parse a str or bytes, and return the root element."""
    return fromstringlist([text], parser) if parser else XMLParser()._feed(text, True)


fromstring = XML


def XMLID(text: Any, parser: Any = None) -> Any:
    """Parse a document, and return its root and a dict of its elements by id."""
    root = XML(text, parser)
    return root, {element.get("id"): element for element in root.iter() if element.get("id")}


def parse(source: Any, parser: Any = None) -> Any:
    """Parse a file or path, and return an ElementTree."""
    tree = ElementTree()
    tree.parse(source, parser)
    return tree


def _from_root(path: Any) -> Any:
    return "." + path if isinstance(path, str) and path.startswith("/") else path


class ElementTree:
    """A whole document."""

    def __init__(self, element: Any = None, file: Any = None) -> None:
        self._root: Any = None
        if element is not None:
            self._setroot(element)
        if file:
            self.parse(file)

    def _setroot(self, element: Any) -> None:
        if not iselement(element):
            raise TypeError(f"expected an Element, not {type(element).__name__}")
        self._root = element

    def getroot(self) -> Any:
        return self._root

    def parse(self, source: Any, parser: Any = None) -> Any:
        chunks: Any = _chunks(source)
        try:
            self._root = fromstringlist(filter(None, chunks), parser)
        finally:
            chunks.close()
        return self._root

    def iter(self, tag: Any = None) -> Any:
        return self._root.iter(tag)

    def find(self, path: Any, namespaces: Any = None) -> Any:
        return self._root.find(_from_root(path), namespaces)

    def findall(self, path: Any, namespaces: Any = None) -> Any:
        return self._root.findall(_from_root(path), namespaces)

    def findtext(self, path: Any, default: Any = None, namespaces: Any = None) -> Any:
        return self._root.findtext(_from_root(path), default, namespaces)

    def iterfind(self, path: Any, namespaces: Any = None) -> Any:
        return self._root.iterfind(_from_root(path), namespaces)

    def write(
        self,
        file_or_filename: Any,
        encoding: str | None = None,
        xml_declaration: bool | None = None,
        default_namespace: str | None = None,
        method: str | None = None,
        *,
        short_empty_elements: bool = True,
    ) -> None:
        """Write to a file or path, in US-ASCII unless told otherwise. With encoding='unicode' a file gets a str."""
        from _xml_writing import render

        if self._root is None:
            raise TypeError("ElementTree not initialized")
        content = render(self._root, encoding, method, xml_declaration, default_namespace, short_empty_elements)
        if hasattr(file_or_filename, "write"):
            file_or_filename.write(content)
        else:
            with open(file_or_filename, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)


def tostring(
    element: Any,
    encoding: str | None = None,
    method: str | None = None,
    *,
    xml_declaration: bool | None = None,
    default_namespace: str | None = None,
    short_empty_elements: bool = True,
) -> Any:
    """Return an element as bytes, or with encoding='unicode' as a str. method is 'xml', 'html' or 'text'."""
    from _xml_writing import render

    root = ElementTree(element).getroot()
    if root is None:
        raise TypeError("ElementTree not initialized")
    return render(root, encoding, method, xml_declaration, default_namespace, short_empty_elements)


def tostringlist(element: Any, encoding: str | None = None, method: str | None = None, **options: Any) -> list[Any]:
    """Return pieces that join to what tostring returns."""
    return [tostring(element, encoding, method, **options)]


def dump(elem: Any) -> None:
    """Print an element or tree."""
    print(tostring(elem.getroot() if isinstance(elem, ElementTree) else elem, "unicode").removesuffix("\n"))


def register_namespace(prefix: str, uri: str) -> None:
    """Choose the prefix that a namespace is written with."""
    from _xml_writing import _namespace_map as preferred

    if prefix.startswith("ns") and prefix[2:].isdecimal():
        raise ValueError("Prefix format reserved for internal use")
    for known in [known for known, taken in preferred.items() if taken == prefix]:
        del preferred[known]
    preferred[uri] = prefix


def indent(tree: Any, space: str = "  ", level: int = 0) -> None:
    """Put line breaks and indentation wherever a tree has only blanks between its tags."""
    if level < 0:
        raise ValueError(f"Initial indentation level must be >= 0, got {level}")
    pending = [(tree.getroot() if isinstance(tree, ElementTree) else tree, "\n" + space * level)]
    while pending:
        parent, outer = pending.pop()
        inner, children = outer + space, parent[:]
        if children and not (parent.text or "").strip():
            parent.text = inner
        for child in children:
            if not (child.tail or "").strip():
                child.tail = outer if child is children[-1] else inner
            pending.append((child, inner))


def canonicalize(*args: Any, **kwargs: Any) -> str:
    raise NotImplementedError("canonical XML is not supported; use tostring, after indent if need be")
