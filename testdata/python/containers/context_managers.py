import asyncio, io, sys
from contextlib import *


def attempt(action):
    try:
        print(action())
    except BaseException as e:
        chain = []
        while e is not None:
            chain.append(repr(e))
            e = None if e.__suppress_context__ else e.__context__
        print(" <- ".join(chain))


def fail(error):
    raise error


def under(manager, error=None):
    with manager as provided:
        if error:
            raise error
        return provided
    return "suppressed"


@contextmanager
def guard(catch=(), then=None, yields=1):
    "Guards."
    try:
        for _ in range(yields):
            yield "value"
    except catch:
        if then:
            raise then
    finally:
        print("cleanup")


attempt(lambda: under(guard()))
attempt(lambda: under(guard(), KeyError(1)))
attempt(lambda: under(guard(), StopIteration(1)))
attempt(lambda: under(guard(KeyError), KeyError(1)))
attempt(lambda: under(guard(KeyError, ValueError(2)), KeyError(1)))
attempt(lambda: under(guard(yields=0)))
attempt(lambda: under(guard(yields=2)))
decorated = guard()(lambda: "result")
print(decorated(), decorated(), guard.__name__, guard.__doc__)
attempt(lambda: under(suppress(LookupError), KeyError(1)))
attempt(lambda: under(suppress(), KeyError(1)))
attempt(lambda: under(suppress(KeyError), ExceptionGroup("g", [KeyError(1)])))
attempt(lambda: under(nullcontext(5)))
print(under(closing(io.StringIO())).closed, isinstance(io.StringIO(), AbstractContextManager), issubclass(int, AbstractContextManager))
with redirect_stdout(io.StringIO()) as out, redirect_stderr(out):
    print("captured")
    print("too", file=sys.stderr)
print(repr(out.getvalue()))


def stack_of(*exits):
    stack = ExitStack()
    for leave in exits:
        stack.push(leave)
    return stack


def raising(n):
    return lambda *details: fail(ValueError(n))


attempt(lambda: under(stack_of(raising(1), raising(2)), KeyError(0)))
attempt(lambda: under(stack_of(raising(1), raising(2))))
attempt(lambda: under(stack_of(raising(1), lambda *details: True, raising(2)), KeyError(0)))
attempt(lambda: under(stack_of(suppress(ValueError), raising(2)), KeyError(0)))
try:
    ExitStack().enter_context(1)
except TypeError as e:
    print(e)
with ExitStack() as stack:
    stack.callback(print, "first", end="!\n")
    print(stack.enter_context(guard()))
    later = stack.pop_all()
print("moved")
later.close()


@asynccontextmanager
async def session(name):
    try:
        yield name
    except KeyError:
        print("handled")
    finally:
        await asyncio.sleep(0)
        print("closed", name)


@session("decorator")
async def main():
    async with AsyncExitStack() as stack:
        print(await stack.enter_async_context(session("a")), await stack.enter_async_context(nullcontext(1)))
        stack.push_async_callback(asyncio.sleep, 0)
        stack.callback(print, "callback")
        raise KeyError
    async with aclosing(session.__wrapped__("b")) as items:
        print(await anext(items))
    async with session("c"):
        raise ValueError(3)


attempt(lambda: asyncio.run(main()))
