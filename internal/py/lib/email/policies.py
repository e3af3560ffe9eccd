"""How the headers of a message are presented and written."""

import re
from email import errors, utils
from email.header import Header, _decoded, _encoded  # type: ignore[attr-defined]
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Compat32", "EmailPolicy", "HTTP", "SMTP", "SMTPUTF8", "compat32", "default"]

_ADDRESS_HEADERS = {"from", "to", "cc", "bcc", "sender", "reply-to"}
_PARAMETER_HEADERS = {"content-type", "content-disposition"}


def _parameters(header: str) -> list[tuple[str, str]]:
    """Split `value; name=value; ...`, and join and decode the parts that RFC 2231 allows."""
    from urllib.parse import unquote

    found: dict[str, str] = {}
    charset = "utf-8"
    for field in re.findall(r'(?s)(?:"(?:[^"\\]|\\.)*"?|[^;"])+', header):
        name, equals, value = (part.strip() for part in field.partition("="))
        value = utils.unquote(value)
        if name.endswith("*") and value.count("'") >= 2:
            charset, _, value = value.split("'", 2)
        if name.endswith("*"):
            value = unquote(value, charset or "utf-8")
        base, star, _ = name.lower().partition("*") if equals else (name, "", "")
        if star:
            found[base] = found.get(base, "") + value
        elif base:
            found.setdefault(base, value)
    return list(found.items())


def _with_parameters(pairs: Any, encode: bool = True) -> str:
    from urllib.parse import quote

    def spelled(name: str, value: Any) -> str:
        value = value[2] if isinstance(value, tuple) else str(value or "")
        if encode and not value.isascii():
            return f"{name}*=utf-8''{quote(value, safe='')}"
        return f'{name}="{utils.quote(value)}"' if value else name

    return "; ".join(spelled(*pair) for pair in pairs)


def _readably(text: str) -> str:
    return _encoded(text, leeway=4)


class _Address:
    def __init__(self, display_name: str = "", username: str = "", domain: str = "", addr_spec: Any = None) -> None:
        self.display_name, self.addr_spec = display_name, addr_spec or username + "@" * bool(domain) + domain
        self.username, _, self.domain = self.addr_spec.partition("@")  # type: ignore[var-annotated]

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, _Address) else NotImplemented

    def __str__(self) -> str:
        name = self.display_name
        name = f'"{utils.quote(name)}"' if re.search(r'[][\\()<>@,:;".]', name) else name
        return f"{name} <{self.addr_spec}>" if name else self.addr_spec


class _Value(str):
    """A header's decoded text, with its parts as attributes."""


def _understood(name: str, raw: str) -> _Value:
    text, parts, kind = _decoded(raw), SimpleNamespace(name=name, defects=()), name.lower()
    if kind in _ADDRESS_HEADERS:
        pairs = utils.getaddresses([re.sub(r"[\r\n]", "", raw)], strict=False)
        parts.addresses = tuple(_Address(_decoded(name), addr_spec=address) for name, address in pairs if address)
        text = ", ".join(map(str, parts.addresses)) or text
    elif kind in _PARAMETER_HEADERS:
        pairs = [(key, _decoded(value)) for key, value in _parameters(raw)]
        text, parts.params = _with_parameters(pairs, encode=False), dict(pairs[1:])
        main = pairs[0][0].lower() if pairs else ""
        if kind == "content-disposition":
            parts.content_disposition = main
        else:
            is_valid = re.fullmatch(r"[^/\s]+/[^/\s]+", main)
            parts.content_type = main if is_valid else "text/plain"
            parts.maintype, parts.subtype = parts.content_type.split("/")
            parts.defects = () if is_valid else (errors.InvalidHeaderDefect(f"Invalid content type: {main!r}"),)
    elif kind == "date":
        try:
            parts.datetime = utils.parsedate_to_datetime(text)
            text = utils.format_datetime(parts.datetime)
        except ValueError:
            parts.datetime = None
    value = _Value(text)
    vars(value).update(vars(parts))
    return value


class Compat32:
    """Headers are given as they were written."""

    linesep, utf8, mangle_from_ = "\n", False, True
    max_line_length: int | None = 78

    def __init__(self, **settings: Any) -> None:
        vars(self).update(settings)

    def clone(self, **settings: Any) -> Any:
        return type(self)(**vars(self) | settings)

    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        return name, value

    def header_fetch_parse(self, name: str, value: Any) -> Any:
        return value

    def _in_ascii(self, name: str, text: str) -> str:
        return _encoded(text)

    def _keeps_addresses_whole(self, name: str) -> bool:
        return isinstance(self, EmailPolicy) and name.lower() in _ADDRESS_HEADERS

    def fold(self, name: str, value: Any) -> str:
        text = value.encode() if isinstance(value, Header) else str(value)
        if re.search(r"[\r\n](?![ \t\n])|\n\n", text):
            raise ValueError(f"the header {name} has a line break, which would start another: {text!r}")
        # Surrogates are the bytes of a message that was read, which are written back as they were.
        if not self.utf8 and re.search(r"[^\0-\x7f\udc80-\udcff]", text):
            text = self._in_ascii(name, text)
        lines = re.split(r"\r?\n", f"{name}: {text}")
        if (width := self.max_line_length) and max(map(len, lines)) > width:
            # No line may be only blanks, which some readers take for the end of the headers.
            end = r"(?:\s+$|(?=\s|$))"
            addresses = rf".{{1,{width}}}$|.{{1,{width}}}(?<=,){end}|" if self._keeps_addresses_whole(name) else ""
            lines = re.findall(rf"{addresses}.{{1,{width}}}(?<![:\s]){end}|.+?\S{end}|.+", "".join(lines))
        return self.linesep.join(lines) + self.linesep


class EmailPolicy(Compat32):
    """Headers are given decoded."""

    mangle_from_ = False

    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        if hasattr(value, "utcoffset"):
            value = utils.format_datetime(value)
        text = ", ".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)
        if len(text.splitlines()) > 1:
            raise ValueError("Header values may not contain linefeed or carriage return characters")
        return name, _understood(name, text.rstrip("\r\n"))

    def header_fetch_parse(self, name: str, value: Any) -> Any:
        return value if isinstance(value, _Value) else _understood(name, str(value))

    def _in_ascii(self, name: str, text: str) -> str:
        if name.lower() in _ADDRESS_HEADERS:
            pairs = utils.getaddresses([text], strict=False)
            return ", ".join(
                str(_Address(n, addr_spec=a)) if n.isascii() else f"{_readably(n)} <{a}>" for n, a in pairs
            )
        if name.lower() in _PARAMETER_HEADERS:
            return _with_parameters(_parameters(text))
        return re.sub(r"(?<!\S)\S*[^\0-\x7f](?:.*[^\0-\x7f])?\S*", lambda words: _readably(words[0]), text)


Policy = Compat32
compat32, default = Compat32(), EmailPolicy()
SMTP = default.clone(linesep="\r\n")
SMTPUTF8, HTTP = SMTP.clone(utf8=True), SMTP.clone(max_line_length=None)
