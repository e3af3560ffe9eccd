"""Finding files by shell-style patterns."""

import os
import re
from fnmatch import _between_stars, _matcher  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["escape", "glob", "iglob", "translate"]


def has_magic(s: Any) -> bool:
    """Report whether a string has a wildcard."""
    return any(wildcard in s for wildcard in (b"*?[" if isinstance(s, bytes) else "*?["))


def escape(pathname: Any) -> Any:
    """Return a pattern that matches only pathname."""
    pattern = "".join(f"[{c}]" if c in "*?[" else c for c in os.fsdecode(pathname))
    return os.fsencode(pattern) if isinstance(pathname, bytes) else pattern


class _Search:
    """The options of one search, which pathlib shares. Paths are relative to root."""

    def __init__(self, root: str, *, recursive: bool, hidden: bool, links: bool, cased: bool | None = None) -> None:
        self.root = root
        self.recursive = recursive
        self.hidden = hidden
        self.links = links
        self.cased = cased

    def entries(self, directory: str, hidden: bool) -> list[Any]:
        try:
            return [e for e in os.scandir(os.path.join(self.root, directory) or ".") if hidden or e.name[0] != "."]
        except OSError:
            return []

    def descendants(self, directory: str, only_directories: bool) -> Iterator[str]:
        levels = [(directory, iter(self.entries(directory, self.hidden)))]
        while levels:
            directory, entries = levels[-1]
            if (entry := next(entries, None)) is None:
                levels.pop()
                continue
            path = os.path.join(directory, entry.name)
            if descends := entry.is_dir(follow_symlinks=self.links):
                levels.append((path, iter(self.entries(path, self.hidden))))
            if descends or not only_directories:
                yield path

    def step(self, directory: str, part: str, is_last: bool) -> Iterator[str]:
        """Yield what one part of a pattern matches in a directory."""
        if part == "**" and self.recursive:
            if os.path.isdir(os.path.join(self.root, directory) or "."):
                yield os.path.join(directory, "")
                yield from self.descendants(directory, not is_last)
        elif has_magic(part) or self.cased is not None and part not in ("", ".."):
            fold = str.lower if self.cased is False else str
            matches = _matcher(fold(part))
            for entry in self.entries(directory, self.hidden or part[0] == "."):
                if matches(fold(entry.name)) and (is_last or entry.is_dir()):
                    yield os.path.join(directory, entry.name)
        else:
            path = os.path.join(directory, part)
            if not is_last or os.path.lexists(os.path.join(self.root, path)):
                yield path

    def matches(self, directory: str, parts: list[str]) -> Iterator[str]:
        found = self.step(directory, parts[0], len(parts) == 1)
        if len(parts) == 1:
            return found
        return (path for child in found for path in self.matches(child, parts[1:]))


def iglob(
    pathname: Any, *, root_dir: Any = None, dir_fd: Any = None, recursive: bool = False, include_hidden: bool = False
) -> Iterator[Any]:
    """Yield the paths that match a pattern. With recursive, ** matches any number of directories."""
    if dir_fd is not None:
        raise NotImplementedError("dir_fd unavailable on this platform")
    pattern = os.fsdecode(pathname)
    search = _Search(os.fsdecode(root_dir or ""), recursive=recursive, hidden=include_hidden, links=True)
    start = "/" if pattern.startswith("/") else ""
    paths = filter(None, search.matches(start, pattern.removeprefix("/").split("/")))
    return (os.fsencode(path) if isinstance(pathname, bytes) else path for path in paths)


def glob(
    pathname: Any, *, root_dir: Any = None, dir_fd: Any = None, recursive: bool = False, include_hidden: bool = False
) -> list[Any]:
    """Return the paths that match a pattern. With recursive, ** matches any number of directories."""
    return list(iglob(pathname, root_dir=root_dir, dir_fd=dir_fd, recursive=recursive, include_hidden=include_hidden))


def translate(pat: str, *, recursive: bool = False, include_hidden: bool = False, seps: Any = None) -> str:
    """Return the regular expression for a pattern of whole paths."""
    escaped = re.escape("".join(seps or "/"))
    separator = f"[{escaped}]" if len(seps or "/") > 1 else escaped
    letter = f"[^{escaped}]"
    name = f"{letter}+" if include_hidden else f"[^{escaped}.]{letter}*"
    directories = f"(?:.+{separator})?" if include_hidden else f"(?:{name}{separator})*"
    anything = ".*" if include_hidden else f"{directories}(?:{name})?"

    def segment(part: str) -> str:
        if part == "*":
            return name
        guard = r"(?!\.)" if not include_hidden and part.startswith(("*", "?")) else ""
        return guard + f"{letter}*".join(_between_stars(part, letter))

    parts = re.split(separator, pat)
    expression = ""
    for part, following in zip(parts, parts[1:], strict=False):
        if part != "**" or not recursive:
            expression += segment(part) + separator
        elif following != "**":
            expression += directories
    return f"(?s:{expression}{anything if recursive and parts[-1] == '**' else segment(parts[-1])})\\z"
