"""The archive functions of shutil."""

import os
import shutil

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__name__ = "shutil"


def _make_zip(base_name: str, base_dir: str, root_dir: Any = None, dry_run: bool = False, **ignored: Any) -> str:
    import zipfile

    filename, root = base_name + ".zip", os.curdir if root_dir is None else root_dir
    if not dry_run:
        os.makedirs(os.path.dirname(filename) or os.curdir, exist_ok=True)
        top = os.path.join(root, base_dir)
        with zipfile.ZipFile(filename, "w", zipfile.ZIP_DEFLATED) as archive:
            paths = [os.path.join(parent, name) for parent, folders, files in os.walk(top) for name in folders + files]
            for path in [top, *paths]:
                name = os.path.relpath(path, root)
                if name != os.curdir and (os.path.isdir(path) or os.path.isfile(path)):
                    if not os.path.samefile(path, filename):
                        archive.write(path, name)
    return filename


def _make_tar(
    base_name: str, base_dir: str, compress: str, root_dir: Any = None, dry_run: bool = False, **ignored: Any
) -> str:
    import tarfile

    filename = f"{base_name}.tar.{compress}".removesuffix(".")
    if not dry_run:
        os.makedirs(os.path.dirname(filename) or os.curdir, exist_ok=True)
        with tarfile.open(filename, "w:" + compress) as archive:  # type: ignore[call-overload]
            archive.add(base_dir if root_dir is None else os.path.join(root_dir, base_dir), base_dir)
    return filename


def _unpack_zip(filename: str, extract_dir: Any) -> None:
    import zipfile

    if not zipfile.is_zipfile(filename):
        raise shutil.ReadError(f"{filename} is not a zip file")
    with zipfile.ZipFile(filename) as archive:
        archive.extractall(extract_dir, [n for n in archive.namelist() if n[:1] != "/" and ".." not in n.split("/")])


def _unpack_tar(filename: str, extract_dir: Any, *, filter: Any = None) -> None:
    import tarfile

    try:
        archive = tarfile.open(filename)
    except tarfile.TarError:
        raise shutil.ReadError(f"{filename} is not a compressed or uncompressed tar file") from None
    with archive:
        archive.extractall(extract_dir, filter=filter)


# By format: the function, its further arguments and a description. An unpacker has its extensions first.
_packers: dict[str, tuple[Callable[..., str], Any, str]] = {
    "bztar": (_make_tar, [("compress", "bz2")], "bzip2'ed tar-file"),
    "gztar": (_make_tar, [("compress", "gz")], "gzip'ed tar-file"),
    "tar": (_make_tar, [("compress", "")], "uncompressed tar file"),
    "xztar": (_make_tar, [("compress", "xz")], "xz'ed tar-file"),
    "zip": (_make_zip, [], "ZIP file"),
}
_unpackers: dict[str, tuple[list[str], Callable[..., None], Any, str]] = {
    "bztar": ([".tar.bz2", ".tbz2"], _unpack_tar, [], "bzip2'ed tar-file"),
    "gztar": ([".tar.gz", ".tgz"], _unpack_tar, [], "gzip'ed tar-file"),
    "tar": ([".tar"], _unpack_tar, [], "uncompressed tar file"),
    "xztar": ([".tar.xz", ".txz"], _unpack_tar, [], "xz'ed tar-file"),
    "zip": ([".zip"], _unpack_zip, [], "ZIP file"),
}


def get_archive_formats() -> list[tuple[str, str]]:
    return sorted((name, description) for name, (_, _, description) in _packers.items())


def get_unpack_formats() -> list[tuple[str, list[str], str]]:
    return sorted((name, extensions, description) for name, (extensions, _, _, description) in _unpackers.items())


def register_archive_format(name: str, function: Any, extra_args: Any = None, description: str = "") -> None:
    if not callable(function):
        raise TypeError(f"The {function} object is not callable")
    _packers[name] = function, dict(extra_args or ()), description


def unregister_archive_format(name: str) -> None:
    del _packers[name]


def register_unpack_format(
    name: str, extensions: list[str], function: Any, extra_args: Any = None, description: str = ""
) -> None:
    for other, (taken, *_) in _unpackers.items():
        for extension in extensions:
            if extension in taken:
                raise shutil.RegistryError(f'{extension} is already registered for "{other}"')
    if not callable(function):
        raise TypeError("The registered function must be a callable")
    _unpackers[name] = extensions, function, dict(extra_args or ()), description


def unregister_unpack_format(name: str) -> None:
    del _unpackers[name]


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
    """Put base_dir, which is relative to root_dir, into base_name with the format's extension, and return that name."""
    if format not in _packers:
        raise ValueError(f"unknown archive format {format!r}")
    pack, extra, _ = _packers[format]
    options = {"dry_run": dry_run, "logger": logger, "owner": owner, "group": group, **dict(extra)}
    base_name, base_dir = os.fspath(base_name), os.fspath(base_dir or os.curdir)
    if root_dir is None:
        return pack(base_name, base_dir, **options)
    os.scandir(root_dir).close()
    if pack in (_make_tar, _make_zip) or getattr(pack, "supports_root_dir", False):
        return pack(os.path.abspath(base_name), base_dir, root_dir=root_dir, **options)
    base_name, directory = os.path.abspath(base_name), os.getcwd()
    os.chdir(root_dir)
    try:
        return pack(base_name, base_dir, **options)
    finally:
        os.chdir(directory)


def unpack_archive(filename: Any, extract_dir: Any = None, format: Any = None, *, filter: Any = None) -> None:
    """Extract an archive. Unless a format is given, its extension says what it is."""
    filename = os.fspath(filename)
    if format is None:
        format = next((name for name, row in _unpackers.items() if filename.endswith(tuple(row[0]))), None)
        if format is None:
            raise shutil.ReadError(f"Unknown archive format '{filename}'")
    if format not in _unpackers:
        raise ValueError(f"Unknown unpack format '{format}'")
    _, unpack, extra, _ = _unpackers[format]
    options = dict(extra) if filter is None else dict(extra, filter=filter)
    unpack(filename, os.getcwd() if extract_dir is None else os.fspath(extract_dir), **options)
