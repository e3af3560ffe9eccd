def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except Exception as e:
            print(expression, "!!", type(e).__name__, e)


def run(statement):
    try:
        exec(statement, globals())
    except Exception as e:
        print(statement.splitlines()[0], "!!", type(e).__name__, e)


import __future__
import abc
import collections
import copyreg
from collections.abc import *


class Shape(abc.ABC):
    @property
    @abc.abstractmethod
    def area(self): ...

    @classmethod
    @abc.abstractmethod
    def make(cls): ...


class Half(Shape):
    area = 1


class Virtual:
    def __len__(self):
        return 2

    def __getitem__(self, i):
        return [1, 2][i]


def matches(subject):
    match subject:
        case [*items]:
            return items
        case {"a": a}:
            return a


def delegate(base, kind, *names):
    methods = {name: lambda self, *a, name=name: getattr(self.data, name)(*a) for name in names}
    methods["__init__"] = lambda self, items=(): setattr(self, "data", kind(items))
    methods["__repr__"] = lambda self: f"<{self.data}>"
    return type(base)(kind.__name__, (base,), methods)


s = delegate(MutableSequence, list, "__getitem__", "__setitem__", "__delitem__", "__len__", "insert")([1, 2, 3])
m = delegate(MutableMapping, dict, "__getitem__", "__setitem__", "__delitem__", "__len__", "__iter__")({"a": 1})
t = delegate(MutableSet, set, "__contains__", "__iter__", "__len__", "add", "discard")({1, 2})
kinds = [Hashable, Iterable, Iterator, Reversible, Generator, Sized, Callable, Collection, Set, Mapping, Sequence, MutableSequence, KeysView, Buffer]
for sample in 1, "", b"", [], (), {}, {}.keys(), set(), range(0), iter([]), (x for x in ""), len, vars(int), collections.deque(), collections.OrderedDict(), s, m:
    print(type(sample).__name__, [kind.__name__ for kind in kinds if isinstance(sample, kind)])
show(*r"""
Shape(); Half(); sorted(Shape.__abstractmethods__); Shape.register(1); Half.register(Shape); issubclass(1, Shape); abc.ABC; type(Shape); Sequence[int]; Mapping()
setattr(Half, "make", 1) or type(abc.update_abstractmethods(Half)()); isinstance(Virtual(), Sequence); matches(Virtual()); Sequence.register(Virtual); isinstance(Virtual(), Reversible); matches(Virtual())
matches(s); list(reversed(s)); s.index(3, -1); s.index(9); s.count(1); s.extend(s) or s; s.reverse() or s; s.pop(); s.remove(3) or s; s.clear() or s
matches(m); m.get("b", 2); m.keys(); m.update([("b", 2)], c=3) or m; m.items() & {("a", 1)}; 3 in m.values(); m.pop("x"); m.pop("x", 0); m.setdefault("d"); m.popitem(); m == dict(m); hash(m); reversed(m)
t | [3]; t & {2}; t - {1}; {1, 5} - t; t ^ {2, 3}; t < {1, 2, 3}; t == {1, 2}; t.isdisjoint([3]); t.remove(7); t.__ixor__([2, 4]); t.__iand__({4}); t.pop(); t.pop()
__future__.annotations; len(__future__.all_feature_names); copyreg.pickle(int, 1); copyreg.__newobj__(list)
""".replace("\n", "; ").strip("; ").split("; "))
