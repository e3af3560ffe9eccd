"""Where a Python installation would keep its files, and how it was built. None of these folders exists."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """get_config_var get_config_vars get_path get_path_names get_paths get_platform get_python_version
get_scheme_names""".split()

_LIBRARY = "{base}/lib/python3.14"
_INSTALL_SCHEMES = dict.fromkeys(
    ("posix_prefix", "posix_user", "posix_home", "posix_venv", "venv"),
    dict(stdlib=_LIBRARY, platstdlib=_LIBRARY, purelib=_LIBRARY + "/site-packages", platlib=_LIBRARY + "/site-packages")
    | dict.fromkeys(("include", "platinclude"), "{base}/include/python3.14")
    | dict(scripts="{base}/bin", data="{base}"),
)
_variables: dict[str, Any] = dict(
    prefix="/usr", exec_prefix="/usr", base="/usr", platbase="/usr", userbase="/workspace/.local", platlibdir="lib",
    py_version="3.14.0", py_version_short="3.14", py_version_nodot="314", VERSION="3.14", abiflags="", ABIFLAGS="",
    EXE="", EXT_SUFFIX=".sandboa-314.so", SOABI="sandboa-314", SIZEOF_VOID_P=8, Py_DEBUG=0, Py_GIL_DISABLED=0,
    TZPATH="",
)  # fmt: skip


def get_config_vars(*args: str) -> Any:
    return list(map(_variables.get, args)) if args else _variables


def get_config_var(name: str) -> Any:
    return _variables.get(name)


def get_scheme_names() -> tuple[str, ...]:
    return tuple(sorted(_INSTALL_SCHEMES))


def get_default_scheme() -> str:
    return "posix_prefix"


def get_preferred_scheme(key: str) -> str:
    return "posix_" + key


def get_path_names() -> tuple[str, ...]:
    return tuple(name for name in _INSTALL_SCHEMES["venv"] if name != "platinclude")


def get_paths(scheme: str = "posix_prefix", vars: Any = None, expand: bool = True) -> dict[str, str]:
    base = (_variables | (vars or {}))["userbase" if scheme == "posix_user" else "base"]
    return {name: path.format(base=base) if expand else path for name, path in _INSTALL_SCHEMES[scheme].items()}


def get_path(name: str, scheme: str = "posix_prefix", vars: Any = None, expand: bool = True) -> str:
    return get_paths(scheme, vars, expand)[name]


def get_platform() -> str:
    return sys.platform


def get_python_version() -> str:
    return _variables["VERSION"]


def is_python_build(check_home: Any = None) -> bool:
    return False
