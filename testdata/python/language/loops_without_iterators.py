# Loops over enumerate, zip and a dict's views make no iterator, and must behave as if they did.
import builtins
from collections import Counter, OrderedDict, defaultdict, deque
from itertools import count


def attempt(fn):
    try:
        print(fn())
    except Exception as error:
        print(type(error).__name__, error)


def noisy(name, n):
    for i in range(n):
        print(name, i, end="; ")
        yield i


def sources():
    return [[1, 2, 3], (4, 5), "aé€", b"xy", range(7, 1, -2), {"k": 1, "l": 2}, {8}, deque([9]), iter([0]), noisy("g", 2), [], bytearray(b"z")]


for position in range(len(sources())):
    print([(i, x) for i, x in enumerate(sources()[position], -1)], list((i, x) for i, x in enumerate(sources()[position], start=5)))
    for other in range(len(sources())):
        print([(a, b) for a, b in zip(sources()[position], sources()[other])], end=" ")
    print(sum(1 for a, b in zip(sources()[position], count())))


def after_the_loop():
    a = b = None
    for a, b in zip([1, 2, 3], "xy"):
        pass
    else:
        print("ended", a, b)
    for a, b in enumerate("pq"):
        break
    else:
        print("not reached")
    for a, a in enumerate("pq"):
        print(a)
    for i, (x, *y) in enumerate(["abc", "d"]):
        print(i, x, y)
    same = iter(range(5))
    return [(a, b) for a, b in zip(same, same)], [row for row in zip(*[iter([1, 2, 3, 4, 5, 6, 7])] * 3)]


attempt(after_the_loop)
for start in 2**61 - 1, 2**63 - 2, 2**64 - 1, -(2**63), True, 1.5, None:
    attempt(lambda: [i for i, _ in enumerate("abc", start)])
attempt(lambda: [a for a, b in zip(5, [])])
attempt(lambda: [a for a, b in zip([], 5)])
attempt(lambda: (a for a, b in enumerate(None)))
attempt(lambda: [a for a, b in zip([1], [1, 2], strict=True)])


def growing():
    left, right = [0], [0]
    for a, b in zip(left, right):
        if a < 20:
            left.append(a + 1)
            right.append(b - 1)
    for i, x in enumerate(left):
        del left[-2:]
    return left, right


attempt(growing)


def shadowed(enumerate, zip):
    return [(a, b) for a, b in enumerate("ab")], list((a, b) for a, b in zip("ab", "cd"))


attempt(lambda: shadowed(lambda s: [s, "xy"], lambda a, b: [b, a]))
attempt(lambda: shadowed(zip, zip))
attempt(lambda: shadowed(enumerate, enumerate))
attempt(lambda: shadowed(type("E", (builtins.enumerate,), {"__next__": lambda self: next(iter(()))}), zip))


class Backwards(dict):
    def items(self):
        return reversed(super().items())


class Borrowed:
    values = dict.values


moved = OrderedDict(a=1, b=2, c=3)
moved.move_to_end("a")
for table in {"a": 1, 2: "b"}, {}, defaultdict(int, a=1), Counter("aab"), moved, Backwards(a=1, b=2), Borrowed():
    attempt(lambda: ([v for v in table.values()], [k for k in table.keys()], [(k, v) for k, v in table.items()], [p for p in table.items()]))


def changed(change):
    table = dict.fromkeys("abcd", 0)
    seen = []
    for key, value in table.items():
        seen.append((key, value))
        change(table, key)
    return seen


attempt(lambda: changed(lambda d, k: d.update(d=9)))
attempt(lambda: changed(lambda d, k: d.update(e=9)))
attempt(lambda: changed(lambda d, k: d.pop(k)))
attempt(lambda: changed(lambda d, k: d.clear()))


def late_start():
    table = {"a": 1}
    pending = (v for v in table.values())
    table["b"] = 2
    return list(pending)


attempt(late_start)


def interleaved():
    table = {i: str(i) for i in range(4)}
    walkers = [(k for k in table), (v for v in table.values()), ((k, v) for k, v in table.items())]
    out = []
    for _ in range(6):
        out += [next(walker, "end") for walker in walkers]
        out += [[(a, b) for a in table for b, _ in table.items() if a == b + 3]]
    return out


attempt(interleaved)
