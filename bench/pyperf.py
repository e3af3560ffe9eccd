"""Stands in for pyperf: runs one of pyperformance's benchmarks a fixed number of times, in this process.

Nothing is timed here, since the whole process is. The same file runs in sandboa and in CPython.
"""

import os
import sys
import time
from collections.abc import Awaitable, Callable
from types import SimpleNamespace
from typing import Any

perf_counter = time.perf_counter

job = SimpleNamespace(loops=1, only="", options={}, ran=False)


def run(namespace: dict[str, Any], folder: str, loops: int, only: str = "", **options: object) -> None:
    """Runs a benchmark's file as the main program. `only` picks one of its parts, and `options` are its flags."""
    job.loops, job.only, job.options = loops, only, options
    folder = os.path.join(os.path.dirname(__file__), "pyperformance", "data-files", "benchmarks", "bm_" + folder)
    sys.path.insert(0, folder)
    path = namespace["__file__"] = os.path.join(folder, "run_benchmark.py")
    with open(path, encoding="utf-8") as file:
        exec(compile(file.read(), path, "exec"), namespace)
    if not job.ran:
        raise LookupError(f"{path} has no benchmark {only!r}")


def python_implementation() -> str:
    return "cpython"  # so that both sides take the same branches


class Flags:
    """Collects the defaults of a benchmark's flags. Importing argparse would add to the time of only some."""

    def __init__(self) -> None:
        self.defaults: dict[str, object] = {}

    def add_argument(self, *names: str, default: object = None, **_: object) -> None:
        self.defaults[names[-1].lstrip("-").replace("-", "_")] = default


class Runner:
    def __init__(self, **_: object) -> None:
        self.metadata: dict[str, object] = {}
        self.argparser = Flags()

    def parse_args(self) -> SimpleNamespace:
        return SimpleNamespace(**(self.argparser.defaults | job.options))

    def bench_time_func(self, name: str, function: Callable[..., float], *args: object, **_: object) -> None:
        # Such a function returns only its own timing, so there is no result to show.
        if chosen(name):
            function(job.loops, *args)

    def bench_func(self, name: str, function: Callable[..., object], *args: object, **_: object) -> None:
        if chosen(name):
            for _loop in range(job.loops):
                result = function(*args)
            print(result)

    def bench_async_func(self, name: str, function: Callable[..., Awaitable[object]], *args: object) -> None:
        import asyncio

        async def main() -> object:
            return await function(*args)

        self.bench_func(name, lambda: asyncio.run(main()))


def chosen(name: str) -> bool:
    if job.only not in ("", name):
        return False
    job.ran = True
    print(name)
    return True
