def show(lines):
    """Evaluate each line, or execute it if it is a statement, and print the outcome."""
    for line in lines.strip().splitlines():
        try:
            try:
                code = compile(line, "<case>", "eval")
            except SyntaxError:
                exec(line, globals())
            else:
                print(line, "->", repr(eval(code, globals())))
        except BaseException as e:
            print(line, "!!", type(e).__name__, e)


import bisect, copy, heapq, keyword, operator, queue
from collections import abc
from functools import *
from graphlib import *
from operator import attrgetter, itemgetter, methodcaller

def echo(*args, **kwargs):
    "Echo."
    return args, kwargs
@wraps(echo)
def wrapper(): pass
@lru_cache(maxsize=2)
def small(x, y=0): print("miss", x); return x
@cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
class Doubled(partial):
    def __call__(self, *args): return super().__call__(*args) * 2
class Thing:
    def __init__(self, v=0): self.v = v
    def __repr__(self): return f"Thing({self.v})"
    @cached_property
    def lazy(self): print("computing"); return self.v
    @cache
    def plus(self, n): return self.v + n
    tagged = partialmethod(echo, 1, k=2)
    measured = partialmethod(isinstance, int)
    @singledispatchmethod
    def kind(self, x): return "any"
    @kind.register
    def _(self, x: int): return "int"
def ordered(name):
    cls = total_ordering(type("C", (Thing,), {"__eq__": lambda a, b: a.v == b.v, name: lambda a, b: getattr(a.v, name)(b.v)}))
    return [f(cls(1), cls(n)) for f in (operator.lt, operator.le, operator.gt, operator.ge) for n in range(3)]
@singledispatch
def kind(x): return "any"
kind.register(abc.Sequence, lambda x: "sequence")
kind.register(abc.Sized)(lambda x: "sized")
kind.register(str, lambda x: "str")
@kind.register
def _(x: int | None): return "int or None"
class Slotted:
    __slots__ = ("a", "b")
class Custom:
    def __copy__(self): return "shallow"
    def __deepcopy__(self, memo): return type(memo)
class Stateful(list):
    def __getstate__(self): return [1]
    def __setstate__(self, state): self.state = state

