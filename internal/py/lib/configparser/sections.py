"""Reading and writing INI files."""

import os
import re
from collections import ChainMap
from collections.abc import MutableMapping
from functools import partial

import _configparser_failures as _failures
from _configparser_failures import *  # noqa: F403
from _configparser_failures import Error as Error
from _configparser_interpolation import BasicInterpolation, ExtendedInterpolation, Interpolation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

__all__ = ["BasicInterpolation", "ExtendedInterpolation", "Interpolation", "DEFAULTSECT", "UNNAMED_SECTION"]
__all__ += ["ConfigParser", "RawConfigParser", "SectionProxy"]
__all__ += _failures.__all__

DEFAULTSECT = "DEFAULT"
_ABSENT: Any = object()


class _Unnamed:
    def __repr__(self) -> str:
        return "<UNNAMED_SECTION>"


UNNAMED_SECTION = _Unnamed()


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, texts)) or "(?!)"


class _Reader:
    """Reads one source into a parser."""

    def __init__(self, parser: Any, source: Any) -> None:
        self.parser, self.source = parser, source
        self.malformed = _failures.ParsingError(source)
        # The lines of each value, by section and then option. An option with no value has None.
        self.found: dict[Any, dict[str, Any]] = {}
        self.section: Any = None
        self.option = ""

    def read(self, lines: Iterable[str]) -> None:
        parser, margin = self.parser, 0
        for number, line in enumerate(lines, 1):
            text, *comment = parser._comment.split(line.strip(), maxsplit=1)
            text, indent = text.rstrip(), len(line) - len(line.lstrip())
            value = self.found[self.section][self.option] if self.option else None
            if not text:
                if not parser._empty_lines_in_values:
                    self.option = ""
                elif value and not comment:
                    value.append("")
            elif self.option and indent > margin:
                if value is None:
                    raise _failures.MultilineContinuationError(self.source, number, line)
                value.append(text)
            else:
                margin = indent
                if self.section is None and parser._allow_unnamed_section:
                    self.start_section(UNNAMED_SECTION, number)
                if header := parser.SECTCRE.match(text):
                    self.start_section(header["header"], number)
                else:
                    self.start_option(text, number, line)
        self.store()
        if self.malformed.errors:
            raise self.malformed

    def start_section(self, name: Any, number: int) -> None:
        if self.parser._strict and name in self.found and name != self.parser.default_section:
            raise _failures.DuplicateSectionError(name, self.source, number)
        self.found.setdefault(name, {})
        self.section, self.option = name, ""

    def start_option(self, text: str, number: int, line: str) -> None:
        if self.section is None:
            raise _failures.MissingSectionHeaderError(self.source, number, line)
        name, *value = self.parser._delimiter.split(text, maxsplit=1)
        is_complete = value or self.parser._allow_no_value
        if not (name and is_complete):
            self.malformed.append(number, line)
        if not is_complete:
            return
        self.option = self.parser.optionxform(name.rstrip())
        if self.parser._strict and self.option in self.found[self.section]:
            raise _failures.DuplicateOptionError(self.section, self.option, self.source, number)
        self.found[self.section][self.option] = [value[0].strip()] if value else None

    def store(self) -> None:
        parser = self.parser
        for section, options in self.found.items():
            if section not in parser:
                parser.add_section(section)
            for option, lines in options.items():
                value = lines and "\n".join(lines).rstrip()
                parser._own(section)[option] = parser._interpolation.before_read(parser, section, option, value)


