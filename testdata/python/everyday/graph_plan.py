import graphlib, heapq, math, functools, dataclasses, typing

deps = {"app": {"db"}, "db": ["net", "disk"], "ui": ["app"]}
ts = graphlib.TopologicalSorter(deps)
ts.prepare()
while ts.is_active():
    r = ts.get_ready()
    print(r)
    ts.done(*r)
try:
    list(graphlib.TopologicalSorter({1: [2], 2: [1]}).static_order())
except graphlib.CycleError as e:
    print(e)


class Edge(typing.NamedTuple):
    to: str
    w: float = 1

    def __str__(self):
        return f"->{self.to}"


h = [(1, {"a": 1})]
try:
    heapq.heappush(h, (1, {"b": 1}))
except TypeError as e:
    print(e)


@functools.cache
def f(n):
    return n if n < 2 else f(n - 1) + f(n - 2)


print(
    f(300),
    f.cache_info(),
    Edge("a"),
    [Edge("a")],
    Edge._field_defaults,
    Edge.__annotations__,
    Edge("b")._replace(w=math.inf)._asdict(),
)
