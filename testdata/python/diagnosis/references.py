import gc, platform, weakref
class Node:
    def name(self): return "node"
a, b = Node(), Node()
r = weakref.ref(a); print(r() is a, r == weakref.ref(a), r == weakref.ref(b), hash(r) == hash(a), weakref.proxy(a).name(), weakref.WeakMethod(a.name)()())
values, keys, both = weakref.WeakValueDictionary(a=a), weakref.WeakKeyDictionary({a: 1}), weakref.WeakSet([a, b])
print(list(values), values.get("b"), keys[a], len(both), len(both.difference([a])), a in both)
for bad in 1, "s", [], (), None:
    try: values["x"] = bad
    except TypeError as e: print(e)
done = weakref.finalize(a, print, "once", end="!\n"); print(done.alive); done(); done(); print(done.alive)
gc.disable(); print(gc.isenabled(), gc.collect() >= 0); gc.enable(); print(gc.isenabled(), platform.python_version_tuple()[:2], platform.uname().system == platform.system())