class RawConfigParser(MutableMapping):
    """Sections of options. Values are returned as they were stored."""

    SECTCRE = re.compile(r"\[(?P<header>.+)\]")
    BOOLEAN_STATES = {
        **dict.fromkeys(("1", "yes", "true", "on"), True),
        **dict.fromkeys(("0", "no", "false", "off"), False),
    }
    _usual_interpolation = Interpolation

    def __init__(
        self,
        defaults: Any = None,
        dict_type: Any = dict,
        allow_no_value: bool = False,
        *,
        delimiters: Any = ("=", ":"),
        comment_prefixes: Any = ("#", ";"),
        inline_comment_prefixes: Any = None,
        strict: bool = True,
        empty_lines_in_values: bool = True,
        default_section: str = DEFAULTSECT,
        interpolation: Any = _ABSENT,
        converters: Any = None,
        allow_unnamed_section: bool = False,
    ) -> None:
        self.default_section = default_section
        self._dict_type, self._defaults, self._sections = dict_type, dict_type(), dict_type()
        self._allow_no_value, self._allow_unnamed_section = allow_no_value, allow_unnamed_section
        self._strict, self._empty_lines_in_values = strict, empty_lines_in_values
        self._delimiters, self._delimiter = tuple(delimiters), re.compile(_any_of(delimiters))
        whole_line, inline = _any_of(comment_prefixes or ()), _any_of(inline_comment_prefixes or ())
        self._comment = re.compile(rf"^(?:{whole_line})|(?:^|\s)(?:{inline})")
        for name, convert in (converters or {}).items():
            setattr(self, "get" + name, partial(self._converted, convert))
        # Defaults are stored unchecked: they may hold a lone % that is never read.
        self._interpolation = Interpolation()
        self.read_dict({default_section: defaults or {}})
        if interpolation is not None:
            self._interpolation = self._usual_interpolation() if interpolation is _ABSENT else interpolation
        if not isinstance(self._interpolation, Interpolation):
            raise TypeError(f"interpolation= must be None or an instance of Interpolation; got {type(interpolation)}")

    def _own(self, section: Any) -> Any:
        """Return the options that a section has without the defaults."""
        if section == self.default_section:
            return self._defaults
        if section not in self._sections:
            raise _failures.NoSectionError(section)
        return self._sections[section]

    def _visible(self, section: Any, overrides: Any) -> ChainMap[str, Any]:
        given = {self.optionxform(key): None if v is None else str(v) for key, v in (overrides or {}).items()}
        return ChainMap(given, self._own(section), self._defaults)

    def optionxform(self, optionstr: str) -> str:
        return optionstr.lower()

    def defaults(self) -> Any:
        return self._defaults

    def sections(self) -> list[Any]:
        return list(self._sections)

    def has_section(self, section: Any) -> bool:
        return section in self._sections

    def add_section(self, section: Any) -> None:
        if section == self.default_section:
            raise ValueError(f"Invalid section name: {section!r}")
        if section is UNNAMED_SECTION and not self._allow_unnamed_section:
            raise _failures.UnnamedSectionDisabledError
        if section in self._sections:
            raise _failures.DuplicateSectionError(section)
        self._sections[section] = self._dict_type()

    def remove_section(self, section: Any) -> bool:
        return self._sections.pop(section, None) is not None

    def options(self, section: Any) -> list[str]:
        if section not in self._sections:
            raise _failures.NoSectionError(section)
        return list({**self._sections[section], **self._defaults})

    def has_option(self, section: Any, option: str) -> bool:
        section, option = section or self.default_section, self.optionxform(option)
        return section in self and (option in self._own(section) or option in self._defaults)

    def remove_option(self, section: Any, option: str) -> bool:
        return self._own(section or self.default_section).pop(self.optionxform(option), _ABSENT) is not _ABSENT

    def set(self, section: Any, option: str, value: Any = None) -> None:
        if value:
            value = self._interpolation.before_set(self, section, option, value)
        self._own(section or self.default_section)[self.optionxform(option)] = value

    def get(  # type: ignore[override]
        self, section: Any, option: str, *, raw: bool = False, vars: Any = None, fallback: Any = _ABSENT
    ) -> Any:
        if fallback is not _ABSENT and section not in self:
            return fallback
        values, option = self._visible(section, vars), self.optionxform(option)
        if option not in values:
            if fallback is _ABSENT:
                raise _failures.NoOptionError(option, section)
            return fallback
        value = values[option]
        return value if raw or value is None else self._interpolation.before_get(self, section, option, value, values)

    def _converted(self, convert: Any, section: Any, option: str, *, fallback: Any = _ABSENT, **how: Any) -> Any:
        try:
            return convert(self.get(section, option, **how))
        except (_failures.NoSectionError, _failures.NoOptionError):
            if fallback is _ABSENT:
                raise
            return fallback

    def _boolean(self, text: str) -> bool:
        if text.lower() not in self.BOOLEAN_STATES:
            raise ValueError(f"Not a boolean: {text}")
        return self.BOOLEAN_STATES[text.lower()]

    def getint(self, section: Any, option: str, **how: Any) -> Any:
        return self._converted(int, section, option, **how)

    def getfloat(self, section: Any, option: str, **how: Any) -> Any:
        return self._converted(float, section, option, **how)

    def getboolean(self, section: Any, option: str, **how: Any) -> Any:
        return self._converted(self._boolean, section, option, **how)

    def items(self, section: Any = _ABSENT, raw: bool = False, vars: Any = None) -> Any:
        """Return the options and values of a section, or with no argument the names and sections."""
        if section is _ABSENT:
            return super().items()
        return [(option, self.get(section, option, raw=raw, vars=vars)) for option in self._visible(section, None)]

    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        """Read those of the files that can be opened, and return their names."""
        opened = []
        for name in [filenames] if isinstance(filenames, (str, bytes, os.PathLike)) else filenames:
            try:
                with open(name, encoding=encoding) as file:
                    self.read_file(file, name)
            except OSError:
                continue
            opened.append(os.fspath(name))
        return opened

    def read_file(self, f: Iterable[str], source: Any = None) -> None:
        _Reader(self, getattr(f, "name", "<???>") if source is None else source).read(f)

    def read_string(self, string: str, source: Any = "<string>") -> None:
        import io

        self.read_file(io.StringIO(string), source)

    def read_dict(self, dictionary: Any, source: Any = "<dict>") -> None:
        for section, options in dictionary.items():
            section = section if section is UNNAMED_SECTION else str(section)
            if section not in self:
                self.add_section(section)
            seen = set()
            for key, value in options.items():
                option = self.optionxform(str(key))
                if self._strict and option in seen:
                    raise _failures.DuplicateOptionError(section, option, source)
                seen.add(option)
                self.set(section, option, None if value is None else str(value))

    def write(self, fp: Any, space_around_delimiters: bool = True) -> None:
        delimiter = f" {self._delimiters[0]} " if space_around_delimiters else self._delimiters[0]
        for section in self.default_section, *sorted(self._sections, key=lambda name: name is not UNNAMED_SECTION):
            options = self._own(section)
            if not options and section in (self.default_section, UNNAMED_SECTION):
                continue
            if section is not UNNAMED_SECTION:
                fp.write(f"[{section}]\n")
            for option, value in options.items():
                if self.SECTCRE.match(option):
                    raise _failures.InvalidWriteError(f"Cannot write key {option}; begins with section pattern")
                if found := self._delimiter.search(option):
                    raise _failures.InvalidWriteError(f"Cannot write key {option}; contains delimiter {found[0]}")
                value = self._interpolation.before_write(self, section, option, value)
                text = "" if value is None and self._allow_no_value else delimiter + str(value).replace("\n", "\n\t")
                fp.write(f"{option}{text}\n")
            fp.write("\n")

    def __contains__(self, key: object) -> bool:
        return key == self.default_section or key in self._sections

    def __iter__(self) -> Iterator[Any]:
        return iter([self.default_section, *self._sections])

    def __len__(self) -> int:
        return len(self._sections) + 1

    def __getitem__(self, key: Any) -> SectionProxy:
        if key not in self:
            raise KeyError(key)
        return SectionProxy(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if key in self:
            if isinstance(value, SectionProxy) and value.parser is self and value.name == key:
                return
            self._own(key).clear()
        self.read_dict({key: value})

    def __delitem__(self, key: Any) -> None:
        if key == self.default_section:
            raise ValueError("Cannot remove the default section.")
        del self._sections[key]

    def popitem(self) -> tuple[Any, SectionProxy]:
        for name in self._sections:
            return name, self.pop(name)
        raise KeyError


class ConfigParser(RawConfigParser):
    """Sections of options whose values are text, and may refer to one another."""

    _usual_interpolation = BasicInterpolation

    def add_section(self, section: Any) -> None:
        if not isinstance(section, str) and section is not UNNAMED_SECTION:
            raise TypeError("section names must be strings or UNNAMED_SECTION")
        super().add_section(section)

    def set(self, section: Any, option: str, value: Any = None) -> None:
        _require_text(self, option, value)
        super().set(section, option, value)


def _require_text(parser: RawConfigParser, option: object, value: object) -> None:
    if not isinstance(option, str):
        raise TypeError("option keys must be strings")
    if not isinstance(value, str) and (value or not parser._allow_no_value):
        raise TypeError("option values must be strings")


class SectionProxy(MutableMapping):
    """One section of a parser, as a mapping. It has the parser's getint, getboolean and so on."""

    def __init__(self, parser: RawConfigParser, name: Any) -> None:
        self.parser, self.name = parser, name

    def _through(self, getter: Any, option: str, fallback: Any = None, **how: Any) -> Any:
        return getter(self.name, option, fallback=fallback, **how)

    def get(self, option: str, fallback: Any = None, **how: Any) -> Any:
        return self._through(self.parser.get, option, fallback, **how)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("get") and hasattr(self.parser, name):
            return partial(self._through, getattr(self.parser, name))
        raise AttributeError(f"'SectionProxy' object has no attribute {name!r}")

    def __contains__(self, key: Any) -> bool:
        return self.parser.has_option(self.name, key)

    def __iter__(self) -> Iterator[str]:
        return iter({**self.parser._own(self.name), **self.parser.defaults()})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.parser.get(self.name, key)

    def __setitem__(self, key: str, value: Any) -> None:
        _require_text(self.parser, key, value)
        self.parser.set(self.name, key, value)

    def __delitem__(self, key: str) -> None:
        if not self.parser.remove_option(self.name, key):
            raise KeyError(key)

    def __repr__(self) -> str:
        return f"<Section: {self.name}>"
