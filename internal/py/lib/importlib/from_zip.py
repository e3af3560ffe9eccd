"""zipimport: imports the .py files in a zip archive that is on sys.path."""

import os
import zipfile
from importlib.machinery import ModuleSpec, _file_spec, _namespace_spec, _SourceLoader  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ZipImportError", "zipimporter"]

_zip_directory_cache: dict[str, Any] = {}


class ZipImportError(ImportError):
    """A path is not in a zip archive, or the archive lacks a module."""


class zipimporter(_SourceLoader):
    """Finds and loads the modules in an archive, or in a folder of one: archive.zip/folder."""

    def __init__(self, path: Any) -> None:
        self.archive = path = os.path.abspath(path)
        while not os.path.exists(self.archive):
            self.archive = os.path.dirname(self.archive)
        if not (os.path.isfile(self.archive) and zipfile.is_zipfile(self.archive)):
            raise ZipImportError("not a Zip file", path=path)
        self.prefix = (path[len(self.archive) :] + "/").lstrip("/")
        self.invalidate_caches()

    def __repr__(self) -> str:
        return f'<zipimporter object "{self.archive}/{self.prefix}">'

    def invalidate_caches(self) -> None:
        with zipfile.ZipFile(self.archive) as archive:
            self._files = _zip_directory_cache[self.archive] = dict.fromkeys(archive.namelist())

    def _get_files(self) -> Any:
        return self._files

    def _stem(self, fullname: str) -> str:
        return self.prefix + fullname.rpartition(".")[2]

    def get_filename(self, fullname: str) -> str:
        for ending in "/__init__.py", ".py":
            if (member := self._stem(fullname) + ending) in self._files:
                return f"{self.archive}/{member}"
        raise ZipImportError(f"can't find module {fullname!r}", name=fullname)

    def find_spec(self, fullname: str, target: Any = None) -> ModuleSpec | None:
        try:
            return _file_spec(fullname, self.get_filename(fullname), self)
        except ZipImportError:
            stem = self._stem(fullname)
            return _namespace_spec(fullname, [f"{self.archive}/{stem}"]) if stem + "/" in self._files else None

    def get_data(self, pathname: str) -> bytes:
        member = pathname.removeprefix(self.archive + "/")
        if member not in self._files:
            raise OSError(0, "", member)
        with zipfile.ZipFile(self.archive) as archive:
            return archive.read(member)

    def get_resource_reader(self, fullname: str) -> Any:
        from types import SimpleNamespace

        folder = self._stem(fullname) + "/" if self.is_package(fullname) else self.prefix
        return SimpleNamespace(files=lambda: zipfile.Path(self.archive, folder))
