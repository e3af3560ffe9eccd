import collections, dataclasses, datetime, decimal, enum, fractions, io, pathlib, pickle, random, re, uuid, zoneinfo

def show(f, *args):
    try:
        print(f(*args))
    except Exception as e:
        print(type(e).__name__, re.sub("0x[0-9a-f]+", "", str(e)))

Point = collections.namedtuple("Point", "x y")
class Colour(enum.Enum):
    RED = 1
@dataclasses.dataclass(frozen=True, slots=True)
class Item:
    name: str
    tags: list
class Cache:
    class Inner:
        __slots__ = ("a",)
    def __getstate__(self):
        return {"kept": 1}
    def __setstate__(self, state):
        self.state = state
class Rows(list):
    pass

shared = [1]
plain = [None, True, 0, 255, 256, 65536, -1, 2**31, -2**63, 10**700, 1.5, "é\ud800", "x" * 300, b"", bytearray(b"a"), (), (1,), (1, 2, 3, 4),
         {}, {"a": [], "b": 2}, {1}, frozenset({2}), [shared, shared], list(range(2500))]
for value in plain:
    print(pickle.dumps(value)[:60], pickle.loads(pickle.dumps(value)) == value)
rich = [Point(1, 2), Colour.RED, Item("a", [1]), collections.Counter("aab"), collections.OrderedDict(a=1), collections.deque([1], 2),
        collections.defaultdict(list, a=[1]), datetime.datetime(2024, 1, 2, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")), datetime.timedelta(1),
        decimal.Decimal("1.10"), fractions.Fraction(1, 3), uuid.UUID(int=5), pathlib.Path("a/b"), re.compile("a", re.I), range(3), 2j,
        KeyError("k"), Rows([1, 2]), Cache.Inner, len, str.upper, type(None), ..., list[int], datetime.UTC, datetime.date.max]
for protocol in 2, 4, -1:
    print([repr(a) for a, b in zip(rich, pickle.loads(pickle.dumps(rich, protocol))) if repr(a) != repr(b)])
inner = Cache.Inner()
inner.a = inner
ring = ([],)
ring[0].append(ring)
cache, inner, ring, stream, function = pickle.loads(pickle.dumps((Cache(), inner, ring, random.Random(1), show)))
print(vars(cache), inner.a is inner, ring[0][0] is ring, stream.random(), function is show)

with open("data.pkl", "wb") as file:
    pickle.dump({"a": 1}, file), pickle.dump([2], file, protocol=pickle.HIGHEST_PROTOCOL)
with open("data.pkl", "rb") as file:
    for _ in range(3):
        show(pickle.load, file)
for old in (b"(dp0\nVa\np1\n(lp2\nI1\naI01\naF1.5\naL99999999999L\nas.", b"\x80\x02c__builtin__\nset\nq\x00]q\x01K\x01a\x85q\x02Rq\x03.",
            b"\x80\x02c_codecs\nencode\nq\x00X\x01\x00\x00\x00aq\x01X\x06\x00\x00\x00latin1q\x02\x86q\x03Rq\x04.", b"S'a\\n'\n.",
            b"", b"{", b"\x80\x09", b"\x8c\x05a", b".", b"h\x01", b"t", "text", b"cnowhere\nx\n."):
    show(pickle.loads, old)
for value in lambda: 0, (x for x in ""), {}.keys(), (lambda: lambda: 0)(), pickle:
    show(pickle.dumps, value)

class Outside(pickle.Pickler):
    def persistent_id(self, obj):
        return obj.upper() if isinstance(obj, str) else None
class Guarded(pickle.Unpickler):
    def persistent_load(self, key):
        return key * 2
    def find_class(self, module, name):
        raise pickle.UnpicklingError(f"{module}.{name} is forbidden")
Outside(buffer := io.BytesIO()).dump(["a", 1, "b"])
for data in buffer.getvalue(), pickle.dumps(print):
    show(Guarded(io.BytesIO(data)).load)
