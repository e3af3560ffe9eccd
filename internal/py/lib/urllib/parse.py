"""Split, join and quote URLs and their queries."""

from collections import namedtuple

import _urllib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """urlparse urlunparse urljoin urldefrag urlsplit urlunsplit urlencode parse_qs parse_qsl quote quote_plus
quote_from_bytes unquote unquote_plus unquote_to_bytes DefragResult ParseResult SplitResult DefragResultBytes
ParseResultBytes SplitResultBytes""".split()

uses_relative = " ftp http gopher nntp imap wais file https shttp mms prospero rtsp rtsps rtspu sftp svn".split(" ")
uses_relative += ["svn+ssh", "ws", "wss"]
uses_netloc = uses_relative + "telnet snews rsync nfs git git+ssh itms-services".split()
uses_params = " ftp hdl prospero http imap https shttp rtsp rtsps rtspu sip sips mms sftp tel".split(" ")
scheme_chars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."


class _Text:
    __slots__ = ()

    def encode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return self._twin(*[part.encode(encoding, errors) for part in self])


class _Binary:
    __slots__ = ()

    def decode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return self._twin(*[part.decode(encoding, errors) for part in self])


class _Located:
    """The parts of netloc."""

    __slots__ = ()

    username, password = property(_urllib.username), property(_urllib.password)
    hostname, port = property(_urllib.hostname), property(_urllib.port)


def _result_classes(name: str, fields: str, geturl: Any, *mixins: type) -> Any:
    base = namedtuple(name, fields)  # type: ignore[misc]
    members = {"__slots__": (), "__module__": __name__, "geturl": geturl}
    text: Any = type(name, (base, *mixins, _Text), members)
    binary: Any = type(name + "Bytes", (base, *mixins, _Binary), members)
    text._twin, binary._twin = binary, text
    return text, binary


def _with_fragment(self: Any) -> Any:
    return ("#" if isinstance(self.url, str) else b"#").join(self) if self.fragment else self.url


def _check_netloc(netloc: str) -> None:
    if "[" in netloc or "]" in netloc:
        _check_brackets(netloc)
    if not netloc.isascii():
        _check_lookalikes(netloc)


def _check_brackets(netloc: str) -> None:
    import ipaddress
    import re

    before, bracket, inside = netloc.rpartition("@")[2].partition("[")
    host, _, after = inside.partition("]") if bracket else (before.partition(":")[0], "", "")
    if not ("[" in netloc and "]" in netloc) or bracket and before or after[:1] not in ("", ":"):
        raise ValueError("Invalid IPv6 URL")
    if host[:1] in ("v", "V"):
        if not re.fullmatch(r"[vV][0-9A-Fa-f]+\..+", host):
            raise ValueError("IPvFuture address is invalid")
    elif ipaddress.ip_address(host).version == 4:
        raise ValueError("An IPv4 address cannot be in brackets")


