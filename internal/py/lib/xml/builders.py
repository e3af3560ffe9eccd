"""Builds minidom's documents from expat's events. Packages subclass the builders to set limits."""

from xml.dom import minidom
from xml.parsers import expat

from _xml_dom_elements import prefix_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


__all__ = ["ExpatBuilder", "ExpatBuilderNS", "Namespaces", "parse", "parseString"]

_LITERAL = r"""(?:"[^"]*"|'[^']*')"""
_ASIDE = r"<!--.*?-->|<\?.*?\?>"
_SUBSET = rf"""(?s)(?:{_ASIDE}|[^<])*+<!DOCTYPE(?:{_LITERAL}|[^\["'])*+\[((?:{_ASIDE}|{_LITERAL}|[^\]])*+)\]"""
_DECLARATION = rf"""(?s){_ASIDE}|<!(\w+)\s+([^\s>]+)((?:{_LITERAL}|[^>"'])*+)>"""
_ATTRIBUTE = rf"(\S+)\s+(\([^)]*\)|\w+)\s*(?:\([^)]*\)\s*)?(?:#FIXED\s*)?(?:{_LITERAL}|#\w+)"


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
        self._in_section = self._section_has_node = self._has_subset = self._in_subset = False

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
        parser.EndDoctypeDeclHandler, parser.EntityDeclHandler = self.end_doctype_decl_handler, self.entity_decl_handler
        parser.XmlDeclHandler = self.xml_decl_handler
        if self._options.comments:
            parser.CommentHandler = self.comment_handler
        if self._options.cdata_sections:
            parser.StartCdataSectionHandler = self.start_cdata_section_handler
            parser.EndCdataSectionHandler = self.end_cdata_section_handler

    def parseString(self, string: Any) -> Any:
        self.getParser().Parse(string, True)
        if self._has_subset:
            self._read_subset(string)
        document, self._parser = self.document, None
        self.reset()
        return document

    def parseFile(self, file: Any) -> Any:
        return self.parseString(file.read())

    def xml_decl_handler(self, version: str, encoding: str | None, standalone: int) -> None:
        self.document.version, self.document.encoding = version, encoding
        self.document.standalone = None if standalone < 0 else bool(standalone)

    def start_doctype_decl_handler(
        self, doctypeName: str, systemId: Any, publicId: Any, has_internal_subset: int
    ) -> None:
        doctype = self.document.implementation.createDocumentType(doctypeName, publicId, systemId)
        self.document.doctype = self.document.appendChild(self.document._own(doctype))
        self._has_subset = self._in_subset = bool(has_internal_subset)

    def end_doctype_decl_handler(self) -> None:
        self._in_subset = False

    def entity_decl_handler(
        self, name: str, is_parameter: int, value: Any, base: Any, systemId: Any, publicId: Any, notation: Any
    ) -> None:
        if self._options.entities and not is_parameter:
            entity = self.document._own(minidom.Entity(name, publicId, systemId, notation))
            if value is not None:
                entity.childNodes.append(self.document.createTextNode(value))
            self.document.doctype.entities._seq.append(entity)

    def _read_subset(self, source: Any) -> None:
        """Keep the declarations inside the document type as they were written, and note what they say."""
        import re

        document = self.document
        if not isinstance(source, str):
            start = bytes(source[:2])
            wide = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
            source = str(source, wide.get(start, document.encoding or "utf-8"), "replace")
        found: Any = re.match(_SUBSET, source)
        document.doctype.internalSubset = subset = found[1].replace("\r\n", "\n").replace("\r", "\n")
        for kind, name, rest in re.findall(_DECLARATION, subset):
            if kind == "ATTLIST":
                for attribute, declared in re.findall(_ATTRIBUTE, rest):
                    type_name = "enumeration" if declared[0] == "(" else declared
                    document._attribute_types.setdefault((name, attribute), type_name)
            elif kind == "ELEMENT" and "#PCDATA" not in rest and rest.strip() != "ANY":
                document._element_content.add(name)
            elif kind == "NOTATION":
                literals = [literal[1:-1] for literal in re.findall(_LITERAL, rest)]
                identifiers = [None, *literals] if rest.split()[0] == "SYSTEM" else [*literals, None]
                document.doctype.notations._seq.append(document._own(minidom.Notation(name, *identifiers[:2])))

    def start_element_handler(self, name: str, attributes: list[str]) -> None:
        self.curNode = self.curNode._adopt(self.document.createElement(name))
        for key, value in zip(attributes[::2], attributes[1::2], strict=True):
            self.curNode._add(key, value)

    def end_element_handler(self, name: str) -> None:
        self.curNode = self.curNode.parentNode

    def character_data_handler(self, data: str) -> None:
        last = self.curNode.lastChild
        if self._in_section and not self._section_has_node:
            self.curNode._adopt(self.document.createCDATASection(data))
            self._section_has_node = True
        elif self._in_section or (last is not None and last.nodeType == last.TEXT_NODE):
            last.data += data
        else:
            self.curNode._adopt(self.document.createTextNode(data))

    def start_cdata_section_handler(self) -> None:
        self._in_section, self._section_has_node = True, False

    def end_cdata_section_handler(self) -> None:
        self._in_section = False

    def comment_handler(self, data: str) -> None:
        if not self._in_subset:
            self.curNode._adopt(self.document.createComment(data))

    def pi_handler(self, target: str, data: str) -> None:
        if not self._in_subset:
            self.curNode._adopt(self.document.createProcessingInstruction(target, data))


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
        self.curNode = self.curNode._adopt(self.document.createElementNS(*_named(name)))
        for key, uri in self._declared:
            self.curNode._add(key, uri, "http://www.w3.org/2000/xmlns/", prefix_of(key))
        self._declared.clear()
        for key, value in zip(attributes[::2], attributes[1::2], strict=True):
            namespace, qualified = _named(key)
            self.curNode._add(qualified, value, namespace, namespace and prefix_of(qualified))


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
