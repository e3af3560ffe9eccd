"""Finding and loading source files. The import statement calls _load for every module that is not standard."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SOURCE_SUFFIXES = [".py"]
BYTECODE_SUFFIXES: list[str] = []
EXTENSION_SUFFIXES: list[str] = []
DEBUG_BYTECODE_SUFFIXES = OPTIMIZED_BYTECODE_SUFFIXES = BYTECODE_SUFFIXES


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
        self._uninitialized_submodules: list[str] = []

    def __eq__(self, other: object) -> Any:
        return _facts(self) == _facts(other) if isinstance(other, ModuleSpec) else NotImplemented

    @property
    def parent(self) -> str:
        return self.name.rpartition(".")[0] if self.submodule_search_locations is None else self.name

    def __repr__(self) -> str:
        optional = {"origin": self.origin, "submodule_search_locations": self.submodule_search_locations}
        rest = "".join(f", {key}={value!r}" for key, value in optional.items() if value is not None)
        return f"ModuleSpec(name={self.name!r}, loader={self.loader!r}{rest})"


def _facts(spec: ModuleSpec) -> tuple[Any, ...]:
    return spec.name, spec.loader, spec.origin, spec.submodule_search_locations, spec.has_location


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


class _FileLoader:
    def __init__(self, fullname: str, path: str) -> None:
        self.name = fullname
        self.path = path

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.name, self.path))

    def get_filename(self, name: str | None = None) -> str:
        return self.path

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read()

    def get_resource_reader(self, module: Any) -> Any:
        from importlib.readers import FileReader

        return FileReader(self)  # type: ignore[arg-type]

    def load_module(self, name: str | None = None) -> Any:
        return _run(_file_spec(self.name, self.path, self))


class _SourceLoader:
    def is_package(self: Any, fullname: str) -> bool:
        return os.path.basename(self.get_filename(fullname)) == "__init__.py" and not fullname.endswith("__init__")

    def get_source(self: Any, fullname: str) -> str:
        path = self.get_filename(fullname)
        return _decode(self.get_data(path), path)

    def source_to_code(self, data: Any, path: str, *, _optimize: int = -1) -> Any:
        return compile(_decode(data, path) if isinstance(data, bytes) else data, path, "exec", dont_inherit=True)

    def get_code(self: Any, fullname: str) -> Any:
        path = self.get_filename(fullname)  # type: ignore[attr-defined]
        shared = type(self) is SourceFileLoader and _package_code(path)  # type: ignore[name-defined]  # noqa: F821
        return shared or self.source_to_code(self.get_data(path), path)  # type: ignore[attr-defined]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        exec(self.get_code(module.__name__), vars(module))

    def path_stats(self, path: str) -> dict[str, Any]:
        status = os.stat(path)
        return {"mtime": status.st_mtime, "size": status.st_size}

    def path_mtime(self, path: str) -> float:
        return self.path_stats(path)["mtime"]

    def set_data(self, path: str, data: bytes) -> None:
        """Keep no bytecode in files."""


class SourceFileLoader(_FileLoader, _SourceLoader):
    """Runs a file as a module."""


class _CompiledFileLoader(_FileLoader):
    def create_module(self, spec: Any) -> Any:
        raise ImportError(f"{self.path} is compiled for CPython; this sandbox imports only .py files", name=self.name)

    exec_module = get_code = create_module


class SourcelessFileLoader(_CompiledFileLoader):
    """Would load a .pyc file."""


class ExtensionFileLoader(_CompiledFileLoader):
    """Would load a C extension."""


class _NoSource:
    @classmethod
    def get_code(cls, fullname: str) -> None:
        return None

    get_source = get_code


class NamespaceLoader(_NoSource):
    """The loader of a package that has no __init__.py."""

    def is_package(self, fullname: str) -> bool:
        return True

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        """There is nothing to run."""


class BuiltinImporter(_NoSource):
    """Finds the standard modules. The import statement does so before it asks any finder."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_standard = _is_standard(fullname) or fullname == "os.path"  # type: ignore[name-defined]  # noqa: F821
        return ModuleSpec(fullname, cls, origin="built-in") if is_standard else None

    @classmethod
    def is_package(cls, fullname: str) -> bool:
        return False

    @classmethod
    def load_module(cls, fullname: str) -> Any:
        __import__(fullname)
        return sys.modules[fullname]

    @classmethod
    def create_module(cls, spec: ModuleSpec) -> Any:
        """Return a fresh copy of the module, and leave sys.modules as it was."""
        previous = cls.load_module(spec.name)
        package, _, last = spec.name.rpartition(".")
        del sys.modules[spec.name]
        try:
            return cls.load_module(spec.name)
        finally:
            sys.modules[spec.name] = previous
            if package:
                setattr(sys.modules[package], last, previous)

    @classmethod
    def exec_module(cls, module: Any) -> None:
        """create_module has run it."""


