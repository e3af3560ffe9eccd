"""Builds minidom's documents from expat's events. Packages subclass the builders to refuse entities or to set limits."""

from xml.dom import minidom
from xml.parsers import expat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__all__ = ["ExpatBuilder", "ExpatBuilderNS", "Namespaces", "parse", "parseString"]


class Options:
    """What a builder keeps of a document."""

    namespaces = namespace_declarations = comments = cdata_sections = entities = whitespace_in_element_content = True
    validation = validate_if_schema = datatype_normalization = False
    errorHandler = filter = None


class ExpatBuilder:
    """Builds a document without regard to namespaces."""

    _separator: str | None = None

    def __init__(self, options: Any = None) -> None:
        self._options = options or Options()
        self._parser: Any = None
        self.reset()

    def reset(self) -> None:
        self.document: Any = minidom.Document()
        self.curNode: Any = self.document
        self._in_section = False

    def createParser(self) -> Any:
        return expat.ParserCreate(None, self._separator)

    def getParser(self) -> Any:
        if not self._parser:
            self._parser = self.createParser()
            self._parser.buffer_text = self._parser.ordered_attributes = self._parser.namespace_prefixes = True
            self.install(self._parser)
        return self._parser

    def install(self, parser: Any) -> None:
        parser.StartElementHandler, parser.EndElementHandler = self.start_element_handler, self.end_element_handler
        parser.CharacterDataHandler, parser.ProcessingInstructionHandler = self.character_data_handler, self.pi_handler
        parser.StartDoctypeDeclHandler = self.start_doctype_decl_handler
        parser.XmlDeclHandler = self.xml_decl_handler
        if self._options.comments:
            parser.CommentHandler = self.comment_handler
        if self._options.cdata_sections:
            parser.StartCdataSectionHandler = self.start_cdata_section_handler
            parser.EndCdataSectionHandler = self.end_cdata_section_handler

    def parseString(self, string: Any) -> Any:
        self.getParser().Parse(string, True)
        document, self._parser = self.document, None
        self.reset()
        return document

    def parseFile(self, file: Any) -> Any:
        return self.parseString(file.read())

    def xml_decl_handler(self, version: str, encoding: str | None, standalone: int) -> None:
        self.document.version, self.document.encoding = version, encoding
        self.document.standalone = None if standalone < 0 else bool(standalone)

    def start_doctype_decl_handler(self, doctypeName: str, systemId: Any, publicId: Any, has_internal_subset: int) -> None:
        doctype = self.document.implementation.createDocumentType(doctypeName, publicId, systemId)
        self.document.doctype = self.document.appendChild(doctype)

    def start_element_handler(self, name: str, attributes: list[str]) -> None:
        self.curNode = self.curNode.appendChild(self.document.createElement(name))
        for key, value in zip(attributes[::2], attributes[1::2], strict=True):
            self.curNode.setAttribute(key, value)

    def end_element_handler(self, name: str) -> None:
        self.curNode = self.curNode.parentNode

    def character_data_handler(self, data: str) -> None:
        last = self.curNode.lastChild
        if self._in_section:
            self.curNode.appendChild(self.document.createCDATASection(data))
        elif last is not None and last.nodeType == last.TEXT_NODE:
            last.data += data
        else:
            self.curNode.appendChild(self.document.createTextNode(data))

    def start_cdata_section_handler(self) -> None:
        self._in_section = True

    def end_cdata_section_handler(self) -> None:
        self._in_section = False

    def comment_handler(self, data: str) -> None:
        self.curNode.appendChild(self.document.createComment(data))

    def pi_handler(self, target: str, data: str) -> None:
        self.curNode.appendChild(self.document.createProcessingInstruction(target, data))


def _named(name: str) -> tuple[str | None, str]:
    if " " not in name:
        return None, name
    uri, local, *prefix = name.split(" ")
    return uri, ":".join([*prefix, local])


class Namespaces:
    """Adds namespaces to a builder."""

    _separator: str | None = " "

    def _initNamespaces(self) -> None:
        self._declared: list[tuple[str, str]] = []

    def install(self: Any, parser: Any) -> None:
        ExpatBuilder.install(self, parser)
        if self._options.namespace_declarations:
            parser.StartNamespaceDeclHandler = self.start_namespace_decl_handler

    def start_namespace_decl_handler(self, prefix: str | None, uri: str | None) -> None:
        self._declared.append((f"xmlns:{prefix}" if prefix else "xmlns", uri or ""))

    def start_element_handler(self: Any, name: str, attributes: list[str]) -> None:
        self.curNode = self.curNode.appendChild(self.document.createElementNS(*_named(name)))
        for key, uri in self._declared:
            self.curNode.setAttributeNS("http://www.w3.org/2000/xmlns/", key, uri)
        self._declared.clear()
        for key, value in zip(attributes[::2], attributes[1::2], strict=True):
            self.curNode.setAttributeNS(*_named(key), value)


class ExpatBuilderNS(Namespaces, ExpatBuilder):
    """Builds a document with namespaces."""

    def reset(self) -> None:
        super().reset()
        self._initNamespaces()


def parseString(string: Any, namespaces: bool = True) -> Any:
    return (ExpatBuilderNS if namespaces else ExpatBuilder)().parseString(string)


def parse(file: Any, namespaces: bool = True) -> Any:
    if hasattr(file, "read"):
        return parseString(file.read(), namespaces)
    with open(file, "rb") as opened:
        return parseString(opened.read(), namespaces)
