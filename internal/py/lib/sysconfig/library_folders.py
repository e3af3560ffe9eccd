"""The folders of installed libraries."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PREFIXES: list[str] = []
ENABLE_USER_SITE = False
USER_BASE = "/workspace/.local"
USER_SITE = USER_BASE + "/lib/python3.14/site-packages"


def getsitepackages(prefixes: Any = None) -> list[str]:
    return [entry for entry in sys.path if entry.startswith("/site-packages/")]


def getuserbase() -> str:
    return USER_BASE


def getusersitepackages() -> str:
    return USER_SITE


def addsitedir(sitedir: Any, known_paths: Any = None) -> None:
    """Add a folder to sys.path, and do what its .pth files say."""
    sitedir = os.path.abspath(sitedir)
    sys.path += [sitedir] * (sitedir not in sys.path)
    for name in os.listdir(sitedir) if os.path.isdir(sitedir) else ():
        if name.endswith(".pth") and not name.startswith("."):
            with open(os.path.join(sitedir, name), encoding="utf-8-sig") as file:
                lines = [line.rstrip() for line in file if line.strip() and not line.startswith("#")]
            for line in lines:
                if line.startswith(("import ", "import\t")):
                    exec(line)
                elif os.path.exists(path := os.path.abspath(os.path.join(sitedir, line))) and path not in sys.path:
                    sys.path.append(path)
