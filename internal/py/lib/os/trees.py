"""The functions of os that work on whole trees."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "os"


def walk(top: Any, topdown: bool = True, onerror: Any = None, followlinks: bool = False) -> Iterator[Any]:
    """Yield (directory, subdirectory names, file names) for every directory under top."""
    return _walk(top, topdown, onerror, followlinks, links_are_files=False)


def _walk(top: Any, topdown: bool, onerror: Any, followlinks: bool, links_are_files: bool) -> Iterator[Any]:
    # Each level has the directories still to visit, and what to yield once they are done.
    levels: list[tuple[Iterator[Any], Any]] = [(iter([os.fspath(top)]), None)]
    while levels:
        directory = next(levels[-1][0], None)
        if directory is None:
            if finished := levels.pop()[1]:
                yield finished
            continue
        try:
            entries = os.scandir(directory)
        except OSError as error:
            if onerror is not None:
                onerror(error)
            continue
        folders: list[Any] = []
        files: list[Any] = []
        for entry in entries:
            (folders if entry.is_dir(follow_symlinks=not links_are_files) else files).append(entry.name)
        if topdown:
            yield directory, folders, files
        children = [os.path.join(directory, name) for name in folders]
        if not followlinks:
            children = [child for child in children if not os.path.islink(child)]
        levels.append((iter(children), None if topdown else (directory, folders, files)))


def _lineage(name: Any) -> Iterator[Any]:
    """Yield the directories above a path, nearest first."""
    parent, last = os.path.split(name)
    if not last:
        parent = os.path.dirname(parent)
    while os.path.basename(parent):
        yield parent
        parent = os.path.dirname(parent)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    """Make a directory and any that are missing above it."""
    missing = []
    for parent in _lineage(name):
        if os.path.exists(parent):
            break
        missing.append(parent)
    for parent in reversed(missing):
        if not os.path.exists(parent):
            os.mkdir(parent)
    try:
        os.mkdir(name, mode)
    except OSError:
        if not (exist_ok and os.path.isdir(name)):
            raise


def removedirs(name: Any) -> None:
    """Remove a directory, and then those above it that are empty."""
    os.rmdir(name)
    _prune_above(name)


def _prune_above(name: Any) -> None:
    try:
        for parent in _lineage(name):
            os.rmdir(parent)
    except OSError:
        pass


def renames(old: Any, new: Any) -> None:
    """Rename, making the directories that new needs and removing those that old leaves empty."""
    if parent := os.path.dirname(new):
        makedirs(parent, exist_ok=True)
    os.rename(old, new)
    _prune_above(old)


def fdopen(fd: int, mode: str = "r", buffering: int = -1, encoding: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Return a file object for a descriptor."""
    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return open(fd, mode, buffering, encoding, *args, **kwargs)
