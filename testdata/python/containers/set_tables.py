# A set keeps CPython's order through any changes, and its operators agree where the result is only measured or tested.
import random
import zlib

random.seed(5)


def some(kind):
    spread = random.choice([10, 100, 5000])
    return {kind(random.randrange(spread)) for _ in range(random.choice([0, 1, 4, 5, 20, 90]))}


for kind in int, lambda n: n * 64, lambda n: (n % 7, n), lambda n: n if n % 3 else float(n), lambda n: 2**63 + n:
    log = []
    a = set()
    for _ in range(400):
        b = some(kind)
        sizes = len(a & b), len(a | b), len(a - b), len(a ^ b), 1 if a & b else 0, 1 if a - b else 0
        assert sizes == tuple(map(len, (a & b, a | b, a - b, a ^ b))) + (int(not a.isdisjoint(b)), int(not a <= b))
        match random.randrange(8):
            case 0:
                a |= b
            case 1:
                a = a | b
            case 2:
                a -= b
            case 3:
                a = a & b or a.copy()
            case 4:
                a ^= b
            case 5:
                log += [a.pop() for _ in range(len(a) * 9 // 10)]
            case 6:
                for item in b:
                    a.add(item)
                    a.discard(kind(random.randrange(100)))
            case 7:
                a = set(list(a) + list(b))
        log.append((list(a), sizes, hash(frozenset(a))))
    print(zlib.crc32(repr(log).encode()))


class Loud:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        print("compared", end=" ")
        return True


print(len({Loud()} & {Loud()}), len({1, "a"} | frozenset({True, "b"})), len({1: 2}.keys() & {1}))


def measure(len):
    return len({1, 2} & {2, 3})


print(measure(len), measure(sorted))
