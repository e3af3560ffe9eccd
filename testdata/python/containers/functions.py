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


import asyncio, io, sys
class Seq:
    def __len__(self): return 3
    def __getitem__(self, i): return range(3)[i]
class Noisy:
    def __str__(self): print("inner"); return "outer"
class Sink:
    def write(self, text): print(repr(text), end=" ")
    def flush(self): print("flush")
class Numbered(enumerate): pass
def stop(x): raise StopIteration
def returns(): return 5; yield
async def ticks(): yield 1
async def use_anext():
    it = aiter(ticks())
    return await anext(it), await anext(it, "end")

show(r"""
print(1, "a", None, 2.5, [1], sep="|", end="$\n"), print(), print("a", Noisy(), sep=None, end=None), print("x" * 300, "é")
print(1, 2, file=Sink(), flush=True)
print(1, sep=1)
print(1, end=b"")
print(1, file=1)
print(1, foo=1)
len(1)
len()
callable(len), callable(1), callable(Seq), callable(Seq()), id(Seq) == id(Seq), isinstance(True, (str, (int,))), issubclass(bool, int | str)
isinstance(1, 1)
issubclass(1, int)
getattr(1, "real"), getattr(1, "x", 2), hasattr(1, "x"), setattr(Seq, "z", 1), Seq.z, delattr(Seq, "z")
getattr(1, 2)
getattr(1)
setattr(1, "x")
delattr(Seq, "z")
list(iter(Seq())), list(iter([1, 2, 3].pop, 1)), next(iter([]), 7), list(reversed(Seq())), list(reversed("ab")), list(reversed((1, 2)))
iter(1)
iter(1, 2)
iter()
next([])
next(iter([]))
next(returns())
next(returns(), 1)
reversed({1})
reversed(1)
asyncio.run(use_anext())
aiter([])
anext([])
list(enumerate("ab", 2**63 - 1)), list(enumerate(iterable="a", start=True)), list(Numbered("a")), type(Numbered("a")).__name__
enumerate("a", 1.0)
list(zip()), list(zip("ab")), list(zip("ab", range(9), "xyz")), [(a, b) for a, b in zip("ab", "cde")], list(zip("a", "b", strict=True))
list(zip("ab", "c", strict=True))
list(zip("a", "b", "cd", strict=True))
zip(1)
list(map(pow, [2, 3], [2, 2])), list(map(max, "a", "b", "c")), list(map(stop, [1])), list(filter(None, [0, 1, ""])), list(filter(str.isupper, "aB"))
list(map(pow, [1], [1, 2], strict=True))
map(str)
filter(None)
list(map(1, [1]))
sum([]), sum([1, True]), sum([0.1] * 10), sum([1e100, 1.0, -1e100, 1]), sum([2**63 - 1, 1, 0.5]), sum([[1], [2]], []), sum([1, 2], start=0.5), sum([-0.0], -0.0)
sum([0.1j] * 10), sum([1, 0.1, 0.1 + 1j, 0.1]), sum([float("inf"), 1.0]), sum([1e308, 1e308]), sum([], True), sum([10**20, 0.1, 0.2])
sum(["a"], "")
sum(["a"])
sum([1.0, 10**400])
sum()
min(3, 1, 2), max([1, 3], key=lambda x: -x), min([], default=None), max(1, 1.0), min(1.0, 1), max("ab", key=None), max([float("nan"), 1]), min([(1, "b"), (1, "a")])
min()
min([])
max(1)
max(1, "a")
min(1, 2, default=0)
max([1], foo=1)
any([]), all([]), any(x > 1 for x in [1, 2]), all("a\0"), any([0, ""])
any(1)
exit(3)
quit()
sys.stdin = io.StringIO("one\ntwo"); print(input("? "), input())
input()
""")
