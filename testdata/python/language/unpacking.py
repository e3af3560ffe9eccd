# Tuples that are unpacked at once, and arguments that are spread.
from collections import namedtuple


def attempt(fn):
    try:
        print(fn())
    except Exception as e:
        print(type(e).__name__, e)


def two(x):
    return x, x + 1


def three(x):
    return x, x + 1, x + 2


def triples(n):
    for i in range(n):
        got = yield i, -i, (i, "x")
        assert got is None


def pairs(n):
    for i in range(n):
        yield i, i * i


def guarded():
    try:
        return 1, 2
    finally:
        print("finally")


class Box:
    @property
    def both(self):
        return "left", "right"


class Wrong:
    def __init__(self):
        return 1, 2


def results():
    for _ in range(2):
        a, b = two(1)
        b, a = two(b)
        c, d, e = three(a)
        f, g = whole = two(7)
        kept = two(3)
        h, i = kept
        j, k = two(0) if a else three(0)
        m, m = two(5)
        n, o = guarded()
        p, q = Box().both
        first, *rest = three(0)
        box = Box()
        box.x, box.y = two(8)
        print(a, b, c, d, e, f, g, whole, kept, h, i, j, k, m, n, o, p, q, first, rest, vars(box))
    print([(x, y, z, w) for x, y, (z, w) in triples(2)], {k: v for k, v in pairs(3)}, [t for t in pairs(2)])

    def relay():
        yield from pairs(2)

    print([a + b for a, b in relay()])
    for t in triples(1):
        a, b, c = t
        print(t, a, b, c)


results()
x, y = two(1)
for u, v, w in triples(2):
    print(x, y, u, v, w)


def mismatched(source):
    a = b = c = "old"
    try:
        a, b, c = source()
    except (ValueError, TypeError, ZeroDivisionError) as e:
        print(e)
    return a, b, c


Point = namedtuple("Point", "x y z")
for source in (lambda: two(1), lambda: (1, 2, 3, 4), lambda: iter("ab"), lambda: (1 // n for n in (1, 1, 0)), lambda: "abc",
               lambda: Point(1, 2, 3), lambda: None, lambda: {1: 0, 2: 0, 3: 0, 4: 0}, Wrong):
    print(mismatched(source))
attempt(lambda: [a for a, b in triples(1)])
attempt(lambda: [a for a, b, c in pairs(1)])


def own_source():
    a, b, c = [1, 2, 3], 0, 0
    a, b, c = a
    return a, b, c


print(own_source())


def show(*args, **kwargs):
    kwargs["added"] = True
    return args, kwargs


class Backwards(tuple):
    def __iter__(self):
        return reversed(self[:])


class Lookup:
    def keys(self):
        return ["k"]

    def __getitem__(self, key):
        return key * 2


items, options = [1, 2], {"a": 1}
print(show(*items, **options), options, show(*(1, 2), **{}), show(*Backwards((1, 2)), **Lookup()))
print(show(*(3,), **options), max(*(1, -5), **{"key": abs}), dict(**options) is options)
attempt(lambda: show(*5))
attempt(lambda: show(**[]))
attempt(lambda: show(**{1: 2}))
attempt(lambda: two(*(1,), **{"x": 2}))
spread = ("12", 8)
print(int(*spread), spread, list(*(spread,)), spread)
