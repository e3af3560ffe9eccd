"""The sandbox's one group."""

import os as _os
from collections import namedtuple as _namedtuple

struct_group = _namedtuple("struct_group", "gr_name gr_passwd gr_gid gr_mem")


def getgrall() -> list[struct_group]:
    return [struct_group(_os.getlogin(), "x", _os.getgid(), [])]


def getgrgid(id: int) -> struct_group:
    if id != _os.getgid():
        raise KeyError(f"getgrgid(): gid not found: {id}")
    return getgrall()[0]


def getgrnam(name: str) -> struct_group:
    if name != _os.getlogin():
        raise KeyError(f"getgrnam(): name not found: {name!r}")
    return getgrall()[0]
