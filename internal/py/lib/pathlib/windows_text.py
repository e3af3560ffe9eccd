"""ntpath: the paths of Windows, as text."""

import os
from os.path import commonprefix, exists, expanduser, expandvars, getmtime, getsize, isdir, isfile, islink, lexists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["commonprefix", "exists", "expanduser", "expandvars", "getmtime", "getsize", "isdir", "isfile", "islink"]
__all__ += ["lexists"]
__all__ += """abspath altsep basename commonpath curdir devnull dirname extsep isabs join normcase normpath pardir
pathsep relpath sep split splitdrive splitext splitroot""".split()

sep, altsep, extsep, pathsep, curdir, pardir, devnull = "\\", "/", ".", ";", ".", "..", "nul"


def _also_bytes(function: Any) -> Any:
    def convert(first: Any, *rest: Any, **named: Any) -> Any:
        result = function(*map(os.fsdecode, (first, *rest)), **named)
        if isinstance(os.fspath(first), str) or isinstance(result, bool):
            return result
        return tuple(map(os.fsencode, result)) if isinstance(result, tuple) else os.fsencode(result)

    convert.__name__ = convert.__qualname__ = function.__name__
    return convert


@_also_bytes
def normcase(s: str) -> str:
    return s.replace("/", sep).lower()


@_also_bytes
def splitroot(p: str) -> tuple[str, str, str]:
    plain, end = p.replace("/", sep), 0
    if plain.startswith(sep * 2):
        end = len(sep.join(plain.split(sep)[: 6 if plain.upper().startswith("\\\\?\\UNC\\") else 4]))
    elif plain[1:2] == ":" and plain[0] != sep:
        end = 2
    start = end + plain.startswith(sep, end)
    return p[:end], p[end:start], p[start:]


def splitdrive(p: Any) -> tuple[Any, Any]:
    drive, root, rest = splitroot(p)
    return drive, root + rest


@_also_bytes
def isabs(s: str) -> bool:
    return normcase(s).startswith(sep * 2) or normcase(s)[1:3] == ":\\"


@_also_bytes
def join(*paths: str) -> str:
    drive = root = rest = ""
    for new_drive, new_root, new_rest in map(splitroot, paths):
        if new_root or new_drive and new_drive.lower() != drive.lower():
            root, rest = new_root, ""
        drive = new_drive or drive
        rest += sep * (rest[-1:] not in "\\/") + new_rest
    return drive + (root or sep * bool(rest and drive[-1:] not in ":\\/")) + rest


@_also_bytes
def split(p: str) -> tuple[str, str]:
    drive, root, rest = splitroot(p)
    start = rest.replace("/", sep).rfind(sep) + 1
    return drive + root + rest[:start].rstrip("\\/"), rest[start:]


def dirname(p: Any) -> Any:
    return split(p)[0]


def basename(p: Any) -> Any:
    return split(p)[1]


@_also_bytes
def splitext(p: str) -> tuple[str, str]:
    extension = os.path.splitext(p.replace(sep, "/"))[1]
    return p.removesuffix(extension), extension


@_also_bytes
def normpath(path: str) -> str:
    drive, root, rest = splitroot(path.replace("/", sep))
    rest = os.path.normpath(("/" if root else "./") + rest.replace(sep, "/").lstrip("/")).lstrip("/")
    return drive + root + ("" if rest == "." else rest.replace("/", sep)) or "."


@_also_bytes
def abspath(path: str) -> str:
    return normpath(join(os.getcwd(), path))


def _names(path: str) -> list[str]:
    return [name for name in splitroot(path)[2].replace("/", sep).split(sep) if name not in ("", ".")]


def _shared(paths: Any) -> int:
    return len(commonprefix([_names(path.lower()) for path in paths]))


@_also_bytes
def relpath(path: str, start: str = ".") -> str:
    path, start = abspath(path), abspath(start)
    if splitroot(path)[0].lower() != splitroot(start)[0].lower():
        raise ValueError(f"path is on mount {splitroot(path)[0]!r}, start on mount {splitroot(start)[0]!r}")
    shared = _shared((path, start))
    return sep.join([".."] * (len(_names(start)) - shared) + _names(path)[shared:]) or "."


@_also_bytes
def _common(*paths: str) -> str:
    anchors = [splitroot(normcase(path))[:2] for path in paths]
    if len({drive for drive, _ in anchors}) > 1:
        raise ValueError("Paths don't have the same drive")
    if len(set(anchors)) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    return "".join(splitroot(paths[0].replace("/", sep))[:2]) + sep.join(_names(paths[0])[: _shared(paths)])


def commonpath(paths: Any) -> Any:
    if not (paths := tuple(paths)):
        raise ValueError("commonpath() arg is an empty iterable")
    return _common(*paths)
