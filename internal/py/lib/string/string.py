"""Character sets, $-templates and a customisable str.format."""

import _string

import _string_dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Any

__all__ = [
    "ascii_letters", "ascii_lowercase", "ascii_uppercase", "capwords", "digits", "hexdigits", "octdigits",
    "printable", "punctuation", "whitespace", "Formatter", "Template",
]  # fmt: skip

digits = "0123456789"
octdigits = digits[:8]
hexdigits = digits + "abcdefABCDEF"
ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\x0b\x0c"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    """Capitalise each word. Without sep, words end up one space apart."""
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class _PatternOnDemand:
    """Compiles a template class's pattern at its first use, so that importing string does not import re."""

    def __init__(self, source: str | None = None) -> None:
        self.source = source

    def __get__(self, instance: object, cls: Any) -> re.Pattern[str]:
        import re

        mark = re.escape(cls.delimiter)
        braced = cls.braceidpattern or cls.idpattern
        source = self.source or (
            f"{mark}(?:(?P<escaped>{mark})|(?P<named>{cls.idpattern})|{{(?P<braced>{braced})}}|(?P<invalid>))"
        )
        cls.pattern = re.compile(source, re.VERBOSE | (re.IGNORECASE if cls.flags is None else cls.flags))
        return cls.pattern


_DEFAULT_PATTERN = (
    r"\$(?:(?P<escaped>\$)|(?P<named>(?a:[_a-z][_a-z0-9]*))|{(?P<braced>(?a:[_a-z][_a-z0-9]*))}|(?P<invalid>))"
)
_DEFAULT_FLAGS = 98  # re.IGNORECASE | re.UNICODE | re.VERBOSE


class Template:
    """A text with $name and ${name} placeholders."""

    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags: int | None = None
    pattern: Any = _PatternOnDemand()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = vars(cls).get("pattern")
        if own is None or isinstance(own, str):
            cls.pattern = _PatternOnDemand(own)

    def __init__(self, template: str) -> None:
        self.template = template

    def substitute(self, mapping: Mapping[str, object] | None = None, /, **kws: object) -> str:
        """Fill in every placeholder; one without a value raises KeyError."""
        return self._fill(mapping, kws, False)

    def safe_substitute(self, mapping: Mapping[str, object] | None = None, /, **kws: object) -> str:
        """Fill in the placeholders that have values, and leave the others."""
        return self._fill(mapping, kws, True)

    def is_valid(self) -> bool:
        """Report whether every placeholder is well formed."""
        return all(self._kind(found) != "invalid" for found in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        """Return the placeholders' names, in order and each once."""
        kinds = [(found, self._kind(found)) for found in self.pattern.finditer(self.template)]
        return list({found[kind]: None for found, kind in kinds if kind in ("named", "braced")})

    def _kind(self, found: re.Match[str]) -> str:
        for kind in ("named", "braced", "escaped", "invalid"):
            if found[kind] is not None:
                return kind
        raise ValueError("Unrecognized named group in pattern", self.pattern)

    def _fill(self, mapping: Mapping[str, object] | None, keywords: dict[str, object], lenient: bool) -> str:
        pattern, template = self.pattern, self.template
        is_default = pattern.pattern == _DEFAULT_PATTERN and pattern.flags == _DEFAULT_FLAGS and self.delimiter == "$"
        if not is_default or type(template) is not str:
            return self._fill_by_pattern(mapping, keywords, lenient)
        if type(filled := _string_dollars.substitute(template, mapping, keywords, lenient)) is int:
            raise self._invalid_at(filled)
        return filled

    def _invalid_at(self, index: int) -> ValueError:
        lines = self.template[:index].splitlines(keepends=True) or [" "]
        return ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")

    def _fill_by_pattern(self, mapping: Mapping[str, object] | None, keywords: dict[str, object], lenient: bool) -> str:
        def replacement(found: re.Match[str]) -> str:
            if (name := found["named"] or found["braced"]) is not None:
                try:
                    return str(keywords[name] if mapping is None or name in keywords else mapping[name])
                except KeyError:
                    if not lenient:
                        raise
            elif (kind := self._kind(found)) == "escaped":
                return self.delimiter
            elif not lenient:
                raise self._invalid_at(found.start(kind))
            return found[0]

        return self.pattern.sub(replacement, self.template)


class _Expansion:
    """One call of Formatter.vformat."""

    def __init__(self, formatter: Formatter, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        self.formatter, self.args, self.kwargs = formatter, args, kwargs
        self.used: set[int | str] = set()
        self.automatic = 0
        self.manual = False

    def numbered(self, name: str) -> str:
        first = _string.formatter_field_name_split(name)[0]
        if first == "":
            if self.manual:
                raise ValueError("cannot switch from manual field specification to automatic field numbering")
            self.automatic += 1
            return f"{self.automatic - 1}{name}"
        if isinstance(first, int):
            if self.automatic:
                raise ValueError("cannot switch from automatic field numbering to manual field specification")
            self.manual = True
        return name

    def expand(self, text: str, nesting: int = 0) -> str:
        if nesting > 2:
            raise ValueError("Max string recursion exceeded")
        out = ""
        for literal, name, spec, conversion in self.formatter.parse(text):
            out += literal or ""
            if name is not None:
                value, key = self.formatter.get_field(self.numbered(name), self.args, self.kwargs)
                self.used.add(key)
                value = self.formatter.convert_field(value, conversion)
                out += self.formatter.format_field(value, self.expand(spec, nesting + 1))
        return out


class Formatter:
    """str.format as methods that a subclass can replace one by one."""

    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
        expansion = _Expansion(self, args, kwargs)
        text = expansion.expand(format_string)
        self.check_unused_args(expansion.used, args, kwargs)
        return text

    def parse(self, format_string: str) -> Iterator[tuple[str, Any, Any, Any]]:
        """Yield (literal text, field name, format spec, conversion)."""
        return _string.formatter_parser(format_string)

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, int | str]:
        """Return the value that a name such as 0.a[b] selects, and its first part."""
        key, path = _string.formatter_field_name_split(field_name)
        value = self.get_value(key, args, kwargs)
        for is_attribute, selector in path:
            value = getattr(value, selector) if is_attribute else value[selector]
        return value, key

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return args[key] if isinstance(key, int) else kwargs[key]

    def check_unused_args(self, used_args: set[int | str], args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        """Called last, for a subclass that refuses unused arguments."""

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        converters: dict[str, Callable[[Any], str]] = {"r": repr, "s": str, "a": ascii}
        if conversion is not None and conversion not in converters:
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return value if conversion is None else converters[conversion](value)

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)
