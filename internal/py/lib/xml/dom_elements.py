"""The elements of minidom, and their attributes."""

from xml import dom

from _xml_dom_nodes import _TEXT_ESCAPES, _TEXT_TYPES, Node, NodeList, Text, alias, fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These classes are minidom's, to anyone who prints or pickles them.
__name__ = "xml.dom.minidom"

_VALUE_ESCAPES = _TEXT_ESCAPES | {ord('"'): "&quot;", 9: "&#9;", 10: "&#10;", 13: "&#13;"}
CONTENT_TYPES = (*_TEXT_TYPES, Node.ELEMENT_NODE, Node.COMMENT_NODE, Node.PROCESSING_INSTRUCTION_NODE)


def prefix_of(qualified_name: str) -> str | None:
    return qualified_name.partition(":")[0] if ":" in qualified_name else None


class TypeInfo:
    """The type that a document type declares for an attribute."""

    def __init__(self, namespace: str | None, name: str | None) -> None:
        self.namespace, self.name = namespace, name


class Attr(Node):
    nodeType = Node.ATTRIBUTE_NODE
    nodeName: Any = alias("name")
    nodeValue: Any = alias("value")
    localName: Any = fixed(lambda self: self.name.split(":", 1)[-1])
    childNodes: Any = property(lambda self: NodeList([Text(self.value)]))
    schemaType: Any = fixed(lambda self: TypeInfo(None, self._declared_type()))
    isId: Any = fixed(lambda self: self._is_id or self._declared_type() == "ID")
    ownerElement: Any = None
    specified = _is_id = False

    def __init__(
        self, qName: str, namespaceURI: str | None = None, localName: str | None = None, prefix: str | None = None
    ) -> None:
        self.name, self.namespaceURI, self.prefix, self.value = qName, namespaceURI, prefix, ""

    def _declared_type(self) -> str | None:
        if self.ownerDocument is None or self.ownerElement is None:
            return None
        return self.ownerDocument._attribute_types.get((self.ownerElement.tagName, self.name))

    def _copy(self, deep: bool, document: Any) -> Any:
        clone = super()._copy(False, document)
        clone.ownerElement, clone._is_id, clone.specified = None, False, True
        return clone

    def normalize(self) -> None:
        """The value is in one piece."""

    def unlink(self) -> None:
        if self.ownerElement is not None:
            self.ownerElement._attributes.pop(self.name, None)
        self.ownerElement = self.ownerDocument = None
        self._is_id = False


class NamedNodeMap:
    """A view of an element's attributes. A key is a name, or a pair of a namespace and a local name."""

    length: Any = fixed(len)

    def __init__(self, element: Element) -> None:
        self._element, self._nodes = element, element._attributes

    def __len__(self) -> int:
        return len(self._nodes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NamedNodeMap) and self._nodes is other._nodes

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: Any) -> Any:
        if (node := self.get(key)) is None:
            raise KeyError(key)
        return node

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, str):
            self._element.setAttribute(name, value)
        elif isinstance(value, Attr):
            self.setNamedItem(value)
        else:
            raise TypeError("value must be a string or Attr object")

    def __delitem__(self, key: Any) -> None:
        self[key].unlink()

    def get(self, name: Any, value: Any = None) -> Any:
        return (self.getNamedItemNS(*name) if isinstance(name, tuple) else self._nodes.get(name)) or value

    def item(self, index: int) -> Any:
        nodes = list(self.values())
        return nodes[index] if -len(nodes) <= index < len(nodes) else None

    def keys(self) -> Any:
        return self._nodes.keys()

    def keysNS(self) -> Any:
        return dict(self.itemsNS()).keys()

    def values(self) -> Any:
        return self._nodes.values()

    def items(self) -> list[tuple[str, str]]:
        return [(node.name, node.value) for node in self.values()]

    def itemsNS(self) -> list[tuple[tuple[str | None, str], str]]:
        return [((node.namespaceURI, node.localName), node.value) for node in self.values()]

    def getNamedItem(self, name: str) -> Any:
        return self._nodes.get(name)

    def getNamedItemNS(self, namespaceURI: str | None, localName: str) -> Any:
        return self._element.getAttributeNodeNS(namespaceURI, localName)

    def setNamedItem(self, node: Any) -> Any:
        if not isinstance(node, Attr):
            raise dom.HierarchyRequestErr(f"{node!r} cannot be child of {self!r}")
        return self._element._attach(node)

    setNamedItemNS = setNamedItem

    def removeNamedItem(self, name: str) -> Any:
        return self._element.removeAttributeNode(self.getNamedItem(name))

    def removeNamedItemNS(self, namespaceURI: str | None, localName: str) -> Any:
        return self._element.removeAttributeNode(self.getNamedItemNS(namespaceURI, localName))


class _Searchable(Node):
    """An element or a document."""

    def getElementsByTagName(self, name: str) -> NodeList:
        return NodeList([node for node in self._elements() if name == "*" or name == node.tagName])

    def getElementsByTagNameNS(self, namespaceURI: str | None, localName: str) -> NodeList:
        named = (node for node in self._elements() if localName in ("*", node.localName))
        return NodeList(node for node in named if namespaceURI in ("*", node.namespaceURI))


