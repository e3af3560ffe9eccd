"""The Document Object Model of XML, read by ElementTree's parser."""

from xml.dom import Node as _NodeTypes
from xml.dom import NotFoundErr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["Attr", "CDATASection", "Comment", "Document", "Element", "NamedNodeMap", "Node", "NodeList"]
__all__ += ["ProcessingInstruction", "Text", "parse", "parseString"]

_TEXT_ESCAPES = {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
_VALUE_ESCAPES = _TEXT_ESCAPES | {ord('"'): "&quot;", 9: "&#9;", 10: "&#10;", 13: "&#13;"}


class NodeList(list["Any"]):
    length: Any = property(len)

    def item(self, index: int) -> Any:
        return self[index] if 0 <= index < len(self) else None


class NamedNodeMap(dict[str, "Any"]):
    """An element's attributes as nodes, by name."""

    length: Any = property(len)
    getNamedItem = dict.get

    def item(self, index: int) -> Any:
        return NodeList(self.values()).item(index)

    def items(self) -> Any:
        return [(name, node.value) for name, node in super().items()]

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, Attr(name, value) if isinstance(value, str) else value)


class Node(_NodeTypes):
    nodeName: Any
    nodeValue: Any = None
    parentNode: Any = None
    previousSibling: Any = None
    nextSibling: Any = None
    ownerDocument: Any = None
    namespaceURI: str | None = None
    attributes: Any = None
    childNodes: Any = ()
    firstChild: Any = property(lambda self: self.childNodes[0] if self.childNodes else None)
    lastChild: Any = property(lambda self: self.childNodes[-1] if self.childNodes else None)
    localName: Any = property(lambda self: None if self.nodeName[0] == "#" else self.nodeName.rpartition(":")[2])
    prefix: Any = property(lambda self: self.nodeName.rpartition(":")[0] or None)

    def hasChildNodes(self) -> bool:
        return bool(self.childNodes)

    def cloneNode(self, deep: bool) -> Any:
        clone = object.__new__(type(self))
        vars(clone).update(vars(self), parentNode=None, previousSibling=None, nextSibling=None)
        if self.attributes is not None:
            clone.attributes = NamedNodeMap({name: node.cloneNode(deep) for name, node in dict.items(self.attributes)})
        if isinstance(clone, _Parent):
            clone.childNodes = NodeList()
            for child in self.childNodes if deep else ():
                clone.appendChild(child.cloneNode(deep))
        return clone

    def unlink(self) -> None:
        """Do nothing: cycles are collected."""

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        writer.write(indent + self._markup() + newl)  # type: ignore[attr-defined]

    def toprettyxml(
        self, indent: str = "\t", newl: str = "\n", encoding: str | None = None, standalone: bool | None = None
    ) -> Any:
        from io import StringIO

        out = StringIO(newline="")
        self.writexml(out, "", indent, newl, *((encoding, standalone) if isinstance(self, Document) else ()))
        return out.getvalue().encode(encoding, "xmlcharrefreplace") if encoding else out.getvalue()

    def toxml(self, encoding: str | None = None, standalone: bool | None = None) -> Any:
        return self.toprettyxml("", "", encoding, standalone)


class Attr(Node):
    nodeType = Node.ATTRIBUTE_NODE
    nodeValue: Any = property(lambda self: self.value, lambda self, value: setattr(self, "value", value))

    def __init__(self, name: str, value: str = "", namespaceURI: str | None = None) -> None:
        self.name = self.nodeName = name
        self.value, self.namespaceURI = value, namespaceURI


class _Characters(Node):
    nodeValue: Any = property(lambda self: self.data, lambda self, data: setattr(self, "data", data))

    def __init__(self, data: str = "") -> None:
        if not isinstance(data, str):
            raise TypeError("node contents must be a string")
        self.data = data

    def __repr__(self) -> str:
        return f'<DOM {type(self).__name__} node "{self.data[:10]!r}{"..." * (len(self.data) > 10)}">'


class Text(_Characters):
    nodeType, nodeName = Node.TEXT_NODE, "#text"

    def _markup(self) -> str:
        return self.data.translate(_TEXT_ESCAPES)


class CDATASection(Text):
    nodeType, nodeName = Node.CDATA_SECTION_NODE, "#cdata-section"

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        if "]]>" in self.data:
            raise ValueError("']]>' not allowed in a CDATA section")
        writer.write(f"<![CDATA[{self.data}]]>")


