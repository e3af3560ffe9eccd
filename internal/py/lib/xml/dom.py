"""What implementations of the Document Object Model share."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EMPTY_NAMESPACE = EMPTY_PREFIX = None
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
XMLNS_NAMESPACE = "http://www.w3.org/2000/xmlns/"
XHTML_NAMESPACE = "http://www.w3.org/1999/xhtml"


class Node:
    """The kinds of node."""

    ELEMENT_NODE, ATTRIBUTE_NODE, TEXT_NODE, CDATA_SECTION_NODE, ENTITY_REFERENCE_NODE, ENTITY_NODE = range(1, 7)
    PROCESSING_INSTRUCTION_NODE, COMMENT_NODE, DOCUMENT_NODE, DOCUMENT_TYPE_NODE = range(7, 11)
    DOCUMENT_FRAGMENT_NODE, NOTATION_NODE = range(11, 13)


class UserDataHandler:
    """What has happened to a node that carries a user's data."""

    NODE_CLONED, NODE_IMPORTED, NODE_DELETED, NODE_RENAMED = range(1, 5)


class DOMException(Exception):
    """A change that the tree does not allow. Only its subclasses are raised."""

    def __init__(self, *args: Any) -> None:
        if type(self) is DOMException:
            raise RuntimeError("DOMException should not be instantiated directly")
        super().__init__(*args)


def _define_failures(names: str) -> None:
    """Define INDEX_SIZE_ERR and IndexSizeErr, and so on, with codes from 1 up."""
    for code, name in enumerate(names.split(), 1):
        title = name.title().replace("_", "") + "Err"
        globals().update({name + "_ERR": code, title: type(title, (DOMException,), {"code": code})})


_define_failures("""INDEX_SIZE DOMSTRING_SIZE HIERARCHY_REQUEST WRONG_DOCUMENT INVALID_CHARACTER NO_DATA_ALLOWED
NO_MODIFICATION_ALLOWED NOT_FOUND NOT_SUPPORTED INUSE_ATTRIBUTE INVALID_STATE SYNTAX INVALID_MODIFICATION NAMESPACE
INVALID_ACCESS VALIDATION""")

_factories: dict[str, Any] = {}


def registerDOMImplementation(name: str, factory: Any) -> None:
    _factories[name] = factory


def getDOMImplementation(name: str | None = None, features: Any = ()) -> Any:
    from xml.dom import minidom

    if name:
        return minidom.Document.implementation if name == "minidom" else _factories[name]()
    if isinstance(features, str):
        words = [*features.split(), ""]
        pairs = zip(words, words[1:], strict=False)
        features = [(word, after if after[:1].isdigit() else None) for word, after in pairs if not word[0].isdigit()]
    for found in [*(factory() for factory in _factories.values()), minidom.Document.implementation]:
        if all(found.hasFeature(*feature) for feature in features):
            return found
    raise ImportError("no suitable DOM implementation found")
