import asyncio, contextvars, threading, time
from concurrent.futures import ThreadPoolExecutor

variable = contextvars.ContextVar("v")
async def named(delay):
    await asyncio.sleep(delay)
    return delay, threading.current_thread().name

async def main():
    variable.set("passed on")
    order = []
    async def tick():
        await asyncio.sleep(0.1); order.append("task")
    await asyncio.gather(tick(), *(asyncio.to_thread(lambda d=d: (time.sleep(d), order.append(d))) for d in (0.2, 0.01)))
    print(order, await asyncio.to_thread(variable.get))
    loop = asyncio.get_running_loop()
    print(await asyncio.to_thread(lambda: asyncio.run_coroutine_threadsafe(named(0.01), loop).result()))
    print((await asyncio.to_thread(asyncio.run, named(0.01)))[1].startswith("asyncio_"))
    event = asyncio.Event()
    threading.Timer(0.01, loop.call_soon_threadsafe, [event.set]).start()
    print(await event.wait())
    loop.run_in_executor(None, lambda: (time.sleep(0.05), print("run waits for this")))
asyncio.run(main())
print("after run")

with ThreadPoolExecutor(2, "w") as pool:
    print(list(pool.map(lambda d: asyncio.run(named(d)), [0.1, 0.05])))

loop = asyncio.new_event_loop()
loop.call_soon(lambda: print("queued early, run in", threading.current_thread().name))
background = threading.Thread(target=loop.run_forever, name="background", daemon=True)
background.start()
print(asyncio.run_coroutine_threadsafe(named(0.01), loop).result(), loop.is_running())
try:
    loop.close()
except RuntimeError as e:
    print(e)
loop.call_soon_threadsafe(loop.stop); background.join(); loop.close()
