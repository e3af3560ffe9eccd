"""The attributes of sys that are made when they are first used."""

import builtins
import sys
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

builtin_module_names: tuple[str, ...] = vars(sys)["_module_names"]()
stdlib_module_names = frozenset(builtin_module_names)
implementation = SimpleNamespace(
    name="sandboa", cache_tag="sandboa-314", version=sys.version_info, hexversion=sys.hexversion
)


def displayhook(value: object, /) -> None:
    """Print the repr of a value other than None, and keep the value as builtins._."""
    if value is not None:
        print(repr(value))
        vars(builtins)["_"] = value


def excepthook(kind: type[BaseException], error: BaseException, tb: TracebackType | None, /) -> None:
    """Print an exception with its traceback to sys.stderr."""
    import traceback

    traceback.print_exception(kind, error, tb)


def _getframemodulename(depth: int = 0) -> str | None:
    try:
        return sys._getframe(depth + 1).f_globals.get("__name__")
    except ValueError:
        return None


def call_tracing(func: Any, args: Any, /) -> Any:
    return func(*args)


def _clear_internal_caches() -> None:
    """No cache can be seen by a script."""


orig_argv = ["sandboa", *sys.argv]
_clear_type_cache = _clear_internal_caches
breakpointhook = __breakpointhook__ = breakpoint
_switch_interval = 0.005


def getswitchinterval() -> float:
    return _switch_interval


def setswitchinterval(interval: float, /) -> None:
    """Keep the number. It changes nothing, since threads take turns by counting the rounds of their loops."""
    global _switch_interval
    if interval <= 0:
        raise ValueError("switch interval must be strictly positive")
    _switch_interval = float(interval)


__displayhook__ = displayhook
__excepthook__ = excepthook
