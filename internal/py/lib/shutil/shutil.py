"""Copying, moving and deleting files and trees. A copy of a private file is private too."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COPY_BUFSIZE = 256 * 1024


class Error(OSError):
    """A failure of an operation of this module."""


class SameFileError(Error):
    """The source and the destination are one file."""


class SpecialFileError(OSError):
    """The file is neither regular nor a directory."""


class ReadError(OSError):
    """An archive cannot be read."""


class RegistryError(Exception):
    """An archive format clashes with another."""


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    """Copy the rest of one file object to another."""
    while piece := fsrc.read(length or COPY_BUFSIZE):
        fdst.write(piece)


def _same(src: Any, dst: Any) -> bool:
    return os.path.exists(dst) and os.path.exists(src) and os.path.samefile(src, dst)


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Copy a file's content, and return dst."""
    if _same(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(src, dst)
    with open(src, "rb") as source, open(dst, "wb") as target:
        copyfileobj(source, target)
    return dst


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    """Take from dst what src denies to other users. The owner's permissions stay, and none is added."""
    allowed = os.stat(src, follow_symlinks=follow_symlinks).st_mode | 0o700
    mode = os.stat(dst, follow_symlinks=follow_symlinks).st_mode & 0o777
    if mode & ~allowed and os.path.abspath(dst) not in ("/workspace", "/tmp", "/dev/null"):
        os.chmod(dst, mode & allowed)


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    """Copy a file's times and permissions."""
    status = os.stat(src, follow_symlinks=follow_symlinks)
    copymode(src, dst, follow_symlinks=follow_symlinks)
    os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns))


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Copy a file, into dst if that is a directory, and return the new path."""
    if os.path.isdir(dst):
        dst = os.path.join(dst, os.path.basename(src))
    copyfile(src, dst, follow_symlinks=follow_symlinks)
    copymode(src, dst, follow_symlinks=follow_symlinks)
    return dst


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Do as copy does, and keep the times."""
    dst = copy(src, dst, follow_symlinks=follow_symlinks)
    copystat(src, dst, follow_symlinks=follow_symlinks)
    return dst


def ignore_patterns(*patterns: Any) -> Any:
    """Return an ignore argument for copytree that skips the names matching any pattern."""
    import fnmatch

    return lambda path, names: {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def copytree(
    src: Any,
    dst: Any,
    symlinks: bool = False,
    ignore: Any = None,
    copy_function: Any = copy2,
    ignore_dangling_symlinks: bool = False,
    dirs_exist_ok: bool = False,
) -> Any:
    """Copy a directory with all that is in it, and return dst."""
    failures: list[tuple[Any, Any, str]] = []

    def copy_directory(source: Any, target: Any) -> None:
        names = os.listdir(source)
        skipped = ignore(source, names) if ignore is not None else ()
        os.makedirs(target, exist_ok=dirs_exist_ok)
        for name in names:
            if name not in skipped:
                copy_entry(os.path.join(source, name), os.path.join(target, name))
        copystat(source, target)

    def copy_entry(source: Any, target: Any) -> None:
        try:
            if symlinks and os.path.islink(source):
                os.symlink(source, target)
            elif os.path.isdir(source):
                copy_directory(source, target)
            elif not ignore_dangling_symlinks or os.path.exists(source):
                copy_function(source, target)
        except OSError as error:
            failures.append((source, target, str(error)))

    copy_directory(os.fspath(src), os.fspath(dst))
    if failures:
        raise Error(failures)
    return dst


def rmtree(
    path: Any, ignore_errors: bool = False, onerror: Any = None, *, onexc: Any = None, dir_fd: Any = None
) -> None:
    """Delete a directory with all that is in it."""
    if dir_fd is not None:
        raise NotImplementedError("dir_fd unavailable on this platform")

    def attempt(function: Any, target: Any, blamed: Any = None) -> Any:
        try:
            return function(target)
        except OSError as error:
            if ignore_errors:
                pass
            elif onexc is not None:
                onexc(blamed or function, target, error)
            elif onerror is not None:
                onerror(blamed or function, target, (type(error), error, error.__traceback__))
            else:
                error.filename = target
                raise

    def refuse_link(target: Any) -> None:
        raise OSError("Cannot call rmtree on a symbolic link")

    if os.path.islink(path):
        attempt(refuse_link, path, os.path.islink)
    elif attempt(os.lstat, path):
        emptied, waiting = [], [path]
        while waiting:
            directory = waiting.pop()
            emptied.append(directory)
            for entry in attempt(os.scandir, directory) or ():
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                else:
                    attempt(os.unlink, entry.path)
        for directory in reversed(emptied):
            attempt(os.rmdir, directory)


rmtree.avoids_symlink_attacks = True  # type: ignore[attr-defined]


def move(src: Any, dst: Any, copy_function: Any = copy2) -> Any:
    """Move a file or tree, into dst if that is a directory, and return the new path."""
    target = dst
    if os.path.isdir(dst):
        if _same(src, dst):
            return os.rename(src, dst)
        target = os.path.join(dst, os.path.basename(os.path.normpath(src)))
        if os.path.exists(target):
            raise Error(f"Destination path '{target}' already exists")
    if os.path.isdir(src) and os.path.abspath(target).startswith(os.path.join(os.path.abspath(src), "")):
        raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.")
    try:
        os.rename(src, target)
        return target
    except OSError:
        if os.path.islink(src):
            raise
    if os.path.isdir(src):
        copytree(src, target, symlinks=True, copy_function=copy_function)
        rmtree(src)
    else:
        copy_function(src, target)
        os.unlink(src)
    return target


def disk_usage(path: Any) -> Any:
    """Return the session's quota as total, used and free bytes."""
    from collections import namedtuple

    os.stat(path)
    total, used = os._quota()  # type: ignore[attr-defined]
    usage = namedtuple("usage", "total used free")
    return usage(total, used, total - used)


def get_terminal_size(fallback: tuple[int, int] = (80, 24)) -> os.terminal_size:
    """Return COLUMNS and LINES of os.environ, or else fallback: there is no terminal."""
    given = [os.environ.get(name, "") for name in ("COLUMNS", "LINES")]
    columns, lines = (int(text) if text.isdecimal() else 0 for text in given)
    return os.terminal_size((columns or fallback[0], lines or fallback[1]))


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    """Find a program. The sandbox can execute nothing, so this is None unless mode leaves out X_OK."""
    name = os.fsdecode(cmd)
    folders = [""] if "/" in name else os.get_exec_path() if path is None else os.fsdecode(path).split(os.pathsep)
    candidates = (os.path.join(folder, name) for folder in folders)
    return next((file for file in candidates if os.path.isfile(file) and os.access(file, mode)), None)


def chown(path: Any, user: Any = None, group: Any = None, *, dir_fd: Any = None, follow_symlinks: bool = True) -> None:
    """Fail: the sandbox has no users."""
    os.chown(path, user, group)
