"""Kinds of behaviour that a reimplementation easily gets silently wrong."""

import collections, dataclasses, decimal, enum, fractions, json, math, operator, pathlib, re, statistics, uuid
from datetime import date, datetime, timedelta
from itertools import count, islice


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as e:
            print(type(e).__name__, e)


print("-- lazy and one-shot")
log = []
def noisy(x):
    log.append(x)
    return x
for make in (
    lambda s: (noisy(x) for x in s), lambda s: map(noisy, s), lambda s: filter(noisy, s), lambda s: zip(map(noisy, s), "abcd"),
    lambda s: enumerate(map(noisy, s)), lambda s: map(noisy, reversed(s)), lambda s: map(noisy, iter(dict.fromkeys(s))),
):
    log.clear()
    it = make([1, 2, 3])
    print(log[:], next(it), log[:], iter(it) is it, list(it), list(it), bool(it))
source, factor = [1, 2], 10
scaled = (x * factor for x in source)
source.append(3); source = [9]; factor = 100
print(list(scaled))
it = iter(range(7))
print(list(zip(it, it, it)), list(it))
it = iter("abcd")
print(list(zip(it, [1, 2])), list(it))
squares = (x * x for x in range(6))
print(4 in squares, 4 in squares, any(x > 3 for x in count()), list(islice(map(str, count(5)), 2)))
print([f() for f in [lambda: i for i in range(3)]], [f() for f in (lambda: i for i in range(3))])
show(lambda: (x for x in 5), lambda: type(1 / x for x in [0]).__name__, lambda: len(map(abs, [])), lambda: zip()[0],
     lambda: list(zip([1], [], strict=True)), lambda: list(map(pow, [1], [1, 2], strict=True)))

print("-- truth")
class Never:
    def __bool__(self): return False
    def __len__(self): return 3
class Empty:
    def __len__(self): return 0
class Full(list):
    def __bool__(self): return True
class Inherits(Empty): pass
for v in Never(), Empty(), Full(), Inherits(), object(), timedelta(0), decimal.Decimal("0.0"), range(0), collections.deque(), math.nan, {}.keys():
    print(bool(v), not v, "y" if v else "n", (v or 1) is v, (v and 1) is v, any([v]), all([v]), len(list(filter(None, [v]))), len([1 for _ in [0] if v]))
for name, result in ("__bool__", 1), ("__len__", -1), ("__len__", "2"), ("__len__", True):
    show(lambda: bool(type("Odd", (), {name: lambda self: result})()))

print("-- bool is an int")
print(True + True, -True, sum(x > 1 for x in range(5)), "ab"[True], "ab" * True, [0] * False, True / 2, True << 3, True & True, True | 2, True ^ True)
print({1: "a", True: "b", 1.0: "c"}, {True, 1, 0, False}, [1, True, 1.0].count(True), isinstance(True, int), max(True, 1), max(1, True), abs(True), round(True))
print(f"{True} {True:d} {True:>5} {True:.1f} {True!s:>5}", "%d %s" % (True, True), json.dumps({True: True, 2: 1}), divmod(True, True), range(True), sorted([2, True, 0.5]))

print("-- in place")
for first, op, other in (
    ([1], operator.iadd, (2,)), ([1], operator.iadd, "ab"), ([1], operator.imul, 2), ({1}, operator.ior, {2}), ({1, 2}, operator.iand, {2}),
    ({1, 2}, operator.isub, {2}), ({1}, operator.ixor, {1, 3}), ({"a": 1}, operator.ior, [("b", 2)]), (bytearray(b"a"), operator.iadd, b"b"),
    (collections.deque([1]), operator.iadd, [2]), (collections.Counter("a"), operator.iadd, collections.Counter("ab")),
    ((1,), operator.iadd, (2,)), ("a", operator.iadd, "b"), (frozenset({1}), operator.ior, {2}),
):
    print(op(first, other) is first, first)
def grow(items, text):
    items += [0]; text += "!"; items = items + [1]
    return text
items = alias = []; text = "a" * 50
print(grow(items, text)[-2:], grow(items, text)[-2:], alias, len(text))
longer = text + "b"; kept = longer; longer += "c"; kept += "d"
print(longer[-3:], kept[-3:])
rows = [[]] * 2; rows[0] += [1]
shared = dict.fromkeys("ab", []); shared["a"] += [1]
pair = ([], 0)
try:
    pair[0] += [1]
except TypeError as e:
    print(rows, shared, pair, e)

print("-- rounding and sums")
print([round(x, 2) for x in (2.675, 1.005, 0.125, 0.375, -2.675, 2.665, 1e22, 5e-324, -0.001)], [round(x) for x in (0.5, 1.5, 2.5, -0.5, 0.49999999999999994)])
print(round(25, -1), round(35, -1), round(1250.0, -2), round(2.5, 0), f"{2.675:.2f} {0.5:.0f} {0.125:.1%}", "%.1f" % 0.25, round(decimal.Decimal("2.675"), 2), round(fractions.Fraction(5, 2)))
for values in [0.1] * 10, [1e100, 1.0, -1e100], [0.1, 0.2, 0.3], [1, 0.1, 2, 0.2, True], [1e308, 1e308, -1e308], [math.inf, 1.0], [-0.0], [2**70, 0.1, 0.2], [0.1 + 0.1j] * 10:
    total = 0
    for value in values:
        total += value
    print(sum(values), sum(iter(values), 0.0), sum(v for v in values), total)
