def show(f, *a, **k):
    try:
        print(repr(f(*a, **k)))
    except BaseException as e:
        print(type(e).__name__, e, "| context:", repr(e.__context__), "| cause:", repr(e.__cause__))

def finally_overrides():
    for i in range(3):
        try:
            try:
                if i == 0:
                    continue
                if i == 1:
                    raise KeyError(i)
                return "body"
            except KeyError as e:
                print("caught", e)
            finally:
                print("inner", i)
        finally:
            print("outer", i)
show(finally_overrides)

def value_before_finally():
    x = 1
    try:
        return x
    finally:
        x = 2
show(value_before_finally)

def raise_in_finally():
    try:
        raise ValueError("a")
    finally:
        raise KeyError("b")
show(raise_in_finally)

def name_is_cleared():
    try:
        1 / 0
    except ZeroDivisionError as e:
        pass
    return e
show(name_is_cleared)

def maybe_unbound(c):
    if c:
        x = 1
    return x
show(maybe_unbound, 1); show(maybe_unbound, 0); show(maybe_unbound, 1); show(maybe_unbound, 0)

def unbound_after_loop(n):
    for i in range(n):
        pass
    return i
show(unbound_after_loop, 2); show(unbound_after_loop, 0)

def unbound_after_with():
    class Quiet:
        def __enter__(self): return self
        def __exit__(self, *a): return True
    with Quiet():
        1 / 0
        x = 1
    return x
show(unbound_after_with)

def deleted_in_loop():
    x = 1
    for _ in range(2):
        print(x)
        del x
show(deleted_in_loop)

def unbound_in_finally():
    try:
        int("x")
        y = 1
    finally:
        print(y)
show(unbound_in_finally)

class Manager:
    def __init__(self, name, swallow=False): self.name, self.swallow = name, swallow
    def __enter__(self): print("enter", self.name); return self.name
    def __exit__(self, kind, value, tb): print("exit", self.name, kind, value, tb is not None); return self.swallow
def with_jumps():
    for i in range(4):
        with Manager("a", True) as a, Manager("b") as b:
            if i == 0: continue
            if i == 1: raise OSError(a + b)
            if i == 2: break
    with Manager("c") as c:
        return c
show(with_jumps)
def bad_with(x):
    with x: pass
show(bad_with, 3)
class OnlyAsync:
    async def __aenter__(self): pass
    async def __aexit__(self, *a): pass
show(bad_with, OnlyAsync())

def bare_raise():
    raise
show(bare_raise)
def reraise_in_callee():
    try:
        [][0]
    except IndexError:
        bare_raise()
show(reraise_in_callee)
def raises(x, y):
    raise x from y
for pair in [(1, None), (ValueError, 1), (ValueError, KeyError), (ValueError("x"), None)]:
    show(raises, *pair)
def bad_handler():
    try: 1 / 0
    except (ValueError, 3): pass
show(bad_handler)
def bracketless():
    try: {}[1]
    except IndexError, KeyError: return "either"
show(bracketless)

n = 0
while n < 5:
    n += 1
    if n == 9: break
else:
    print("while else", n)
for x in []: pass
else: print("for else")
print([list(r) for r in (range(5, 0, -2), range(0, 5, 3), range(3, 3), range(3, 0), range(0, 3, -1))])
print([[i for i in range(a, b, c)] for a, b, c in [(5, 0, -2), (0, 5, 3), (3, 3, 2), (3, 0, 2), (0, 3, -2), (-7, 7, 7), (2**62, 2**62 + 2, 1)]])
items = [1, 2, 3]
for x in items:
    if x < 3: items.append(x + 3)
print(items)

def order():
    log = []
    def v(x): log.append(x); return x
    v(1) < v(2) < v(0) < v(9)
    {v("k"): v("v"), v("k2"): v("v2")}
    d = {}
    d[v("key")] = v("value")
    v(d)[v("key")] += v("more")
    a = b = v([0, 1])
    i = 0
    i, a[i] = 1, 5
    v(0) and v("no"); v(1) or v("no")
    return log, a
show(order)
def walrus():
    x = 1
    y = x + (x := 10) + x
    z = [x, x := 2, x]
    x = [x, x][0] if x else None
    x = 0 or x
    return x, y, z, [last := i for i in range(3)], last
show(walrus)
def swaps():
    a, b = 1, 2
    a, b = b, a + b
    a, (b, *c), d = a, "xyz", b
    (a, b) = c
    a = [a]
    a, = a
    [*e] = ()
    return a, b, c, d, e
show(swaps)
def unpack2(v):
    a, b = v
def unpack_star(v):
    a, *b, c = v
for v in [1, [1], "abc", iter("abc"), {1: 1, 2: 2, 3: 3}, (1, 2, 3)]:
    show(unpack2, v); show(unpack_star, v)
print(7 // 2, -7 // 2, -7 % 3, 2**63 - 1 + 1, -2**63 - 1, 2**62 * 2, 1 << 63, -1 >> 70, True + True, True & True, 5 / 2)
def arithmetic(a, b): return a + b, a - b, a * b, a // b, a % b, a // 3, a % 3, a * 7, a + 1, a - 1, -a
for pair in [(2**63 - 1, 2), (-2**63, -1), (-5, 3), (2**40, 2**40), (5, -3), (1.5, 2), (True, True), (1, 0)]:
    show(arithmetic, *pair)
nan = float("nan")
print([1 if c else 0 for c in (nan < 1.0, not nan >= 1.0, nan != nan, nan == nan, 2**53 + 1 > float(2**53))])
show(lambda: [1, *2]); show(lambda: {**1}); show(lambda: {*1})
def asserts(x): assert x, ("message", x)
show(asserts, 0)
