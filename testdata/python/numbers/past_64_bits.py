# Ints change their form at 2**63, 2**64 and 2**128. No operation may show that.
import copy
import json
import math
import operator
import pickle
import struct
import zlib
from fractions import Fraction

EDGES = [sign * (base + step) for base in (0, 2**32, 2**53, 2**63, 2**64, 2**127, 2**128) for step in (-1, 0, 1, 62) for sign in (1, -1)]
EDGES += [0xCBF29CE484222325, 2**61 - 1, 2**89 - 1, True, 0.5, 2.0**63, 2.0**64]


def outcome(fn, *args):
    try:
        return repr(fn(*args))
    except (ArithmeticError, AttributeError, TypeError, ValueError, struct.error) as error:
        return type(error).__name__


def digest(name, results):
    print(name, zlib.crc32(" ".join(results).encode()))


for name in "add sub mul truediv floordiv mod and_ or_ xor lt le eq ne".split():
    digest(name, [outcome(getattr(operator, name), a, b) for a in EDGES for b in EDGES])
for name, fn in {
    "divmod": divmod,
    "extremes": lambda a, b: (min(a, b), max(a, b), max(x for x in (a, b))),
    "rows": lambda a, b: ((a, 1) < (b, 0), (1, a) == (1, b), sorted([(a, "x"), (b, "a")]), a in [b], a in {b}, {a: 1}.get(b)),
    "masked": lambda a, b: ((a * b + 7) & (2**64 - 1), (a * b + a) % 2**64, (a * b) % (2**61 - 1), (a * b) >> 70, a * b // 1000, a * b - b * a),
    "sum": lambda a, b: sum(x for x in (a, b, 1)),
}.items():
    digest(name, [outcome(fn, a, b) for a in EDGES for b in EDGES])
digest("shifts", [outcome(fn, a, n) for fn in (operator.lshift, operator.rshift, pow) for a in EDGES[:-3] + [2] for n in (0, 1, 63, 64, 65, 127, 128, 200)])
for name, fn in {
    "text": lambda a: (str(a), f"{a}", f"{a:,}", f"{a:#018x}", "%d %x" % (a, a), bin(a), int(str(a))),
    "unary": lambda a: (-a, abs(a), ~int(a), bool(a), float(a), hash(a), hash((a, 1)), int(a).bit_length(), int(a).bit_count(), round(a, -3)),
    "bytes": lambda a: (a.to_bytes(8), int.from_bytes(a.to_bytes(8)) == a, struct.unpack("<Q", struct.pack("<Q", a))),
    "copies": lambda a: (pickle.loads(pickle.dumps(a)), pickle.dumps(a, 4), copy.deepcopy([a]), json.loads(json.dumps(a))),
    "others": lambda a: (Fraction(a, 6), math.gcd(a, 2**63), math.isqrt(abs(a)), range(a, a + 2)[1], [1, 2][:a], a in range(3)),
}.items():
    digest(name, [outcome(fn, a) for a in EDGES])

state, words = 1, []
for _ in range(200):
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    words.append(state)
print(sorted(words)[::50], sorted(words + [-1])[::70], list(set(words[:9])), sorted((w % 3, w) for w in words)[::60])
print((1 << 64) - 1, 2**64 * 2**64 + 1, -(2**63) - 1, 3**200 % 1000, (-2) ** 63, (2**64) ** 4, 0**0, 1**256)

for number in 0, 1, 255, 256, 0x0102030405, 2**63, 2**64 - 1, 2**64:
    for length in 0, 1, 5, 8, 9:
        try:
            big, little = number.to_bytes(length), number.to_bytes(length, "little")
            print(big.hex(), little.hex(), int.from_bytes(big), int.from_bytes(big, "little"), bool.from_bytes(little), end="; ")
        except OverflowError as error:
            print(error, end="; ")
    print()
