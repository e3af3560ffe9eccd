import gc, sys, weakref

class Resource:
    def __init__(self, name, child=None): self.name, self.child = name, child
    def __del__(self): print("released", self.name)
    def method(self): return self.name

a = Resource("a"); b = a
del a
print("still held")
b = None
print("gone")
def local():
    r = Resource("local")
    return r.name
local()
Resource("parent", Resource("child"))
for n in range(3):
    r = Resource(n)
del r
cycle = Resource("cycle"); cycle.child = cycle
print("collecting")
del cycle; gc.collect()

class Plain:
    def method(self): return "called"
p = Plain()
ref, proxy, method = weakref.ref(p, lambda r: print("callback", r())), weakref.proxy(p), weakref.WeakMethod(p.method)
values, keys, members = weakref.WeakValueDictionary(p=p), weakref.WeakKeyDictionary({p: 1}), weakref.WeakSet([p])
done = weakref.finalize(p, print, "finalized")
print(ref() is p, weakref.ref(p) is weakref.ref(p), proxy.method(), isinstance(proxy, Plain), method()(), len(values), len(keys), len(members))
del p
print(ref(), method(), dict(values), dict(keys), list(members), done.alive)
try:
    proxy.method
except ReferenceError as e:
    print(e)
class Slotted: __slots__ = ("x",)
try:
    weakref.ref(Slotted())
except TypeError as e:
    print(e)

def rows():
    try:
        yield from range(5)
    finally:
        print("generator closed")
g = rows(); next(g)
print("suspended")
del g
next(rows())
print("after a temporary")

# An iterator that only native code holds is not dropped.
class Rows:
    def __iter__(self): return rows()
print(max(Rows(), key=lambda x: gc.collect() * 0 + x), sorted(Rows(), key=lambda x: gc.collect() * 0 - x), sum(map(lambda x: gc.collect() * 0 + x, Rows())))

class Faulty:
    def __del__(self): raise ValueError("in __del__")
sys.unraisablehook = lambda u: print(u.exc_type.__name__, u.exc_value)
Faulty()
class Phoenix:
    def __del__(self): print("once"); saved.append(self)
saved = []
Phoenix()
saved.clear(); gc.collect()

class Counted:
    alive = 0
    def __init__(self): Counted.alive += 1
    def __del__(self): Counted.alive -= 1
for _ in range(3000): Counted()
gc.collect()
print(Counted.alive)
last = Resource("last statement")
del last
