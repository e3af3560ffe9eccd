"""Facts about the sandbox, the same on every host. What it does not tell is ''."""

import sys
from collections import namedtuple as _namedtuple

uname_result = _namedtuple("uname_result", "system node release version machine processor")


def uname() -> uname_result:
    return uname_result(system(), node(), release(), version(), machine(), processor())


def system() -> str:
    return "Linux"


def node() -> str:
    return "sandboa"


def release() -> str:
    return ""


version = machine = processor = python_branch = python_revision = release


def platform(aliased: bool = False, terse: bool = False) -> str:
    return f"{system()}-{node()}"


def architecture(executable: str = "", bits: str = "", linkage: str = "") -> tuple[str, str]:
    return "64bit", linkage


def libc_ver(executable: str | None = None, lib: str = "", version: str = "", chunksize: int = 0) -> tuple[str, str]:
    return lib, version


def python_implementation() -> str:
    return sys.implementation.name


def python_compiler() -> str:
    return "Go"


def python_build() -> tuple[str, str]:
    return "", ""


def python_version_tuple() -> tuple[str, ...]:
    return tuple(map(str, sys.version_info[:3]))


def python_version() -> str:
    return ".".join(python_version_tuple())


def mac_ver(release: str = "", versioninfo: tuple[str, ...] = ("", "", ""), machine: str = "") -> tuple[object, ...]:
    return release, versioninfo, machine


def win32_ver(release: str = "", version: str = "", csd: str = "", ptype: str = "") -> tuple[str, ...]:
    return release, version, csd, ptype


def system_alias(system: str, release: str, version: str) -> tuple[str, ...]:
    return system, release, version


def freedesktop_os_release() -> dict[str, str]:
    raise FileNotFoundError(2, "Unable to read files /etc/os-release, /usr/lib/os-release")
