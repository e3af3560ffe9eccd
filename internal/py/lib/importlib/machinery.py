"""Finding and loading source files. The import statement calls _load for every module that is not standard."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SOURCE_SUFFIXES = [".py"]
BYTECODE_SUFFIXES: list[str] = []
EXTENSION_SUFFIXES: list[str] = []


def all_suffixes() -> list[str]:
    return SOURCE_SUFFIXES.copy()


class ModuleSpec:
    """Where a module is, and what loads it."""

    def __init__(
        self, name: str, loader: Any, *, origin: Any = None, loader_state: Any = None, is_package: Any = None
    ) -> None:
        self.name = name
        self.loader = loader
        self.origin = origin
        self.loader_state = loader_state
        self.submodule_search_locations: list[str] | None = [] if is_package else None
        self.has_location = False
        self.cached = None

    @property
    def parent(self) -> str:
        return self.name.rpartition(".")[0] if self.submodule_search_locations is None else self.name

    def __repr__(self) -> str:
        optional = {"origin": self.origin, "submodule_search_locations": self.submodule_search_locations}
        rest = "".join(f", {key}={value!r}" for key, value in optional.items() if value is not None)
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}{rest})"


def _decode(data: bytes, path: str) -> str:
    encoding = "utf-8-sig"
    for line in data.split(b"\n", 2)[:2]:
        if b"coding" in line and line.lstrip().startswith(b"#"):
            import re

            if declared := re.search(rb"coding[:=][ \t]*([-\w.]+)", line):
                encoding = declared[1].decode()
                break
    try:
        return data.decode(encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    except (UnicodeDecodeError, LookupError) as error:
        raise SyntaxError(f"{path} cannot be decoded: {error}") from None


class SourceFileLoader:
    """Runs a file as a module."""

    def __init__(self, fullname: str, path: str) -> None:
        self.name = fullname
        self.path = path

    def get_filename(self, name: str | None = None) -> str:
        return self.path

    def is_package(self, fullname: str) -> bool:
        return os.path.basename(self.path) == "__init__.py" and not fullname.endswith("__init__")

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read()

    def get_source(self, fullname: str) -> str:
        return _decode(self.get_data(self.path), self.path)

    def get_code(self, fullname: str) -> Any:
        return compile(self.get_source(fullname), self.path, "exec", dont_inherit=True)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        exec(self.get_code(self.name), vars(module))

    def load_module(self, name: str | None = None) -> Any:
        return _run(_file_spec(self.name, self.path, self))


def _file_spec(name: str, path: str, loader: Any = None) -> ModuleSpec:
    spec = ModuleSpec(name, loader or SourceFileLoader(name, path), origin=path)
    spec.has_location = True
    if hasattr(spec.loader, "is_package") and spec.loader.is_package(name):
        spec.submodule_search_locations = [os.path.dirname(path)]
    return spec


class PathFinder:
    """Finds modules in the directories of sys.path, or of a package's __path__."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        last = fullname.rpartition(".")[2]
        if not last or "/" in last:
            return None
        portions = []
        for directory in sys.path if path is None else path:
            if isinstance(directory, str):
                stem = os.path.join(os.path.abspath(directory), last)
                for file in (stem + "/__init__.py", stem + ".py"):
                    if os.path.isfile(file):
                        return _file_spec(fullname, file)
                if os.path.isdir(stem):
                    portions.append(stem)
        if not portions:
            return None
        namespace = ModuleSpec(fullname, None)
        namespace.submodule_search_locations = portions
        return namespace


def _find(name: str, path: Any, target: Any = None) -> Any:
    for finder in [*sys.meta_path, PathFinder]:
        if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)) is not None:
            return spec
    return None


def _describe(module: Any, spec: Any) -> None:
    module.__spec__ = spec
    module.__loader__ = spec.loader
    module.__package__ = spec.parent
    if spec.submodule_search_locations is not None:
        module.__path__ = spec.submodule_search_locations
    if spec.has_location or spec.loader is None:
        module.__file__ = spec.origin


def _create(spec: Any) -> Any:
    module = None if spec.loader is None else spec.loader.create_module(spec)
    if module is None:
        module = type(sys)(spec.name)
    if getattr(module, "__spec__", None) is None:
        _describe(module, spec)
    return module


def _run(spec: Any) -> Any:
    module = sys.modules[spec.name] = _create(spec)
    spec._initializing = True
    try:
        if spec.loader is not None:
            spec.loader.exec_module(module)
    except BaseException:
        sys.modules.pop(spec.name, None)
        raise
    finally:
        spec._initializing = False
    return sys.modules.get(spec.name, module)


def _load(name: str, path: Any) -> Any:
    """Find and run a module, or return None."""
    spec = _find(name, path)
    return None if spec is None else _run(spec)
