"""Monty's side of a measure: prints the seconds that one repetition took."""

import asyncio
import sys
import time

import pydantic_monty  # type: ignore[import-not-found, unused-ignore]

LIMITS = {"max_feed_duration_secs": 60, "max_memory": 256_000_000, "max_suspensions": 10**9}


def session(code: str, count: int) -> float:
    with pydantic_monty.Monty() as pool:
        with pool.checkout(limits=LIMITS) as repl:
            repl.feed_run(code)
        start = time.perf_counter()
        for _ in range(count):
            with pool.checkout(limits=LIMITS) as repl:
                repl.feed_run(code)
        return (time.perf_counter() - start) / count


def checkpoint(code: str, count: int, loading: bool) -> float:
    times = []
    with pydantic_monty.Monty() as pool, pool.checkout(limits=LIMITS) as repl:
        repl.feed_run(code)
        for _ in range(count):
            start = time.perf_counter()
            state = repl.dump()
            if loading:
                with pool.checkout(limits=LIMITS) as other:
                    start = time.perf_counter()
                    other.load_session(state)
                    times.append(time.perf_counter() - start)
            else:
                times.append(time.perf_counter() - start)
    return min(times)


def save(code: str, count: int) -> float:
    return checkpoint(code, count, False)


def load(code: str, count: int) -> float:
    return checkpoint(code, count, True)


async def noop() -> None:
    return None


async def time_calls(code: str, stream: bool) -> float:
    async with pydantic_monty.AsyncMonty(stream_async_calls=stream) as pool, pool.checkout(limits=LIMITS) as repl:
        await repl.feed_run("import asyncio\nawait noop()", external_lookup={"noop": noop})
        start = time.perf_counter()
        await repl.feed_run(code, external_lookup={"noop": noop})
        return time.perf_counter() - start


def calls(code: str, count: int) -> float:
    """Tries both of Monty's ways of passing calls on, and keeps the faster."""
    return min(asyncio.run(time_calls(code, stream)) for stream in (False, True)) / count


print(globals()[sys.argv[1]](sys.argv[2], int(sys.argv[3])))
