"""Paths as text, with no access to files."""

import os
from posixpath import _tidy  # type: ignore[attr-defined]

import _pathlib_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

__name__ = "pathlib"


# The classes whose paths can be derived without with_segments and __init__, which subclasses may replace.
_plain_classes: set[type] = set()


class UnsupportedOperation(NotImplementedError):
    """An operation that this kind of path does not have."""


class _PathParents:
    """The ancestors of a path, nearest first."""

    __slots__ = ("_path",)

    def __init__(self, path: PurePath) -> None:
        self._path = path

    def __len__(self) -> int:
        return len(self._path._names())

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        names = self._path._names()
        if not -len(names) <= index < len(names):
            raise IndexError(index)
        return self._path._with_names(names[: -(index % len(names)) - 1])

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def index(self, value: Any) -> int:
        return tuple(self).index(value)

    def count(self, value: Any) -> int:
        return tuple(self).count(value)

    def __repr__(self) -> str:
        return f"<{type(self._path).__name__}.parents>"


class PurePath:
    """A path that is only text."""

    # _text is in normal form, and empty for the current directory.
    __slots__ = ("_text",)
    parser: Any = os.path

    # What Windows paths do differently.
    _separator = "/"
    _join: Any = staticmethod(_tidy)
    _fold: Any = str
    _split_root: Any = staticmethod(os.path.splitroot)

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(PurePosixPath if cls is PurePath else cls)

    def __init__(self, *args: Any) -> None:
        if len(args) == 1 and type(args[0]) is str:
            self._text: str = self._join(args[0])
        else:
            self._text = self._join(*[arg if type(arg) is str else self._segment(arg) for arg in args])

    def _segment(self, value: Any) -> str:
        if isinstance(value, PurePath):
            return value._text if value._separator == self._separator else value.as_posix()
        text = os.fspath(value) if hasattr(type(value), "__fspath__") else value
        if not isinstance(text, str):
            raise TypeError(
                "argument should be a str or an os.PathLike object where __fspath__ returns a str, "
                f"not {type(text).__name__!r}"
            )
        return text

    def with_segments(self, *pathsegments: Any) -> Self:
        """Make a path like this one. Every derived path is made here."""
        return type(self)(*pathsegments)

    def _plain(self, text: str) -> Self:
        path = object.__new__(type(self))
        path._text = text
        return path

    def _names(self) -> list[str]:
        rest = self._split_root(self._text)[2]
        return rest.split(self._separator) if rest else []

    def _with_names(self, names: list[str]) -> Self:
        return self.with_segments((self.anchor or "./") + self._separator.join(names))

    def _as_path(self, value: Any) -> Any:
        return value if isinstance(value, PurePath) else self.with_segments(value)

    def __str__(self) -> str:
        return self._text or "."

    def __fspath__(self) -> str:
        return str(self)

    def __bytes__(self) -> bytes:
        return os.fsencode(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.as_posix()!r})"

    def __reduce__(self) -> Any:
        return type(self), (str(self),)

    def __hash__(self) -> int:
        return hash(self._fold(self._text or "."))

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, PurePath) and other._separator == self._separator

    def _order(self) -> list[str]:
        return self._fold(self._text or ".").split(self._separator)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, PurePath):
            return NotImplemented
        return self._separator == other._separator and self._fold(self._text) == self._fold(other._text)

    def __lt__(self, other: Any) -> bool:
        return self._order() < other._order() if self._is_like(other) else NotImplemented

    def __le__(self, other: Any) -> bool:
        return self._order() <= other._order() if self._is_like(other) else NotImplemented

    def __gt__(self, other: Any) -> bool:
        return self._order() > other._order() if self._is_like(other) else NotImplemented

    def __ge__(self, other: Any) -> bool:
        return self._order() >= other._order() if self._is_like(other) else NotImplemented

    def __truediv__(self, key: Any) -> Self:
        if type(key) is str and type(self) in _plain_classes:
            return self._plain(_tidy(self._text, key))
        try:
            return self.with_segments(self, key)
        except TypeError:
            return NotImplemented

    def __rtruediv__(self, key: Any) -> Self:
        try:
            return self.with_segments(key, self)
        except TypeError:
            return NotImplemented

    def joinpath(self, *pathsegments: Any) -> Self:
        return self.with_segments(self, *pathsegments)

    def as_posix(self) -> str:
        return str(self).replace(self._separator, "/")

    def as_uri(self) -> str:
        from urllib.parse import quote_from_bytes

        if not self.is_absolute():
            raise ValueError("relative paths can't be expressed as file URIs")
        drive, text = self.drive, self.as_posix()
        if drive.endswith(":"):
            return "file:///" + drive + quote_from_bytes(os.fsencode(text[len(drive) :]))
        return ("file:" if drive else "file://") + quote_from_bytes(os.fsencode(text))

    @property
    def drive(self) -> str:
        return self._split_root(self._text)[0]

    @property
    def root(self) -> str:
        return self._split_root(self._text)[1]

    @property
    def anchor(self) -> str:
        drive, root, _ = self._split_root(self._text)
        return drive + root

    @property
    def parts(self) -> tuple[str, ...]:
        if self._separator == "/":
            return _pathlib_text.parts(self._text)
        anchor = self.anchor
        return (anchor, *self._names()) if anchor else tuple(self._names())

    @property
    def parent(self) -> Self:
        if type(self) in _plain_classes:
            return self._plain(os.path.dirname(self._text))
        names = self._names()
        return self._with_names(names[:-1]) if names else self

    @property
    def parents(self) -> _PathParents:
        return _PathParents(self)

    @property
    def name(self) -> str:
        return _pathlib_text.name(self._text)

    @property
    def suffix(self) -> str:
        return _pathlib_text.suffix(self.name)

    @property
    def suffixes(self) -> list[str]:
        return ["." + piece for piece in self.name.lstrip(".").split(".")[1:]]

    @property
    def stem(self) -> str:
        return _pathlib_text.stem(self.name)

    def with_name(self, name: str) -> Self:
        if not name or "/" in name or self._separator in name or name == ".":
            raise ValueError(f"Invalid name {name!r}")
        if type(self) in _plain_classes and self.name:
            return self._plain(_tidy(os.path.dirname(self._text), name))
        names = self._names()
        if not names:
            raise ValueError(f"{self!r} has an empty name")
        return self._with_names([*names[:-1], name])

    def with_stem(self, stem: str) -> Self:
        if self.suffix and not stem:
            raise ValueError(f"{self!r} has a non-empty suffix")
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Self:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        if suffix and not suffix.startswith("."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(self.stem + suffix)

    def _shared_names(self, other: PurePath) -> int:
        """Count the leading names that two paths share, or return -1 if their anchors differ."""
        if not self._is_like(other) or self._fold(self.anchor) != self._fold(other.anchor):
            return -1
        count = 0
        for mine, theirs in zip(self._names(), other._names(), strict=False):
            if self._fold(mine) != self._fold(theirs):
                break
            count += 1
        return count

    def relative_to(self, other: Any, *, walk_up: bool = False) -> Self:
        other = self._as_path(other)
        if type(self) in _plain_classes and type(other) in _plain_classes and other.name:
            if self._text.startswith(other._text + "/"):
                return self._plain(self._text[len(other._text) + 1 :])
        shared = self._shared_names(other)
        climb = other._names()[max(shared, 0) :]
        if (shared < 0 or climb) and not walk_up:
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(other)!r}")
        if ".." in climb:
            raise ValueError(f"'..' segment in {str(other)!r} cannot be walked")
        if shared < 0:
            raise ValueError(f"{str(self)!r} and {str(other)!r} have different anchors")
        return self.with_segments("/".join([".", *[".."] * len(climb), *self._names()[shared:]]))

    def is_relative_to(self, other: Any) -> bool:
        other = self._as_path(other)
        return self._shared_names(other) == len(other._names())

    def is_absolute(self) -> bool:
        return self._text.startswith("/")

    def is_reserved(self) -> bool:
        return False

    def _matches(self, text: str, pattern: str, case_sensitive: bool | None, recursive: bool) -> bool:
        import glob
        import re

        cased = self._fold is str if case_sensitive is None else case_sensitive
        expression = glob.translate(pattern, recursive=recursive, include_hidden=True, seps=self._separator)
        return re.match(expression, text, 0 if cased else re.IGNORECASE) is not None

    def full_match(self, pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        """Report whether the whole path matches a pattern, in which ** stands for any directories."""
        return self._matches(self._text, self._as_path(pattern)._text, case_sensitive, True)

    def match(self, path_pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        """Report whether the end of the path matches a pattern, or all of it an absolute one."""
        pattern = self._as_path(path_pattern)
        wanted, parts = pattern.parts, self.parts
        if not wanted:
            raise ValueError("empty pattern")
        if len(parts) < len(wanted) or pattern.anchor and len(parts) > len(wanted):
            return False
        pairs = zip(parts[-len(wanted) :], wanted, strict=True)
        return all(self._matches(part, piece, case_sensitive, False) for part, piece in pairs)


class PurePosixPath(PurePath):
    """A pure path with forward slashes."""

    __slots__ = ()


_plain_classes.add(PurePosixPath)
