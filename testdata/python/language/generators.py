import sys
def show(f, *a):
    try:
        print(repr(f(*a)))
    except BaseException as e:
        print(type(e).__name__, e, "| context:", repr(e.__context__))

def echo():
    try:
        got = yield 1
        while True:
            try:
                got = yield got
            except ValueError as e:
                got = f"handled {e}"
    finally:
        print("closing")
g = echo()
show(g.send, 1); show(next, g); show(g.send, "a"); show(g.throw, ValueError("v")); print(g.gi_suspended, g.gi_running); show(g.close); show(next, g); show(g.throw, KeyError); print(g.gi_frame)
def inner():
    try:
        x = yield "i"
    except KeyError:
        yield "key"
    return "result"
def outer():
    r = yield from inner()
    r2 = yield from [1]
    return r, r2
g = outer(); show(next, g); print(g.gi_yieldfrom.__name__); show(g.throw, KeyError); show(next, g); show(g.send, 3)
g = outer(); print(list(g))
g = outer(); next(g); next(g); show(next, g)
def stubborn():
    try: yield
    except GeneratorExit: yield
g = stubborn(); next(g); show(g.close)
def closes_with_value():
    try: yield
    except GeneratorExit: return 5
g = closes_with_value(); next(g); show(g.close)
def leaks(): yield next(iter(()))
show(list, leaks())
def reenters(): yield next(me)
me = reenters(); show(next, me)
def handles():
    try: raise KeyError("own")
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()
g = handles(); print(repr(next(g)), sys.exception())
try: 1 / 0
except ZeroDivisionError: print(repr(next(g)), repr(next(g)))
g = handles(); next(g); show(g.throw, ValueError("in"))
show(lambda: (x for x in 3))
g = (x * y for x in range(2) for y in later); later = [1, 2]; print(list(g), list(g), g.__qualname__)
show(lambda: list((lambda: (yield 1))()))
show(echo().throw, 3)

class Pause:
    def __await__(self):
        return (yield "paused")
async def leaf(): return await Pause()
async def root(): return [await leaf(), await leaf()]
c = root(); show(c.send, None); show(c.send, 1); show(c.send, 2); show(c.send, None); show(c.close)
def drive(awaitable):
    async def wait(): return await awaitable
    c = wait()
    while True:
        try: c.send(None)
        except StopIteration as e: return e.value
show(drive, 3)
async def numbers():
    try:
        for i in range(3):
            await Pause()
            print("sent", (yield i))
    finally:
        await Pause()
        print("finalised")
async def collect():
    return [n async for n in numbers()], {n: [m async for m in numbers() if m] for n in "a"}, [n async for n in (k * 2 async for k in numbers())]
show(drive, collect())
a = numbers(); show(drive, a.asend(None)); show(drive, a.asend("x")); show(drive, a.aclose()); show(drive, a.__anext__()); show(drive, a.aclose())
a = numbers(); show(drive, anext(a)); show(drive, a.athrow(KeyError("k")))
class Resource:
    async def __aenter__(self): await Pause(); return "resource"
    async def __aexit__(self, kind, *_): await Pause(); print("released", kind); return True
async def uses():
    async with Resource() as r: raise ValueError
    async for n in numbers(): pass
    else: print("exhausted")
    async with Resource() as r: return r
show(drive, uses())
async def bad_for():
    async for x in [1]: pass
async def bad_with():
    async with 1: pass
show(drive, bad_for()); show(drive, bad_with())

def resource(name):
    try:
        yield from range(3)
    finally:
        print("released", name)
def stage():
    for x in resource("inner"): yield x
def abandons():
    for x in resource("break"): break
    else: print("not reached")
    print("after break")
    try:
        for x in stage(): raise KeyError
    except KeyError: print("after raise", sys.exception().__context__)
    kept = resource("kept")
    def same(): return kept
    for x in same(): break
    print(list(kept))
    for x in resource("complete"): continue
    else: print("else")
    for x in resource("outer"):
        for y in resource("nested"): return x, y
print(abandons())
