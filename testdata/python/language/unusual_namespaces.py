import collections, decimal, functools, heapq, random, typing
from collections import abc
from dataclasses import dataclass

def show(f, *args):
    try:
        print(f(*args))
    except Exception as e:
        print(type(e).__name__, getattr(e, "msg", e), getattr(e, "name", ""))

outer, inner = {}, {}
exec("count = 1\nother = 2\ndef bump():\n global count\n count += 1\nbump()", outer, inner)
print(outer["count"], sorted(inner))

class Folded(str):
    def __hash__(self): return hash(self.lower())
    def __eq__(self, other): return self.lower() == other.lower()
for padding in 0, 20:
    d = dict.fromkeys(range(padding)) | {collections.UserString("a"): 1, Folded("B"): 2}
    d["a"] += 10
    d["b"] = 20
    print(len(d), "a" in d, d.get("a"), d["b"], list(d.items())[padding:])

class Counted:
    hashes = 0
    def __hash__(self):
        Counted.hashes += 1
        return 1
print(len(set({Counted(): 1, Counted(): 2})), Counted.hashes)

class Proxy:
    def __getattr__(self, name): raise AttributeError("no")
show(lambda: Proxy().colour)
show(exec, "try: pass\nexcept* ValueError: break")

class Measured(abc.Sized):
    def __len__(self): return 0
abc.Iterable.register(Measured)
describe = functools.singledispatch(repr)
describe.register(abc.Iterable, lambda x: "iterable")
describe.register(abc.Sized, lambda x: "sized")
print(describe(Measured()))

@dataclass
class Link:
    to: "Proxy"
print(typing.get_type_hints(Link.__init__), Link.__init__.__module__, typing.T, isinstance(typing.Annotated[int, 1], abc.Iterable))

heap = [1, 5, 3]
heapq._heapify_max(heap)
dice, one, other = random.Random(), decimal.Context(), decimal.Context()
dice.random = lambda: 0.25
print(heapq._heappop_max(heap), dice.uniform(0, 8), one.flags == other.flags)

class OnlyKeys:
    def __getitem__(self, key): raise KeyError(key)
    def keys(self): return "ba"
print(eval("dir()", {}, OnlyKeys()))

import inspect, io, zipfile
kind = inspect.signature(show).parameters["args"].kind
print(kind is kind.VAR_POSITIONAL, kind is kind.KEYWORD_ONLY)
archive = zipfile.ZipFile(io.BytesIO(), "w")
archive.filename = "a.zip"
place = zipfile.Path(archive, "d/")
print(place.exists(), archive.writestr("d/f", ""), place.exists(), (place / "f").filename)
