"""The Document Object Model of XML."""

from xml import dom
from xml.dom import EMPTY_NAMESPACE, EMPTY_PREFIX, XMLNS_NAMESPACE  # noqa: F401

from _xml_dom_elements import CONTENT_TYPES as _CONTENT_TYPES
from _xml_dom_elements import Attr, Element, NamedNodeMap, TypeInfo, _Searchable  # noqa: F401
from _xml_dom_elements import prefix_of as _prefix_of
from _xml_dom_nodes import (  # noqa: F401
    CDATASection,
    CharacterData,
    Childless,
    Comment,
    EmptyNodeList,
    Node,
    NodeList,
    ProcessingInstruction,
    Text,
)
from _xml_dom_nodes import fixed as _fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

AttributeList, StringTypes = NamedNodeMap, (str,)


class DocumentFragment(Node):
    nodeType, nodeName = Node.DOCUMENT_FRAGMENT_NODE, "#document-fragment"
    _child_types = _CONTENT_TYPES

    def __init__(self) -> None:
        self.childNodes = NodeList()


class ReadOnlySequentialNamedNodeMap:
    """The entities or the notations of a document type."""

    length: Any = _fixed(len)

    def __init__(self, seq: Any = ()) -> None:
        self._seq = list(seq)

    def __len__(self) -> int:
        return len(self._seq)

    def __getitem__(self, key: Any) -> Any:
        if (node := self.getNamedItemNS(*key) if isinstance(key, tuple) else self.getNamedItem(key)) is None:
            raise KeyError(key)
        return node

    def item(self, index: int) -> Any:
        return NodeList(self._seq).item(index)

    def getNamedItem(self, name: str) -> Any:
        return next((node for node in self._seq if node.nodeName == name), None)

    def getNamedItemNS(self, namespaceURI: str | None, localName: str) -> Any:
        return next(
            (node for node in self._seq if (node.namespaceURI, node.localName) == (namespaceURI, localName)), None
        )

    def setNamedItem(self, *args: Any) -> None:
        raise dom.NoModificationAllowedErr("NamedNodeMap instance is read-only")

    setNamedItemNS = removeNamedItem = removeNamedItemNS = setNamedItem


class Identified:
    """A node that may name something outside the document."""

    publicId: str | None = None
    systemId: str | None = None


class Notation(Identified, Childless, Node):
    nodeType = Node.NOTATION_NODE

    def __init__(self, name: str, publicId: str | None, systemId: str | None) -> None:
        self.nodeName, self.publicId, self.systemId = name, publicId, systemId


class Entity(Identified, Node):
    nodeType = Node.ENTITY_NODE
    actualEncoding = encoding = version = None

    def __init__(self, name: str, publicId: str | None, systemId: str | None, notation: str | None) -> None:
        self.nodeName, self.publicId, self.systemId, self.notationName = name, publicId, systemId, notation
        self.childNodes = NodeList()

    def _copy(self, deep: bool, document: Any) -> Any:
        return super()._copy(False, document)


class DocumentType(Identified, Childless, Node):
    nodeType = Node.DOCUMENT_TYPE_NODE
    internalSubset: str | None = None

    def __init__(self, qualifiedName: str | None) -> None:
        self.name = self.nodeName = qualifiedName.split(":", 1)[-1] if qualifiedName else None
        self.entities, self.notations = ReadOnlySequentialNamedNodeMap(), ReadOnlySequentialNamedNodeMap()

    def _copy(self, deep: bool, document: Any) -> Any:
        clone = super()._copy(deep, document)
        clone.entities, clone.notations = (
            ReadOnlySequentialNamedNodeMap(node._copy(deep, document) for node in nodes._seq if deep)
            for nodes in (self.entities, self.notations)
        )
        return clone

    def cloneNode(self, deep: bool) -> Any:
        return self._copy(deep, None) if self.ownerDocument is None else None

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        writer.write(f"<!DOCTYPE {self.name}")
        if self.publicId:
            writer.write(f"{newl}  PUBLIC '{self.publicId}'{newl}  '{self.systemId}'")
        elif self.systemId:
            writer.write(f"{newl}  SYSTEM '{self.systemId}'")
        writer.write(f">{newl}" if self.internalSubset is None else f" [{self.internalSubset}]>{newl}")


class DOMImplementation:
    def hasFeature(self, feature: str, version: str | None) -> bool:
        versions = {"core": ("1.0", "2.0"), "xml": ("1.0", "2.0"), "ls-load": ("3.0",)}.get(feature.lower())
        return versions is not None and (not version or version in versions)

    def getInterface(self, feature: str) -> Any:
        return self if self.hasFeature(feature, None) else None

    def createDocumentType(self, qualifiedName: str, publicId: str | None, systemId: str | None) -> DocumentType:
        doctype = DocumentType(qualifiedName)
        doctype.publicId, doctype.systemId = publicId, systemId
        return doctype

    def createDocument(self, namespaceURI: str | None, qualifiedName: str | None, doctype: Any) -> Document:
        if doctype is not None and doctype.parentNode is not None:
            raise dom.WrongDocumentErr("doctype object owned by another DOM tree")
        document = Document()
        document.implementation = self
        if namespaceURI is qualifiedName is doctype is None:
            return document
        if not qualifiedName:
            raise dom.InvalidCharacterErr("Element with no name")
        prefix = _prefix_of(qualifiedName)
        if prefix == "xml" and namespaceURI != dom.XML_NAMESPACE:
            raise dom.NamespaceErr("illegal use of 'xml' prefix")
        if prefix and not namespaceURI:
            raise dom.NamespaceErr("illegal use of prefix without namespaces")
        if doctype is not None:
            document.doctype = document.appendChild(document._own(doctype))
        document.appendChild(document.createElementNS(namespaceURI, qualifiedName))
        return document