show(r"""
reduce(operator.add, [1, 2, 3]), reduce(operator.add, [], 5), reduce(operator.add, "ab", initial="c")
reduce(max, [])
reduce(max, 1)
p = partial(partial(echo, Placeholder, 2, a=1), Placeholder, 3, b=2)
p(1, 4, a=0), p.args, p.keywords, p.func is echo, partial(max, 1, key=abs), Doubled(max, 1)(2), copy.deepcopy(partial(max, [1]))
p()
partial(1)
partial()
partial(echo, Placeholder)
wrapper.__name__, wrapper.__doc__, wrapper.__wrapped__ is echo, small.__name__, WRAPPER_ASSIGNMENTS
small(1), small(2), small(1), small(3), small(2), small(2, y=0), small.cache_info(), small.cache_parameters(), small.cache_clear(), small.cache_info()
small([])
fib(90), fib.cache_info(), lru_cache(abs)(-1), lru_cache(0)(abs)(1), [lru_cache(typed=True)(str)(x) for x in (1, 1.0)]
lru_cache("a")
t = Thing(3)
t.lazy, t.lazy, vars(t), t.plus(1), Thing.plus.cache_info().misses, t.tagged(5), Thing.tagged(t), t.measured(), t.kind(1), t.kind("")
[ordered(name) for name in ("__lt__", "__le__", "__gt__", "__ge__")]
total_ordering(Thing)
[kind(x) for x in (1, True, None, "a", [], {}, 1.5)], len(kind.registry), sorted([1, 3, 2], key=cmp_to_key(lambda a, b: b - a))
kind()
kind.register(1)
[getattr(operator, n)(7, 2) for n in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor lt le eq ne gt ge iadd ipow is_ is_not __or__".split()]
operator.neg(1), operator.inv(1), operator.abs(-1), operator.not_([]), operator.index(True), operator.concat([1], [2]), operator.countOf("aba", "a"), operator.indexOf("ab", "b"), operator.call(echo, 1, obj=2)
operator.length_hint(iter([1])), operator.length_hint(1, 4), operator.contains([1], 1), operator.is_none(None), sorted(operator.__all__)
operator.concat(1, 2)
operator.indexOf([], 1)
operator.add(1)
itemgetter(1)("ab"), itemgetter(0, -1)("abc"), attrgetter("v.real", "v")(t), methodcaller("split", sep="b")("abc"), itemgetter(1, "a"), attrgetter("a.b"), methodcaller("f", 1, k=2)
itemgetter()
itemgetter(1)()
attrgetter(1)
methodcaller(1)
h = [5, 3, 8, 1, 1.0, 9, 2, True, 7]; heapq.heapify(h); print(h); heapq.heappush(h, 0); print(heapq.heappop(h), heapq.heapreplace(h, 6), heapq.heappushpop(h, 4), h)
heapq.heapify_max(h), heapq.heappush_max(h, 8.0), heapq.heappop_max(h), heapq.heapreplace_max(h, 0), heapq.heappushpop_max(h, 3), h
heapq.heappop([])
heapq.heappush((), 1)
heapq.heapify(None)
heapq.heappush([(1, {})], (1, {1: 1}))
heapq.nlargest(3, range(100), key=lambda x: x % 10), heapq.nsmallest(3, iter(range(99, 0, -1)), key=lambda x: x % 10), heapq.nlargest(9, "ab"), heapq.nsmallest(0, "a"), heapq.nlargest(1, [])
list(heapq.merge([1, 3], [1.0, 2], [])), list(heapq.merge(["bb", "a"], ["cc", "d"], key=len, reverse=True))
a = [1, 2, 2, 3]
bisect.bisect(a, 2), bisect.bisect_left(a, 2), bisect.bisect_right(a, 2, hi=2), bisect.bisect_left(a, 4, key=lambda x: x * 2), bisect.insort(a, 2.0), bisect.insort_left(a, 2.0), a, bisect.bisect(range(10**18), 5)
bisect.bisect(a, 1, -1)
bisect.bisect(a, 1, 0, 99)
bisect.bisect(1, 1)
x = [[1], {"k": {2}}, (1, 2), Thing([3])]; x.append(x); x.append(x[0]); y = copy.deepcopy(x)
y[:4], y[4] is y, y[5] is y[0], y[0] is x[0], y[2] is x[2], y[3].v is x[3].v, copy.copy(x)[0] is x[0], copy.copy(x[3]).v is x[3].v, copy.copy(Custom()), copy.deepcopy(Custom())
s = Slotted(); s.a = [1]; print(copy.deepcopy(s).a, hasattr(copy.copy(s), "b"), copy.deepcopy(Stateful("a")).state, copy.copy(Stateful("a")), copy.deepcopy(ValueError(1)).args, copy.deepcopy([bytearray(b"a"), frozenset([1]), slice(1), len]))
copy.copy(x for x in [])
copy.replace(1)
import copyreg; copyreg.pickle(Slotted, lambda s: (str, ("registered",))); print(copy.copy(s), copy.deepcopy([s]))
keyword.kwlist, keyword.softkwlist, keyword.iskeyword("if"), keyword.issoftkeyword("match"), keyword.iskeyword(1)
list(TopologicalSorter({"d": "bc", "c": "a", "b": "a", "e": ""}).static_order())
list(TopologicalSorter({1: [2], 2: [3], 3: [1], 0: [1]}).static_order())
g = TopologicalSorter({1: [2]})
g.get_ready()
g.prepare(), g.get_ready(), g.get_ready(), bool(g)
g.done(1)
g.done(5)
g.done(2, 2)
g.add(3)
def drain(q): [q.put(x) for x in (2, 3, 1)]; return q.qsize(), [q.get() for _ in range(3)], q.empty()
[drain(kind()) for kind in (queue.Queue, queue.LifoQueue, queue.PriorityQueue, queue.SimpleQueue)]
q = queue.Queue(1); q.put(1); q.put(2, timeout=0.001)
q.full(), q.get_nowait(), q.task_done(), q.join()
q.get(timeout=0)
q.task_done()
q.shutdown(); q.get()
""")
