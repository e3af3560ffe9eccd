"""SAX: parsing XML into calls of a handler's methods. This holds the names of xml.sax and of its two readers."""

from xml.parsers import expat
from xml.sax import handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "xml.sax"

default_parser_list = ["xml.sax.expatreader"]


class SAXException(Exception):
    """An error of a parser or a handler."""

    def __init__(self, msg: str, exception: Any = None) -> None:
        super().__init__(msg)
        self._msg, self._exception = msg, exception

    def getMessage(self) -> str:
        return self._msg

    def getException(self) -> Any:
        return self._exception


class Locator:
    """Tells where in a document an event is."""

    _place: Any = -1, -1, None, None

    def getLineNumber(self) -> Any:
        return self._place[0]

    def getColumnNumber(self) -> Any:
        return self._place[1]

    def getPublicId(self) -> Any:
        return self._place[2]

    def getSystemId(self) -> Any:
        return self._place[3]


class SAXParseException(SAXException, Locator):
    """A document is not well-formed."""

    def __init__(self, msg: str, exception: Any, locator: Any) -> None:
        super().__init__(msg, exception)
        self._place = locator.getLineNumber(), locator.getColumnNumber(), locator.getPublicId(), locator.getSystemId()

    def __str__(self) -> str:
        line, column = ("?" if number is None else number for number in self._place[:2])
        return f"{self.getSystemId() or '<unknown>'}:{line}:{column}: {self._msg}"


class SAXNotRecognizedException(SAXException):
    """There is no such feature or property."""


class SAXNotSupportedException(SAXException):
    """A feature or property cannot be set so."""


class SAXReaderNotAvailable(SAXNotSupportedException):
    """There is no parser."""


def _with_accessors(**fields: str) -> Any:
    """Give a class a get and a set method for each of some attributes."""

    def add(cls: type) -> type:
        for name, field in fields.items():
            setattr(cls, field, None)
            setattr(cls, "get" + name, lambda self, field=field: getattr(self, field))
            setattr(cls, "set" + name, lambda self, value, field=field: setattr(self, field, value))
        return cls

    return add


@_with_accessors(
    PublicId="_public", SystemId="_system", Encoding="_encoding", ByteStream="_bytes", CharacterStream="_text"
)
class InputSource:
    """A document's stream, and its names."""

    def __init__(self, system_id: Any = None) -> None:
        self._system = system_id


def prepare_input_source(source: Any, base: str = "") -> Any:
    """Return an InputSource with a stream, for a path, a file or an InputSource."""
    import os

    if hasattr(source, "read"):
        file, name = source, getattr(source, "name", None)
        source = InputSource(name if isinstance(name, str) else None)
        setattr(source, "_text" if isinstance(file.read(0), str) else "_bytes", file)
    elif isinstance(source, (str, os.PathLike)):
        source = InputSource(os.fspath(source))
    if source.getCharacterStream() is None and source.getByteStream() is None:
        source.setByteStream(open(os.path.join(os.path.dirname(base), source.getSystemId()), "rb"))
    return source


class AttributesImpl:
    """The attributes of an element."""

    def __init__(self, attrs: Any) -> None:
        self._attrs = attrs

    def __len__(self) -> int:
        return len(self._attrs)

    def __getitem__(self, name: Any) -> str:
        return self._attrs[name]

    def __contains__(self, name: Any) -> bool:
        return name in self._attrs

    def keys(self) -> list[Any]:
        return list(self._attrs)

    def values(self) -> list[str]:
        return list(self._attrs.values())

    def items(self) -> list[Any]:
        return list(self._attrs.items())

    def get(self, name: Any, alternative: Any = None) -> Any:
        return self._attrs.get(name, alternative)

    def copy(self) -> Any:
        return type(self)(*vars(self).values())

    def _written(self) -> Any:
        return {name: name for name in self._attrs}

    def getQNames(self) -> list[str]:
        return list(self._written().values())

    def getQNameByName(self, name: Any) -> str:
        return self._written()[name]

    def getNameByQName(self, name: str) -> Any:
        return {written: key for key, written in self._written().items()}[name]

    def getValueByQName(self, name: str) -> str:
        return self[self.getNameByQName(name)]

    def getType(self, name: Any) -> str:
        return "CDATA"

    getLength, getValue, getNames = __len__, __getitem__, keys


