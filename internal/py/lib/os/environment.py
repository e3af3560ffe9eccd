"""The parts of os that need abstract classes. The environment starts empty and belongs to the session."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, MutableMapping
from types import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "os"

supports_fd: set[Any] = {os.stat, os.truncate}
supports_dir_fd: set[Any] = set()
supports_effective_ids: set[Any] = set()
supports_follow_symlinks: set[Any] = {os.stat, os.access}


class PathLike(ABC):
    """Anything with a __fspath__ method."""

    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    @abstractmethod
    def __fspath__(self) -> Any:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return cls is PathLike and getattr(other, "__fspath__", None) is not None or NotImplemented


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"str expected, not {type(value).__name__}")
    return value


class _Environ(MutableMapping):
    def __init__(self) -> None:
        self._variables: dict[str, str] = {}

    def __getitem__(self, key: str) -> str:
        return self._variables[_text(key)]

    def __setitem__(self, key: str, value: str) -> None:
        putenv(_text(key), _text(value))
        self._variables[key] = value

    def __delitem__(self, key: str) -> None:
        del self._variables[_text(key)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        return f"environ({self._variables!r})"

    def __or__(self, other: Any) -> Any:
        return {**self, **other} if hasattr(other, "keys") else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return {**other, **self} if hasattr(other, "keys") else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def copy(self) -> dict[str, str]:
        return self._variables.copy()


environ = _Environ()


def getenv(key: str, default: Any = None) -> Any:
    """Return a variable of os.environ, or default."""
    return os.environ.get(key, default)


def putenv(name: Any, value: Any, /) -> None:
    """Check a variable for child processes, of which there are none."""
    if b"\0" in os.fsencode(name) + os.fsencode(value):
        raise ValueError("embedded null byte")
    if b"=" in os.fsencode(name):
        raise ValueError("illegal environment variable name")


def unsetenv(name: Any, /) -> None:
    """Check the name of a variable for child processes, of which there are none."""
    putenv(name, "")


def get_exec_path(env: Any = None) -> list[str]:
    """Return the directories in PATH."""
    return (os.environ if env is None else env).get("PATH", os.defpath).split(os.pathsep)


def register_at_fork(*, before: Any = None, after_in_child: Any = None, after_in_parent: Any = None) -> None:
    """Accept functions for a fork, which never happens."""
    if before is after_in_child is after_in_parent is None:
        raise TypeError("At least one argument is required.")
