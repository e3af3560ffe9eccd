# Every operator on random ints, floats, complex numbers and fractions.
import random

rng = random.Random(1)
pick = rng.choice


def show(label, fn, *args):
    try:
        result = repr(fn(*args))
    except Exception as e:
        result = f"{type(e).__name__}: {e}"
    print(label, ascii(args), ascii(result))


import math
import operator
from fractions import Fraction


def whole():
    bits = pick([0, 1, 3, 31, 53, 54, 62, 63, 64, 65, 128, 1024])
    return pick([-1, 1]) * pick([rng.getrandbits(bits), 1 << bits, (1 << bits) - 1])


def real():
    return pick([-1, 1]) * pick([0.0, 1.0, 0.1, 2.0**53, 2.0**63, 1e308, 5e-324, math.inf, math.nan, rng.random() * 100])


def ratio():
    return Fraction(rng.randint(-50, 50), rng.randint(1, 50))


def number():
    return pick([whole, whole, real, real, ratio, lambda: pick([True, False]), lambda: complex(real(), real())])()


OPERATORS = [getattr(operator, name) for name in "add sub mul truediv floordiv mod and_ or_ xor lt le eq ne".split()] + [divmod]
for _ in range(12000):
    fn = pick(OPERATORS)
    show(fn.__name__, fn, number(), number())
for _ in range(1000):
    x = number()
    show("pow", pow, pick([x, ratio()]), pick([0, 1, 2, -1]))
    show("pow", lambda x, y: f"{x ** y:.12g}", real(), pick([real(), rng.randint(-9, 9)]) // 1)
    show("pow", pow, whole(), whole(), whole())
    show("shift", pick([operator.lshift, operator.rshift]), whole(), rng.randint(-1, 130))
    for fn in abs, operator.neg, int, float, round, math.floor, math.ceil, math.trunc:
        show(fn.__name__, fn, x)
    if x == x:
        show("hash", hash, x)
    show("round", round, pick([whole(), ratio()]), rng.randint(-22, 2))
    show("bytes", lambda n, size, signed: int.from_bytes(n.to_bytes(size, "little", signed=signed), signed=signed), whole(), pick([0, 1, 8, 9]), pick([True, False]))
    show("limit", Fraction.limit_denominator, Fraction(whole(), whole() or 1), rng.randint(1, 1000))
    for fn in math.gcd, math.lcm:
        show(fn.__name__, fn, whole(), whole())
    show("isqrt", math.isqrt, whole())
    show("comb", pick([math.comb, math.perm]), rng.randint(0, 90), rng.randint(0, 70))
    show("fsum", math.fsum, [pick([real(), rng.uniform(-1, 1) * 2.0 ** rng.randint(-60, 60)]) for _ in range(4)])
    show("sumprod", math.sumprod, [pick([rng.random(), 3, 0.1]) for _ in range(4)], [pick([rng.random(), 7, ratio()]) for _ in range(4)])
    for fn in math.fmod, math.remainder, math.nextafter, math.copysign, math.hypot, math.isclose:
        show(fn.__name__, fn, real(), real())
