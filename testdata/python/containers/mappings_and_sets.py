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


from types import MappingProxyType
class D(dict):
    def __missing__(self, key): return key * 2
class Keyed:
    def keys(self): return "ab"
    def __getitem__(self, key): return key.upper()
class S(set): pass
class F(frozenset): pass

show(r"""
dict(a=1), dict([(1, 2), "xy"], b=2), dict(Keyed()), dict(zip("ab", range(2))), dict(D(a=1)), dict(self=1, iterable=2), dict(enumerate("ab"))
dict(1)
dict([1])
dict([(1, 2), (1, 2, 3)])
dict({}, {})
{}.update({}, {})
dict([([], 1)])
dict.fromkeys("ab"), dict.fromkeys({1, 2}, 0), type(D.fromkeys("a")), D()["x"], D().get("x")
d = {"a": 1, "b": 2, "c": 3}
d.get("z"), d.get("z", 0), d.setdefault("a", 9), d.setdefault("d"), d.pop("b"), d.pop("z", 0), d.popitem(), d
d.pop("z")
d[(1, 2)]
del d["z"]
d.get([])
d.get()
d.get("a", default=1)
{}.popitem()
{}.pop([], 1)
d | {"z": 0}, type(D() | {}), d == {"c": 3, "a": 1.0}, d != {}, list(reversed(d)), list(reversed(d.items())), list(reversed(d.values()))
d | [(1, 2)]
d < d
d |= [(1, 2)]; print(d)
d.keys(), d.values(), d.items(), len(d.items()), ("a", 1) in d.items(), ["a", 1] in d.items(), 3 in d.values(), d.keys().mapping
d.keys() & {"a", "q"}, sorted(d.keys() - ["a"], key=str), [1, 2] - d.keys(), {1: 1}.keys() | [2], {1: 1}.keys() ^ {1, 2}, [1] & d.keys()
{1: [], 2: 3}.items() ^ {1: [], 2: 4}.items() == {(2, 3), (2, 4)}, d.items() & [(1, 2)], d.keys().isdisjoint("xyz"), d.items().isdisjoint(d.items())
d.keys() == {"a", "c", 1}, {"a"} < d.keys(), d.keys() >= d.keys(), d.keys() == ["a"], d.values() == d.values(), d.items() != d.items()
d.keys() & 1
hash(d.keys())
d.keys()[0]
type(d.keys())()
for k in d: d[k, k] = 1
for k in reversed(d): del d[k]
d = {}; d[1] = d; d[2] = d.values(); print(d)
p = MappingProxyType({"a": 1})
p, str(p), p["a"], p.get("b", 2), "a" in p, len(p), list(p), p.items(), p.copy(), p == {"a": 1}, p | {"b": 2}, {"b": 2} | p, list(reversed(p))
p["a"] = 2
p |= {}
hash(p)
MappingProxyType([])
set(), frozenset(), {1}, frozenset([1]), S(), S([1]), F([2]), type(S() | S()), type(F() & set()), type(S().copy()), type(F().copy())
s = {1, 2, 3}
s | {4}, s & {2}, s - {1}, s ^ {3, 4}, s.union([4], (5,)), s.intersection([1, 2], [2]), s.difference([1], [2]), s.symmetric_difference([1, 1, 9]), s.union()
s <= s, s < s, s > {1}, s == frozenset(s), s != s, s.issubset(range(9)), s.issuperset([1]), s.isdisjoint([7]), s == [1, 2, 3]
s | [1]
s < [1]
s.add([])
s.remove(9)
s.remove({9})
s.union(1)
[] in s
set([[]])
set().pop()
set(1, 2)
frozenset(a=1)
s |= [1]
s |= {5}; s &= {1, 2, 5}; s -= {1}; s ^= {2, 7}; s.discard(99); print(s)
s.update([1], [2]); s.difference_update([5]); s.intersection_update([1, 2, 7], [1, 7]); s.symmetric_difference_update([1, 3]); print(s)
s -= s; print(s)
n = {frozenset([1])}; print({1} in n); n.remove({1}); print(n)
hash(frozenset()), hash(frozenset([1, 2, 3])), hash(frozenset([(1, 2), -1, 2.5])), S([1]).__reduce__()
hash(set())
for x in (s := {1}): s.add(x + 1)
""")