class FrozenImporter(BuiltinImporter):
    """Finds nothing: every standard module counts as built in."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> None:
        return None


def _file_spec(name: str, path: str, loader: Any = None) -> ModuleSpec:
    spec = ModuleSpec(name, loader or SourceFileLoader(name, path), origin=path)
    spec.has_location = True
    if hasattr(spec.loader, "is_package") and spec.loader.is_package(name):
        spec.submodule_search_locations = [os.path.dirname(path)]
    return spec


class FileFinder:
    """Finds modules in one directory. Each detail is a class of loaders and its suffixes."""

    def __init__(self, path: str, *loader_details: Any) -> None:
        self.path = os.path.abspath(path)
        self._loaders = [(suffix, loader) for loader, suffixes in loader_details for suffix in suffixes]

    def __repr__(self) -> str:
        return f"FileFinder({self.path!r})"

    def find_spec(self, fullname: str, target: Any = None) -> ModuleSpec | None:
        last = fullname.rpartition(".")[2]
        if not last or "/" in last:
            return None
        stem = os.path.join(self.path, last)
        is_directory = os.path.isdir(stem)
        for start in (stem + "/__init__", stem) if is_directory else (stem,):
            for suffix, loader in self._loaders:
                if os.path.isfile(file := start + suffix):
                    return _file_spec(fullname, file, loader(fullname, file))
        return _namespace_spec(fullname, [stem]) if is_directory else None

    def invalidate_caches(self) -> None:
        """Nothing is remembered."""

    @classmethod
    def path_hook(cls, *loader_details: Any) -> Any:
        def path_hook_for_FileFinder(path: str) -> FileFinder:
            if not os.path.isdir(path or "."):
                raise ImportError("only directories are supported", path=path)
            return cls(path, *loader_details)

        return path_hook_for_FileFinder


def _hook_for_archives(path: str) -> Any:
    file = os.path.abspath(path)
    while not os.path.exists(file):
        file = os.path.dirname(file)
    if not os.path.isfile(file):
        raise ImportError("not a Zip file", path=path)
    return __import__("zipimport").zipimporter(path)


def _namespace_spec(name: str, portions: list[str]) -> ModuleSpec:
    spec = ModuleSpec(name, None)
    spec.submodule_search_locations = portions
    return spec


def _finder_for(entry: str) -> Any:
    """Return the finder for an entry of sys.path, or None. A relative one follows the working directory."""
    finder = sys.path_importer_cache.get(entry)
    for hook in sys.path_hooks if finder is None else ():
        try:
            finder = hook(entry)
        except ImportError:
            continue
        if entry.startswith("/") or not isinstance(finder, FileFinder):
            sys.path_importer_cache[entry] = finder
        break
    return finder


class PathFinder:
    """Finds modules in the directories of sys.path, or of a package's __path__."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        portions = []
        for entry in sys.path if path is None else path:
            finder = _finder_for(entry) if isinstance(entry, str) else None
            if finder is not None and (spec := finder.find_spec(fullname, target)) is not None:
                if spec.loader is not None:
                    return spec
                portions += spec.submodule_search_locations
        return _namespace_spec(fullname, portions) if portions else None

    @staticmethod
    def invalidate_caches() -> None:
        for finder in sys.path_importer_cache.values():
            getattr(finder, "invalidate_caches", tuple)()

    @staticmethod
    def find_distributions(*args: Any, **kwargs: Any) -> Any:
        from importlib.metadata import MetadataPathFinder

        return MetadataPathFinder.find_distributions(*args, **kwargs)


def _find(name: str, path: Any, target: Any = None) -> Any:
    for finder in tuple(sys.meta_path):
        if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)) is not None:
            return spec
    return None


def _describe(module: Any, spec: Any) -> None:
    module.__spec__ = spec
    module.__loader__ = spec.loader
    module.__package__ = spec.parent
    if spec.submodule_search_locations is not None:
        module.__path__ = spec.submodule_search_locations
    if spec.has_location or type(spec.loader) is NamespaceLoader:
        module.__file__ = spec.origin


def _create(spec: Any) -> Any:
    if spec.loader is None and spec.submodule_search_locations is not None:
        spec.loader = NamespaceLoader()
    module = spec.loader.create_module(spec) if hasattr(spec.loader, "create_module") else None
    if module is None:
        module = type(sys)(spec.name)
    if getattr(module, "__spec__", None) is None:
        _describe(module, spec)
    return module


def _run(spec: Any) -> Any:
    if spec.loader is not None and not hasattr(spec.loader, "exec_module"):
        spec.loader.load_module(spec.name)
        return sys.modules[spec.name]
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
