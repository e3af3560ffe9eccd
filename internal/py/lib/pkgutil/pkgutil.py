"""A package's data files and submodules."""

import os
import sys
from collections import namedtuple
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["ModuleInfo", "extend_path", "get_data", "get_importer", "iter_importers", "iter_modules", "walk_packages"]

ModuleInfo = namedtuple("ModuleInfo", "module_finder name ispkg")


def get_data(package: str, resource: str) -> bytes | None:
    """Return the contents of a file beside a module's source, or None if the module has no source file."""
    try:
        source = getattr(import_module(package), "__file__", None)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        return None
    if source is None:
        return None
    with open(os.path.join(os.path.dirname(source), resource), "rb") as file:
        return file.read()


def get_importer(path_item: Any) -> Any:
    """Return the finder for an entry of sys.path, or None."""
    return import_module("importlib.machinery")._finder_for(os.fsdecode(path_item))


def iter_importers(fullname: str = "") -> Iterator[Any]:
    """Yield the finders that would be asked for a module."""
    if fullname.startswith("."):
        raise ImportError(f"Relative module name {fullname!r} not supported")
    parent = fullname.rpartition(".")[0]
    yield from () if parent else sys.meta_path
    yield from map(get_importer, getattr(import_module(parent), "__path__", ()) if parent else sys.path)


def extend_path(path: Any, name: str) -> Any:
    """Return a package's __path__ with the directories of the same name elsewhere on the search path."""
    if not isinstance(path, list):
        return path
    parent, _, last = name.rpartition(".")
    search = getattr(sys.modules.get(parent), "__path__", ()) if parent else sys.path
    others = [os.path.join(folder, last) for folder in search if isinstance(folder, str)]
    return list(dict.fromkeys([*path, *filter(os.path.isdir, others)]))


def iter_modules(path: Any = None, prefix: str = "") -> Iterator[ModuleInfo]:
    """Yield the source modules and packages in a list of directories, by default sys.path."""
    if isinstance(path, str):
        raise ValueError("path must be None or list of paths to look for modules in")
    seen = {"__init__"}
    for folder in sys.path if path is None else path:
        for entry in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            name = entry.removesuffix(".py")
            is_package = os.path.isfile(os.path.join(folder, entry, "__init__.py"))
            if (is_package or name != entry) and "." not in name and name not in seen:
                seen.add(name)
                yield ModuleInfo(get_importer(folder), prefix + name, is_package)


def walk_packages(path: Any = None, prefix: str = "", onerror: Any = None) -> Iterator[ModuleInfo]:
    """Like iter_modules, but import each package and yield what it contains too."""
    for info in iter_modules(path, prefix):
        yield info
        if info.ispkg:
            try:
                inner = import_module(info.name).__path__
            except Exception as error:
                if onerror is not None:
                    onerror(info.name)
                elif not isinstance(error, ImportError):
                    raise
            else:
                yield from walk_packages(inner, info.name + ".", onerror)


def resolve_name(name: str) -> object:
    """Return what `package.module.attribute` or `package.module:attribute` names."""
    from importlib import import_module

    module, colon, attributes = name.partition(":" if ":" in name else ".")
    found = import_module(module)
    for part in filter(None, attributes.split(".")):
        is_submodule = colon == "." and hasattr(found, "__path__") and not hasattr(found, part)
        found = import_module(f"{found.__name__}.{part}") if is_submodule else getattr(found, part)
    return found
