# Generators, tuples and lists that nothing can see are used again. Whatever can be seen must stay as it was.
import sys
import zlib
from collections import Counter
from itertools import combinations, groupby, product


def attempt(fn):
    try:
        print(fn())
    except Exception as error:
        print(type(error).__name__, error)


def through(consumer, items):
    return consumer(x for x in items)


kept = []
for consumer in sum, any, all, min, max, sorted, next, list, tuple, set, frozenset, Counter, dict, "".join, kept.append, kept.extend:
    for items in [3, 0, 2], [], ["ab", "ab"], [0.5, 1, 2**64], range(70):
        attempt(lambda: repr(through(consumer, items))[:90])
print([list(item)[:4] for item in kept[:5]])


def with_more(consumer):
    return consumer((x for x in (1, 2)), Greater())


class Greater:
    def __gt__(self, other):
        kept.append(other)
        return True

    def __add__(self, other):
        return self


kept.clear()
for consumer in max, sum, max, next, max:
    with_more(consumer)
print([list(generator) for generator in kept])


class Holder:
    total = classmethod(sum)


attempt(lambda: Holder.total(x for x in "ab"))


def depth(tree):
    return 1 + max((depth(child) for child in tree), default=0) + any(len(child) > 1 for child in tree)


print(depth([[[], [[], []]], [], [[[[]]]]]))


def closures(scale):
    return list((lambda: x * scale) for x in range(2))


print([[fn() for fn in fns] for fns in [closures(2), closures(3)]])


def frames(label):
    return next(sys._getframe() for _ in label if label)


print([frame.f_locals["label"] for frame in [frames("a"), frames("b")]][1:])


def failing(n):
    return sum(10 // (n - i) for i in range(3))


for n in 1, 5, 2, 5:
    attempt(lambda: failing(n))


def chatty():
    for i in range(4):
        sent = yield i
        print("got", sent, end="; ")
    yield from (1.5, True, 2**70)


print(sum(chatty()), max(chatty()), list(chatty()), all(x >= 0 for x in chatty()))
partly = (i for i in range(9))
print(any(i > 2 for i in partly), all(partly), list(partly))
print(sum(x for x in [2**62, 2**62, 2**62, 0.5, 1, 1j]), sum(0.1 for _ in range(10)), sum((x for x in [True, 2]), 0.5))
nan = float("nan")
print([(min(x for x in row), max(x for x in row)) for row in ([nan, 1.0], [1.0, nan, 0.5], [1, 1.0, True], [0.0, -0.0], [2, 1.5, 3])])
growing = [1]
growing.extend(len(growing) for _ in range(20))
print(growing)
attempt(lambda: ",".join(str(i) if i != 40 else i for i in range(80)))
reentrant = (sum(reentrant) for _ in range(2))
attempt(lambda: sum(reentrant))

rows = []
for line in "a b c", "d e f", "g h", "i j k l":
    whole = line.split()
    first, last = line.split()[0], line.split(" ")[-1]
    head, _, tail = line.partition(" ")
    quotient, remainder = divmod(len(line), 3)
    rows.append((whole, first, last, head, tail, line.rpartition(" "), divmod(len(line), 2), quotient, remainder))
    attempt(lambda: [(a, b, c) for a, b, c in [line.split()]] + [line.split()[3]])
    try:
        a, b, c = line.split()
    except ValueError as error:
        print(error)
print(rows)
for source in lambda: product("ab", "c", "de"), lambda: combinations("abcd", 3), lambda: zip("ab", [1, 2], (3, 4)):
    rows = []
    for row, outer in zip(source(), "xyz"):
        for a, b, c in source():
            rows.append((row, a + outer))
    print(rows)
print([(key, list(group)) for key, group in groupby("aabcc")], [pair[0] for pair in list(groupby("aabcc"))])

table = {(1, 2): "x"}
keys = []
for i in range(3):
    keys.append((table.get((i, 2)), table.get((i, 2), (i, 3)), (i, 4)))
print(keys)


def collected(n):
    items, table = [], {}
    for i in range(n):
        items.append(i)
        table[str(i)] = i
    items.extend(items)
    items += items[:2]
    items *= 2
    return items, table


print([(sum(items), len(items), list(table)[-1:]) for items, table in [collected(n * 7 % 41) for n in range(30)]])


class Judge(type):
    def __instancecheck__(cls, instance):
        print("asked", end=" ")
        return instance == 2


def classify(isinstance, x, other):
    return isinstance(x, (str, other)), x in (other, 2), x not in [1.0, other], "yes" if x in (x, other) else "no"


for x in "a", 1, 2, True, nan:
    for other in int, Judge("Two", (), {}), (float, bool), int | None, 5:
        attempt(lambda: classify(isinstance, x, other))
print(classify(lambda *args: args, 1, int))


class Defaulting(dict):
    def get(self, key, default):
        return "own", default


for table in {}, Counter(), Defaulting():
    for key in ["a", 1, 1.0, (1, "a"), None, *range(0, 640, 32)] * 2:
        table.setdefault(key, []).append(table.get(key, {}) == [])
    print(zlib.crc32(repr(dict(table)).encode()), table.get("b", []), table.get((1, "a"), {}))
    attempt(lambda: table.setdefault([], {}))