def _check_lookalikes(netloc: str) -> None:
    from unicodedata import normalize

    if any(set(normalize("NFKC", c)) & set("/?#@:") for c in netloc if not c.isascii()):
        raise ValueError(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def urlsplit(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """Split a URL into scheme://netloc/path?query#fragment."""
    return _urllib.split(url, scheme, allow_fragments, None, SplitResult, SplitResultBytes)


def urlparse(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """Split a URL into scheme://netloc/path;params?query#fragment."""
    return _urllib.split(url, scheme, allow_fragments, uses_params, ParseResult, ParseResultBytes)


def urlunsplit(components: Any) -> Any:
    """Join the five parts that urlsplit returns."""
    return _urllib.unsplit(components, False, uses_netloc)


def urlunparse(components: Any) -> Any:
    """Join the six parts that urlparse returns."""
    return _urllib.unsplit(components, True, uses_netloc)


DefragResult, DefragResultBytes = _result_classes("DefragResult", "url fragment", _with_fragment)
SplitResult, SplitResultBytes = _result_classes(
    "SplitResult", "scheme netloc path query fragment", urlunsplit, _Located
)
ParseResult, ParseResultBytes = _result_classes(
    "ParseResult", "scheme netloc path params query fragment", urlunparse, _Located
)


def urljoin(base: Any, url: Any, allow_fragments: bool = True) -> Any:
    """Return the URL that a link means on the page at base."""
    if not (base and url):
        return base or url
    return _urllib.join(base, url, allow_fragments, uses_relative, uses_netloc)


def urldefrag(url: Any) -> Any:
    """Split the fragment from a URL."""
    return _urllib.defragment(url, DefragResult, DefragResultBytes)


def quote_from_bytes(bs: Any, safe: Any = "/") -> str:
    """Write %XX for each byte but letters, digits, '_.-~' and those in safe."""
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    return _urllib.quote(bs, safe, None, None, False)


def quote(string: Any, safe: Any = "/", encoding: str | None = None, errors: str | None = None) -> str:
    """Write %XX for each character but letters, digits, '_.-~' and those in safe."""
    return _urllib.quote(string, safe, encoding, errors, False)


def quote_plus(string: Any, safe: Any = "", encoding: str | None = None, errors: str | None = None) -> str:
    """Quote as a form does, with + for a space."""
    return _urllib.quote(string, safe, encoding, errors, True)


_OWN_QUOTE, _OWN_QUOTE_PLUS = quote, quote_plus


def unquote_to_bytes(string: Any) -> bytes:
    """Replace each %XX by its byte."""
    if not isinstance(string, str):
        string.split  # noqa: B018
    return _urllib.unescape(string.encode() if isinstance(string, str) else string)


def unquote(string: Any, encoding: str | None = "utf-8", errors: str | None = "replace") -> str:
    """Replace each run of %XX by the characters that it encodes."""
    if isinstance(string, bytes):
        return _urllib.unescape(string).decode(encoding or "utf-8", errors or "replace")
    if "%" in string:
        return _urllib.unquote(string, encoding, errors, False)
    string.split  # noqa: B018  (what is not text is refused, as in CPython)
    return string


def unquote_plus(string: Any, encoding: str = "utf-8", errors: str = "replace") -> str:
    """Unquote as a form does, with + for a space."""
    if type(string) is str:
        return _urllib.unquote(string, encoding, errors, True)
    return unquote(string.replace("+", " "), encoding, errors)


def _checked_query(qs: Any, separator: Any, max_num_fields: int | None) -> tuple[Any, Any]:
    """Return a query and its separator, both str or both bytes."""
    if not (separator and isinstance(separator, (str, bytes))):
        raise ValueError("Separator must be of type string or bytes.")
    if not qs:
        return "", "&"
    if not isinstance(qs, str):
        qs, separator = bytes(memoryview(qs)), separator.encode("ascii") if isinstance(separator, str) else separator
    elif isinstance(separator, bytes):
        separator = separator.decode("ascii")
    if max_num_fields is not None and qs.count(separator) + 1 > max_num_fields:
        raise ValueError("Max number of fields exceeded")
    return qs, separator


def parse_qsl(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: Any = "&",
) -> list[Any]:
    """Return the (name, value) pairs of a query."""
    qs, separator = _checked_query(qs, separator, max_num_fields)
    return _urllib.read_query(qs, separator, bool(keep_blank_values), bool(strict_parsing), encoding, errors, False)


def parse_qs(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: Any = "&",
) -> dict[Any, list[Any]]:
    """Return a dict of the values that each name has in a query."""
    qs, separator = _checked_query(qs, separator, max_num_fields)
    return _urllib.read_query(qs, separator, bool(keep_blank_values), bool(strict_parsing), encoding, errors, True)


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: Any = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Any = quote_plus,
) -> str:
    """Make a query of a mapping or of pairs. With doseq, a value that is a sequence gives a field for each item."""
    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or query and not (hasattr(query, "__getitem__") and isinstance(query[0], tuple)):
        raise TypeError("not a valid non-string sequence or mapping object")
    plus = quote_via is _OWN_QUOTE_PLUS
    custom = None if plus or quote_via is _OWN_QUOTE else quote_via
    return _urllib.write_query(query, bool(doseq), safe, encoding, errors, custom, plus)


def _splitter(separator: str, at_last: bool) -> Any:
    def split(text: str) -> tuple[str, str | None]:
        before, found, after = text.rpartition(separator) if at_last else text.partition(separator)
        return (before, after) if found else (text, None)

    return split


# These and the three below are undocumented, but six and older packages still use them.
splitquery, splittag = _splitter("?", True), _splitter("#", True)
splitvalue, splitpasswd = _splitter("=", False), _splitter(":", False)


def splituser(host: str) -> tuple[str | None, str]:
    user, found, rest = host.rpartition("@")
    return user if found else None, rest


def splittype(url: str) -> tuple[str | None, str]:
    scheme, found, rest = url.partition(":")
    return (scheme.lower(), rest) if found and scheme and "/" not in scheme else (None, url)


def splitport(host: str) -> tuple[str, str | None]:
    name, found, port = host.rpartition(":")
    return (name, port or None) if found and not port.strip("0123456789") else (host, None)


_splituser, _splittype, _splitport = splituser, splittype, splitport
uses_query = uses_relative[:1] + "http wais imap https shttp mms gopher rtsp rtsps rtspu sip sips".split()
uses_fragment = uses_relative[:1] + "ftp hdl http gopher news nntp wais https shttp snews file prospero".split()


def unwrap(url: Any) -> str:
    """Remove the < >, and the URL:, from around a URL."""
    text = str(url).strip()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    return text.strip().removeprefix("URL:").strip()
