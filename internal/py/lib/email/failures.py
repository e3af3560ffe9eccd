"""The errors of the email package, and the defects that a parser could note."""


class MessageError(Exception):
    """The base of the package's errors."""


class MessageDefect(ValueError):
    """The base of the faults that a message can have and still be read."""

    def __init__(self, line: str | None = None) -> None:
        super().__init__(*filter(None, [line]))
        self.line = line


def _derive(names: str, *bases: type) -> None:
    globals().update({name: type(name, bases, {"__module__": __name__}) for name in names.split()})


_derive("MessageParseError CharsetError HeaderWriteError", MessageError)
_derive("HeaderParseError BoundaryError", globals()["MessageParseError"])
_derive("MultipartConversionError", MessageError, TypeError)
_derive(
    """NoBoundaryInMultipartDefect StartBoundaryNotFoundDefect CloseBoundaryNotFoundDefect HeaderDefect
    FirstHeaderLineIsContinuationDefect MisplacedEnvelopeHeaderDefect MissingHeaderBodySeparatorDefect
    MultipartInvariantViolationDefect InvalidMultipartContentTransferEncodingDefect UndecodableBytesDefect
    InvalidBase64PaddingDefect InvalidBase64CharactersDefect InvalidBase64LengthDefect""",
    MessageDefect,
)
_derive(
    """InvalidHeaderDefect HeaderMissingRequiredValue NonPrintableDefect ObsoleteHeaderDefect NonASCIILocalPartDefect
    InvalidDateDefect""",
    globals()["HeaderDefect"],
)
