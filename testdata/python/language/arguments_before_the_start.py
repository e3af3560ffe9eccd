# A generator or coroutine that has not started keeps all of its arguments through a collection.
import asyncio
import gc
import heapq


def captures(first, second, *rest, keyword, **others):
    yield (lambda: first)(), second, rest, keyword, others


async def awaited(first, second):
    return (lambda: first)(), second


class Noisy:
    def __del__(self):
        pass


waiting = captures([1], [2], [3], keyword=[4], more=[5])
merged = heapq.merge([1, 4], [2, 3], key=abs)
pairs = ((lambda: a + b)() for a, b in zip([1, 2], [10, 20]))
coroutine = awaited([6], [7])
Noisy()
gc.collect()
print(list(waiting), list(merged), list(pairs), asyncio.run(coroutine))
