"""Finding modules without importing them, and loading them from any file."""

import os
import sys
from importlib import import_module as _import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_machinery: Any = _import_module("importlib.machinery")

# No file of CPython's starts with this.
MAGIC_NUMBER = b"\x00\x00\r\n"


def resolve_name(name: str, package: str | None) -> str:
    """Return the absolute form of a module's name."""
    rest = name.lstrip(".")
    level = len(name) - len(rest)
    if not level:
        return name
    if not package:
        raise ImportError(f"no package specified for {name!r} (required for relative module names)")
    parts = package.split(".")
    if level > len(parts):
        raise ImportError("attempted relative import beyond top-level package")
    return ".".join([*parts[: len(parts) - level + 1], rest]).removesuffix(".")


def find_spec(name: str, package: str | None = None) -> Any:
    """Return the spec of a module, or None if it cannot be imported. Its parents are imported."""
    name = resolve_name(name, package)
    if _machinery._is_standard(name) or name == "os.path":
        return _machinery.BuiltinImporter.find_spec(name)
    if name in sys.modules:
        module = sys.modules[name]
        if module is not None and getattr(module, "__spec__", None) is None:
            raise ValueError(f"{name}.__spec__ is None")
        return module and module.__spec__
    parent = name.rpartition(".")[0]
    if not parent:
        return _machinery._find(name, None)
    path = getattr(_import_module(parent), "__path__", None)
    if path is None and not _machinery._is_standard(parent):
        raise ModuleNotFoundError(
            f"__path__ attribute not found on {parent!r} while trying to find {name!r}", name=name
        )
    return _machinery._find(name, path or [])


def spec_from_file_location(
    name: str, location: Any = None, *, loader: Any = None, submodule_search_locations: Any = ...
) -> Any:
    """Return the spec of the module in a file, or None if it is not a .py file and there is no loader."""
    path = os.path.abspath(loader.get_filename(name) if location is None else location)
    if loader is None and not path.endswith(".py"):
        return None
    spec = _machinery._file_spec(name, path, loader)
    if submodule_search_locations is not ...:
        is_empty = submodule_search_locations == []
        spec.submodule_search_locations = [os.path.dirname(path)] if is_empty else submodule_search_locations
    return spec


def spec_from_loader(name: str, loader: Any, *, origin: Any = None, is_package: Any = None) -> Any:
    """Return the spec of a module that a loader provides."""
    if origin is None and hasattr(loader, "get_filename"):
        return spec_from_file_location(name, loader=loader)
    if is_package is None and hasattr(loader, "is_package"):
        try:
            is_package = loader.is_package(name)
        except ImportError:
            pass
    return _machinery.ModuleSpec(name, loader, origin=origin, is_package=is_package)


def module_from_spec(spec: Any) -> Any:
    """Return a new module for a spec, which its loader has yet to run."""
    return _machinery._create(spec)


def decode_source(source_bytes: bytes) -> str:
    """Return the text of a source file."""
    return _machinery._decode(source_bytes, "the source")


def cache_from_source(path: Any, debug_override: Any = None, *, optimization: Any = None) -> str:
    """Return where a source file's bytecode would be kept. None is ever written."""
    folder, name = os.path.split(os.fspath(path))
    level = f".opt-{optimization}" if optimization else ""
    return os.path.join(folder, "__pycache__", f"{os.path.splitext(name)[0]}.{sys.implementation.cache_tag}{level}.pyc")


def source_from_cache(path: Any) -> str:
    """Return the source file that a bytecode file belongs to."""
    cache, name = os.path.split(os.fspath(path))
    if os.path.basename(cache) != "__pycache__":
        raise ValueError(f"__pycache__ not bottom-level directory in {path!r}")
    return os.path.join(os.path.dirname(cache), name.partition(".")[0] + ".py")


def source_hash(source_bytes: bytes) -> bytes:
    """Return 8 bytes that stand for a source."""
    from hashlib import sha256

    return sha256(source_bytes).digest()[:8]


class _LazyModule(type(sys)):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:
        self.__class__ = type(sys)  # type: ignore[assignment]
        self.__spec__.loader.exec_module(self)
        return getattr(self, name)


class LazyLoader:
    """Puts off running a module until one of its attributes is read."""

    def __init__(self, loader: Any) -> None:
        if not hasattr(loader, "exec_module"):
            raise TypeError("loader must define exec_module()")
        self.loader = loader

    @classmethod
    def factory(cls, loader: Any) -> Any:
        return lambda *args, **kwargs: cls(loader(*args, **kwargs))

    def create_module(self, spec: Any) -> Any:
        return self.loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        module.__class__ = _LazyModule

    def load_module(self, fullname: str) -> Any:
        return self.loader.load_module(fullname)
