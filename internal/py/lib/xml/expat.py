"""The interface of the expat parser, on our own. External entities and DTDs are never read."""

from types import SimpleNamespace

from _xml import ParseError, Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ErrorString", "ExpatError", "ParserCreate", "XMLParserType", "error", "errors"]

EXPAT_VERSION, version_info, native_encoding = "expat_2.7.0", (2, 7, 0), "UTF-8"
XML_PARAM_ENTITY_PARSING_NEVER, XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE, XML_PARAM_ENTITY_PARSING_ALWAYS = range(3)

_PROBLEMS = {
    2: ("SYNTAX", "syntax error"),
    3: ("NO_ELEMENTS", "no element found"),
    4: ("INVALID_TOKEN", "not well-formed (invalid token)"),
    5: ("UNCLOSED_TOKEN", "unclosed token"),
    7: ("TAG_MISMATCH", "mismatched tag"),
    8: ("DUPLICATE_ATTRIBUTE", "duplicate attribute"),
    9: ("JUNK_AFTER_DOC_ELEMENT", "junk after document element"),
    11: ("UNDEFINED_ENTITY", "undefined entity"),
    12: ("RECURSIVE_ENTITY_REF", "recursive entity reference"),
    13: ("ASYNC_ENTITY", "asynchronous entity"),
    14: ("BAD_CHAR_REF", "reference to invalid character number"),
    17: ("MISPLACED_XML_PI", "XML or text declaration not at start of entity"),
    20: ("UNCLOSED_CDATA_SECTION", "unclosed CDATA section"),
    21: ("EXTERNAL_ENTITY_HANDLING", "error in processing external entity reference"),
    27: ("UNBOUND_PREFIX", "unbound prefix"),
    28: ("UNDECLARING_PREFIX", "must not undeclare prefix"),
    30: ("XML_DECL", "XML declaration not well-formed"),
    36: ("FINISHED", "parsing finished"),
    43: ("AMPLIFICATION_LIMIT_BREACH", "limit on input amplification factor (from DTD and entities) breached"),
}
errors = SimpleNamespace(
    messages={code: text for code, (_, text) in _PROBLEMS.items()},
    codes={text: code for code, (_, text) in _PROBLEMS.items()},
    **{"XML_ERROR_" + name: text for name, text in _PROBLEMS.values()},
)
_CONTENT_HANDLERS = """StartElement EndElement CharacterData Comment ProcessingInstruction StartNamespaceDecl
EndNamespaceDecl StartCdataSection EndCdataSection EndDoctypeDecl XmlDecl""".split()
_DECLARATION_HANDLERS = "StartDoctypeDecl EntityDecl UnparsedEntityDecl ExternalEntityRef SkippedEntity".split()
_NEVER_CALLED = "AttlistDecl Default ElementDecl NotationDecl NotStandalone".split()


class ExpatError(Exception):
    """The text is not well-formed XML."""


error = ExpatError


def ErrorString(code: int, /) -> str | None:
    return errors.messages.get(code)


class _Declarations:
    """Reports a document type, its entities, and references to the external ones."""

    __slots__ = (*[name + "Handler" for name in _DECLARATION_HANDLERS], "_external", "_base")

    def __init__(self) -> None:
        for name in _DECLARATION_HANDLERS:
            setattr(self, name + "Handler", None)
        self._external: dict[str, Any] = {}
        self._base: str | None = None

    def _tell(self, handler: Any, *args: Any) -> Any:
        return handler(*args) if handler else 1

    def _events(self) -> Any:
        return self._doctype, self._entity, self._reference

    def _doctype(self: Any, name: str, system: Any, public: Any, has_subset: bool) -> None:
        self._tell(self.StartDoctypeDeclHandler, name, system, public, int(has_subset))

    def _entity(self: Any, name: str, text: Any, system: Any, public: Any, notation: Any) -> None:
        place = self._external[name] = self._base, system, public
        if notation and self.UnparsedEntityDeclHandler:
            self._tell(self.UnparsedEntityDeclHandler, name, *place, notation)
        else:
            self._tell(self.EntityDeclHandler, name.lstrip("%"), int(name[0] == "%"), text, *place, notation)

    def _reference(self: Any, name: str) -> Any:
        if name in self._external:
            return self._tell(self.ExternalEntityRefHandler, name, *self._external[name])
        self._tell(self.SkippedEntityHandler, name, 0)
        return 1