print(math.fsum([0.1] * 10), statistics.mean([0.1] * 10), -7 // 2, -7 % 3, 7 % -3, -7.5 // 2, int(-3.9), 2**53 + 1 == float(2**53 + 1))

print("-- regular expressions")
for pattern, text in (r"(,)", "a,b,"), (r"(,)|(;)", "a,b;c"), (r"\s*((?:and)|(or))\s*", "x and y or z"), (r"\b", "a b"), (r"x*", "axb"), (r"(?=[A-Z])", "OneTwo"):
    print(re.split(pattern, text), re.split(pattern, text, maxsplit=1), re.findall(pattern, text))
for pattern in r"a$", r"a\Z", r"(?m)a$", r"$", r"^\w+$":
    print([[m.span() for m in re.finditer(pattern, text)] for text in ("a\n", "a\n\n", "a\na\n", "a\r\n")], re.fullmatch(pattern, "a\n"))
for template in r"\1_x", r"\1x\2", r"\g<1>0", r"\10", r"$1 ${1}", r"\g<word>_", r"\g<0>\n\\", r"\q", r"\-", r"\0":
    show(lambda: re.sub(r"(?P<word>[a-z]+)(\d)?", template, "ab1 cd"))

print("-- strptime with %z")
for zone in "Z", "+0000", "-0000", "+0530", "-05:30", "+05:30:15", "+053015.5", "+05", "z", "UTC", "+2400", "+05:3015", "":
    show(lambda: datetime.strptime("2024-03-10T12:00" + zone, "%Y-%m-%dT%H:%M%z").isoformat())
east, west = (datetime.strptime(text, "%H:%M %z") for text in ("12:00 +0200", "05:00 -0500"))
print(east == west, len({east, west}), east.tzname(), west.utcoffset())
show(lambda: east < datetime(2024, 1, 1))

print("-- case")
for word in "Straße", "ẞ", "ΟΔΟΣ Σ", "İstanbul ı", "ﬁnal", "ǅ", "µ K", "they're 2nd":
    print(ascii([word.casefold(), word.lower(), word.upper(), word.title(), word.capitalize(), word.swapcase()]))
print(sorted(["b", "ß", "A", "st", "SR"], key=str.casefold) == ["A", "b", "SR", "ß", "st"])

print("-- methods as keys")
d = {"a": 2, "b": 3, "c": 3, "d": 2}
print(max(d, key=d.get), min(d, key=d.get), sorted(d, key=d.get, reverse=True), sorted(d, key=d.__getitem__), list(map(d.get, "az")))
print(max("abb", key="abb".count), sorted("cab", key="bca".index), sorted(["b", "A"], key=str.lower), list(filter({1}.__contains__, [1, 2])), max({}, key=d.get, default=None))
show(lambda: max("az", key=d.get), lambda: sorted("az", key=d.__getitem__))

print("-- json.dumps(default=...)")
class Colour(enum.Enum): RED = 1
class Level(enum.IntEnum): HIGH = 2
class Name(str, enum.Enum): AL = "al"
@dataclasses.dataclass
class Point: x: int
odd = [date(2024, 1, 2), datetime(2024, 1, 2, 3), timedelta(1), decimal.Decimal("1.10"), {1}, b"x", Colour.RED, Level.HIGH, Name.AL, Point(1),
       uuid.UUID(int=1), pathlib.PurePosixPath("a/b"), range(2), 1j, (1,), math.inf, collections.Counter("a"), collections.deque([1]), {}.keys()]
print(json.dumps(odd, default=str))
show(lambda: json.dumps({"p": Point({2})}, default=lambda o: list(o) if isinstance(o, set) else vars(o), indent=1), lambda: json.dumps(odd),
     lambda: json.dumps({date(2024, 1, 2): 1}, default=str), lambda: json.dumps(Point(1), default=lambda o: o), lambda: json.dumps({1: 1, "a": 2}, sort_keys=True))

print("-- the order of sets of ints")
print({3, 1, 2}, set([100, 8, 16, 1]), {-1, -2, 0, 5}, set(range(20, 0, -3)), {x * 8 for x in range(7)}, frozenset([33, 1, 65]), {10, 20, 30, 40, 50})
a, b = {9, 1, 17, 4}, {17, 33, 4, 2}
print(a | b, b | a, a & b, a - b, a ^ b, a.pop(), list(set([5, 3, 5, 1000, 64])), {(1, 2), (2, 1), (0, 0)}, {1.5, 2, 0.25})
