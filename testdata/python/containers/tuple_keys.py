# A tuple that is written where it is looked up must stay as it is for whatever has kept it.
from collections import defaultdict

kept = []


class Spy:
    def __hash__(self):
        return hash((1, 2))

    def __eq__(self, other):
        kept.append(other)
        return False

    def __getitem__(self, key):
        kept.append(key)

    __contains__ = __getitem__


class Shrinker:
    def __hash__(self):
        if grid:
            grid.popitem()
        return 0


def probe(table, x, y):
    try:
        found = table[x, y] if not isinstance(table, set) else None
    except KeyError as e:
        kept.append(e)
        found = e
    if (x, y) in table:
        found = found, y
    return found, (y, "next")


for table in {Spy(): 0, (3, 4): "there"}, {Spy(), (3, 4)}, Spy(), defaultdict(int):
    kept.clear()
    print([probe(table, x, x + 1) for x in (3, 1, 3, 5)], set(map(repr, kept)) >= {"(1, 2)"}, all("next" not in repr(k) for k in kept))
print(table)

grid = {}
for i in range(12):
    grid[i % 3, i % 2] = i
    grid[i % 3, i % 2] += 1
print(grid, sorted({(i % 3, "ab"[i % 2]) for i in range(20)}))
grid[Shrinker(), i] = 0
print((i, "next"), list(grid)[-1][1])
