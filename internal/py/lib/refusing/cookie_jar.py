"""Cookies as a client keeps them. No response can arrive to set one, and no request leaves to carry one."""

import time

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FIELDS = """version name value port port_specified domain domain_specified domain_initial_dot path path_specified
secure expires discard comment comment_url rest rfc2109""".split()


class LoadError(OSError):
    """A file does not hold cookies."""


class Cookie:
    name: str
    value: str | None
    domain: str
    path: str
    expires: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        fields = {"rfc2109": False, **dict(zip(_FIELDS, args, strict=False)), **kwargs}
        if fields.keys() != set(_FIELDS):
            raise TypeError(f"Cookie() takes the arguments {', '.join(_FIELDS)}")
        self._rest = dict(fields.pop("rest") or ())
        vars(self).update(fields, domain=fields["domain"].lower())

    def has_nonstandard_attr(self, name: str) -> bool:
        return name in self._rest

    def get_nonstandard_attr(self, name: str, default: Any = None) -> Any:
        return self._rest.get(name, default)

    def set_nonstandard_attr(self, name: str, value: Any) -> None:
        self._rest[name] = value

    def is_expired(self, now: float | None = None) -> bool:
        return self.expires is not None and self.expires <= (time.time() if now is None else now)

    def __str__(self) -> str:
        return f"<Cookie {self.name}{'' if self.value is None else '=' + self.value} for {self.domain}{self.path}>"


class CookiePolicy:
    """Decides which cookies a server may set and see."""


class DefaultCookiePolicy(CookiePolicy):
    def __init__(self, *args: Any, **settings: Any) -> None:
        vars(self).update(settings)


class CookieJar:
    extract_cookies = _refusal.function(__name__, "CookieJar.extract_cookies", _refusal.NETWORK)
    make_cookies = _refusal.function(__name__, "CookieJar.make_cookies", _refusal.NETWORK)

    def __init__(self, policy: Any = None) -> None:
        from threading import RLock

        self._policy, self._cookies_lock = policy or DefaultCookiePolicy(), RLock()
        self._cookies: dict[str, Any] = {}

    def set_policy(self, policy: Any) -> None:
        self._policy = policy

    def set_cookie(self, cookie: Cookie) -> None:
        self._cookies.setdefault(cookie.domain, {}).setdefault(cookie.path, {})[cookie.name] = cookie

    def add_cookie_header(self, request: Any) -> None:
        if len(self):
            raise _refusal.error("http.cookiejar.CookieJar.add_cookie_header", _refusal.NETWORK)

    def clear(self, domain: str | None = None, path: str | None = None, name: str | None = None) -> None:
        keys = [key for key in (domain, path, name) if key is not None]
        level = self._cookies
        for key in keys[:-1]:
            level = level[key]
        if keys:
            del level[keys[-1]]
        else:
            level.clear()

    def __iter__(self) -> Any:
        return iter([c for paths in self._cookies.values() for names in paths.values() for c in names.values()])

    def __len__(self) -> int:
        return sum(1 for _ in CookieJar.__iter__(self))

    def __str__(self) -> str:
        return f"<{type(self).__name__}[{', '.join(map(str, CookieJar.__iter__(self)))}]>"

    __repr__ = __str__


_refusal.classes(
    globals(),
    _refusal.NETWORK,
    "FileCookieJar:CookieJar LWPCookieJar:FileCookieJar MozillaCookieJar:FileCookieJar",
    "load save revert",
)
