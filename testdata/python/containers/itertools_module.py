def show(lines):
    """Evaluate each line, or execute it if it is a statement, and print the outcome."""
    for line in lines.strip().splitlines():
        try:
            try:
                code = compile(line, "<case>", "eval")
            except SyntaxError:
                exec(line, globals())
            else:
                print(line, "->", repr(eval(code, globals())))
        except BaseException as e:
            print(line, "!!", type(e).__name__, e)


import copy, operator
from itertools import *
class Chain(chain): pass
def first(it, n=5): return list(islice(it, n))

show(r"""
first(count()), first(count(2**63 - 2), 3), first(count(0.5, -1), 3), count(3), count(1, 2), count(1, 1.0), count(True), first(cycle("ab")), list(cycle([]))
count("a")
list(repeat(1, 2)), list(repeat(1, -1)), repeat("a"), repeat(1, times=2), operator.length_hint(repeat(1, 3))
list(accumulate([1, 2, 3])), list(accumulate([1, 2], operator.mul, initial=5)), list(accumulate([], initial=1)), list(accumulate("ab", func=None))
list(batched("abcde", 2)), list(batched([], 3)), list(batched("ab", 500))
list(batched("abc", 2, strict=True))
batched("a", 0)
list(chain("ab", [], [1])), list(chain.from_iterable(["ab", "c"])), type(Chain.from_iterable([])).__name__, list(Chain("a", "b")), chain[int]
list(chain("a", 1))
chain(a=1)
list(compress("abc", [1, 0, 1, 1])), list(dropwhile(bool, [1, 0, 1])), list(takewhile(bool, [1, 0, 1])), list(filterfalse(None, [0, 1])), list(starmap(pow, [(2, 3), iter([3, 2])]))
[(k, list(g)) for k, g in groupby("aabca")], [k for k, g in groupby(range(7), key=lambda x: x // 3)], [list(g) for k, g in list(groupby("aab"))]
list(islice("abcdefg", 2, None, 2)), list(islice("abc", None)), list(islice("abc", 5, 9)), list(islice("abc", 1, 2, 2**63 - 1))
it = iter(range(20)); print(list(islice(it, 2, 9, 4)), next(it), list(islice(it, 3, 1)), next(it))
islice("a", -1)
islice("a", -2)
islice("a", "x")
islice("a", -1, 2)
islice("a", 0, 1, 0)
islice("a")
list(pairwise("abc")), list(pairwise("a")), [b for a, b in pairwise(range(4))], list(zip_longest("ab", "c", fillvalue=0)), list(zip_longest())
a, b = tee(range(40)); print(first(a, 20), first(copy.copy(a), 2), first(tee(a)[1], 2), sum(b), sum(a), tee("a", 0), type(a))
tee("a", -1)
list(product("ab", range(2))), list(product("ab", repeat=2)), list(product()), list(product("a", [])), list(product("ab", repeat=0))
product("a", repeat=-1)
[["".join(p) for p in f("abcd", r)] for f in (permutations, combinations, combinations_with_replacement) for r in range(4)]
[len(list(f(range(n), r))) for f in (permutations, combinations, combinations_with_replacement) for n in (0, 1, 6) for r in (0, 1, 2, 6, 7)]
hash(tuple(permutations(range(6)))), hash(tuple(permutations(range(7), 4))), list(combinations(iterable="ab", r=1))
permutations("a", -1)
permutations("a", "b")
combinations("a", None)
combinations("a")
""")
