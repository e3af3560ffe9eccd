# Sets of ints iterate in CPython's order after any history of operations.
state = 7


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n


def numbers():
    span = (10, 70, 1000, 10**12)[below(4)]
    return [below(span) - span // 8 for _ in range(below((4, 12, 40, 300)[below(4)]))]


def operand():
    return (list, set, frozenset, dict.fromkeys, lambda x: dict.fromkeys(x).keys(), iter)[below(6)](numbers())


def churn(s):
    for n in list(s)[::2] + numbers():
        s.discard(n)
        if below(2):
            s.add(n * 8)
    return s


def mutating(name, count=1):
    return lambda s: getattr(s, name)(*[operand() for _ in range(count)]) or s


def view():
    return dict.fromkeys(numbers()).keys()


steps = {
    "churn": churn,
    "pop": lambda s: [s.pop() for _ in range(len(s) // 3)] and s or s,
    "copy": set.copy,
    "set": set,
    "frozenset": lambda s: set(frozenset(s)),
    "comprehension": lambda s: {n for n in s},
    "or": lambda s: s | set(numbers()),
    "and": lambda s: s & set(numbers() + list(s)[::2]),
    "sub": lambda s: s - set(numbers() + list(s)[::3]),
    "xor": lambda s: s ^ set(numbers() + list(s)[::3]),
    "union": lambda s: s.union(operand(), operand()),
    "intersection": lambda s: s.intersection(list(s)[::-1], set(list(s)[1:] + numbers())),
    "difference": lambda s: s.difference(operand(), operand()),
    "symmetric_difference": lambda s: s.symmetric_difference(operand()),
    "update": mutating("update", 2),
    "intersection_update": mutating("intersection_update"),
    "difference_update": mutating("difference_update", 2),
    "symmetric_difference_update": mutating("symmetric_difference_update"),
    "view or": lambda s: view() | s,
    "view and": lambda s: dict.fromkeys(list(s)[::-2]).keys() & s,
    "view sub": lambda s: view() - s,
    "view xor": lambda s: s ^ view(),
    "sub view": lambda s: s - view(),
    "fromkeys": lambda s: set(dict.fromkeys(s)),
}
names = list(steps)
for name in names:
    digest = 0
    for _ in range(60):
        s = set(numbers())
        for step in (names[below(len(names))], "churn" if below(2) else "update", name, "update" if below(2) else "churn"):
            s = steps[step](s)
            digest = hash((digest, *s))
    print(name, digest)
print({100, 8, 16, 0, 24}, {3, 11, 19}, {*range(0, 64, 8), 5}, {1000, 1, 500, 33, 65, 129, 257})
