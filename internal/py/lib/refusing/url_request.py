"""The names of urllib.request. Requests can be built, and only file: and data: URLs can be opened."""

import http.client  # noqa: F401
import io
import os
import re
from urllib.error import HTTPError, URLError  # noqa: F401
from urllib.parse import quote, unquote, unquote_to_bytes, urlparse, urlsplit  # noqa: F401
from urllib.response import addinfourl

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "3.14"


class Request:
    def __init__(
        self,
        url: str,
        data: Any = None,
        headers: Any = (),
        origin_req_host: str | None = None,
        unverifiable: bool = False,
        method: str | None = None,
    ) -> None:
        parts = urlsplit(url)
        if not parts.scheme:
            raise ValueError(f"unknown url type: {url!r}")
        self.full_url, self.type, self.host, self.data = url, parts.scheme, unquote(parts.netloc), data
        self.selector = parts.path + ("?" + parts.query if parts.query else "")
        self.origin_req_host, self.unverifiable = origin_req_host or parts.hostname or "", unverifiable
        self.headers = {name.capitalize(): value for name, value in dict(headers).items()}
        self.unredirected_hdrs: dict[str, str] = {}
        if method:
            self.method = method

    def get_method(self) -> str:
        return getattr(self, "method", "GET" if self.data is None else "POST")

    def get_full_url(self) -> str:
        return self.full_url

    def add_header(self, key: str, val: str) -> None:
        self.headers[key.capitalize()] = val

    def add_unredirected_header(self, key: str, val: str) -> None:
        self.unredirected_hdrs[key.capitalize()] = val

    def has_header(self, header_name: str) -> bool:
        return header_name in dict(self.header_items())

    def get_header(self, header_name: str, default: Any = None) -> Any:
        return dict(self.header_items()).get(header_name, default)

    def remove_header(self, header_name: str) -> None:
        self.headers.pop(header_name, None)
        self.unredirected_hdrs.pop(header_name, None)

    def header_items(self) -> list[tuple[str, str]]:
        return list((self.unredirected_hdrs | self.headers).items())


def urlopen(url: Any, data: Any = None, timeout: Any = None, *, context: Any = None) -> Any:
    request = Request(url) if isinstance(url, str) else url
    headers = http.client.HTTPMessage()
    if request.type == "data":
        from base64 import decodebytes

        kind, _, text = request.full_url.partition(":")[2].partition(",")
        content = decodebytes(unquote_to_bytes(text)) if kind.endswith(";base64") else unquote_to_bytes(text)
        headers["Content-type"] = kind.removesuffix(";base64") or "text/plain;charset=US-ASCII"
        return addinfourl(io.BytesIO(content), headers, request.full_url)
    if request.type != "file":
        raise URLError(_refusal.error("urllib.request.urlopen", _refusal.NETWORK))
    from mimetypes import guess_type

    headers["Content-type"] = guess_type(request.selector)[0] or "text/plain"
    try:
        return addinfourl(open(url2pathname(request.full_url, require_scheme=True), "rb"), headers, request.full_url)
    except OSError as error:
        raise URLError(error) from None


class BaseHandler:
    """A step in opening a URL. None is ever taken."""

    handler_order = 500

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def add_parent(self, parent: Any) -> None:
        self.parent = parent


class OpenerDirector:
    def __init__(self) -> None:
        self.addheaders = [("User-agent", f"Python-urllib/{__version__}")]
        self.handlers: list[Any] = []

    def add_handler(self, handler: Any) -> None:
        self.handlers.append(handler)

    def open(self, fullurl: Any, data: Any = None, timeout: Any = None) -> Any:
        return urlopen(fullurl)

    def close(self) -> None:
        """Nothing is open."""


def build_opener(*handlers: Any) -> OpenerDirector:
    opener = OpenerDirector()
    opener.handlers += handlers
    return opener


def install_opener(opener: Any) -> None:
    """No opener can do more than urlopen does."""


_refusal.classes(
    globals(),
    _refusal.NETWORK,
    """AbstractHTTPHandler:BaseHandler HTTPHandler:AbstractHTTPHandler HTTPSHandler:AbstractHTTPHandler
    DataHandler:BaseHandler FileHandler:BaseHandler FTPHandler:BaseHandler HTTPBasicAuthHandler:BaseHandler
    HTTPCookieProcessor:BaseHandler HTTPDefaultErrorHandler:BaseHandler HTTPDigestAuthHandler:BaseHandler
    HTTPErrorProcessor:BaseHandler HTTPRedirectHandler:BaseHandler ProxyBasicAuthHandler:BaseHandler
    ProxyDigestAuthHandler:BaseHandler ProxyHandler:BaseHandler UnknownHandler:BaseHandler""",
    "do_open",
)
_refusal.classes(globals(), _refusal.NETWORK, "HTTPPasswordMgr HTTPPasswordMgrWithDefaultRealm", "add_password")
_refusal.functions(globals(), _refusal.NETWORK, "urlretrieve urlcleanup")


def pathname2url(pathname: str, *, add_scheme: bool = False) -> str:
    return "file:" * add_scheme + "//" * pathname.startswith("/") + quote(os.fsencode(pathname))


def url2pathname(url: str, *, require_scheme: bool = False, resolve_host: bool = False) -> str:
    parts = urlsplit(url if require_scheme else "file:" + url)
    if parts.scheme != "file":
        raise URLError("URL is missing a 'file:' scheme")
    if parts.netloc not in ("", "localhost"):
        raise URLError("file:// scheme is supported only on localhost")
    return unquote(parts.path, errors="surrogateescape")


def getproxies() -> dict[str, str]:
    named = sorted((name.islower(), name.lower(), value) for name, value in os.environ.items() if value)
    return {name.removesuffix("_proxy"): value for _, name, value in named if name.endswith("_proxy")}


def proxy_bypass(host: str, proxies: Any = None) -> bool:
    exempt = (getproxies() if proxies is None else proxies).get("no", "").lower()
    names = "." + host.lower(), "." + re.sub(r":\d*$", "", host.lower())
    endings = tuple("." + entry.strip().lstrip(".") for entry in exempt.split(",") if entry.strip())
    return exempt == "*" or any(name.endswith(endings) for name in names)


getproxies_environment, proxy_bypass_environment = getproxies, proxy_bypass


def parse_http_list(s: str) -> list[str]:
    """Split at the commas that are outside quotation marks."""
    items = [""]
    for piece in re.findall(r'(?s)"(?:\\.|[^"\\])*"?|,|[^",]+|.', s):
        if piece == ",":
            items.append("")
        else:
            items[-1] += re.sub(r"(?s)\\(.)", r"\1", piece) if piece[0] == '"' else piece
    return [item.strip() for item in (items if items[-1] else items[:-1])]


def parse_keqv_list(l: list[str]) -> dict[str, str]:  # noqa: E741
    pairs = (item.split("=", 1) for item in l)
    return {key: value[1:-1] if value[:1] == value[-1:] == '"' else value for key, value in pairs}
