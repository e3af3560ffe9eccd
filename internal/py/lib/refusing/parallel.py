"""The names of multiprocessing. There is only the main process."""

import sys
from threading import BoundedSemaphore, Condition, Event, Lock, RLock, Semaphore  # noqa: F401
from types import SimpleNamespace

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ProcessError(Exception):
    """The base of this module's errors."""


_refusal.errors(globals(), ProcessError, "AuthenticationError BufferTooShort TimeoutError")
_refusal.classes(globals(), _refusal.PARALLEL, "Process Pool Queue JoinableQueue:Queue SimpleQueue")
_refusal.functions(globals(), _refusal.PARALLEL, "Array Barrier Manager Pipe RawArray RawValue Value")

_main = SimpleNamespace(name="MainProcess", pid=1, ident=1, daemon=False, exitcode=None, is_alive=lambda: True)


def cpu_count() -> int:
    return 1


def current_process() -> Any:
    return _main


def parent_process() -> None:
    return None


def active_children() -> list[Any]:
    return []


def freeze_support() -> None:
    """There is no frozen program to support."""


def get_context(method: str | None = None) -> Any:
    return sys.modules[__name__]


def get_all_start_methods() -> list[str]:
    return ["spawn"]


def get_start_method(allow_none: bool = False) -> str:
    return "spawn"


def set_start_method(method: str | None, force: bool = False) -> None:
    """No method can start a process, so the choice changes nothing."""