class Comment(_Characters):
    nodeType, nodeName = Node.COMMENT_NODE, "#comment"

    def _markup(self) -> str:
        if "--" in self.data:
            raise ValueError("'--' is not allowed in a comment node")
        return f"<!--{self.data}-->"


class ProcessingInstruction(_Characters):
    nodeType = Node.PROCESSING_INSTRUCTION_NODE

    def __init__(self, target: str, data: str) -> None:
        self.target = self.nodeName = target
        self.data = data

    def _markup(self) -> str:
        return f"<?{self.target} {self.data}?>"


def _join(left: Any, right: Any) -> None:
    if left:
        left.nextSibling = right
    if right:
        right.previousSibling = left


class _Parent(Node):
    def _position(self, child: Any) -> int:
        if child.parentNode is not self:
            raise NotFoundErr
        return self.childNodes.index(child)

    def insertBefore(self, newChild: Any, refChild: Any) -> Any:
        if newChild.parentNode:
            newChild.parentNode.removeChild(newChild)
        position = self._position(refChild) if refChild else len(self.childNodes)
        _join(refChild.previousSibling if refChild else self.lastChild, newChild)
        _join(newChild, refChild)
        self.childNodes.insert(position, newChild)
        newChild.parentNode = self
        return newChild

    def appendChild(self, node: Any) -> Any:
        return self.insertBefore(node, None)

    def removeChild(self, oldChild: Any) -> Any:
        del self.childNodes[self._position(oldChild)]
        _join(oldChild.previousSibling, oldChild.nextSibling)
        oldChild.parentNode = oldChild.previousSibling = oldChild.nextSibling = None
        return oldChild

    def replaceChild(self, newChild: Any, oldChild: Any) -> Any:
        if newChild is not oldChild:
            self.insertBefore(newChild, oldChild)
            self.removeChild(oldChild)
        return oldChild

    def normalize(self) -> None:
        for child in self.childNodes[:]:
            if isinstance(child, _Parent):
                child.normalize()
            elif type(child) is Text and type(child.previousSibling) is Text:
                child.previousSibling.data += child.data
                self.removeChild(child)
            elif type(child) is Text and not child.data:
                self.removeChild(child)

    def _elements(self) -> Iterator[Any]:
        pending = self.childNodes[::-1]
        while pending:
            if isinstance(node := pending.pop(), Element):
                yield node
                pending += node.childNodes[::-1]

    def getElementsByTagName(self, name: str) -> NodeList:
        return NodeList(node for node in self._elements() if name in ("*", node.tagName))

    def getElementsByTagNameNS(self, namespaceURI: str | None, localName: str) -> NodeList:
        named = (node for node in self._elements() if localName in ("*", node.localName))
        return NodeList(node for node in named if namespaceURI in ("*", node.namespaceURI))


class Element(_Parent):
    nodeType = Node.ELEMENT_NODE

    def __init__(self, tagName: str, namespaceURI: str | None = None) -> None:
        self.tagName = self.nodeName = tagName
        self.namespaceURI, self.childNodes, self.attributes = namespaceURI, NodeList(), NamedNodeMap()

    def __repr__(self) -> str:
        return f"<DOM Element: {self.tagName} at {id(self):#x}>"

    def getAttribute(self, attname: str) -> str:
        return self.attributes[attname].value if attname in self.attributes else ""

    def getAttributeNS(self, namespaceURI: str | None, localName: str) -> str:
        values = {(node.namespaceURI, node.localName): node.value for node in self.attributes.values()}
        return values.get((namespaceURI, localName), "")

    def getAttributeNode(self, attrname: str) -> Any:
        return self.attributes.get(attrname)

    def hasAttribute(self, name: str) -> bool:
        return name in self.attributes

    def hasAttributes(self) -> bool:
        return bool(self.attributes)

    def setAttribute(self, attname: str, value: str) -> None:
        self.attributes.setdefault(attname, Attr(attname)).value = value

    def setAttributeNS(self, namespaceURI: str | None, qualifiedName: str, value: str) -> None:
        self.attributes[qualifiedName] = Attr(qualifiedName, value, namespaceURI)

    def removeAttribute(self, name: str) -> None:
        if not self.attributes.pop(name, None):
            raise NotFoundErr

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        attributes = "".join(f' {name}="{value.translate(_VALUE_ESCAPES)}"' for name, value in self.attributes.items())
        writer.write(f"{indent}<{self.tagName}{attributes}{'>' if self.childNodes else '/>' + newl}")
        if len(self.childNodes) == 1 and isinstance(self.firstChild, Text):
            self.firstChild.writexml(writer)
            writer.write(f"</{self.tagName}>{newl}")
        elif self.childNodes:
            writer.write(newl)
            for child in self.childNodes:
                child.writexml(writer, indent + addindent, addindent, newl)
            writer.write(f"{indent}</{self.tagName}>{newl}")


