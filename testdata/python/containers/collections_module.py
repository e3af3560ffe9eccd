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


import collections, copy
from collections import *
class OrderedCounter(Counter, OrderedDict): pass
class Loud(OrderedDict):
    def __setitem__(self, k, v): print("set", k); super().__setitem__(k, v)
class Q(deque): pass
class Upper(UserDict):
    def __setitem__(self, k, v): super().__setitem__(k.upper(), v)
    def __missing__(self, k): return 0
P = namedtuple("P", "x, y")
class Sub(P):
    __slots__ = ()
    def __new__(cls, x, y=9): return super().__new__(cls, x, y=y)

show(r"""
collections.abc.Mapping.__name__, isinstance(deque(), collections.abc.MutableSequence), isinstance(OrderedDict().keys(), collections.abc.KeysView)
q = deque("abc", 4)
q.append(1), q.append(2), q.appendleft(0), q, q.maxlen, q.pop(), q.popleft(), q.extendleft("xy"), q[0], q[-1], list(reversed(q))
q.insert(0, 1)
q = deque(range(7)); q.rotate(2); print(q); q.rotate(-10); q.insert(2, "a"); q.insert(-1, "b"); del q[1]; del q[-2]; q[0] = 9; q.remove(5); q.reverse(); print(q)
q.index(9), q.count(1), 9 in q, q + deque([1]), deque([1, 2], 3) * 4, 2 * Q([1]), q == q.copy(), q < deque([99]), deque([1]) == [1], deque(maxlen=0), copy.deepcopy(Q([[1]], 2))
q.index(77)
q.remove(77)
q[1:2]
q[99]
q + [1]
deque().pop()
deque([], -1)
deque([], "a")
deque(1, 2, 3)
hash(q)
for x in q: q.append(x)
q = deque(); q.append(q); q += q; print(q)
d = defaultdict(list, {"a": [1]}, b=[]); d["c"].append(2); print(d, d.get("z"), d.copy(), d | {"k": 1}, {"k": 1} | d, copy.deepcopy(d), dict(d))
defaultdict()[1]
defaultdict(1)
defaultdict(int, 1, 2)
d.default_factory = None; print(d); d["q"]
o = OrderedDict.fromkeys("abcd", 0); o.move_to_end("a"); o.move_to_end("c", last=False); print(o, o.popitem(), o.popitem(last=False), o.keys(), list(reversed(o.items())), o.values())
o == OrderedDict(d=0, b=0), o == dict(d=0, b=0), o.setdefault("e", default=1), o.pop("e"), o.pop("e", 5), o | {"z": 1}, {"z": 1} | o, OrderedDict(), o.keys() & {"b"}, copy.copy(o), o.__reduce__()[:4]
o.move_to_end("zz")
OrderedDict().popitem()
OrderedDict([(1,)])
OrderedDict([(1, 2, 3)])
OrderedDict({}, {})
for k in o: o.move_to_end(k)
for k in o: o[k + "x"] = 1
o.tag = 1; o["self"] = o; print(o, vars(o))
Loud(a=1).copy()
c = Counter("abracadabra")
c, c["z"], c.most_common(2), c.most_common(0), c.total(), "".join(c.elements()), Counter(), Counter(a=1, self=2), Counter({"a": [], "b": None}), c.copy() == c
c + Counter(z=-1, a=1), c - Counter(a=9, q=-2), c | Counter(a=9, q=1), c & Counter(a=2), +Counter(a=-1, b=1), -Counter(a=-1, b=1), c | {"a": 0}
c.update("aa", z=2); c.subtract({"b": 5}); c.subtract("r"); del c["nothing"]; print(c)
c += Counter(b=1); c -= Counter(a=1); c |= Counter(k=3); c &= Counter(a=2, k=9); print(c)
Counter(a=0) == Counter(), Counter(a=1) < Counter(a=1, b=1), Counter(a=1) >= Counter(b=1), Counter(a=1) != Counter(a=1), Counter(a=1) == {"a": 1}, Counter(a=1) > Counter(a=1)
c + {}
Counter.fromkeys("a")
Counter(1)
OrderedCounter("abb"), list(OrderedCounter("bab")), copy.deepcopy(c), Counter.__mro__
p = P(1, y=2)
p, p.x, p[1], p._asdict(), p._replace(x=5), P._make("ab"), P._fields, P.__doc__, P.x.__doc__, P.__match_args__, p == (1, 2), copy.replace(p, y=0), copy.deepcopy(P([1], 2)), Sub(1), P.__module__
P(1)
P()
P(1, 2, 3)
P(1, x=2)
P(1, z=2)
P._make([1])
p._replace(z=1)
p.x = 1
p.z = 1
N = namedtuple("N", ["a", "def", "a", "_b"], rename=True, defaults=[1, 2], module="m"); print(N(0, 0), N._field_defaults, N.__new__.__defaults__, N)
N(1, 2, 3, 4, 5)
P.__new__.__defaults__ = (0, 0); print(P(), namedtuple("E", "")(), namedtuple("O", "a").__doc__)
namedtuple("class", "a")
namedtuple("A", "a 1b")
namedtuple("A", "a a")
namedtuple("A", "_a")
namedtuple("A", "a", defaults=[1, 2])
m = ChainMap({"a": 1}, {"a": 2, "b": 3}); m["c"] = 4
m, m["b"], list(m.items()), len(m), m.new_child(z=1), m.parents, m | {"q": 1}, {"q": 1} | m, m.get("x"), ChainMap.fromkeys("a"), m.copy(), ChainMap
del m["b"]
m["x"]
ChainMap().popitem()
u = Upper({"a": 1}, b=2)
u, u["zz"], u.get("zz"), u | {"c": 1}, u.copy(), copy.copy(u), u == {"A": 1, "B": 2}, Upper.fromkeys("x")
l = UserList([2, 1]); l += (3,); l.sort(); print(l, l[1:], type(l[1:]).__name__, l + [1], [0] + l, l * 2, l == [1, 2, 3], l < UserList([9]), l.pop(), l.index(2))
s = UserString("a b"); print(repr(s.upper()), type(s.upper()).__name__, s.split(), s + 1, "x" + s, s[0], s == "a b", hash(s) == hash("a b"), s.replace(UserString("a"), "c"), s.encode(), UserString("%d") % 1)
""")

state = 3
def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n

for span in (5, 30, 400):
    ordered, ring, digest = OrderedDict(), deque(), 0
    for step in range(4000):
        key, action = below(span), below(8)
        key = key if span != 30 else str(key)
        if action < 3:
            ordered[key] = step
            ring.insert(below(len(ring) + 1), step)
        elif action < 6 and key in ordered:
            ordered.move_to_end(key, last=below(3) == 0)
            ring.rotate(below(9) - 4)
        elif action == 6:
            digest = hash((digest, ordered.pop(key, 0)))
            ring.appendleft(step)
        elif ordered and ring:
            digest = hash((digest, ordered.popitem(last=below(2))[1]))
            del ring[below(len(ring))]
        if step % 20 == 0:
            digest = hash((digest, *[ordered[k] for k in ordered], *ring))
    print(span, digest, len(ordered), [ring.popleft() for _ in range(len(ring))][-3:])
