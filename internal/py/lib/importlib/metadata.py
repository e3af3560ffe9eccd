"""Facts about the libraries on sys.path, from the dist-info directories that installers leave."""

import os
import sys
from pathlib import Path, PurePosixPath

import _entry_points
from _entry_points import EntryPoint, EntryPoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = """Distribution DistributionFinder PackageMetadata PackageNotFoundError distribution distributions
entry_points files metadata packages_distributions requires version""".split()
__all__ += [EntryPoint.__name__, EntryPoints.__name__]

_REPEATABLE = """classifier dynamic license_file obsoletes_dist platform project_url provides_dist provides_extra
requires_dist requires_external supported_platform""".split()


class PackageNotFoundError(ModuleNotFoundError):
    """No library of that name is installed."""

    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.args[0]


def _canonical(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").replace("_", " ").replace(".", " ").split())


class PackageMetadata:
    """The fields of a METADATA file. Their names ignore case, and may repeat."""

    def __init__(self, text: str) -> None:
        head, _, self._body = text.partition("\n\n")
        self._fields: list[tuple[str, str]] = []
        for line in head.splitlines():
            if line.startswith((" ", "\t")) and self._fields:
                name, value = self._fields.pop()
                self._fields.append((name, value + "\n" + line.removeprefix(" " * 8)))
            else:
                name, _, value = line.partition(":")
                self._fields.append((name, value.lstrip()))
        if self._body:
            self._fields.append(("Description", self._body))

    def get_all(self, name: str, failobj: Any = None) -> Any:
        return [value for key, value in self._fields if key.lower() == name.lower()] or failobj

    def get(self, name: str, failobj: Any = None) -> Any:
        return self.get_all(name, [failobj])[0]

    __getitem__ = get

    def __contains__(self, name: str) -> bool:
        return self.get_all(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self._fields)

    def keys(self) -> list[str]:
        return [name for name, _ in self._fields]

    def values(self) -> list[str]:
        return [value for _, value in self._fields]

    def items(self) -> list[tuple[str, str]]:
        return self._fields.copy()

    def get_payload(self) -> str:
        return self._body

    @property
    def json(self) -> dict[str, Any]:
        found = {_canonical(name): self.get_all(name) for name in self}
        found = {key: values if key in _REPEATABLE else values[0] for key, values in found.items()}
        return found | {"keywords": found["keywords"].split()} if "keywords" in found else found


class FileHash:
    def __init__(self, spec: str) -> None:
        self.mode, _, self.value = spec.partition("=")

    def __repr__(self) -> str:
        return f"<FileHash mode: {self.mode} value: {self.value}>"


class PackagePath(PurePosixPath):
    """A file of a distribution."""

    dist: Any
    hash: FileHash | None
    size: int | None

    def locate(self) -> Any:
        return self.dist.locate_file(self)

    def read_text(self, encoding: str = "utf-8") -> str:
        return self.locate().read_text(encoding=encoding)

    def read_binary(self) -> bytes:
        return self.locate().read_bytes()


class DistributionFinder:
    """An entry of sys.meta_path that finds distributions too."""

    class Context:
        """What to look for, and where."""

        name: Any = None

        def __init__(self, **kwargs: Any) -> None:
            vars(self).update(kwargs)

        @property
        def path(self) -> Any:
            return vars(self).get("path", sys.path)

    def find_distributions(self, context: Any = None) -> Any:
        raise NotImplementedError

    def invalidate_caches(self) -> None:
        """Forget what is known about files, which is nothing."""


class Distribution:
    """An installed library. A subclass supplies read_text and locate_file."""

    def read_text(self, filename: str) -> str | None:
        raise NotImplementedError

    def locate_file(self, path: Any) -> Any:
        raise NotImplementedError

    @classmethod
    def from_name(cls, name: str) -> Any:
        if not name:
            raise ValueError("A distribution name is required.")
        for found in cls.discover(name=name):
            return found
        raise PackageNotFoundError(name)

    @classmethod
    def discover(cls, *, context: Any = None, **kwargs: Any) -> Iterator[Any]:
        if context and kwargs:
            raise ValueError("cannot accept context and kwargs")
        context = context or DistributionFinder.Context(**kwargs)
        for finder in sys.meta_path:
            if search := getattr(finder, "find_distributions", None):
                yield from search(context)

    @staticmethod
    def at(path: Any) -> Distribution:
        return PathDistribution(Path(path))

    @property
    def metadata(self) -> PackageMetadata:
        return PackageMetadata(self.read_text("METADATA") or self.read_text("PKG-INFO") or self.read_text("") or "")

    @property
    def name(self) -> str:
        return self.metadata["Name"]

    @property
    def _normalized_name(self) -> str:
        return _canonical(self.name or "")

    @property
    def version(self) -> str:
        return self.metadata["Version"]

    @property
    def requires(self) -> list[str] | None:
        return self.metadata.get_all("Requires-Dist")

    @property
    def entry_points(self) -> Any:
        return _entry_points.read(self.read_text("entry_points.txt") or "", self)

    @property
    def origin(self) -> Any:
        import json
        from types import SimpleNamespace

        return json.loads(self.read_text("direct_url.json") or "null", object_hook=SimpleNamespace)

    def _recorded(self) -> Iterator[list[str]]:
        import csv

        return filter(None, csv.reader((self.read_text("RECORD") or "").splitlines()))

    @property
    def files(self) -> list[PackagePath] | None:
        found = []
        for row in self._recorded():
            name, digest, size = [*row, "", ""][:3]
            file = PackagePath(name)
            file.dist, file.hash, file.size = self, FileHash(digest) if digest else None, int(size) if size else None
            found.append(file)
        return [file for file in found if file.locate().exists()] if found else None


class PathDistribution(Distribution):
    """A distribution whose metadata is in a directory."""

    def __init__(self, path: Any) -> None:
        self._path = path

    def read_text(self, filename: str) -> str | None:
        try:
            return self._path.joinpath(filename).read_text(encoding="utf-8")
        except OSError, KeyError:
            return None

    def locate_file(self, path: Any) -> Any:
        return self._path.parent / path

    @property
    def _normalized_name(self) -> str:
        return _name_in(self._path.name) or super()._normalized_name


def _name_in(entry: str) -> str:
    stem, _, suffix = entry.rpartition(".")
    return _canonical(stem.partition("-")[0]) if suffix.lower() in ("dist-info", "egg-info") else ""


class MetadataPathFinder(DistributionFinder):
    """Finds distributions in directories."""

    @classmethod
    def find_distributions(cls, context: Any = None) -> Iterator[PathDistribution]:
        context = context or cls.Context()
        wanted = _canonical(context.name or "")
        for directory in context.path:
            for entry in os.listdir(directory or ".") if os.path.isdir(directory or ".") else ():
                if (name := _name_in(entry)) and wanted in ("", name):
                    yield PathDistribution(Path(directory, entry))


def distribution(distribution_name: str) -> Distribution:
    return Distribution.from_name(distribution_name)


def distributions(**kwargs: Any) -> Iterator[Distribution]:
    return Distribution.discover(**kwargs)


def metadata(distribution_name: str) -> PackageMetadata:
    return distribution(distribution_name).metadata


def version(distribution_name: str) -> str:
    """Return the version of an installed library."""
    return distribution(distribution_name).version


def files(distribution_name: str) -> list[PackagePath] | None:
    return distribution(distribution_name).files


def requires(distribution_name: str) -> list[str] | None:
    return distribution(distribution_name).requires


def entry_points(**params: Any) -> Any:
    """Return the entry points of every library, or those whose attributes match."""
    first: dict[str, Distribution] = {}
    for found in distributions():
        first.setdefault(found._normalized_name, found)
    return EntryPoints(point for found in first.values() for point in found.entry_points).select(**params)


def packages_distributions() -> dict[str, list[str]]:
    """Return the names of the distributions that provide each top-level module."""
    providers: dict[str, list[str]] = {}
    for found in distributions():
        tops = (found.read_text("top_level.txt") or "").split()
        tops = tops or [row[0].partition("/")[0].removesuffix(".py") for row in found._recorded()]
        for top in dict.fromkeys(top for top in tops if "." not in top):
            providers.setdefault(top, []).append(found.name)
    return providers
