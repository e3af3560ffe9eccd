"""Split, join and quote URLs and their queries."""

from collections import namedtuple

from _urllib import escape, unescape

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

_BLANKS = bytes(range(33)).decode()


def _texts(*values: Any) -> tuple[Any, bool]:
    """Return the arguments as str, and whether they were not: the work is done on str, and bytes are ASCII."""
    textual = isinstance(values[0], str)
    for value in values:
        if value and isinstance(value, str) != textual:
            raise TypeError("Cannot mix str and non-str arguments")
    return (values, False) if textual else ([value.decode("ascii") if value else "" for value in values], True)


def _as_given(result: Any, binary: bool) -> Any:
    return result.encode("ascii") if binary else result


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

    def _pieces(self: Any) -> list[Any]:
        binary = not isinstance(self.netloc, str)
        login, at, place = (self.netloc.decode("latin-1") if binary else self.netloc).rpartition("@")
        user, colon, password = login.partition(":")
        if "[" in place:
            host, _, place = place.partition("[")[2].partition("]")
        else:
            host = place.partition(":")[0]
        name, percent, zone = host.partition("%")
        pieces = [user if at else None, password if colon else None, name.lower() + percent + zone or None]
        pieces.append(place.partition(":")[2] or None)
        return [piece if piece is None else piece.encode("latin-1") for piece in pieces] if binary else pieces

    username = property(lambda self: self._pieces()[0])
    password = property(lambda self: self._pieces()[1])
    hostname = property(lambda self: self._pieces()[2])

    @property
    def port(self) -> int | None:
        if (digits := self._pieces()[3]) is None:
            return None
        if not (digits.isascii() and digits.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {digits!r}")
        if int(digits) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(digits)


def _result_classes(name: str, fields: str, geturl: Any, *mixins: type) -> Any:
    base = namedtuple(name, fields)  # type: ignore[misc]
    members = {"__slots__": (), "__module__": __name__, "geturl": geturl}
    text: Any = type(name, (base, *mixins, _Text), members)
    binary: Any = type(name + "Bytes", (base, *mixins, _Binary), members)
    text._twin, binary._twin = binary, text
    return text, binary


def _with_fragment(self: Any) -> Any:
    return ("#" if isinstance(self.url, str) else b"#").join(self) if self.fragment else self.url


def _split(url: str, allow_fragments: bool) -> list[Any]:
    """Return the five parts of a URL, with None for those that it lacks."""
    url = url.lstrip(_BLANKS).replace("\t", "").replace("\r", "").replace("\n", "")
    parts: list[Any] = [None] * 5
    scheme, colon, rest = url.partition(":")
    if colon and scheme[:1].isalpha() and not scheme.strip(scheme_chars):
        parts[0], url = scheme.lower(), rest
    if allow_fragments and "#" in url:
        url, parts[4] = url.split("#", 1)
    if "?" in url:
        url, parts[3] = url.split("?", 1)
    if url[:2] == "//":
        netloc = parts[1] = url[2:].partition("/")[0].partition("#")[0]
        url = url[2 + len(netloc) :]
        if "[" in netloc or "]" in netloc:
            _check_brackets(netloc)
        if not netloc.isascii():
            _check_lookalikes(netloc)
    parts[2] = url
    return parts


def _check_brackets(netloc: str) -> None:
    import ipaddress
    import re

    before, bracket, inside = netloc.rpartition("@")[2].partition("[")
    host, _, after = inside.partition("]") if bracket else (before.partition(":")[0], "", "")
    if not ("[" in netloc and "]" in netloc) or bracket and before or after[:1] not in ("", ":"):
        raise ValueError("Invalid IPv6 URL")
    if host[:1] == "v":
        if not re.fullmatch(r"v[0-9A-Fa-f]+\..+", host):
            raise ValueError("IPvFuture address is invalid")
    elif ipaddress.ip_address(host).version == 4:
        raise ValueError("An IPv4 address cannot be in brackets")


def _check_lookalikes(netloc: str) -> None:
    from unicodedata import normalize

    if any(set(normalize("NFKC", c)) & set("/?#@:") for c in netloc if not c.isascii()):
        raise ValueError(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def _join(scheme: Any, netloc: Any, path: str, query: Any, fragment: Any) -> str:
    if netloc is None and path[:2] == "//":
        netloc = ""
    url = scheme + ":" if scheme else ""
    if netloc is not None:
        url += "//" + netloc + ("" if path[:1] in ("", "/") else "/")
    return url + path + ("" if query is None else "?" + query) + ("" if fragment is None else "#" + fragment)


def urlsplit(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """Split a URL into scheme://netloc/path?query#fragment."""
    (url, scheme), binary = _texts(url, scheme)
    own, netloc, path, query, fragment = _split(url, allow_fragments)
    return _as_given(SplitResult(own or scheme.strip(_BLANKS), netloc or "", path, query or "", fragment or ""), binary)


def urlparse(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    """Split a URL into scheme://netloc/path;params?query#fragment."""
    (url, scheme), binary = _texts(url, scheme)
    scheme, netloc, path, query, fragment = urlsplit(url, scheme, allow_fragments)
    params = ""
    if scheme in uses_params and (cut := path.find(";", path.rfind("/") + 1)) >= 0:
        path, params = path[:cut], path[cut + 1 :]
    return _as_given(ParseResult(scheme, netloc, path, params, query, fragment), binary)


def urlunsplit(components: Any) -> Any:
    """Join the five parts that urlsplit returns."""
    (scheme, netloc, path, query, fragment), binary = _texts(*components)
    path = path or ""
    if not netloc:
        netloc = "" if scheme and scheme in uses_netloc and path[:1] in ("", "/") else None
    return _as_given(_join(scheme, netloc, path, query or None, fragment or None), binary)


def urlunparse(components: Any) -> Any:
    """Join the six parts that urlparse returns."""
    (scheme, netloc, path, params, query, fragment), binary = _texts(*components)
    if params:
        path = f"{path or '/' * (not netloc and bool(scheme) and scheme in uses_netloc)};{params}"
    return _as_given(urlunsplit((scheme, netloc, path, query, fragment)), binary)


DefragResult, DefragResultBytes = _result_classes("DefragResult", "url fragment", _with_fragment)
SplitResult, SplitResultBytes = _result_classes(
    "SplitResult", "scheme netloc path query fragment", urlunsplit, _Located
)
ParseResult, ParseResultBytes = _result_classes(
    "ParseResult", "scheme netloc path params query fragment", urlunparse, _Located
)


def _resolve(base: str, path: str) -> str:
    """Return the path that a reference means at a base path, without dot segments."""
    steps = path.split("/")
    if path[0] != "/":
        steps = (base.split("/")[:-1] if base else [""]) + steps
        steps = [step for n, step in enumerate(steps, 1) if step or n in (1, len(steps))]
    kept: list[str] = []
    for step in steps:
        if step == "..":
            del kept[-1:]
        elif step != ".":
            kept.append(step)
    return "/".join(kept + [""] * (steps[-1] in (".", ".."))) or "/"


def urljoin(base: Any, url: Any, allow_fragments: bool = True) -> Any:
    """Return the URL that a link means on the page at base."""
    if not (base and url):
        return base or url
    (base, link), binary = _texts(base, url)
    home, (scheme, netloc, path, query, fragment) = _split(base, allow_fragments), _split(link, allow_fragments)
    if scheme not in (None, home[0]) or (home[0] or "") not in uses_relative:
        return url
    if not netloc:
        netloc = home[1]
        if path:
            path = _resolve(home[2], path)
        else:
            path = home[2]
            if query is None:
                query, fragment = home[3], home[4] if fragment is None else fragment
    return _as_given(_join(home[0], netloc, path, query, fragment), binary)


def urldefrag(url: Any) -> Any:
    """Split the fragment from a URL."""
    (url,), binary = _texts(url)
    if "#" not in url:
        return _as_given(DefragResult(url, ""), binary)
    scheme, netloc, path, query, fragment = _split(url, True)
    return _as_given(DefragResult(_join(scheme, netloc, path, query, None), fragment), binary)


def quote_from_bytes(bs: Any, safe: Any = "/") -> str:
    """Write %XX for each byte but letters, digits, '_.-~' and those in safe."""
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    return escape(bs, safe.encode() if isinstance(safe, str) else bytes(safe))


def quote(string: Any, safe: Any = "/", encoding: str | None = None, errors: str | None = None) -> str:
    """Write %XX for each character but letters, digits, '_.-~' and those in safe."""
    if isinstance(string, str):
        string = string.encode(encoding or "utf-8", errors or "strict")
    elif encoding is not None or errors is not None:
        raise TypeError(f"quote() doesn't support '{'errors' if encoding is None else 'encoding'}' for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(string: Any, safe: Any = "", encoding: str | None = None, errors: str | None = None) -> str:
    """Quote as a form does, with + for a space."""
    return quote(string, safe + (" " if isinstance(safe, str) else b" "), encoding, errors).replace(" ", "+")


def unquote_to_bytes(string: Any) -> bytes:
    """Replace each %XX by its byte."""
    return unescape(string.encode() if isinstance(string, str) else string)


def unquote(string: Any, encoding: str | None = "utf-8", errors: str | None = "replace") -> str:
    """Replace each run of %XX by the characters that it encodes."""
    if not isinstance(string, bytes):
        if "%" not in string:
            return string
        if not string.isascii():
            import re

            return re.sub(r"[\0-\x7f]+", lambda run: unquote(run[0], encoding, errors), string)
        string = string.encode()
    return unescape(string).decode(encoding or "utf-8", errors or "replace")


def unquote_plus(string: Any, encoding: str = "utf-8", errors: str = "replace") -> str:
    """Unquote as a form does, with + for a space."""
    return unquote(string.replace("+", " "), encoding, errors)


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
    if not (separator and isinstance(separator, (str, bytes))):
        raise ValueError("Separator must be of type string or bytes.")
    if not qs:
        return []
    textual = isinstance(qs, str)
    if textual != isinstance(separator, str):
        separator = separator.decode("ascii") if textual else separator.encode("ascii")  # type: ignore[union-attr]
    fields = (qs if textual else bytes(memoryview(qs))).split(separator)
    if max_num_fields is not None and len(fields) > max_num_fields:
        raise ValueError("Max number of fields exceeded")
    pairs: list[Any] = []
    field: Any
    for field in fields:
        name, equals, value = field.partition("=" if textual else b"=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field!r}")
        if not (value or field and keep_blank_values):
            continue
        if textual:
            pairs.append((unquote_plus(name, encoding, errors), unquote_plus(value, encoding, errors)))
        else:
            pairs.append((unescape(name.replace(b"+", b" ")), unescape(value.replace(b"+", b" "))))
    return pairs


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
    values: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, keep_blank_values, strict_parsing, encoding, errors, max_num_fields, separator):
        values.setdefault(name, []).append(value)
    return values


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: Any = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Any = quote_plus,
) -> str:
    """Make a query of a mapping or of pairs. With doseq, a value that is a sequence gives a field for each item."""

    def quoted(item: Any) -> str:
        return quote_via(item, safe) if isinstance(item, bytes) else quote_via(str(item), safe, encoding, errors)

    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or query and not (hasattr(query, "__getitem__") and isinstance(query[0], tuple)):
        raise TypeError("not a valid non-string sequence or mapping object")
    fields = []
    for name, value in query:
        several = doseq and hasattr(value, "__len__") and not isinstance(value, (str, bytes))
        fields += [f"{quoted(name)}={quoted(item)}" for item in (value if several else [value])]
    return "&".join(fields)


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
