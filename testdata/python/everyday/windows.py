from itertools import *
from collections import *
import operator, fractions

xs = [3, 1, 4, 1, 5, 9, 2, 6]
print(
    list(batched(xs, 3)),
    list(pairwise(accumulate(xs, max))),
    list(zip_longest(*[iter(xs)] * 3, fillvalue="-")),
    list(compress(xs, cycle([1, 0]))),
    list(starmap(pow, product([2], repeat=2))),
)
w = deque(maxlen=3)
print([(w.append(x), sum(w) / len(w))[1] for x in xs], w)
c = Counter(xs)
c.subtract([9, 9])
print(c, +c, c.total(), c.most_common()[:-3:-1], c & Counter([1]), ChainMap({"a": 1}, {"a": 2, "b": 3}) | {"c": 1})
tree = lambda: defaultdict(tree)
t = tree()
t["a"]["b"] = 1
import json, pprint

print(json.dumps(t))
pprint.pprint(defaultdict(list, {i: xs for i in range(4)}), width=60, compact=True)
print(
    fractions.Fraction(0.333).limit_denominator(10),
    f"{fractions.Fraction(22, 7):.3f}",
    fractions.Fraction("1.5") ** 2,
    namedtuple("R", ["a b", "class", "ok"], rename=True)(1, 2, 3),
)
