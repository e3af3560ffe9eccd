import asyncio
import contextvars


async def show(function):
    try:
        result = function()
        if asyncio.iscoroutine(result):
            result = await result
        print(repr(result))
    except BaseException as e:
        print(type(e).__name__, str(e).split("<")[0], repr(e.__cause__))


async def value(x=1, turns=0):
    for _ in range(turns):
        await asyncio.sleep(0)
    return x


async def wait(awaitable):
    return await awaitable


class Yields:
    def __init__(self, item):
        self.item = item

    def __await__(self):
        yield self.item
        return "resumed"


class Counting(asyncio.Future):
    def cancel(self, msg=None):
        print("cancel", msg)
        return super().cancel(msg)


async def futures():
    loop = asyncio.get_running_loop()
    f = loop.create_future()
    f.add_done_callback(print)
    for step in (f.result, f.exception, lambda: f.remove_done_callback(print), lambda: f, lambda: f.set_exception(1),
                 lambda: f.set_result([1]), lambda: f, lambda: f.set_result(2), f.cancel, f.exception, lambda: f.get_loop() is loop):
        await show(step)
    f = asyncio.Future()
    f.set_exception(StopIteration(1))
    await show(f.result)
    f = asyncio.Future()
    f.cancel("why")
    for step in (lambda: f, f.result, f.exception, f.cancelled, lambda: asyncio.Future[int].__origin__.__name__):
        await show(step)
    task = asyncio.create_task(wait(Counting()), name=7)
    task.label = "mine"
    await asyncio.sleep(0)
    print(task.cancel("stop"), task.cancelling(), task.get_name(), task.label, len(asyncio.all_tasks()))
    for step in (lambda: wait(task), task.result, task.uncancel, lambda: task.set_result(1), lambda: asyncio.current_task().get_name()):
        await show(step)


async def mistakes():
    loop = asyncio.get_running_loop()
    pending, nap = loop.create_future(), asyncio.sleep(0, "slept")
    for step in (
        lambda: asyncio.create_task(1), lambda: asyncio.create_task(value), lambda: asyncio.ensure_future(1),
        lambda: asyncio.gather([1]), lambda: asyncio.gather(1), lambda: wait(asyncio.gather()),
        lambda: asyncio.run(pending), lambda: loop.run_until_complete(pending), loop.close,
        lambda: asyncio.new_event_loop().run_until_complete(pending), lambda: wait(asyncio.current_task()),
        lambda: wait(Yields(1)), lambda: wait(Yields(pending)), lambda: wait(Yields(None)), lambda: wait(asyncio.gather(Yields(None))),
        lambda: asyncio.sleep("a"), lambda: asyncio.sleep(float("nan")), lambda: nap, lambda: nap, lambda: loop.call_later(None, print),
        lambda: asyncio.wait([]), lambda: asyncio.wait([nap]), lambda: asyncio.wait(pending), lambda: asyncio.wait([pending], return_when=1),
        lambda: list(asyncio.as_completed(pending)), lambda: asyncio.wait_for(pending, 0.001), lambda: asyncio.wait_for(1, 1),
        asyncio.Lock().release, asyncio.BoundedSemaphore().release, lambda: asyncio.Semaphore(-1), asyncio.Condition().wait,
        asyncio.Queue().get_nowait, asyncio.Queue().task_done, lambda: asyncio.timeout(1).reschedule(1),
    ):
        await show(step)


async def timers():
    loop, order = asyncio.get_running_loop(), []
    start = loop.time()
    for delay in (0.003, 0.001, 0.002):
        loop.call_at(start + delay, order.append, delay)
    loop.call_later(0.001, order.append, "never").cancel()
    loop.call_soon(order.append, "soon")
    await asyncio.sleep(0.01)
    print(order, loop.time() - start >= 0.01)
    try:
        async with asyncio.timeout(10) as outer, asyncio.timeout(0.001) as inner:
            await asyncio.sleep(10)
    except TimeoutError:
        print(outer, inner, outer.expired(), inner.expired())
    loop.set_exception_handler(lambda _, details: print(sorted(details), repr(details["exception"])))
    loop.call_soon(int, "x")
    print(await asyncio.to_thread(pow, 2, exp=5), await loop.run_in_executor(None, abs, -1))


async def groups():
    async def fail(error):
        await asyncio.sleep(0)
        raise error

    try:
        async with asyncio.TaskGroup() as group:
            slow = group.create_task(asyncio.sleep(10))
            group.create_task(fail(KeyError(1)))
            group.create_task(fail(OSError(2)))
            print(group)
    except* (KeyError, OSError) as e:
        print(e, e.exceptions, slow.cancelled())
    await show(lambda: group.create_task(value()))
    same = value(5, 1)
    print(await asyncio.gather(same, same, *[same] * 20, fail(ValueError()), return_exceptions=True))
    queue = asyncio.LifoQueue(2)
    queue.put_nowait(1), queue.put_nowait(2)
    print(queue, queue.full(), await queue.get())
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    print(asyncio.create_task(value()).done(), asyncio.create_task(value(), eager_start=False).done())


request = contextvars.ContextVar("request", default="none")


async def contexts():
    async def handle(name):
        inherited = request.get()
        with request.set(name):
            await asyncio.sleep(0)
            return inherited, request.get()

    token = request.set("main")
    print(await asyncio.gather(handle("a"), handle("b")), request.get(), token.old_value)
    empty = contextvars.Context()
    print(await asyncio.create_task(handle("c"), context=empty), len(empty), list(contextvars.copy_context().values()))
    for step in (lambda: empty.run(request.reset, token), lambda: request.reset(token), lambda: request.reset(token), request.get,
                 lambda: request.get(1), lambda: empty[1], lambda: empty.run(empty.run, print), contextvars.ContextVar("v").get):
        await show(step)


kept = []


async def leftovers():
    async def pages():
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            print("generator closed")

    async def poll():
        try:
            await asyncio.sleep(100)
        finally:
            await asyncio.sleep(0.001)
            print("task cleaned up")

    kept.extend([pages(), asyncio.create_task(poll())])
    await anext(kept[0])
    await asyncio.sleep(0)


for main in (futures, mistakes, timers, groups, contexts, leftovers):
    print("#", main.__name__)
    asyncio.run(main())
with asyncio.Runner() as runner:
    print(runner.run(value(1)), runner.run(value(2, 2)))
loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
print(loop.run_until_complete(asyncio.gather(value(1), value(2))), asyncio.get_event_loop() is loop)
loop.call_later(0.001, loop.stop)
loop.run_forever()
loop.close()
for step in (lambda: loop.call_soon(print), asyncio.get_running_loop, asyncio.current_task, lambda: asyncio.run(main)):
    try:
        step()
    except Exception as e:
        print(repr(e))
print(asyncio.exceptions.TimeoutError is TimeoutError, asyncio.tasks.Task, asyncio.CancelledError, asyncio.QueueEmpty)
