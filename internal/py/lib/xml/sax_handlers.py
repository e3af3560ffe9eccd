"""The bases of the objects that receive a SAX parser's events. Each method does nothing until it is overridden."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FEATURES = {
    "namespaces": "namespaces",
    "namespace_prefixes": "namespace-prefixes",
    "string_interning": "string-interning",
    "validation": "validation",
    "external_ges": "external-general-entities",
    "external_pes": "external-parameter-entities",
}
_PROPERTIES = "lexical-handler declaration-handler dom-node xml-string encoding interning-dict".split()

all_features = ["http://xml.org/sax/features/" + name for name in _FEATURES.values()]
all_properties = [
    f"http://{'xml.org' if i < 4 else 'www.python.org'}/sax/properties/{n}" for i, n in enumerate(_PROPERTIES)
]
globals().update(zip(["feature_" + name for name in _FEATURES], all_features, strict=True))
globals().update(zip(["property_" + name.replace("-", "_") for name in _PROPERTIES], all_properties, strict=True))


def _ignore(self: Any, *args: Any, **kwargs: Any) -> None:
    pass


class ContentHandler:
    """Receives elements and text."""

    def __init__(self) -> None:
        self._locator = None

    def setDocumentLocator(self, locator: Any) -> None:
        self._locator = locator

    startDocument = endDocument = startPrefixMapping = endPrefixMapping = startElement = endElement = _ignore
    startElementNS = endElementNS = characters = ignorableWhitespace = processingInstruction = skippedEntity = _ignore


class DTDHandler:
    """Receives declarations."""

    notationDecl = unparsedEntityDecl = _ignore


class LexicalHandler:
    """Receives comments, and the bounds of document types and CDATA sections."""

    comment = startDTD = endDTD = startCDATA = endCDATA = _ignore


class EntityResolver:
    """Would find external entities."""

    def resolveEntity(self, publicId: Any, systemId: Any) -> Any:
        return systemId


class ErrorHandler:
    """Raises errors, and prints warnings."""

    def error(self, exception: BaseException) -> None:
        raise exception

    fatalError = error

    def warning(self, exception: BaseException) -> None:
        print(exception)
