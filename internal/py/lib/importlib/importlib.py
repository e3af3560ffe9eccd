"""Importing modules by name, and again."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["__import__", "import_module", "invalidate_caches", "reload"]

__import__ = __import__


def import_module(name: str, package: str | None = None) -> Any:
    """Import a module and return it. A name that starts with a dot is relative to package."""
    if name.startswith("."):
        from importlib.util import resolve_name

        if not package:
            raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
        name = resolve_name(name, package)
    if sys.modules.get(name) is None:
        __import__(name)
    return sys.modules[name]


def invalidate_caches() -> None:
    """Tell the finders in sys.meta_path that files have changed. Those of the sandbox remember nothing."""
    for finder in sys.meta_path:
        if hasattr(finder, "invalidate_caches"):
            finder.invalidate_caches()


def reload(module: Any) -> Any:
    """Run a module's current source again, in its namespace, and return the module."""
    from importlib import machinery

    name = getattr(getattr(module, "__spec__", None), "name", None) or getattr(module, "__name__", None)
    if name is None:
        raise TypeError("reload() argument must be a module")
    if sys.modules.get(name) is not module:
        raise ImportError(f"module {name} not in sys.modules", name=name)
    if machinery._is_standard(name):  # type: ignore[attr-defined]
        return module
    parent = name.rpartition(".")[0]
    if parent and parent not in sys.modules:
        raise ImportError(f"parent {parent!r} not in sys.modules", name=parent)
    spec = machinery._find(name, sys.modules[parent].__path__ if parent else None, module)  # type: ignore[attr-defined]
    if spec is None:
        raise ModuleNotFoundError(f"spec not found for the module {name!r}", name=name)
    machinery._describe(module, spec)  # type: ignore[attr-defined]
    if spec.loader is not None:
        spec.loader.exec_module(module)
    return sys.modules[name]
