import asyncio
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait


def attempt(function, *args, **kwargs):
    try:
        print(function(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, str(e).partition(" at 0x")[0])


started = []
with ThreadPoolExecutor(max_workers=1, initializer=started.append, initargs=("ready",)) as pool:
    jobs = {pool.submit(divmod, 12, n): n for n in (5, 0, 3)}
    print(sorted((jobs[job], repr(job.exception() or job.result())) for job in as_completed(jobs)), started)
    print([len(part) for part in wait(jobs)], pool.submit(int, "ff", base=16).result())
    print(list(pool.map(pow, [2, 3, 4], [5, 2])), list(pool.map(abs, range(-3, 0), buffersize=1)))
    results = pool.map(int, ["1", "x", "3"])
    attempt(next, results), attempt(next, results), attempt(next, results)
attempt(pool.submit, print)
attempt(ThreadPoolExecutor, 0)

manual = Future()
manual.add_done_callback(lambda f: print("called with", f.result()))
attempt(manual.result, 0.001)
attempt(list, as_completed([manual], timeout=0.001))
print(wait([manual], timeout=0).not_done == {manual}, len(wait([manual, *jobs], return_when=futures.FIRST_EXCEPTION).done))
print(manual.set_running_or_notify_cancel(), manual.running(), manual.cancel())
manual.set_result(7)
attempt(manual.set_result, 8)
print(repr(manual).partition("state")[2], futures.TimeoutError is TimeoutError)
dropped = Future()
print(dropped.cancel(), dropped.cancelled(), dropped.done())
attempt(dropped.result)


async def main():
    with ThreadPoolExecutor() as pool:
        print(await asyncio.get_running_loop().run_in_executor(pool, len, "abc"), await asyncio.wrap_future(pool.submit(len, "ab")))
        print(await asyncio.gather(asyncio.wrap_future(pool.submit(int, "x")), return_exceptions=True))


asyncio.run(main())
