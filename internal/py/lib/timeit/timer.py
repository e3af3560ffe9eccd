"""Timing of small pieces of code."""

from time import perf_counter as default_timer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Timer", "default_timer", "repeat", "timeit"]


def _block(role: str, code: Any, depth: int) -> str:
    """Return the lines that run code: source text as it is, or a call of the parameter for its role."""
    if callable(code):
        code = f"_timed_{role}()"
    elif isinstance(code, str):
        compile(code, "<timeit-src>", "exec")  # Refuses a return or a break, which the loop around it would accept.
    else:
        raise ValueError(f"{role} is neither a string nor callable")
    return "".join(f"{' ' * depth}{line}\n" for line in [*code.split("\n"), "pass"])


class Timer:
    """Times a statement, given as source text or as a function, after a setup that is not timed."""

    def __init__(
        self, stmt: Any = "pass", setup: Any = "pass", timer: Any = default_timer, globals: Any = None
    ) -> None:
        source = (
            "def timed(_timed_stmt, _timed_setup, _timed_clock, _timed_turns):\n"
            + _block("setup", setup, 1)
            + " _timed_start = _timed_clock()\n for _timed_turn in _timed_turns:\n"
            + _block("stmt", stmt, 2)
            + " return _timed_clock() - _timed_start\n"
        )
        defined: dict[str, Any] = {}
        exec(compile(source, "<timeit-src>", "exec"), {} if globals is None else globals, defined)
        self.timer, self._timed, self._parts = timer, defined["timed"], (stmt, setup)

    def timeit(self, number: int = 1_000_000) -> float:
        """Return the seconds that the statement takes to run a number of times."""
        return self._timed(*self._parts, self.timer, range(number))

    def repeat(self, repeat: int = 5, number: int = 1_000_000) -> list[float]:
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: Any = None) -> tuple[int, float]:
        """Run 1, 2, 5, 10, 20... times until that takes 0.2 seconds, and return the number and the time."""
        number = 1
        while True:
            seconds = self.timeit(number)
            if callback:
                callback(number, seconds)
            if seconds >= 0.2:
                return number, seconds
            number = number * 5 // 2 if str(number)[0] == "2" else number * 2

    def print_exc(self, file: Any = None) -> None:
        import traceback

        traceback.print_exc(file=file)


def timeit(
    stmt: Any = "pass", setup: Any = "pass", timer: Any = default_timer, number: int = 1_000_000, globals: Any = None
) -> float:
    """Return the seconds that a statement takes to run a number of times."""
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    repeat: int = 5,
    number: int = 1_000_000,
    globals: Any = None,
) -> list[float]:
    """Return the results of several calls of timeit."""
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)
