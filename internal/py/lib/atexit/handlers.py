"""Functions to call when the session ends."""

import _lifetime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["register", "unregister"]

_handlers: list[tuple[Any, Any, Any]] = []


def register(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Have a function called when the session ends, before those that were registered earlier."""
    if not callable(func):
        raise TypeError("the first argument must be callable")
    _handlers.append((func, args, kwargs))
    return func


def unregister(func: Any, /) -> None:
    _handlers[:] = [handler for handler in _handlers if handler[0] != func]


def _ncallbacks() -> int:
    return len(_handlers)


def _clear() -> None:
    _handlers.clear()


def _run_exitfuncs() -> None:
    for func, args, kwargs in _handlers[::-1]:
        try:
            func(*args, **kwargs)
        except BaseException:
            import sys
            import traceback

            print(f"Exception ignored in atexit callback {func!r}:", file=sys.stderr)
            traceback.print_exc()
    _clear()


_lifetime.register(tuple, _run_exitfuncs)
