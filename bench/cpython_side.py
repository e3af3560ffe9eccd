"""CPython's side of a measure: prints the seconds or the bytes that it took."""

import sys
import time


def first_import(name: str) -> float:
    """Times one import. Gives 0 for a module that is not read from a file."""
    if name in sys.modules:
        return 0
    start = time.perf_counter()
    __import__(name)
    elapsed = time.perf_counter() - start
    origin = getattr(sys.modules[name].__spec__, "origin", None)
    return 0 if origin in (None, "built-in", "frozen") else elapsed


def loads(path: str) -> float:
    import json

    with open(path, encoding="utf-8") as file:
        text = file.read()
    start = time.perf_counter()
    value = json.loads(text)
    elapsed = time.perf_counter() - start
    del value  # freeing it is not timed
    return elapsed


def heap(code: str) -> float:
    import tracemalloc

    variables: dict[str, object] = {}
    tracemalloc.start()
    exec(code, variables)
    return tracemalloc.get_traced_memory()[0]


print(globals()[sys.argv[1]](sys.argv[2]))
