from functools import cmp_to_key

state = 1


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n


class Boxed:
    def __init__(self, v): self.v = v
    def __lt__(self, other): return self.v < other.v


def text():
    return "prefix/" * below(3) + "".join("ab\0é€😀"[below(6)] for _ in range(below(12)))


makers = {
    "few ints": lambda i: below(5),
    "wide ints": lambda i: (below(2**30) - 2**29) << below(34),
    "big ints": lambda i: below(100) << below(80),
    "bools": lambda i: (True, False, 0, 1, 2)[below(5)],
    "floats": lambda i: (0.0, -0.0, float("inf"), -float("inf"), below(1000) / 7, -below(1000) * 1e300)[below(6)],
    "numbers": lambda i: (below(9), below(18) / 2, 2**53 + below(3), 2.0**53)[below(4)],
    "texts": lambda i: text(),
    "nested prefixes": lambda i: "a" * below(400),
    "pairs": lambda i: (below(3), text()),
    "triples": lambda i: ("ab"[below(2)] * 9, below(2) / 2, below(9)),
    "ragged": lambda i: tuple(below(2) for _ in range(below(5))),
    "nested": lambda i: (below(2), (below(3), [below(3)]), None),
    "boxed": lambda i: Boxed(below(50)),
    "ascending": lambda i: Boxed(i // 3 if below(50) else below(999)),
    "descending": lambda i: Boxed(-i // 3),
    "saw": lambda i: Boxed(i % 97),
}
for name, make in makers.items():
    digest = 0
    for n in (0, 1, 2, 3, 7, 33, 63, 64, 65, 200, 1500):
        keys = [make(i) for i in range(n)]
        for reverse in (False, True):
            digest = hash((digest, *sorted(range(n), key=keys.__getitem__, reverse=reverse)))
    print(name, digest)

partial_orders = {
    "nan": lambda: float("nan") if below(4) == 0 else float(below(9)),
    "nan pairs": lambda: (below(2), float("nan") if below(3) == 0 else below(4)),
    "subsets": lambda: {below(4) for _ in range(below(4))},
}
for name, make in partial_orders.items():
    digest = 0
    for n in list(range(64)) * 3:
        keys = [make() for _ in range(n)]
        digest = hash((digest, *sorted(range(n), key=keys.__getitem__, reverse=n % 2)))
    print(name, digest)

shuffled = sorted(range(900), key=cmp_to_key(lambda a, b: below(3) - 1))
print(sorted(shuffled) == list(range(900)))


def attempt(action):
    try:
        print(action())
    except Exception as e:
        print(type(e).__name__, e)


data = [3, 1, 2]
attempt(lambda: data.sort(key=lambda x: data.append(x) or x))
print(data)
attempt(lambda: data.sort(key=lambda x: print(data) or 1 / (x - 2)))
print(data)
attempt(lambda: sorted([1, "a"]))
attempt(lambda: sorted([(1, 2), (1, None)]))
attempt(lambda: sorted([None] * 100))
attempt(lambda: sorted([(0, {i: i}) for i in range(100)]))
attempt(lambda: sorted([2, 1], key=5))
