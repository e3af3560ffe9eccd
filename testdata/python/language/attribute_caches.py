# Each function is one instruction's cache, run again after whatever could make it stale.
def read(o):
    try: return o.x
    except AttributeError as e: return f"error: {e}"
def call(o):
    try: return o.m()
    except Exception as e: return f"error: {e}"
def write(o, v):
    try: o.x = v
    except AttributeError as e: print("error:", e)
class A:
    def __init__(self): self.w = 0; self.x = 1
    def m(self): return "A.m"
class B(A): pass
a, b = A(), B()
def probe(): print([(read(o), call(o)) for o in (a, a, b, b, a)])
probe()
A.x = "class"; probe()
del a.x; probe()
A.x = "changed"; probe()
A.x = property(lambda self: "property"); probe(); write(b, 2)
del A.x; probe(); write(a, 3); write(a, 4); probe()
a.m = lambda: "own"; probe()
del a.m; A.m = lambda self: "replaced"; probe()
B.m = staticmethod(lambda: "static"); probe()
b.__class__ = A; probe()
b.__dict__ = {"x": "moved", "m": lambda: "moved m"}; probe(); write(b, 5); print(b.__dict__["x"])
a.__dict__.clear(); probe()
A.__getattr__ = lambda self, name: f"fallback {name}"; probe()
A.__getattribute__ = lambda self, name: lambda: name; print(read(a)(), call(a))
del A.__getattribute__
A.__setattr__ = lambda self, name, v: print("intercepted", name); write(a, 6)
class Slots:
    __slots__ = ("x",)
s = Slots(); print(read(s)); write(s, 1); write(s, 2); print(read(s), read(s)); del s.x; print(read(s))
class Shapes:
    def __init__(self, names):
        for name in names: setattr(self, name, name * 2)
print([read(Shapes(n)) for n in ("x", "ax", "ab", "abx", "x", "", "bax", "ax")])
class Counter:
    x = 0
    @classmethod
    def m(cls): return cls.__name__
class Sub(Counter): pass
for i in range(3):
    Counter.x += 1
    print(read(Counter), read(Sub), read(Sub()), call(Sub), call(Counter()))
Sub.x = "own"; print(read(Sub), read(Sub()), read(Counter))
import math
print(read(math)); math.x = 1; print(read(math)); del math.x; print(read(math)); math.x = 2; print(read(math))
class Listy(list):
    def m(self): return len(self)
print([call(o) for o in (Listy("ab"), [], Listy(), "s", 1)])
def key(d):
    try: return d["k"]
    except KeyError: return "missing"
d = {"k": 1, "j": 2}; e = d.copy()
print(key(d), key(e), d.pop("k"), key(d), key(e)); d["k"] = 3; print(key(d), d.popitem(), key(d)); d["z"] = 0; print(key(d), key({"j": 1}), key({"j": 1, "k": 2}), key({"j": 1, "l": 2}))
big = {"k": 0} | {i: i for i in range(100)}; print(key(big))
while big: big.popitem()
big["other"] = 1; print(key(big))
class Init:
    def __init__(self): self.x = "first"
print(read(Init())); Init.__init__ = lambda self: setattr(self, "x", "second"); print(read(Init()))
Init.__new__ = lambda cls: "not an instance"; print(Init())
class Base:
    def m(self): return "base"
    @classmethod
    def make(cls): return cls.__name__
class Left(Base):
    def m(self): return "left " + super().m()
class Right(Base):
    def m(self): return "right " + [super().m() for _ in "a"][0]
    @classmethod
    def make(cls): return "made " + super().make()
class Both(Left, Right):
    def m(self):
        bound = super().m
        return (lambda: self)() and bound(), __class__.__name__
print(Both().m(), Both.make())
def size(): return len("abc")
for turn in range(3):
    try: raise KeyError(turn)
    except KeyError as len: print(type(len).__name__, list(globals())[-1])
    print(size(), "len" in globals())
    len = lambda s: "shadowed"
    print(size())
    del len
