"""The user's name, and a password from standard input."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["getpass", "getuser", "GetPassWarning"]


class GetPassWarning(UserWarning):
    """A password may be shown as it is typed."""


def getuser() -> str:
    return next(filter(None, map(os.environ.get, ("LOGNAME", "USER", "LNAME", "USERNAME"))), os.getlogin())


def getpass(prompt: str = "Password: ", stream: Any = None, *, echo_char: str | None = None) -> str:
    print(prompt, end="", file=stream or sys.stderr)
    return input()
