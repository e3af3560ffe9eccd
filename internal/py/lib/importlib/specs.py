"""Finding modules without importing them, and loading them from any file."""

import os
import sys
from importlib import import_module as _import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_machinery: Any = _import_module("importlib.machinery")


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
        return _machinery.ModuleSpec(name, None, origin="built-in")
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
