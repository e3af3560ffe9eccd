"""Handlers for signals. None comes from outside, so a handler runs only by raise_signal."""

from enum import IntEnum

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_names = globals()
_refusal.enumeration(
    _names,
    IntEnum,
    "Signals",
    """HUP=1 INT QUIT ILL TRAP ABRT IOT=6 BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CLD=17 CONT STOP TSTP
    TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO POLL=29 PWR SYS RTMIN=34 RTMAX=64""",
    "SIG",
)
_refusal.enumeration(_names, IntEnum, "Handlers", "DFL IGN", "SIG_")
_refusal.enumeration(_names, IntEnum, "Sigmasks", "BLOCK UNBLOCK SETMASK", "SIG_")
_refusal.functions(
    _names,
    "this sandbox delivers no signals. For a time limit, use asyncio.timeout or check time.monotonic",
    "alarm getitimer pause pthread_kill pthread_sigmask set_wakeup_fd setitimer siginterrupt sigwait strsignal",
)
ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF, NSIG = 0, 1, 2, 65


def default_int_handler(signalnum: int, frame: Any, /) -> None:
    raise KeyboardInterrupt


_handlers: dict[int, Any] = {_names["SIGINT"]: default_int_handler, _names["SIGPIPE"]: _names["SIG_IGN"]}


def valid_signals() -> set[Any]:
    return set(_names["Signals"])


def getsignal(signalnum: int) -> Any:
    if not 0 < signalnum < NSIG:
        raise ValueError("signal number out of range")
    return _handlers.get(signalnum, _names["SIG_DFL"])


def signal(signalnum: int, handler: Any) -> Any:
    previous = getsignal(signalnum)
    if not callable(handler) and handler not in (0, 1):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    _handlers[signalnum] = handler
    return previous


def raise_signal(signalnum: int, /) -> None:
    import sys

    if callable(handler := getsignal(signalnum)):
        handler(int(signalnum), sys._getframe(1))
    elif handler == 0:
        raise _refusal.error("signal.raise_signal", _refusal.PROCESSES)