class AttributesNSImpl(AttributesImpl):
    """Attributes whose names are (URI, local name) pairs."""

    def __init__(self, attrs: Any, qnames: Any) -> None:
        self._attrs, self._qnames = attrs, qnames

    def _written(self) -> Any:
        return self._qnames


@_with_accessors(
    ContentHandler="_cont_handler",
    DTDHandler="_dtd_handler",
    EntityResolver="_ent_handler",
    ErrorHandler="_err_handler",
)
class XMLReader:
    """What every SAX parser has."""

    def __init__(self) -> None:
        self._cont_handler, self._dtd_handler = handler.ContentHandler(), handler.DTDHandler()
        self._ent_handler, self._err_handler = handler.EntityResolver(), handler.ErrorHandler()

    def parse(self, source: Any) -> None:
        raise NotImplementedError("This method must be implemented!")

    def setLocale(self, locale: str) -> None:
        raise SAXNotSupportedException("Locale support not implemented")

    def getFeature(self, name: str) -> Any:
        raise SAXNotRecognizedException(f"Feature '{name}' not recognized")

    def getProperty(self, name: str) -> Any:
        raise SAXNotRecognizedException(f"Property '{name}' not recognized")

    def setFeature(self, name: str, state: Any) -> None:
        XMLReader.getFeature(self, name)

    def setProperty(self, name: str, value: Any) -> None:
        XMLReader.getProperty(self, name)


class IncrementalParser(XMLReader):
    """A parser with feed and close."""

    def __init__(self, bufsize: int = 65536) -> None:
        super().__init__()
        self._bufsize = bufsize

    def parse(self: Any, source: Any) -> None:
        source = prepare_input_source(source)
        self.prepareParser(source)
        stream = source.getCharacterStream() or source.getByteStream()
        while piece := stream.read(self._bufsize):
            self.feed(piece)
        self.close()


def _split(name: str) -> tuple[tuple[str | None, str], str]:
    """Return the (URI, local name) pair of one of expat's names, and the name as it was written."""
    if " " not in name:
        return (None, name), name
    uri, local, *prefix = name.split(" ")
    return (uri, local), ":".join([*prefix, local])


