"""The tree of minidom, and its nodes that hold only text."""

from xml import dom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# These classes are minidom's, to anyone who prints or pickles them.
__name__ = "xml.dom.minidom"

_TEXT_ESCAPES = {ord("&"): "&amp;", ord("<"): "&lt;", ord(">"): "&gt;"}
_TEXT_TYPES = dom.Node.TEXT_NODE, dom.Node.CDATA_SECTION_NODE


def alias(name: str) -> Any:
    """Return a property that stands for another attribute."""
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def fixed(get: Any) -> Any:
    """Return a property that cannot be set."""

    def refuse(self: Any, value: Any) -> None:
        raise dom.NoModificationAllowedErr("attempt to modify read-only attribute")

    return property(get, refuse)


class NodeList(list["Any"]):
    length: Any = fixed(len)

    def item(self, index: int) -> Any:
        return self[index] if 0 <= index < len(self) else None


class EmptyNodeList(tuple["Any", ...]):
    length = 0

    def item(self, index: int) -> None:
        return None

    def __add__(self, other: Any) -> Any:
        return NodeList(other)

    __radd__ = __add__


def _join(left: Any, right: Any) -> None:
    if left is not None:
        left.nextSibling = right
    if right is not None:
        right.previousSibling = left


class Node(dom.Node):
    nodeName: Any
    nodeType: int
    nodeValue: Any = None
    parentNode: Any = None
    previousSibling: Any = None
    nextSibling: Any = None
    ownerDocument: Any = None
    namespaceURI: str | None = None
    prefix: str | None = None
    localName: Any = None
    attributes: Any = None
    childNodes: Any = EmptyNodeList()
    firstChild: Any = fixed(lambda self: self.childNodes[0] if self.childNodes else None)
    lastChild: Any = fixed(lambda self: self.childNodes[-1] if self.childNodes else None)
    _child_types: tuple[int, ...] = ()
    _user_data: Any = None

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        self.unlink()

    def hasChildNodes(self) -> bool:
        return bool(self.childNodes)

    def _position(self, child: Any) -> int:
        children = self.childNodes
        if children and children[-1] is child:
            return len(children) - 1
        try:
            return children.index(child)
        except ValueError:
            raise dom.NotFoundErr() from None

    def _check_child(self, child: Any) -> None:
        if not self._child_types:
            raise dom.HierarchyRequestErr(f"{self.nodeName} nodes cannot have children")
        ancestor = self if child.childNodes or child is self else None
        while ancestor is not None and ancestor is not child:
            ancestor = ancestor.parentNode
        if child.nodeType not in self._child_types or ancestor is not None:
            raise dom.HierarchyRequestErr(f"{child!r} cannot be child of {self!r}")

    def _adopt(self, child: Any) -> Any:
        """Append a child that is known to fit, and has no parent."""
        children = self.childNodes
        if children:
            child.previousSibling = last = children[-1]
            last.nextSibling = child
        children.append(child)
        child.parentNode = self
        return child

    def insertBefore(self, newChild: Any, refChild: Any) -> Any:
        if newChild.nodeType == self.DOCUMENT_FRAGMENT_NODE:
            for child in newChild.childNodes[:]:
                self.insertBefore(child, refChild)
            return newChild
        self._check_child(newChild)
        if newChild.parentNode is not None:
            newChild.parentNode.removeChild(newChild)
        if refChild is None:
            return self._adopt(newChild)
        position = self._position(refChild)
        _join(self.childNodes[position - 1] if position else None, newChild)
        _join(newChild, refChild)
        self.childNodes.insert(position, newChild)
        newChild.parentNode = self
        return newChild

    def appendChild(self, node: Any) -> Any:
        return self.insertBefore(node, None)

    def removeChild(self, oldChild: Any) -> Any:
        position = self._position(oldChild)
        del self.childNodes[position]
        _join(oldChild.previousSibling, oldChild.nextSibling)
        oldChild.parentNode = oldChild.previousSibling = oldChild.nextSibling = None
        return oldChild

    def replaceChild(self, newChild: Any, oldChild: Any) -> Any:
        if newChild is oldChild:
            return None
        if newChild.nodeType != self.DOCUMENT_FRAGMENT_NODE:
            Node._check_child(self, newChild)
        following = oldChild.nextSibling
        if following is newChild:
            following = newChild.nextSibling
        self.removeChild(oldChild)
        self.insertBefore(newChild, following)
        return newChild if newChild.nodeType == self.DOCUMENT_FRAGMENT_NODE else oldChild

    def normalize(self) -> None:
        kept: list[Any] = []
        for child in self.childNodes:
            if child.nodeType != self.TEXT_NODE:
                child.normalize()
            elif not child.data or (kept and kept[-1].nodeType == self.TEXT_NODE):
                if child.data:
                    kept[-1].data += child.data
                _join(child.previousSibling, child.nextSibling)
                child.unlink()
                continue
            kept.append(child)
        if self.childNodes:
            self.childNodes[:] = kept

    def _elements(self) -> Iterator[Any]:
        pending = self.childNodes[::-1]
        while pending:
            if (node := pending.pop()).nodeType == self.ELEMENT_NODE:
                yield node
                pending += node.childNodes[::-1]

    def _bare_copy(self) -> Any:
        """Return a node like this one, with no relatives."""
        clone = object.__new__(type(self))
        vars(clone).update(vars(self), parentNode=None, previousSibling=None, nextSibling=None, _user_data=None)
        if self._child_types:
            clone.childNodes = NodeList()
        return clone

    def _copy(self, deep: bool, document: Any) -> Any:
        clone = self._bare_copy()
        clone.ownerDocument = document
        for child in self.childNodes if deep else ():
            clone._adopt(child._copy(deep, document))
        is_import = self.ownerDocument is not None and self.ownerDocument is not document
        self._tell_handlers(dom.UserDataHandler.NODE_IMPORTED if is_import else dom.UserDataHandler.NODE_CLONED, clone)
        return clone

    def cloneNode(self, deep: bool) -> Any:
        return self._copy(deep, self.ownerDocument)

    def isSameNode(self, other: Any) -> bool:
        return self is other

    def isSupported(self, feature: str, version: str | None) -> bool:
        return self.ownerDocument.implementation.hasFeature(feature, version)

    def getInterface(self, feature: str) -> Any:
        return self if self.isSupported(feature, None) else None

    def getUserData(self, key: Any) -> Any:
        return (self._user_data or {}).get(key, [None])[0]

    def setUserData(self, key: Any, data: Any, handler: Any) -> Any:
        earlier, self._user_data = self.getUserData(key), self._user_data or {}
        self._user_data[key] = data, handler
        if data is None:
            del self._user_data[key]
        return earlier

    def _tell_handlers(self, operation: int, made: Any) -> None:
        for key, (data, handler) in list(self._user_data.items()) if self._user_data else ():
            if handler is not None:
                handler.handle(operation, key, data, self, made)

    def unlink(self) -> None:
        self.parentNode = self.ownerDocument = self.previousSibling = self.nextSibling = None
        if self.childNodes:
            for child in self.childNodes:
                child.unlink()
            self.childNodes = NodeList()

    def toprettyxml(
        self: Any, indent: str = "\t", newl: str = "\n", encoding: str | None = None, standalone: bool | None = None
    ) -> Any:
        from io import StringIO

        out = StringIO(newline="")
        self.writexml(out, "", indent, newl, *((encoding, standalone) if self.nodeType == self.DOCUMENT_NODE else ()))
        return out.getvalue().encode(encoding, "xmlcharrefreplace") if encoding else out.getvalue()

    def toxml(self, encoding: str | None = None, standalone: bool | None = None) -> Any:
        return self.toprettyxml("", "", encoding, standalone)


