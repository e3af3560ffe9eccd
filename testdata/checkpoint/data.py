import array, collections, datetime as dt, decimal, fractions, io, itertools, operator, pathlib, re, time, types, uuid, zoneinfo
from xml.etree import ElementTree

shared = [1, 2]
pair = (shared, shared)
ring = [None]
ring[0] = (ring, {"self": ring})
knot = ([],)
knot[0].append(knot)
rows = [{"id": i, "name": f"row {i}", "score": i / 4} for i in range(3)]
best = rows[1]
scalars = [None, True, ..., NotImplemented, -(2**63), 2**64, -(10**30), -0.0, float("inf"), 1 - 2j, "", "é😀\ud800", b"\0\xff", bytearray(b"ab")]
nan = float("nan")
keyed = {(1, "a"): 1, 2.5: 2, frozenset({1, 2}): 3, int: 4, "": 5}
numbers = {5, 1, 64, 8}
deep = []
for _ in range(200):
    deep = [deep]
groups = collections.defaultdict(list, a=[1])
ordered = collections.OrderedDict(x=1, y=2)
ordered.move_to_end("x")
counts = collections.Counter("hello")
recent = collections.deque([1, 2, 3], maxlen=3)
chained = collections.ChainMap({"a": 1}, {"b": 2})
moments = [dt.date(2024, 2, 29), dt.time(1, 2, 3, 4), dt.timedelta(days=-1, seconds=5), dt.datetime(2024, 1, 2, 3, tzinfo=dt.timezone.utc)]
local = dt.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
exact = [decimal.Decimal("1.10"), fractions.Fraction(2, 6), uuid.UUID(int=5), pathlib.PurePosixPath("a/b.txt"), pathlib.Path("c")]
pattern = re.compile(r"(?P<word>\w+) (\d+)?", re.I)
spans = [range(1, 9, 2), slice(1, None), array.array("i", [1, 2]), time.gmtime(0)]
tree = ElementTree.fromstring("<a x='1'>b<c/>d</a>")
leaf = tree[0]
options = types.SimpleNamespace(depth=2, items=shared)
buffer, raw = io.StringIO("one\ntwo\n"), io.BytesIO(b"xyz")
buffer.readline(), raw.read(1)
serial, second, walker = itertools.count(5, 2), operator.itemgetter(1), enumerate(["a", "b", "c"])
next(serial), next(walker)
try:
    {}["missing"]
except KeyError as e:
    error = e

# checkpoint

shared.append(3)
print(pair, pair[0] is pair[1] is options.items, ring[0][0] is ring[0][1]["self"] is ring, knot[0][0] is knot)
best["score"] = "changed"
print(rows)
print(ascii(scalars), nan != nan)
print(keyed[1, "a"], keyed[2.5], keyed[frozenset({2, 1})], keyed[int], keyed[""], sorted(numbers), 64 in numbers)
print(str(deep).count("["))
groups["b"].append(2)
recent.append(4)
print(dict(groups), list(ordered.items()), counts.most_common(1), recent, chained["b"])
print(moments, local.utcoffset(), local.tzinfo is zoneinfo.ZoneInfo("Europe/Paris"))
print(exact, exact[1] + 1, exact[3].suffix)
print(pattern.match("Abc 12").groupdict(), pattern.flags, spans, options.depth)
print(buffer.read(), raw.read(), next(serial), second("xyz"), list(walker), repr(error))
leaf.text = "e"
print(ElementTree.tostring(tree))
