def show(f, *a, **k):
    try:
        print(repr(f(*a, **k)))
    except Exception as e:
        print(type(e).__name__, e)

def f(a, b=2, /, c=3, *rest, d, e=5, **more): return a, b, c, rest, d, e, more
show(f, 1, d=4); show(f, 1, 2, 3, 4, 5, d=0, a=1, z=2); show(f); show(f, 1); show(f, 1, 2, 3, c=1, d=1)
def g(a, b, c, *, k, l): pass
show(g); show(g, 1); show(g, 1, 2, 3); show(g, 1, 2, 3, 4); show(g, 1, 2, 3, 4, k=1); show(g, 1, 2, 3, kk=1)
def h(x, /, limit=1): pass
show(h, x=1); show(h, 1, 2, 3); show(h, 1, limt=2); show(lambda: 0, 1)
show(lambda: f(*1)); show(lambda: f(**1)); show(lambda: f(1, d=1, **{"d": 2})); show(lambda: f(1, **{1: 2})); show(lambda: f(*[1], *[2], **{"d": 1}, **{"q": 2}))
class C:
    def none(): pass
    def star(*args): return len(args)
    def __init__(self, x=0): self.x = x
show(C().none); show(C().star, 1); show(C, 1, 2); show(lambda: C(x=4).x); show(lambda: 3())
class Returns:
    def __init__(self): return 1
show(Returns)
print(f.__defaults__, f.__kwdefaults__, f.__code__.co_varnames, f.__name__, C.star.__qualname__, f.__module__, f.__doc__)
f.__defaults__ = (7, 8, 9)
show(f, d=1)

def counter():
    n = 0
    def up():
        nonlocal n
        n += 1
        return n
    return up
up = counter(); print(up(), up(), up.__closure__[0].cell_contents, up.__qualname__, up.__code__.co_freevars)
print([fn() for fn in [lambda: i for i in range(3)]], [fn() for row in [[lambda: i for i in range(n)] for n in (1, 2)] for fn in row])
def early():
    def inner(): return late
    show(inner)
    late = 1
    show(inner)
    del late
    return late
show(early)
def through_class():
    x = "function"
    y = "outer y"
    class K:
        x = "class"
        seen = y
        listed = [x for _ in range(1)]
        first = [i for i in x]
        def method(self): return x
    return K.x, K.seen, K.listed, K.first, K().method()
show(through_class)
x = "global"
def hides():
    x = 1
    class K:
        y = x
        x = 2
    return K.y, [x for x in "ab"], x
show(hides)
def sets_global():
    global fresh
    fresh = 1
    del fresh
    return fresh
show(sets_global)
def uses_len(): return len("ab")
show(uses_len); len = lambda s: "shadowed"; show(uses_len); del len; show(uses_len)
def snapshot(a):
    b = 2
    c = lambda: a
    return sorted(locals()), [sorted(locals()) for i in range(1)], [eval("i + b") for i in range(2)]
show(snapshot, 1)
class Private:
    __hidden = 1
    def get(self, __arg=2, *, __kw=3): return self.__hidden, __arg, __kw
print(Private().get(), [n for n in vars(Private) if "hidden" in n], Private.get.__kwdefaults__)
space = {}
exec("import math as m\ndef twice(v): return v * 2\nr = twice(m.floor(2.5))", space)
print(space["r"], eval("a + b", {"a": 1}, {"b": 2}), eval(compile("[q for _ in 'a']", "<s>", "eval"), {"q": 1}))
show(eval, "len('')", {"__builtins__": {}})
exec(compile("1 + 1", "<s>", "single"))
def recurse(n): return recurse(n + 1)
show(recurse, 0)
def documented():
    """First.

        Indented.
    Last.
    """
print(repr(documented.__doc__))
def trace(tag):
    print("evaluate", tag)
    return lambda fn: print("apply", tag) or fn
@trace(1)
@trace(2)
def decorated(): pass
values = [1]
print(f"{values} {values.pop()} {values!r:>6} {1.5:{'>'}{6}.{2}f} {x=} {'é'!a}", f"", f"{'a'}" "b")
for source in ["return", "break", "continue", "yield", "await x", "def f():\n await x", "def f():\n nonlocal x", "nonlocal x",
               "def f(a, a): pass", "f(a=1, a=2)", "def f(x):\n global x", "def f():\n x = 1\n global x", "def f():\n from a import *",
               "[i := 1 for i in x]", "[x for x in (y := z)]", "class C:\n [y := 1 for x in z]", "*a = 1", "*a, *b = c", "x = *a", "__debug__ = 1",
               "try: pass\nexcept: pass\nexcept A: pass", "def f():\n [(yield) for x in y]", "async def f():\n yield 1\n return 2",
               "def f():\n [x async for x in y]", "x = 1\nfrom __future__ import annotations", "from __future__ import nope", "def f[T, T](): pass",
               "def f(x: (yield)): pass", "def f():\n async with a: pass", "for x in y:\n try: pass\n except* A: break", "async def f():\n yield from x",
               "match x:\n case a: pass\n case b: pass", "match x:\n case [a, a]: pass", "match x:\n case [a] | [b]: pass", "match x:\n case {1: a, 1: b}: pass"]:
    try:
        compile(source, "<s>", "exec")
        print("accepted", repr(source))
    except SyntaxError as e:
        print(e.msg, e.lineno, e.offset)
