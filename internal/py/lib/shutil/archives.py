"""The archive functions of shutil. Zip is the only format."""

import os
import shutil
import zipfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "shutil"


def get_archive_formats() -> list[tuple[str, str]]:
    return [("zip", "ZIP file")]


def get_unpack_formats() -> list[tuple[str, list[str], str]]:
    return [("zip", [".zip"], "ZIP file")]


def _only_zip(error: Exception) -> Exception:
    error.add_note("This sandbox has only the 'zip' format.")
    return error


def make_archive(
    base_name: Any,
    format: str,
    root_dir: Any = None,
    base_dir: Any = None,
    verbose: bool = False,
    dry_run: bool = False,
    owner: Any = None,
    group: Any = None,
    logger: Any = None,
) -> str:
    """Put base_dir, which is relative to root_dir, into base_name.zip, and return that file's name."""
    if format != "zip":
        raise _only_zip(ValueError(f"unknown archive format {format!r}"))
    root = os.curdir if root_dir is None else root_dir
    os.scandir(root).close()
    filename = os.fspath(base_name) + ".zip"
    if not dry_run:
        os.makedirs(os.path.dirname(filename) or os.curdir, exist_ok=True)
        top = os.path.join(root, base_dir or os.curdir)
        with zipfile.ZipFile(filename, "w", zipfile.ZIP_DEFLATED) as archive:
            paths = [os.path.join(parent, name) for parent, folders, files in os.walk(top) for name in folders + files]
            for path in [top, *paths]:
                name = os.path.relpath(path, root)
                if name != os.curdir and (os.path.isdir(path) or os.path.isfile(path)):
                    if not os.path.samefile(path, filename):
                        archive.write(path, name)
    return filename if root_dir is None else os.path.abspath(filename)


def unpack_archive(filename: Any, extract_dir: Any = None, format: Any = None, *, filter: Any = None) -> None:
    """Extract a zip file."""
    filename = os.fspath(filename)
    if format not in (None, "zip"):
        raise _only_zip(ValueError(f"Unknown unpack format '{format}'"))
    if format is None and not filename.endswith(".zip"):
        raise _only_zip(shutil.ReadError(f"Unknown archive format '{filename}'"))
    if not zipfile.is_zipfile(filename):
        raise shutil.ReadError(f"{filename} is not a zip file")
    with zipfile.ZipFile(filename) as archive:
        archive.extractall(extract_dir, [n for n in archive.namelist() if n[:1] != "/" and ".." not in n.split("/")])
