"""The switch for tracebacks after a crash. No script can crash this interpreter, so it is only remembered."""

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_enabled = False
_refusal.functions(globals(), _refusal.DEBUGGING, "dump_traceback dump_traceback_later register")


def enable(file: Any = None, all_threads: bool = True, c_stack: bool = True) -> None:
    global _enabled
    _enabled = True


def disable() -> bool:
    global _enabled
    was, _enabled = _enabled, False
    return was


def is_enabled() -> bool:
    return _enabled


def cancel_dump_traceback_later() -> None:
    """None can be due."""
