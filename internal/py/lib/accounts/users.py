"""The sandbox's one user."""

import os as _os
from collections import namedtuple as _namedtuple

struct_passwd = _namedtuple("struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")


def getpwall() -> list[struct_passwd]:
    return [struct_passwd(_os.getlogin(), "x", _os.getuid(), _os.getgid(), "", "/workspace", "")]


def getpwuid(uid: int, /) -> struct_passwd:
    if uid != _os.getuid():
        raise KeyError(f"getpwuid(): uid not found: {uid}")
    return getpwall()[0]


def getpwnam(name: str, /) -> struct_passwd:
    if name != _os.getlogin():
        raise KeyError(f"getpwnam(): name not found: {name!r}")
    return getpwall()[0]