class Element(_Searchable):
    nodeType = Node.ELEMENT_NODE
    localName: Any = fixed(lambda self: self.tagName.split(":", 1)[-1])
    attributes: Any = fixed(NamedNodeMap)
    schemaType = TypeInfo(None, None)
    _child_types = CONTENT_TYPES
    _holds_only_elements: Any = property(lambda self: self.tagName in self.ownerDocument._element_content)

    def __init__(
        self, tagName: str, namespaceURI: str | None = None, prefix: str | None = None, localName: str | None = None
    ) -> None:
        self.tagName = self.nodeName = tagName
        self.namespaceURI, self.prefix, self.childNodes = namespaceURI, prefix, NodeList()
        self._attributes: dict[str, Attr] = {}

    def __repr__(self) -> str:
        return f"<DOM Element: {self.tagName} at {id(self):#x}>"

    def _copy(self, deep: bool, document: Any) -> Any:
        clone = super()._copy(deep, document)
        clone._attributes = {}
        for node in self._attributes.values():
            clone._add(node.name, node.value, node.namespaceURI, node.prefix)
        return clone

    def _add(self, name: str, value: str, namespace: str | None = None, prefix: str | None = None) -> None:
        node = self._attributes[name] = Attr(name, namespace, None, prefix)
        node.value, node.ownerElement, node.ownerDocument = value, self, self.ownerDocument

    def _attach(self, node: Attr) -> Any:
        """Set an attribute, and return the one that it replaces."""
        rivals = [self._attributes.get(node.name), self.getAttributeNodeNS(node.namespaceURI, node.localName)]
        for rival in filter(None, rivals):
            rival.unlink()
        self._attributes[node.name], node.ownerElement = node, self
        node.ownerDocument = node.ownerDocument or self.ownerDocument
        return rivals[0] or rivals[1]

    def getAttributeNode(self, attrname: str) -> Any:
        return self._attributes.get(attrname)

    def getAttributeNodeNS(self, namespaceURI: str | None, localName: str) -> Any:
        for node in self._attributes.values():
            if node.namespaceURI == namespaceURI and node.localName == localName:
                return node
        return None

    def getAttribute(self, attname: str) -> str:
        return self._attributes[attname].value if attname in self._attributes else ""

    def getAttributeNS(self, namespaceURI: str | None, localName: str) -> str:
        return getattr(self.getAttributeNodeNS(namespaceURI, localName), "value", "")

    def hasAttribute(self, name: str) -> bool:
        return name in self._attributes

    def hasAttributeNS(self, namespaceURI: str | None, localName: str) -> bool:
        return self.getAttributeNodeNS(namespaceURI, localName) is not None

    def hasAttributes(self) -> bool:
        return bool(self._attributes)

    def setAttribute(self, attname: str, value: str) -> None:
        if attname in self._attributes:
            self._attributes[attname].value = value
        else:
            self._add(attname, value)

    def setAttributeNS(self, namespaceURI: str | None, qualifiedName: str, value: str) -> None:
        node = self.getAttributeNodeNS(namespaceURI, qualifiedName.split(":", 1)[-1])
        if node is None:
            self._add(qualifiedName, value, namespaceURI, prefix_of(qualifiedName))
            return
        node.value = value
        if node.name != qualifiedName:
            node.name, node.prefix = qualifiedName, prefix_of(qualifiedName)
            nodes = list(self._attributes.values())
            self._attributes.clear()
            self._attributes.update((each.name, each) for each in nodes)

    def setAttributeNode(self, attr: Attr) -> Any:
        if attr.ownerElement not in (None, self):
            raise dom.InuseAttributeErr("attribute node already owned")
        return None if (replaced := self._attach(attr)) is attr else replaced

    setAttributeNodeNS = setAttributeNode

    def removeAttribute(self, name: str) -> None:
        self.removeAttributeNode(self.getAttributeNode(name))

    def removeAttributeNS(self, namespaceURI: str | None, localName: str) -> None:
        self.removeAttributeNode(self.getAttributeNodeNS(namespaceURI, localName))

    def _check_owned(self, node: Any) -> None:
        if node is None or node.ownerElement is not self:
            raise dom.NotFoundErr()

    def removeAttributeNode(self, node: Any) -> Any:
        self._check_owned(node)
        node.unlink()
        node.ownerDocument = self.ownerDocument
        return node

    removeAttributeNodeNS = removeAttributeNode

    def setIdAttribute(self, name: str) -> None:
        self.setIdAttributeNode(self.getAttributeNode(name))

    def setIdAttributeNS(self, namespaceURI: str | None, localName: str) -> None:
        self.setIdAttributeNode(self.getAttributeNodeNS(namespaceURI, localName))

    def setIdAttributeNode(self, idAttr: Any) -> None:
        self._check_owned(idAttr)
        idAttr._is_id = True

    def unlink(self) -> None:
        for node in list(self._attributes.values()):
            node.unlink()
        super().unlink()

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        writer.write(f"{indent}<{self.tagName}")
        for node in self._attributes.values():
            writer.write(f' {node.name}="{(node.value or "").translate(_VALUE_ESCAPES)}"')
        children = self.childNodes
        if not children:
            writer.write(f"/>{newl}")
        elif len(children) == 1 and children[0].nodeType in _TEXT_TYPES:
            writer.write(">")
            children[0].writexml(writer, "", "", "")
            writer.write(f"</{self.tagName}>{newl}")
        else:
            writer.write(f">{newl}")
            for child in children:
                child.writexml(writer, indent + addindent, addindent, newl)
            writer.write(f"{indent}</{self.tagName}>{newl}")
