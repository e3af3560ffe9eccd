"""How the values of configparser refer to one another."""

import re

import _configparser_failures as failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "configparser"


class Interpolation:
    """Leaves values as they are. A subclass changes them on their way in or out."""

    def before_get(self, parser: Any, section: str, option: str, value: str, defaults: Any) -> str:
        return value

    def before_set(self, parser: Any, section: str, option: str, value: str) -> str:
        return value

    before_read = before_write = before_set


class _References(Interpolation):
    # The pattern matches every marker: doubled, starting a reference, or astray.
    _pattern: str
    _marker: str
    _opener: str

    def _look_up(self, parser: Any, section: str, option: str, values: Any, found: Any) -> tuple[str, Any, str]:
        """Return the raw value that a reference names, with the values and the section that it may refer to."""
        return values[parser.optionxform(found["name"])], values, section

    def before_set(self, parser: Any, section: str, option: str, value: str) -> str:
        rest = re.sub(self._pattern, lambda found: found[0] if found[0] == self._marker else "", value)
        if self._marker in rest:
            raise ValueError(f"invalid interpolation syntax in {value!r} at position {rest.index(self._marker)}")
        return value

    def before_get(self, parser: Any, section: str, option: str, value: str, defaults: Any) -> str:
        def expand(text: str, values: Any, home: str, depth: int) -> str:
            if depth > failures.MAX_INTERPOLATION_DEPTH and self._marker in text:
                raise failures.InterpolationDepthError(option, section, value)
            return re.sub(self._pattern, lambda found: replace(found, values, home, depth), text)

        def replace(found: Any, values: Any, home: str, depth: int) -> str:
            if found[0] == self._marker:
                raise failures.InterpolationSyntaxError(option, section, self._complaint(found.string[found.start() :]))
            if found["name"] is None:
                return self._marker
            try:
                text, values, home = self._look_up(parser, home, option, values, found)
            except (KeyError, failures.NoSectionError, failures.NoOptionError):
                raise failures.InterpolationMissingOptionError(option, section, value, found["name"]) from None
            return expand(text or "", values, home, depth + 1)

        return expand(value, defaults, section, 1)

    def _complaint(self, rest: str) -> str:
        if rest[1:2] == self._opener:
            return f"bad interpolation variable reference {rest!r}"
        return f"{self._marker!r} must be followed by {self._marker!r} or {self._opener!r}, found: {rest!r}"


class BasicInterpolation(_References):
    """Replaces %(option)s, and %% by %."""

    _pattern, _marker, _opener = r"%(?:%|\((?P<name>[^)]+)\)s)?", "%", "("


class ExtendedInterpolation(_References):
    """Replaces ${option} and ${section:option}, and $$ by $."""

    _pattern, _marker, _opener = r"\$(?:\$|\{(?P<name>[^}]+)\})?", "$", "{"

    def _look_up(self, parser: Any, section: str, option: str, values: Any, found: Any) -> tuple[str, Any, str]:
        other, colon, name = found["name"].partition(":")
        if not colon:
            return super()._look_up(parser, section, option, values, found)
        if ":" in name:
            complaint = f"More than one ':' found: {found.string[found.end() :]!r}"
            raise failures.InterpolationSyntaxError(option, section, complaint)
        return parser.get(other, name, raw=True), parser._visible(other, None), other
