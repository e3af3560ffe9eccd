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


class Index:
    def __init__(self, n): self.n = n
    def __index__(self): return self.n
class L(list): pass
class T(tuple): pass
class KeywordList(list):
    def __new__(cls, arg, extra=None):
        self = super().__new__(cls, arg); self.extra = extra
        return self
class KeywordTuple(tuple):
    def __init__(self, arg, extra=None): self.extra = extra
class Clears:
    def __eq__(self, other): a.clear(); return True
class Radd:
    def __radd__(self, other): return "radd"
    def __rmul__(self, other): return "rmul"

show(r"""
a = list(range(10))
a[2:5], a[::-1], a[::3], a[8:2:-2], a[-100:100], a[5:2], a[Index(1):Index(3)], a[Index(-1)], a[True], a[10**30:], a[::-10**30], a[3::2**63-1]
a[10]
a["x"]
a[10**30]
a[1.0:]
a[::0]
a[10] = 1
del a[-11]
a[1:3] = "xyz"; print(a)
a[::2] = range(6); print(a)
a[::2] = [1]
a[1:2] = 5
a[::2] = 5
a[5:2] = [None]; print(a)
a[:] = a[::-1]; a[2:3] = a; print(a)
a[::-1] = a; print(a)
del a[::3]; print(a)
del a[-2::-4]; print(a)
del a[3:]; del a[0]; print(a)
a += "ab"; a *= 2; a.extend(a); print(a)
a += 5
a *= 1.5
[1] + (2,)
(1,) + [2]
[1] + Radd(), [1] * Radd()
[1, 2] * -1, 2 * [1], [1] * Index(2), [] * 10**18, (1,) * 3, () * 10**18, True * (1,)
[1] * 10**30
[1, 2] * 2**62
a = [3, 1, 2, 1]
a.index(1), a.index(1, 2), a.index(1, -1), a.index(3, -100, 10**30), a.count(1), a.count(1.0), 2 in a
a.index(9)
a.index(1, None)
(1,).index(9)
a.remove(9)
a.pop(), a.pop(0), a.insert(-9, 7), a.insert(9, 8), a.insert(1, 9), a.remove(1), a.reverse(), a.copy(), a
a.pop(9)
a.pop(10**30)
a.pop("x")
[].pop()
a.append()
a.insert(1)
a.pop(1, 2)
a.sort(1)
a.clear(1)
list(1)
list(1, 2)
list(x=1)
tuple(1, 2)
tuple(x=1)
KeywordList([1], extra=2), KeywordTuple([1], extra=2).extra
L(x=1)
type(L([1]) + L([2])), type(L([1])[:]), type(L().copy()), type(T((1,))[:]), type(T((1,)) * 1), type(tuple(T()))
L("ab") == ["a", "b"], T("ab") < ("b",), hash(T((1, 2))) == hash((1, 2)), [1] == (1,), [1, [2]] < [1, [3]]
[1] < ["a"]
[1] < (1,)
hash([])
hash((1, []))
a = [1]; a.append(a); t = (a,); a.append(t); print(a, t)
a = [Clears(), 2, 3]; a.remove(1); print(a)
a = [1, 2, 3]; r = reversed(a); print(next(r), r.__length_hint__()); a.clear(); print(list(r))
a = [1, 2]; a.__init__("x"); print(a)
(1, 2)[2]
tuple(a)["a"]
(1, 2, 3)[::-2], (1,).__getnewargs__(), hash((1, 2.5, (3,))), list[int], tuple[int, ...]
range(5), range(1, 5), range(5, 1, -2), list(range(5, 1, -2)), len(range(0, 10, 3)), bool(range(0)), range(True, Index(3))
range()
range(1, 2, 3, 4)
range(1.0)
range(1, 2, 0)
range(stop=1)
r = range(2, 30, 4)
r[1], r[-1], r[1:3], r[::-1], r[100:], r.index(10), r.count(10), r.count(11), 6 in r, 6.0 in r, "a" in r, r.index(6.0), list(reversed(r))
r[7]
r["a"]
r.index(3)
r.index("a")
r.start, r.stop, r.step, r.__reduce__(), range(0) == range(5, 2), range(1, 2, 5) == range(1, 2), r != r[:], hash(r) == hash(r[:])
r < r
b = range(-10**20, 10**20, 3)
b, b[5], b[-1], b[10**19:10**19+9], 2 in b, b.index(2), next(iter(b)), next(reversed(b)), bool(b), type(iter(b)).__name__
len(b)
list(range(2**63 - 2, 2**63 + 1)), list(reversed(range(-2**63, -2**63 + 2))), list(range(0, -2**63, -2**63)), range(-2**63, 2**63 - 1)[-1], list(range(2**63 - 1, -2**63, -2**63))
len(range(2**63 - 1, -5)), list(range(2**63 - 1, -2**63)), list(reversed(range(0, -2**63, -2**63)))
slice(3), slice(1, 2), slice("a", None, 2).start, slice(1, 2) == slice(1, 2), slice(1, 2) < slice(1, 3), hash(slice(1, 2, 3)), slice(1).__reduce__()
slice(None, None, -1).indices(5), slice(-100, 100, 2).indices(5), slice(None).indices(10**30), slice(3, -3).indices(0)
slice(1).indices(-1)
slice("a").indices(1)
slice(1, 2, 0).indices(1)
slice()
import copy
def resumed(it): next(it); twin = copy.copy(it); return list(it), list(twin)
[resumed(iter(x)) for x in ([1, 2, 3], (1, 2), range(3), "abc", "é€x", {1: 2, 3: 4}, {1: 2, 3: 4}.items(), {5, 6}, range(10**20, 10**20 + 2))]
resumed(reversed([1, 2, 3])), resumed(reversed("abc")), resumed(reversed({1: 2, 3: 4}))
it = iter([1, 2, 3]); it.__setstate__(2); print(it.__reduce__(), list(it), it.__reduce__())
""")
