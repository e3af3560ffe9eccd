"""The abstract bases of finders and loaders."""

from abc import ABC, abstractmethod
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """Loader MetaPathFinder PathEntryFinder ResourceLoader InspectLoader ExecutionLoader FileLoader
SourceLoader""".split()

_machinery: Any = import_module("importlib.machinery")


class _Finder(ABC):  # noqa: B024
    def invalidate_caches(self) -> None:  # noqa: B027
        """Forget what is known about files, if anything."""


class MetaPathFinder(_Finder):
    """An entry of sys.meta_path."""


class PathEntryFinder(_Finder):
    """A finder for one entry of sys.path."""


class Loader(ABC):  # noqa: B024
    """Makes and runs modules."""

    def create_module(self, spec: Any) -> Any:
        return None

    def load_module(self, fullname: str) -> Any:
        from importlib.util import spec_from_loader

        if not hasattr(self, "exec_module"):
            raise ImportError
        return _machinery._run(spec_from_loader(fullname, self))


class ResourceLoader(Loader):
    """A loader that can read files."""

    @abstractmethod
    def get_data(self, path: str) -> bytes:
        raise OSError


class InspectLoader(Loader):
    """A loader that can show a module's source."""

    def is_package(self, fullname: str) -> bool:
        raise ImportError

    @abstractmethod
    def get_source(self, fullname: str) -> str | None:
        raise ImportError

    @staticmethod
    def source_to_code(data: Any, path: str = "<string>") -> Any:
        return compile(data, path, "exec", dont_inherit=True)

    def get_code(self, fullname: str) -> Any:
        text = self.get_source(fullname)
        return None if text is None else self.source_to_code(text, self._origin(fullname))

    def _origin(self, fullname: str) -> str:
        return "<string>"

    def exec_module(self, module: Any) -> None:
        code = self.get_code(module.__name__)
        if code is None:
            raise ImportError(f"cannot load module {module.__name__!r} when get_code() returns None")
        exec(code, vars(module))


class ExecutionLoader(InspectLoader):
    """A loader whose modules have file names."""

    @abstractmethod
    def get_filename(self, fullname: str) -> str:
        raise ImportError

    def _origin(self, fullname: str) -> str:
        try:
            return self.get_filename(fullname)
        except ImportError:
            return "<string>"


class FileLoader(_machinery._FileLoader, ResourceLoader, ExecutionLoader):
    """A loader of one file."""


class SourceLoader(_machinery._SourceLoader, ResourceLoader, ExecutionLoader):
    """A loader of source that needs only get_data and get_filename."""


MetaPathFinder.register(_machinery.BuiltinImporter)
MetaPathFinder.register(_machinery.PathFinder)
PathEntryFinder.register(_machinery.FileFinder)
InspectLoader.register(_machinery.BuiltinImporter)
InspectLoader.register(_machinery.NamespaceLoader)
FileLoader.register(_machinery.SourceFileLoader)
SourceLoader.register(_machinery.SourceFileLoader)
