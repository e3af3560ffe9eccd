"""The logins in a .netrc file."""

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["netrc", "NetrcParseError"]

_FIELDS = {"login": 0, "user": 0, "account": 1, "password": 2}
_WORD = re.compile(r'#.*|macdef[ \t]+(\S+).*\n((?:.+\n?)*)|"((?:\\.|[^"\\])*)"|(\S+)')


class NetrcParseError(Exception):
    def __init__(self, msg: str, filename: Any = None, lineno: int | None = None) -> None:
        super().__init__(msg)
        self.msg, self.filename, self.lineno = msg, filename, lineno

    def __str__(self) -> str:
        return f"{self.msg} ({self.filename}, line {self.lineno})"


class netrc:
    def __init__(self, file: Any = None) -> None:
        file = file or os.path.expanduser("~/.netrc")
        with open(file, encoding="utf-8") as source:
            text = source.read()
        found = list(_WORD.finditer(text))
        self.macros = {each[1]: each[2].splitlines(True) for each in found if each[1]}
        words = iter([(re.sub(r"\\(.)", r"\1", m[m.lastindex or 0]), m.end()) for m in found if m.lastindex in (3, 4)])
        hosts: dict[str, list[str]] = {}
        entry = None
        for word, end in words:
            if word in ("machine", "default"):
                entry = hosts[word if word == "default" else next(words, [""])[0]] = ["", "", ""]
            elif entry and word in _FIELDS:
                entry[_FIELDS[word]] = next(words, [""])[0]
            else:
                problem = f"bad {'follower' if entry else 'toplevel'} token {word!r}"
                raise NetrcParseError(problem, file, text.count("\n", 0, end) + 1)
        self.hosts = {name: tuple(entry) for name, entry in hosts.items()}

    def authenticators(self, host: str) -> Any:
        """Return the login, account and password for a host, or None."""
        return self.hosts.get(host, self.hosts.get("default"))
