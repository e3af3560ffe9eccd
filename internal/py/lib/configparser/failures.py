"""The exceptions of configparser."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "configparser"
__all__ = [
    *("DuplicateOptionError", "DuplicateSectionError", "InvalidWriteError", "NoOptionError", "NoSectionError"),
    *("InterpolationDepthError", "InterpolationError", "InterpolationMissingOptionError", "InterpolationSyntaxError"),
    *("MissingSectionHeaderError", "MultilineContinuationError", "ParsingError", "UnnamedSectionDisabledError"),
    "MAX_INTERPOLATION_DEPTH",
]

MAX_INTERPOLATION_DEPTH = 10


class Error(Exception):
    """The base of this module's errors."""

    def __init__(self, msg: str = "") -> None:
        self.message, self.args = msg, (msg,)

    def _describe(self, message: str, **details: Any) -> None:
        vars(self).update(details, message=message)
        self.args = tuple(details.values())

    def __str__(self) -> str:
        return self.message

    __repr__ = __str__


def _repeated(what: str, source: Any, lineno: int | None) -> str:
    if source is None:
        return f"{what[0].upper()}{what[1:]} already exists"
    return f"While reading from {source!r}{'' if lineno is None else f' [line {lineno:2}]'}: {what} already exists"


class NoSectionError(Error):
    """There is no such section."""

    def __init__(self, section: str) -> None:
        self._describe(f"No section: {section!r}", section=section)


class NoOptionError(Error):
    """The section has no such option."""

    def __init__(self, option: str, section: str) -> None:
        self._describe(f"No option {option!r} in section: {section!r}", option=option, section=section)


class DuplicateSectionError(Error):
    """A section was added twice, or is twice in one source."""

    def __init__(self, section: str, source: Any = None, lineno: int | None = None) -> None:
        self._describe(_repeated(f"section {section!r}", source, lineno), section=section, source=source, lineno=lineno)


class DuplicateOptionError(Error):
    """An option is twice in a section of one source."""

    def __init__(self, section: str, option: str, source: Any = None, lineno: int | None = None) -> None:
        message = _repeated(f"option {option!r} in section {section!r}", source, lineno)
        self._describe(message, section=section, option=option, source=source, lineno=lineno)


class InterpolationError(Error):
    """A reference in a value cannot be replaced."""

    def __init__(self, option: str, section: str, msg: str) -> None:
        self._describe(msg, option=option, section=section, msg=msg)


class InterpolationSyntaxError(InterpolationError):
    """A reference is malformed."""


class InterpolationMissingOptionError(InterpolationError):
    """A reference names no option."""

    def __init__(self, option: str, section: str, rawval: str, reference: str) -> None:
        message = (
            f"Bad value substitution: option {option!r} in section {section!r} contains an interpolation key "
            f"{reference!r} which is not a valid option name. Raw value: {rawval!r}"
        )
        self._describe(message, option=option, section=section, rawval=rawval, reference=reference)


class InterpolationDepthError(InterpolationError):
    """References nest too deeply, or form a cycle."""

    def __init__(self, option: str, section: str, rawval: str) -> None:
        message = (
            f"Recursion limit exceeded in value substitution: option {option!r} in section {section!r} contains an "
            f"interpolation key which cannot be substituted in {MAX_INTERPOLATION_DEPTH} steps. Raw value: {rawval!r}"
        )
        self._describe(message, option=option, section=section, rawval=rawval)


class ParsingError(Error):
    """Some lines are malformed; errors lists their numbers and texts."""

    def __init__(self, source: Any) -> None:
        self._describe(f"Source contains parsing errors: {source!r}", source=source)
        self.errors: list[tuple[int, str]] = []

    def append(self, lineno: int, line: str) -> None:
        self.errors.append((lineno, line))
        self.message += f"\n\t[line {lineno:2}]: {line!r}"


class _LineError(ParsingError):
    _fault: str

    def __init__(self, filename: Any, lineno: int, line: str) -> None:
        message = f"{self._fault}\nfile: {filename!r}, line: {lineno}\n{line!r}"
        self._describe(message, source=filename, lineno=lineno, line=line)


class MissingSectionHeaderError(_LineError):
    """An option comes before the first section."""

    _fault = "File contains no section headers."


class MultilineContinuationError(_LineError):
    """An indented line follows an option that has no value."""

    _fault = "Key without value continued with an indented line."


class UnnamedSectionDisabledError(Error):
    """UNNAMED_SECTION needs allow_unnamed_section."""

    def __init__(self) -> None:
        super().__init__("Support for UNNAMED_SECTION is disabled.")


class InvalidWriteError(Error):
    """An option's name would not be read back as it was written."""
