# The parts of an expression of large ints must stay as they were for whatever has seen them.
from decimal import Decimal
from fractions import Fraction

seen = []


class Keeper:
    def __radd__(self, other):
        seen.append(other)
        return other

    __add__ = __rmul__ = __iadd__ = __radd__


class Derived(int):
    def __radd__(self, other):
        seen.append(other)
        return other


def depth(n, x):
    return x * x + (depth(n - 1, x + 1) if n else 0) - x * 3


def paused(x):
    yield x * x + (yield) * x


for x in 2**62, 2**64 - 1, 2**100, -(2**70), 3**400, 2**33000:
    keeper, seen[:] = Keeper(), []
    results = [(x * 3 + keeper) * 5 + 1, (keeper + x * 7) * 5 + 1, (x * 9 + Derived(1)) * 5 + 1]
    keeper += x * 11
    results += [(x * x + x * 2) % 1000003, (x + 1) * (x - 1) - x * x, (x << 64 ^ x) >> 60 & 0xFFFF, depth(8, x), keeper * 2 + 1]
    a, b = paused(x), paused(x + 1)
    next(a), next(b)
    results += [a.send(2), b.send(3), x * 4 // 2 * 1 + 0, x * 2 + True]
    try:
        x * x // 0
    except ZeroDivisionError:
        pass
    print([n % 999983 for n in results], [n // x for n in seen])
x = 2**70
print(x * 2 + Decimal(1), x * 2 + Fraction(1, 3), x * 2 / 4 + 1, x * 2 * 1.0, "%d" % (x * x), (x * x) ** 2 % 97)
