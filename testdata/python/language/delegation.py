# Chains of `yield from` and `await`, driven by loops, by native code and by hand.
import sys
import traceback


def names(error):
    return [(f.name, f.line) for f in traceback.extract_tb(error.__traceback__)]


def leaf(n):
    for i in range(n):
        got = yield i
        if got is not None:
            print("leaf got", got)
    return "leaf", n


def middle(n):
    result = yield from leaf(n)
    yield result
    yield from [10, 11]
    kind, count = yield from leaf(1)
    return kind * count


def top(n):
    yield (yield from middle(n))


print([x for x in top(2)], list(top(2)), sum(1 for _ in top(3)))
g = top(4)
for x in g:
    print(x, g.gi_running, g.gi_yieldfrom.gi_running, g.gi_yieldfrom.gi_yieldfrom.__name__)
    break
print(g.send("sent"), next(g))
try:
    g.throw(KeyError("thrown"))
except KeyError as e:
    print(names(e), list(g))


def failing():
    yield 1
    raise ValueError("inner")


def stopping():
    yield 1
    raise StopIteration


def catching(inner):
    try:
        yield from inner
    except Exception as e:
        yield repr(e), names(e)
        yield from (repr(sys.exception()) for _ in "a")
    finally:
        print("finally")


for inner in failing, stopping:
    for item in catching(inner()):
        print(item)


def through(inner):
    yield from inner


try:
    for _ in through(through(failing())):
        pass
except ValueError as e:
    print(names(e))

# An inner generator that others use, finish or re-enter meanwhile.
shared = leaf(4)
a, b = through(shared), through(shared)
for x in a:
    print(x, next(b, "end"))
print(list(b))


def selfish():
    yield from again


again = through(selfish())
try:
    for _ in again:
        pass
except ValueError as e:
    print(e)


def deep(n):
    if n:
        yield from deep(n - 1)
    else:
        yield from "ab"


print([x for x in deep(500)])
try:
    for _ in deep(5000):
        pass
except RecursionError:
    print("too deep")


def closing():
    try:
        yield 1
        yield 2
    finally:
        print("closed")


g = through(through(closing()))
for _ in g:
    break
g.close()


def rebinding():
    x = "kept"
    try:
        x = yield 1
        yield x
        x = yield 2
    except KeyError:
        yield x


g = rebinding()
for item in g:
    print(item)
g = rebinding()
print(next(g), g.throw(KeyError()))


class Pause:
    def __await__(self):
        return (yield "paused")


async def inner_task(n):
    return n, await Pause()


async def outer_task():
    first, second = await inner_task(1)
    done = inner_task(2)
    await done
    try:
        await done
    except RuntimeError as e:
        print(e)
    try:
        await inner_task(3)
    except KeyError as e:
        print(names(e)[:2])
    return first, second


c = outer_task()
print(c.send(None), c.cr_await.cr_await is not None, c.send("woken"), c.send(None))
try:
    c.throw(KeyError())
except StopIteration as e:
    print(e.value)
