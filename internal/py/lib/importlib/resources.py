"""Reading the data files that a package carries."""

import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """Package Anchor ResourceReader as_file files contents is_resource open_binary open_text path read_binary
read_text""".split()

Package = Anchor = ModuleType | str


def files(anchor: Any = None, *, package: Any = None) -> Any:
    """Return the directory of a package, or of the package that a module is in. By default it is the caller's."""
    anchor = anchor or package or sys._getframe(1).f_globals["__name__"]
    module = import_module(anchor) if isinstance(anchor, str) else anchor
    spec = module.__spec__
    if spec is None:
        raise TypeError(f"Cannot access resources for {module.__name__!r}, which was not imported from a file.")
    loader = spec.loader
    if type(loader).__module__ != "importlib.machinery" and hasattr(loader, "get_resource_reader"):
        if hasattr(reader := loader.get_resource_reader(spec.name), "files"):  # type: ignore[union-attr]
            return reader.files()
    if spec.origin is not None:
        return Path(spec.origin).parent
    return import_module("importlib.resources.readers").MultiplexedPath(*module.__path__)


def _copy(source: Any, target: Path) -> Path:
    if source.is_dir():
        target.mkdir()
        for child in source.iterdir():
            _copy(child, target / child.name)
    else:
        target.write_bytes(source.read_bytes())
    return target


@contextmanager
def as_file(path: Any) -> Any:
    """Give a resource a real path for the length of a with statement."""
    if isinstance(path, Path):
        yield path
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        yield _copy(path, Path(folder, path.name))


def _resource(anchor: Any, names: tuple[Any, ...]) -> Any:
    if anchor is None:
        raise TypeError("anchor must be module or string, got None")
    return files(anchor).joinpath(*names)


def _encoding(names: tuple[Any, ...], given: Any) -> Any:
    if given is ... and len(names) > 1:
        raise TypeError("'encoding' argument required with multiple path names")
    return "utf-8" if given is ... else given


def open_binary(anchor: Any, *path_names: Any) -> Any:
    return _resource(anchor, path_names).open("rb")


def open_text(anchor: Any, *path_names: Any, encoding: Any = ..., errors: str = "strict") -> Any:
    return _resource(anchor, path_names).open("r", encoding=_encoding(path_names, encoding), errors=errors)


def read_binary(anchor: Any, *path_names: Any) -> bytes:
    return _resource(anchor, path_names).read_bytes()


def read_text(anchor: Any, *path_names: Any, encoding: Any = ..., errors: str = "strict") -> str:
    with open_text(anchor, *path_names, encoding=encoding, errors=errors) as file:
        return file.read()


def path(anchor: Any, *path_names: Any) -> Any:
    return as_file(_resource(anchor, path_names))


def is_resource(anchor: Any, *path_names: Any) -> bool:
    return _resource(anchor, path_names).is_file()


def contents(anchor: Any, *path_names: Any) -> Any:
    return (child.name for child in _resource(anchor, path_names).iterdir())
