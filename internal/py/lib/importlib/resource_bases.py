"""The interfaces through which a package's files are read."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

__all__ = ["ResourceReader", "Traversable", "TraversableResources"]


class TraversalError(Exception):
    """A path leads to nothing."""


@runtime_checkable
class Traversable(Protocol):
    """The part of pathlib.Path that reads files and directories."""

    @property
    @abstractmethod
    def name(self) -> str: ...
    @abstractmethod
    def iterdir(self) -> Any: ...
    @abstractmethod
    def is_dir(self) -> bool: ...
    @abstractmethod
    def is_file(self) -> bool: ...
    @abstractmethod
    def open(self, mode: str = "r", *args: Any, **kwargs: Any) -> Any: ...

    def read_bytes(self) -> bytes:
        with self.open("rb") as file:
            return file.read()

    def read_text(self, encoding: str | None = None, errors: str | None = None) -> str:
        with self.open(encoding=encoding, errors=errors) as file:
            return file.read()

    def joinpath(self, *descendants: Any) -> Any:
        place: Any = self
        for part in Path(*descendants).parts:
            place = {child.name: child for child in place.iterdir()}.get(part)
            if place is None:
                raise TraversalError("Target not found during traversal.", part)
        return place

    def __truediv__(self, child: Any) -> Any:
        return self.joinpath(child)


class ResourceReader(ABC):
    """Reads the files of one package."""

    @abstractmethod
    def open_resource(self, resource: str) -> Any: ...
    @abstractmethod
    def resource_path(self, resource: str) -> str: ...
    @abstractmethod
    def is_resource(self, path: str) -> bool: ...
    @abstractmethod
    def contents(self) -> Any: ...


class TraversableResources(ResourceReader):
    """A reader that needs only files()."""

    @abstractmethod
    def files(self) -> Any: ...

    def open_resource(self, resource: str) -> Any:
        return (self.files() / resource).open("rb")

    def resource_path(self, resource: str) -> str:
        raise FileNotFoundError(resource)

    def is_resource(self, path: str) -> bool:
        return (self.files() / path).is_file()

    def contents(self) -> Any:
        return (child.name for child in self.files().iterdir())


class _FileReader(TraversableResources):
    def __init__(self, loader: Any) -> None:
        self.path = Path(loader.path).parent

    def files(self) -> Path:
        return self.path

    def resource_path(self, resource: str) -> str:
        return str(self.path / resource)


class _MultiplexedPath(Traversable):
    """The directories of a namespace package, seen as one."""

    def __init__(self, *paths: Any) -> None:
        self._paths = [Path(path) for path in dict.fromkeys(paths)]

    def __repr__(self) -> str:
        return f"MultiplexedPath({', '.join(repr(str(path)) for path in self._paths)})"

    @property
    def name(self) -> str:
        return self._paths[0].name

    def is_dir(self) -> bool:
        return True

    def is_file(self) -> bool:
        return False

    def open(self, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        raise FileNotFoundError(f"{self} is not a file")

    def iterdir(self) -> Any:
        return map(self.joinpath, sorted({child.name for path in self._paths for child in path.iterdir()}))

    def joinpath(self, *descendants: Any) -> Any:
        places = [path.joinpath(*descendants) for path in self._paths]
        found = [place for place in places if place.exists()] or places[:1]
        return _MultiplexedPath(*found) if len(found) > 1 and all(map(Path.is_dir, found)) else found[0]
