import array
import collections
import random

dice = random.Random(1)


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value

    def __repr__(self):
        return f"Index({self.value})"


def bound():
    kind = dice.randrange(12)
    if kind < 3:
        return None
    if kind == 3:
        return dice.choice([2**63 - 1, -(2**63), 2**63, -(2**63) - 1, 10**30, -(10**30), 2**31, True, False])
    return Index(dice.randint(-9, 9)) if kind == 4 else dice.randint(-12, 12)


def attempt(function, *args):
    try:
        result = function(*args)
        return ascii(result.tolist() if isinstance(result, memoryview) else result)
    except Exception as e:
        return f"{type(e).__name__}: {e}"


def assigned(sequence, key, items):
    sequence[key] = sequence if items is None else items
    return sequence


def deleted(sequence, key):
    del sequence[key]
    return sequence


MUTABLE = [list, bytearray, lambda items: array.array("h", items)]
READABLE = MUTABLE + [
    tuple,
    bytes,
    collections.UserList,
    lambda items: memoryview(bytes(items)),
    lambda items: "".join(chr(97 + item) for item in items),
    lambda items: "".join("aé€\U0001f600\ud800z"[item % 6] for item in items),
    lambda items: range(5, 5 + 3 * len(items), 3),
    lambda items: range(10**20, 10**20 - 2 * len(items), -2),
]

for _ in range(1500):
    items = range(dice.randrange(10))
    key = slice(bound(), bound(), dice.choice([None, None, 1, -1, 2, -2, 3, bound()]))
    index = bound()
    print(len(items), key, index, attempt(key.indices, len(items)))
    for make in READABLE:
        print(attempt(lambda: make(items)[key]), attempt(lambda: make(items)[key][::-2]), attempt(lambda: make(items)[index]))
    for make in MUTABLE:
        fitting = attempt(lambda: len(items[key]))
        count = int(fitting) if fitting.isdigit() and dice.randrange(2) else dice.randrange(4)
        new = make(range(50, 50 + count)) if dice.randrange(8) else None
        print(attempt(assigned, make(items), key, new), attempt(deleted, make(items), key), attempt(deleted, make(items), index))
