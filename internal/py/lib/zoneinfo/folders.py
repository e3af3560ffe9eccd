"""The folders of TZPATH, which come before the built-in zones."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def reset_tzpath(to: Any = None) -> None:
    if isinstance(to, (str, bytes)):
        raise TypeError(f"tzpaths must be a list or tuple, not {type(to)}: {to!r}")
    folders = tuple(map(os.fspath, to or ()))
    if relative := [folder for folder in folders if not os.path.isabs(folder)]:
        raise ValueError(
            "Paths should be absolute but found the following relative paths:\n    " + "\n    ".join(relative)
        )
    vars(sys.modules["zoneinfo"])["TZPATH"] = folders


def find(key: str) -> Any:
    """Return the content of a zone's file as a stream, or None."""
    from io import BytesIO

    for folder in sys.modules["zoneinfo"].TZPATH:
        if os.path.isfile(path := os.path.join(folder, key)):
            with open(path, "rb") as file:
                return BytesIO(file.read())
    return None
