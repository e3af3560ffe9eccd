"""Read and write the Cookie and Set-Cookie headers."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseCookie", "CookieError", "SimpleCookie"]

_TOKEN = r"[\w!#$%&'*+\-.^`|~:]"
_is_legal_key = re.compile(_TOKEN + "+", re.ASCII).fullmatch
_PAIR = re.compile(
    r"""\s*([^\s=;"\\]+)(?:\s*=\s*("(?:[^\\"]|\\.)*"|\w{3},\s[\w\s-]{9,11}\s[\d:]{8}\sGMT|[^\s;"\\]*))?\s*(?:\s|;|$)"""
)


class CookieError(Exception):
    """A cookie's name or attribute is not allowed."""


def _quote(text: Any) -> Any:
    if text is None or _is_legal_key(text):
        return text
    text = re.sub(r'[\\"]', r"\\\g<0>", text)
    return '"' + re.sub(r"[\0-\x1f,;\x7f-\xff]", lambda found: f"\\{ord(found[0]):03o}", text) + '"'


def _unquote(text: Any) -> Any:
    if text is None or len(text) < 2 or not text[0] == text[-1] == '"':
        return text
    return re.sub(r"\\(?:([0-3][0-7]{2})|(.))", lambda found: found[2] or chr(int(found[1], 8)), text[1:-1])


def _refuse_controls(*parts: Any) -> None:
    if any(re.search(r"[\0-\x1f\x7f]", str(part)) for part in parts):
        raise CookieError("Control characters are not allowed in cookies")


class Morsel(dict):
    """One cookie: its key and value, and its attributes as items."""

    _reserved = {"expires": "expires"} | {
        name.lower(): name
        for name in "Path Comment Domain Max-Age Secure HttpOnly Version SameSite Partitioned".split()
    }
    _flags = {"secure", "httponly", "partitioned"}
    key = property(lambda self: self._key)
    value = property(lambda self: self._value)
    coded_value = property(lambda self: self._coded_value)

    def __init__(self) -> None:
        super().__init__(dict.fromkeys(self._reserved, ""))
        self._key = self._value = self._coded_value = None  # type: Any

    def isReservedKey(self, K: str) -> bool:
        return K.lower() in self._reserved

    def __setitem__(self, K: str, V: Any) -> None:
        if not self.isReservedKey(K):
            raise CookieError(f"Invalid attribute {K.lower()!r}")
        _refuse_controls(V)
        super().__setitem__(K.lower(), V)

    def setdefault(self, key: str, val: Any = None) -> Any:
        self[key] = self.get(key.lower(), val)
        return self[key.lower()]

    def update(self, values: Any) -> None:  # type: ignore[override]
        for key, value in dict(values).items():
            self[key] = value

    def __eq__(self, other: object) -> Any:
        return dict.__eq__(self, other) and vars(self) == vars(other) if isinstance(other, Morsel) else NotImplemented

    __ne__ = object.__ne__

    def copy(self) -> Any:
        twin = Morsel()
        twin.update(self)
        vars(twin).update(vars(self))
        return twin

    def set(self, key: str, val: Any, coded_val: Any) -> None:
        if self.isReservedKey(key):
            raise CookieError(f"Attempt to set a reserved key {key!r}")
        if not _is_legal_key(key):
            raise CookieError(f"Illegal key {key!r}")
        _refuse_controls(val, coded_val)
        self._key, self._value, self._coded_value = key, val, coded_val

    def OutputString(self, attrs: Any = None) -> str:
        parts = [f"{self.key}={self.coded_value}"]
        for name, value in sorted(self.items()):
            if value == "" or attrs is not None and name not in map(str.lower, attrs):
                continue
            if name == "expires" and isinstance(value, int):
                import time

                value = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(time.time() + value))
            if name not in self._flags:
                parts.append(f"{self._reserved[name]}={_quote(str(value)) if name == 'comment' else value}")
            elif value:
                parts.append(self._reserved[name])
        return "; ".join(parts)

    def output(self, attrs: Any = None, header: str = "Set-Cookie:") -> str:
        return f"{header} {self.OutputString(attrs)}"

    __str__ = output

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.OutputString()}>"


class BaseCookie(dict):
    """Morsels by their keys."""

    def __init__(self, input: Any = None) -> None:
        if input:
            self.load(input)

    def value_decode(self, val: str) -> tuple[Any, str]:
        return val, val

    def value_encode(self, val: Any) -> tuple[Any, str]:
        return str(val), str(val)

    def __store(self, key: str, value: Any, coded: str) -> Morsel:
        morsel = self.get(key, Morsel())
        morsel.set(key, value, coded)
        super().__setitem__(key, morsel)
        return morsel

    def __setitem__(self, key: str, value: Any) -> None:
        if isinstance(value, Morsel):
            super().__setitem__(key, value)
        else:
            self.__store(key, *self.value_encode(value))

    def output(self, attrs: Any = None, header: str = "Set-Cookie:", sep: str = "\r\n") -> str:
        return sep.join(self[key].output(attrs, header) for key in sorted(self))

    __str__ = output

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {' '.join(f'{key}={self[key].value!r}' for key in sorted(self))}>"

    def load(self, rawdata: Any) -> None:
        """Add the cookies of a dict or a header. Nothing is taken from a header with a misplaced attribute."""
        if not isinstance(rawdata, str):
            for key, value in rawdata.items():
                self[key] = value
            return
        cookies: list[Any] = []
        at = 0
        while found := _PAIR.match(rawdata, at):
            (key, value), at = found.groups(), found.end()
            if key[0] == "$" or key.lower() in Morsel._reserved:
                if key[0] != "$" and (not cookies or value is None and key.lower() not in Morsel._flags):
                    return
                if cookies:
                    cookies[-1][2][key.removeprefix("$")] = True if value is None else _unquote(value)
            elif value is None:
                return
            else:
                cookies.append((key, value, {}))
        for key, value, attributes in cookies:
            self.__store(key, *self.value_decode(value)).update(attributes)


class SimpleCookie(BaseCookie):
    """Cookies whose values are strings, quoted where they must be."""

    def value_decode(self, val: str) -> tuple[Any, str]:
        return _unquote(val), val

    def value_encode(self, val: Any) -> tuple[Any, str]:
        return str(val), _quote(str(val))