class ExpatParser(IncrementalParser, Locator):
    """The SAX parser."""

    def __init__(self, namespaceHandling: Any = 0, bufsize: int = 65536) -> None:
        super().__init__(bufsize)
        self._features = dict.fromkeys(handler.all_features, 0) | {handler.feature_namespaces: namespaceHandling}
        self._source: Any = InputSource()
        self._parser: Any = None
        self._lexical, self._parsing = handler.LexicalHandler(), False

    @property
    def _place(self) -> Any:
        at = (self._parser.ErrorLineNumber, self._parser.ErrorColumnNumber) if self._parser else (1, None)
        return *at, self._source.getPublicId(), self._source.getSystemId()

    def getFeature(self, name: str) -> Any:
        return self._features[name] if name in self._features else super().getFeature(name)

    def setFeature(self, name: str, state: Any) -> None:
        self.getFeature(name)
        if self._parsing:
            raise SAXNotSupportedException("Cannot set features while parsing")
        if state and name in (
            handler.feature_validation,
            handler.feature_external_pes,
            handler.feature_namespace_prefixes,
        ):
            raise SAXNotSupportedException(f"this parser does not support {name}")
        self._features[name] = state

    def getProperty(self, name: str) -> Any:
        return self._lexical if name == handler.property_lexical_handler else super().getProperty(name)

    def setProperty(self, name: str, value: Any) -> None:
        self.getProperty(name)
        self._lexical = value or handler.LexicalHandler()

    def prepareParser(self, source: Any) -> None:
        self._source, self._parsing = source, False
        self._cont_handler.setDocumentLocator(self)  # type: ignore[arg-type]

    def parse(self, source: Any) -> None:
        source = prepare_input_source(source)
        try:
            super().parse(source)
        finally:
            (source.getCharacterStream() or source.getByteStream()).close()

    def reset(self) -> None:
        def passing(receiver: str, method: str) -> Any:
            return lambda *args: getattr(getattr(self, receiver), method)(*args)

        has_namespaces = self._features[handler.feature_namespaces]
        parser: Any = expat.ParserCreate(self._source.getEncoding(), " " if has_namespaces else None)
        self._parser, self._parsing, parser.namespace_prefixes = parser, False, True
        parser.StartElementHandler = self.start_element_ns if has_namespaces else self.start_element
        parser.EndElementHandler = self.end_element_ns if has_namespaces else self.end_element
        parser.CharacterDataHandler = passing("_cont_handler", "characters")
        parser.ProcessingInstructionHandler = passing("_cont_handler", "processingInstruction")
        parser.StartNamespaceDeclHandler = passing("_cont_handler", "startPrefixMapping")
        parser.EndNamespaceDeclHandler = passing("_cont_handler", "endPrefixMapping")
        parser.SkippedEntityHandler = lambda name, is_parameter: self._cont_handler.skippedEntity(name)
        parser.ExternalEntityRefHandler = self.external_entity_ref
        parser.CommentHandler = passing("_lexical", "comment")
        parser.StartCdataSectionHandler = passing("_lexical", "startCDATA")
        parser.EndCdataSectionHandler = passing("_lexical", "endCDATA")
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)
        parser.StartDoctypeDeclHandler = lambda name, system, public, _: self._lexical.startDTD(name, public, system)
        parser.EndDoctypeDeclHandler = passing("_lexical", "endDTD")

    def external_entity_ref(self, context: str, base: Any, sysid: Any, pubid: Any) -> int:
        if self._features[handler.feature_external_ges]:
            raise SAXNotSupportedException(f"external entities are never read here, and {sysid} is one")
        return 1

    def start_element(self, name: str, attrs: dict[str, str]) -> None:
        self._cont_handler.startElement(name, AttributesImpl(attrs))  # type: ignore[arg-type]

    def end_element(self, name: str) -> None:
        self._cont_handler.endElement(name)

    def start_element_ns(self, name: str, attrs: dict[str, str]) -> None:
        names = dict(map(_split, attrs))
        attributes: Any = AttributesNSImpl(dict(zip(names, attrs.values(), strict=True)), names)
        self._cont_handler.startElementNS(_split(name)[0], None, attributes)

    def end_element_ns(self, name: str) -> None:
        self._cont_handler.endElementNS(_split(name)[0], None)

    def feed(self, data: Any, isFinal: bool = False) -> None:
        if not self._parsing:
            self.reset()
            self._parsing = True
            self._cont_handler.startDocument()
        try:
            self._parser.Parse(data, isFinal)
        except expat.error as mistake:
            self._err_handler.fatalError(SAXParseException(expat.ErrorString(mistake.code), mistake, self))

    def flush(self) -> None:
        """Parse what was put off, which is nothing."""

    def close(self) -> None:
        try:
            self.feed(b"", True)
            self._cont_handler.endDocument()
        finally:
            self._parsing = False


create_parser = ExpatParser


def make_parser(parser_list: Any = ()) -> Any:
    return ExpatParser()


def parse(source: Any, handler: Any, errorHandler: Any = None) -> None:
    """Parse a path or file into calls of a ContentHandler."""
    parser = make_parser()
    parser.setContentHandler(handler)
    parser.setErrorHandler(errorHandler or parser.getErrorHandler())
    parser.parse(source)


def parseString(string: Any, handler: Any, errorHandler: Any = None) -> None:
    import io

    parse(io.StringIO(string) if isinstance(string, str) else io.BytesIO(string), handler, errorHandler)