class Childless:
    """Marks the nodes that can have no children."""


class CharacterData(Childless, Node):
    nodeValue: Any = alias("data")
    length: Any = fixed(len)

    def __init__(self, data: str = "") -> None:
        self.data = data

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f'<DOM {type(self).__name__} node "{self.data[:10]!r}{"..." * (len(self.data) > 10)}">'

    def _check_range(self, offset: int, count: int = 0) -> None:
        if offset < 0:
            raise dom.IndexSizeErr("offset cannot be negative")
        if offset >= len(self.data):
            raise dom.IndexSizeErr("offset cannot be beyond end of data")
        if count < 0:
            raise dom.IndexSizeErr("count cannot be negative")

    def substringData(self, offset: int, count: int) -> str:
        self._check_range(offset, count)
        return self.data[offset : offset + count]

    def appendData(self, arg: str) -> None:
        self.data += arg

    def insertData(self, offset: int, arg: str) -> None:
        self._check_range(offset)
        self.data = self.data[:offset] + arg + self.data[offset:]

    def deleteData(self, offset: int, count: int) -> None:
        self.replaceData(offset, count, "")

    def replaceData(self, offset: int, count: int, arg: str) -> None:
        self._check_range(offset, count)
        if count:
            self.data = self.data[:offset] + arg + self.data[offset + count :]


class Text(CharacterData):
    nodeType, nodeName = Node.TEXT_NODE, "#text"
    wholeText: Any = fixed(lambda self: "".join(node.data for node in self._run()))
    isWhitespaceInElementContent: Any = fixed(
        lambda self: not self.data.strip() and getattr(self.parentNode, "_holds_only_elements", False)
    )

    def _run(self) -> list[Any]:
        """Return the nodes of text that touch this one, with itself, in order."""
        first: Any = self
        while first.previousSibling is not None and first.previousSibling.nodeType in _TEXT_TYPES:
            first = first.previousSibling
        run = [first]
        while run[-1].nextSibling is not None and run[-1].nextSibling.nodeType in _TEXT_TYPES:
            run.append(run[-1].nextSibling)
        return run

    def splitText(self, offset: int) -> Any:
        if not 0 <= offset <= len(self.data):
            raise dom.IndexSizeErr("illegal offset value")
        rest = self._bare_copy()
        self.data, rest.data = self.data[:offset], self.data[offset:]
        if self.parentNode is not None:
            self.parentNode.insertBefore(rest, self.nextSibling)
        return rest

    def replaceWholeText(self, content: str) -> Any:
        for node in self._run():
            if node is not self or not content:
                node.parentNode.removeChild(node)
        if not content:
            return None
        self.data = content
        return self

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        writer.write(f"{indent}{self.data}{newl}".translate(_TEXT_ESCAPES))


class CDATASection(Text):
    nodeType, nodeName = Node.CDATA_SECTION_NODE, "#cdata-section"

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        if "]]>" in self.data:
            raise ValueError("']]>' not allowed in a CDATA section")
        writer.write(f"<![CDATA[{self.data}]]>")


class Comment(CharacterData):
    nodeType, nodeName = Node.COMMENT_NODE, "#comment"

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        if "--" in self.data:
            raise ValueError("'--' is not allowed in a comment node")
        writer.write(f"{indent}<!--{self.data}-->{newl}")


class ProcessingInstruction(Childless, Node):
    nodeType = Node.PROCESSING_INSTRUCTION_NODE
    nodeName: Any = alias("target")
    nodeValue: Any = alias("data")

    def __init__(self, target: str, data: str) -> None:
        self.target, self.data = target, data

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        writer.write(f"{indent}<?{self.target} {self.data}?>{newl}")