def _text(data: Any) -> str:
    if not isinstance(data, str):
        raise TypeError("node contents must be a string")
    return data


class Document(_Searchable):
    nodeType, nodeName = Node.DOCUMENT_NODE, "#document"
    documentElement: Any = _fixed(lambda self: next(self._elements(), None))
    implementation = DOMImplementation()
    doctype: Any = None
    actualEncoding = encoding = standalone = version = errorHandler = documentURI = None
    strictErrorChecking = async_ = False
    _child_types = Node.ELEMENT_NODE, Node.PROCESSING_INSTRUCTION_NODE, Node.COMMENT_NODE, Node.DOCUMENT_TYPE_NODE

    def __init__(self) -> None:
        self.childNodes = NodeList()
        # What the document type declares: types by element and attribute, and the elements that hold no text.
        self._attribute_types: dict[tuple[str, str], str] = {}
        self._element_content: set[str] = set()

    def _own(self, node: Any) -> Any:
        node.ownerDocument = self
        return node

    def _check_child(self, child: Any) -> None:
        super()._check_child(child)
        if child.nodeType == self.ELEMENT_NODE and self.documentElement not in (None, child):
            raise dom.HierarchyRequestErr("two document elements disallowed")

    def createElement(self, tagName: str) -> Element:
        return self._own(Element(tagName))

    def createElementNS(self, namespaceURI: str | None, qualifiedName: str) -> Element:
        return self._own(Element(qualifiedName, namespaceURI, _prefix_of(qualifiedName)))

    def createAttribute(self, qName: str) -> Attr:
        return self._own(Attr(qName))

    def createAttributeNS(self, namespaceURI: str | None, qualifiedName: str) -> Attr:
        return self._own(Attr(qualifiedName, namespaceURI, None, _prefix_of(qualifiedName)))

    def createTextNode(self, data: str) -> Text:
        return self._own(Text(_text(data)))

    def createCDATASection(self, data: str) -> CDATASection:
        return self._own(CDATASection(_text(data)))

    def createComment(self, data: str) -> Comment:
        return self._own(Comment(data))

    def createProcessingInstruction(self, target: str, data: str) -> ProcessingInstruction:
        return self._own(ProcessingInstruction(target, data))

    def createDocumentFragment(self) -> DocumentFragment:
        return self._own(DocumentFragment())

    def getElementById(self, id: str) -> Any:
        for element in self._elements():
            for node in element._attributes.values():
                if node.value == id and node.isId:
                    return element
        return None

    def isSupported(self, feature: str, version: str | None) -> bool:
        return self.implementation.hasFeature(feature, version)

    def cloneNode(self, deep: bool) -> Any:
        if not deep:
            return None
        clone = self._bare_copy()
        for child in self.childNodes:
            if clone._adopt(child._copy(deep, clone)).nodeType == self.DOCUMENT_TYPE_NODE:
                clone.doctype = clone.lastChild
        self._tell_handlers(dom.UserDataHandler.NODE_CLONED, clone)
        return clone

    def importNode(self, node: Any, deep: bool) -> Any:
        if node.nodeType == self.DOCUMENT_NODE:
            raise dom.NotSupportedErr("cannot import document nodes")
        if node.nodeType == self.DOCUMENT_TYPE_NODE:
            raise dom.NotSupportedErr("cannot import document type nodes")
        return node._copy(deep, self)

    def renameNode(self, n: Any, namespaceURI: str | None, name: str) -> Any:
        if n.ownerDocument is not self:
            raise dom.WrongDocumentErr("cannot rename nodes from other documents")
        if not isinstance(n, (Element, Attr)):
            raise dom.NotSupportedErr("renameNode() only applies to element and attribute nodes")
        prefix = None if namespaceURI is None else _prefix_of(name)
        if namespaceURI not in (None, XMLNS_NAMESPACE) and (
            prefix == "xmlns" or (name == "xmlns" and isinstance(n, Attr))
        ):
            raise dom.NamespaceErr("illegal use of 'xmlns'")
        owner, was_id = getattr(n, "ownerElement", None), getattr(n, "_is_id", False)
        if owner is not None:
            owner.removeAttributeNode(n)
        n.namespaceURI, n.prefix, n.nodeName = namespaceURI, prefix, name
        if isinstance(n, Element):
            n.tagName = name
        elif owner is not None:
            owner.setAttributeNode(n)
            n._is_id = was_id
        return n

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


def parseString(string: Any, parser: Any = None) -> Any:
    """Return the document in a text. A SAX parser, if one is given, reads it first and may refuse it."""
    from xml.dom import expatbuilder

    if parser is not None:
        from io import BytesIO, StringIO
        from xml.sax import ContentHandler

        parser.setContentHandler(ContentHandler())
        parser.parse(StringIO(string) if isinstance(string, str) else BytesIO(string))
    return expatbuilder.parseString(string)


def parse(file: Any, parser: Any = None, bufsize: int | None = None) -> Document:
    if hasattr(file, "read"):
        return parseString(file.read(), parser)
    with open(file, "rb") as opened:
        return parseString(opened.read(), parser)


def getDOMImplementation(features: Any = None) -> Any:
    try:
        return dom.getDOMImplementation(None, features) if features else Document.implementation
    except ImportError:
        return None
