"""The members of a zip file, seen as pathlib sees files."""

import io
import os
import zipfile
from pathlib import PurePosixPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

__name__ = "zipfile"


def _of_last_part(attribute: str) -> Any:
    return property(lambda self: getattr(PurePosixPath(self.at or self.root.filename), attribute))


class Path:
    """A place in a zip file. A directory need not have an entry of its own."""

    def __init__(self, root: Any, at: str = "") -> None:
        self.root: Any = root if isinstance(root, zipfile.ZipFile) else zipfile.ZipFile(root)
        self.at = at

    name, stem, suffix, suffixes = map(_of_last_part, ("name", "stem", "suffix", "suffixes"))

    def _all_names(self) -> dict[str, None]:
        # Members are only ever added, so their number tells whether the archive's list is stale.
        count, names = getattr(self.root, "_path_names", (-1, {}))
        if count != len(self.root.filelist):
            names = dict.fromkeys(self.root.namelist())
            for name in self.root.namelist():
                names.update((name[: i + 1], None) for i, letter in enumerate(name) if letter == "/")
            self.root._path_names = len(self.root.filelist), names
        return names

    @property
    def filename(self) -> Any:
        import pathlib

        return pathlib.Path(self.root.filename, self.at)

    def _at(self, at: str) -> Self:
        return type(self)(self.root, at)

    def __eq__(self, other: Any) -> bool:
        return (self.root, self.at) == (other.root, other.at) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.root, self.at))

    def __str__(self) -> str:
        return os.path.join(self.root.filename, self.at)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.root.filename!r}, {self.at!r})"

    def joinpath(self, *other: Any) -> Self:
        at, names = os.path.join(self.at, *other), self._all_names()
        return self._at(at + "/" if at not in names and at + "/" in names else at)

    __truediv__ = joinpath

    @property
    def parent(self) -> Any:
        if not self.at:
            import pathlib

            return pathlib.Path(self.root.filename).parent
        return self._at(os.path.join(os.path.dirname(self.at.rstrip("/")), ""))

    def relative_to(self, other: Any, *extra: Any) -> str:
        return os.path.relpath(str(self), str(other.joinpath(*extra)))

    def exists(self) -> bool:
        return self.at in self._all_names()

    def is_dir(self) -> bool:
        return not self.at or self.at.endswith("/")

    def is_file(self) -> bool:
        return not self.is_dir() and self.at in self.root.NameToInfo

    def _below(self) -> Iterator[tuple[str, PurePosixPath]]:
        for name in self._all_names():
            if name.startswith(self.at) and name != self.at:
                yield name, PurePosixPath(name.removeprefix(self.at))

    def iterdir(self) -> Iterator[Self]:
        if not self.is_dir():
            raise ValueError("Can't listdir a file")
        return (self._at(name) for name, rest in self._below() if len(rest.parts) == 1)

    def glob(self, pattern: str) -> Iterator[Self]:
        return (self._at(name) for name, rest in self._below() if rest.full_match(pattern))

    def rglob(self, pattern: str) -> Iterator[Self]:
        return self.glob("**/" + pattern)

    def match(self, path_pattern: str) -> bool:
        return PurePosixPath(self.at).match(path_pattern)

    def open(self, mode: str = "r", *args: Any, pwd: bytes | None = None, **kwargs: Any) -> Any:
        if self.is_dir():
            raise IsADirectoryError(self)
        if mode[0] == "r" and not self.is_file():
            raise FileNotFoundError(self)
        member = self.root.open(self.at, mode[0], pwd)
        return member if "b" in mode else io.TextIOWrapper(member, *args, **kwargs)

    def read_text(self, *args: Any, **kwargs: Any) -> str:
        with self.open("r", *args, **kwargs) as member:
            return member.read()

    def read_bytes(self) -> bytes:
        with self.open("rb") as member:
            return member.read()