def _creator(kind: type) -> Any:
    def create(self: Any, *args: Any) -> Any:
        node = kind(*args)
        node.ownerDocument = self
        return node

    return create


class Document(_Parent):
    nodeType, nodeName = Node.DOCUMENT_NODE, "#document"
    documentElement: Any = property(lambda self: next(self._elements(), None))
    createElement, createTextNode, createComment = _creator(Element), _creator(Text), _creator(Comment)
    createCDATASection, createProcessingInstruction = _creator(CDATASection), _creator(ProcessingInstruction)

    def __init__(self) -> None:
        self.childNodes = NodeList()

    def __enter__(self) -> Document:
        return self

    def __exit__(self, *exception: object) -> None:
        self.unlink()

    def createElementNS(self, namespaceURI: str | None, qualifiedName: str) -> Element:
        return self.createElement(qualifiedName, namespaceURI)

    def writexml(
        self,
        writer: Any,
        indent: str = "",
        addindent: str = "",
        newl: str = "",
        encoding: str | None = None,
        standalone: bool | None = None,
    ) -> None:
        settings = [f'encoding="{encoding}"'] if encoding else []
        if standalone is not None:
            settings.append(f'standalone="{"yes" if standalone else "no"}"')
        writer.write(f'<?xml version="1.0" {" ".join(settings)}?>{newl}')
        for child in self.childNodes:
            child.writexml(writer, indent, addindent, newl)


class _Builder:
    """The parser's target. The parser gives names as {uri}local, so their prefixes are looked up again."""

    def __init__(self) -> None:
        self.document = Document()
        self.open: Any = self.document
        self.scopes: list[dict[str, str]] = [{"xml": "http://www.w3.org/XML/1998/namespace"}]
        self.declared: dict[str, str] = {}
        self.text: list[str] = []
        self.data = self.text.append

    def named(self, name: str, may_be_default: bool) -> tuple[str | None, str]:
        if name[0] != "{":
            return None, name
        uri, _, local = name[1:].rpartition("}")
        prefix = next(key for key, value in self.scopes[-1].items() if value == uri and (key or may_be_default))
        return uri, f"{prefix}:{local}" if prefix else local

    def flush(self) -> None:
        if self.text:
            self.open.appendChild(self.document.createTextNode("".join(self.text)))
            self.text.clear()

    def add(self, node: Any) -> Any:
        self.flush()
        return self.open.appendChild(node)

    def start_ns(self, prefix: str, uri: str) -> None:
        self.declared[prefix] = uri

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.scopes.append(self.scopes[-1] | self.declared if self.declared else self.scopes[-1])
        self.open = self.add(self.document.createElementNS(*self.named(tag, True)))
        for prefix, uri in self.declared.items():
            self.open.setAttributeNS("http://www.w3.org/2000/xmlns/", f"xmlns:{prefix}".rstrip(":"), uri)
        self.declared.clear()
        for name, value in attributes.items():
            self.open.setAttributeNS(*self.named(name, False), value)

    def end(self, tag: str) -> None:
        self.flush()
        self.scopes.pop()
        self.open = self.open.parentNode

    def comment(self, text: str) -> None:
        self.add(self.document.createComment(text))

    def pi(self, target: str, text: str) -> None:
        self.add(self.document.createProcessingInstruction(target, text))


def parseString(string: Any) -> Document:
    from xml.etree.ElementTree import ParseError, XMLParser
    from xml.parsers.expat import ExpatError

    builder = _Builder()
    parser = XMLParser(target=builder)
    try:
        parser.feed(string)
        parser.close()
    except ParseError as error:
        failure = ExpatError(str(error))
        failure.code, (failure.lineno, failure.offset) = error.code, error.position
        raise failure from None
    return builder.document


def parse(file: Any) -> Document:
    if hasattr(file, "read"):
        return parseString(file.read())
    with open(file, "rb") as opened:
        return parseString(opened.read())