class XMLParserType(_Declarations):
    """Set the attributes that end in Handler, and then call Parse or ParseFile."""

    buffer_text = ordered_attributes = specified_attributes = namespace_prefixes = False
    buffer_size, ErrorCode = 8192, 0
    DefaultHandlerExpand, _reports_dtd = None, False
    CurrentLineNumber = ErrorLineNumber = property(lambda self: self._native.position()[0])
    CurrentColumnNumber = ErrorColumnNumber = property(lambda self: self._native.position()[1])
    CurrentByteIndex = ErrorByteIndex = property(lambda self: self._native.position()[2])

    def __init__(self: Any, encoding: str | None, separator: str | None) -> None:
        from xml.etree.ElementTree import XMLParser

        super().__init__()
        vars(self).update({name + "Handler": None for name in _CONTENT_HANDLERS + _NEVER_CALLED}, intern={})
        self._separator, self._text, self._finished = separator, [], False  # type: ignore[var-annotated]
        self._scopes = [({"xml": "http://www.w3.org/XML/1998/namespace"}, [])]  # type: ignore[var-annotated]
        self._native = Parser(
            None, self._start, self._end, self._data, lambda text: self._tell(self.CommentHandler, text),
            lambda *parts: self._tell(self.ProcessingInstructionHandler, *parts), None, None,
            self._end_doctype, *self._events(), self._declaration,
            lambda starts: self._tell(self.StartCdataSectionHandler if starts else self.EndCdataSectionHandler),
        )  # fmt: skip
        self._native.keep_names()
        self._input: Any = XMLParser(encoding=encoding)
        self._input._native = self._native  # type: ignore[attr-defined]

    def _flush(self: Any) -> None:
        text, self._text = "".join(self._text), []
        if self.CharacterDataHandler:
            self.CharacterDataHandler(text)

    def _tell(self: Any, handler: Any, *args: Any) -> Any:
        if not handler:
            return 1
        if self._text:
            self._flush()
        return handler(*args)

    def _data(self: Any, text: str) -> None:
        if self.buffer_text:
            self._text.append(text)
        elif self.CharacterDataHandler:
            for number, line in enumerate(text.split("\n")):
                for piece in filter(None, ("\n" * (number > 0), line)):
                    self.CharacterDataHandler(piece)

    def _reference(self, name: str) -> Any:
        if not super()._reference(name):
            raise self._error(21)

    def _end_doctype(self: Any, name: str, public: Any, system: Any) -> None:
        if (
            system
            and self._reports_dtd
            and not self._tell(self.ExternalEntityRefHandler, None, self._base, system, public)
        ):
            raise self._error(21)
        self._tell(self.EndDoctypeDeclHandler)

    def _declaration(self: Any, text: str) -> None:
        words = text.replace("'", '"').split('"')
        found = {key.strip(" =\n\t"): value for key, value in zip(words[::2], words[1::2], strict=False)}
        standalone = {"yes": 1, "no": 0}.get(found.get("standalone", ""), -1)
        self._tell(self.XmlDeclHandler, found.get("version"), found.get("encoding"), standalone)

    def _expanded(self: Any, name: str, is_tag: bool) -> str:
        prefix, _, local = name.rpartition(":")
        uri = self._scopes[-1][0].get(prefix) if prefix or is_tag else None
        if prefix and not uri:
            raise self._error(27)
        if not uri:
            return name
        return self._separator.join((uri, local, prefix) if prefix and self.namespace_prefixes else (uri, local))

    def _start(self: Any, name: str, attributes: dict[str, str]) -> None:
        if self._separator is not None:
            keys = [key for key in attributes if key.partition(":")[0] == "xmlns"]
            declared = {key.partition(":")[2]: attributes.pop(key) for key in keys}
            self._scopes.append((self._scopes[-1][0] | declared if declared else self._scopes[-1][0], declared))
            for prefix, uri in declared.items():
                if prefix and not uri:
                    raise self._error(28)
                self._tell(self.StartNamespaceDeclHandler, prefix or None, uri or None)
            name, count = self._expanded(name, True), len(attributes)
            attributes = {self._expanded(key, False): value for key, value in attributes.items()}
            if len(attributes) < count:
                raise self._error(8)
        given = [part for pair in attributes.items() for part in pair] if self.ordered_attributes else attributes
        self._tell(self.StartElementHandler, name, given)

    def _end(self: Any, name: str) -> None:
        self._tell(self.EndElementHandler, name if self._separator is None else self._expanded(name, True))
        for prefix in () if self._separator is None else reversed(self._scopes.pop()[1]):
            self._tell(self.EndNamespaceDeclHandler, prefix or None)

    def _error(self: Any, code: int) -> ExpatError:
        line, column, _ = self._native.position()
        failure = ExpatError(f"{ErrorString(code)}: line {line}, column {column}")
        failure.code, failure.lineno, failure.offset, self.ErrorCode = code, line, column, code  # type: ignore[attr-defined]
        return failure

    def Parse(self: Any, data: Any, isfinal: Any = False, /) -> int:
        if self._finished:
            raise self._error(36)
        self._finished = bool(isfinal)
        try:
            self._input._feed(data, self._finished)
        except ParseError as mistake:
            raise self._error(mistake.code) from None
        if self._text:
            self._flush()
        return 1

    def ParseFile(self, file: Any, /) -> int:
        if not hasattr(file, "read"):
            raise TypeError("argument must have 'read' attribute")
        while piece := file.read(65536):
            if not isinstance(piece, (bytes, bytearray)):
                raise TypeError(f"read() did not return a bytes object (type={type(piece).__name__})")
            self.Parse(piece)
        return self.Parse(b"", True)

    def SetBase(self, base: str, /) -> None:
        self._base = base

    def GetBase(self) -> str | None:
        return self._base

    def SetParamEntityParsing(self, flag: int, /) -> int:
        self._reports_dtd = flag != XML_PARAM_ENTITY_PARSING_NEVER
        return 1

    def GetReparseDeferralEnabled(self) -> bool:
        return False

    def SetReparseDeferralEnabled(self, flag: bool, /) -> None:
        """Parsing always goes as far as it can."""


def ParserCreate(encoding: str | None = None, namespace_separator: str | None = None, intern: Any = None) -> Any:
    """Return a parser. With a separator, it gives each name in a namespace as URI, separator and local name."""
    if namespace_separator is not None and len(namespace_separator) > 1:
        raise ValueError("namespace_separator must be at most one character, omitted, or None")
    return XMLParserType(encoding, namespace_separator)
