"""_imp, through which packages ask about compiled and frozen modules. There are none."""

import sys

check_hash_based_pycs = "default"


def extension_suffixes() -> list[str]:
    return []


def is_builtin(name: str, /) -> int:
    return int(name in sys.builtin_module_names)


def is_frozen(name: str, /) -> bool:
    return False


def lock_held() -> bool:
    return False


def acquire_lock() -> None:
    """Imports take no lock."""


release_lock = acquire_lock
