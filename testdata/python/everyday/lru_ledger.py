from collections import OrderedDict, UserDict, abc
import bisect, functools, numbers, operator, reprlib, weakref


class CI(abc.MutableMapping):
    def __init__(s, *a, **k):
        s._d = {}
        s.update(*a, **k)

    def __getitem__(s, k):
        return s._d[k.lower()][1]

    def __setitem__(s, k, v):
        s._d[k.lower()] = k, v

    def __delitem__(s, k):
        del s._d[k.lower()]

    def __iter__(s):
        return (k for k, _ in s._d.values())

    def __len__(s):
        return len(s._d)


class Dot(dict):
    __getattr__ = dict.get
    __setattr__ = dict.__setitem__

    def __missing__(s, k):
        return f"{{{k}}}"


@functools.total_ordering
class Money:
    __slots__ = ("c",)
    __match_args__ = ("c",)

    def __init__(s, c):
        s.c = c

    def __eq__(s, o):
        return s.c == o.c

    def __lt__(s, o):
        return s.c < o.c

    def __add__(s, o):
        return Money(s.c + getattr(o, "c", o))

    __radd__ = __add__

    def __format__(s, f):
        return "$" + format(s.c / 100, f or ",.2f")


h = CI(A=1)
print(
    {**h},
    h == {"A": 1},
    h.pop("a"),
    "{a} {b}".format_map(Dot(a=1)),
    Dot(a=2).a,
    f"{sum(map(Money, [1, 123456]))}",
    Money(1) >= Money(1),
    Money.__hash__,
    reprlib.repr(list(range(99))),
    bisect.bisect([(1, "a"), (5, "b")], 3, key=operator.itemgetter(0)),
)
import copy

try:
    print(copy.deepcopy(Dot(a=[1])))
except Exception as e:
    print(type(e), e)
