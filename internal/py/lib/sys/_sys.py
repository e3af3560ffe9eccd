"""The attributes of sys that are made when they are first used."""

import builtins
import sys
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

builtin_module_names: tuple[str, ...] = vars(sys)["_module_names"]()
stdlib_module_names = frozenset(builtin_module_names)
implementation = SimpleNamespace(name="sandboa", cache_tag="sandboa-314", version=sys.version_info, hexversion=sys.hexversion)


def displayhook(value: object, /) -> None:
    """Print the repr of a value other than None, and keep the value as builtins._."""
    if value is not None:
        print(repr(value))
        vars(builtins)["_"] = value


def excepthook(kind: type[BaseException], error: BaseException, tb: TracebackType | None, /) -> None:
    """Print an exception with its traceback to sys.stderr."""
    import traceback

    traceback.print_exception(kind, error, tb)


__displayhook__ = displayhook
__excepthook__ = excepthook
