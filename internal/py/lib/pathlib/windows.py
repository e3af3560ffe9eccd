"""Windows paths, as text."""

from pathlib import Path, PurePath, UnsupportedOperation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "pathlib"

_DEVICES = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"} | {p + n for p in ("COM", "LPT") for n in "123456789¹²³"}


def _split_root(text: str) -> tuple[str, str, str]:
    if text.startswith("\\\\"):
        # The drive is \\server\share, \\?\C: or \\?\UNC\server\share.
        size = 6 if text.upper().startswith("\\\\?\\UNC\\") else 4
        pieces = text.split("\\", size)
        is_share = len(pieces) >= size and pieces[size - 1] != "" and (size == 6 or pieces[2] not in ("?", "."))
        return "\\".join(pieces[:size]), "\\" * (is_share or len(pieces) > size), "".join(pieces[size:])
    drive = text[:2] if text[1:2] == ":" and text[0] != "\\" else ""
    rest = text[len(drive) :]
    return drive, "\\" * rest.startswith("\\"), rest.lstrip("\\") if drive else rest.lstrip("\\").removeprefix(".\\")


def _join(*segments: str) -> str:
    drive = root = ""
    names: list[str] = []
    for segment in segments:
        new_drive, new_root, rest = _split_root(segment.replace("/", "\\"))
        if new_root or new_drive and new_drive.lower() != drive.lower():
            root, names = new_root, []
        drive = new_drive or drive
        names += [name for name in rest.split("\\") if name not in ("", ".")]
    rest = "\\".join(names)
    # A first name that looks like a drive must not be read as one.
    return (drive + root or ".\\" * (rest[1:2] == ":")) + rest


class _Parser:
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return __import__("ntpath")


class PureWindowsPath(PurePath):
    """A pure path with drives and backslashes, compared without case."""

    __slots__ = ()
    parser = _Parser()
    _separator = "\\"
    _join = staticmethod(_join)
    _fold = staticmethod(str.lower)
    _split_root = staticmethod(_split_root)

    @property
    def name(self) -> str:
        return _split_root(self._text)[2].rpartition("\\")[2]  # type: ignore[attr-defined]

    def is_absolute(self) -> bool:
        return bool(self.drive and self.root) or self.drive.startswith("\\\\")

    def is_reserved(self) -> bool:
        return any(
            name.endswith((".", " "))
            and name != ".."
            or any(c in '*?"<>:|' or c < " " for c in name)
            or name.partition(".")[0].rstrip(" ").upper() in _DEVICES
            for name in self._names()  # type: ignore[attr-defined]
        )


class WindowsPath(Path, PureWindowsPath):
    """The paths of a Windows system, which a sandbox never is."""

    __slots__ = ()

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        raise UnsupportedOperation(f"cannot instantiate {cls.__name__!r} on your system")
