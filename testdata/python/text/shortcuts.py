# The short paths of common calls agree with the general ones at their edges.
import decimal
import itertools
import zlib
from decimal import Decimal


def attempt(fn, *args, **kwargs):
    try:
        return fn(*args, **kwargs)
    except Exception as e:
        return type(e).__name__, str(e)


def digest(label, results):
    results = list(results)
    print(label, len(results), zlib.crc32(ascii(results).encode()))


texts = ["".join(p) for n in range(5) for p in itertools.product("a ,\x1cé\u2003@", repeat=n)]
texts += [unit * n for unit in ("ab, ", ",", " ", "Zz[`{@A€😀") for n in (7, 16, 17, 64, 65, 256, 257)]
for name in "split strip lstrip rstrip lower upper isalpha isspace isalnum".split():
    digest(name, map(getattr(str, name), texts))
for name in "split strip lstrip rstrip startswith endswith".split():
    digest(name, (attempt(getattr(s, name), other) for s in texts for other in (",", "", "a@", "é", None, 1)))
digest("reverse", ((s[::-1], s[-2:0:-1], s[::2]) for s in texts))
digest("index", ([s[i] + s[i : i + 9] for i in range(len(s))] for s in texts))
every = "".join(map(chr, range(256)))
digest("case", (f(every[i:] + every[:i]) for i in range(9) for f in (str.lower, str.upper, lambda s: s.encode("latin-1").upper())))

numerals = ["".join(p) for n in range(5) for p in itertools.product("07.-+_", repeat=n)]
numerals += ["inf", "-inf", "9" * 15, "9" * 16, "0.1234567890123", "900719925474099.3", ".00000000000001"]
for kind in int, float, Decimal:
    digest(kind.__name__, (attempt(kind, s) for s in numerals))
print([attempt(int, f) for f in (-0.9, 1e18, -9.9e17, float("nan"))], Decimal(-(2**63)), str(-(2**63)), str(True))


class Name(str):
    pass


print(type(Name(1)).__name__, type(str(Name("a"))).__name__, type(str.__new__(Name, "a")).__name__)


def yielding(*items):
    yield from items
    print("exhausted")


print(attempt("-".join, yielding("a", 1, None, "b")), "-".join(yielding("é", Name("b"), "")), repr("-".join(yielding())))
print("".join(",".join(f"{i}{j}" for j in range(2)) for i in range(3)))
print(sorted([3, -1, 2**62, 3, 0], reverse=True), sorted([1, True, 0, False]), dict(b=1, a=2), {"a": 1}.get("b"))

amounts = [Decimal(s) for s in "0 -0 0.000 1 -1 0.005 -0.015 0.025 0.0551 2.5E+3 4611686018427387903E-19 99.995".split()]
for rounding in sorted(name for name in dir(decimal) if name.startswith("ROUND_")):
    results = []
    for x, y in itertools.product(amounts, repeat=2):
        with decimal.localcontext(rounding=rounding, flags=[]) as context:
            results += [attempt(x.quantize, y), context.flags[decimal.Rounded], context.flags[decimal.Inexact]]
            results += [x + y, x - y, x * y, x < y, x == y, x > 1, x == 0, x < 2**62]
    digest(rounding, results)
print(attempt(amounts[3].quantize, amounts[3], rounding="up")[0])
