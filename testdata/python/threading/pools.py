import time
from concurrent.futures import *

def nap(seconds):
    time.sleep(abs(seconds))
    if seconds < 0: raise ValueError(seconds)
    return seconds

def attempt(f, *args, **kwargs):
    try:
        print(f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, e)

with ThreadPoolExecutor(3) as pool:
    print([f.result() for f in as_completed(pool.submit(nap, d) for d in (0.3, 0.1, 0.2))])
    for when in FIRST_COMPLETED, FIRST_EXCEPTION, ALL_COMPLETED:
        print([len(part) for part in wait([pool.submit(nap, d) for d in (0.3, 0.1, -0.2)], return_when=when)])
        time.sleep(0.25)
    attempt(list, as_completed([pool.submit(nap, d) for d in (0.01, 0.3)], timeout=0.15))
    attempt(list, pool.map(nap, [0.01, 0.3], timeout=0.15))

pool = ThreadPoolExecutor(1)
first, second, third = (pool.submit(nap, 0.1) for _ in range(3))
time.sleep(0.02)
print(first.running(), first.cancel(), second.cancel(), second.cancelled())
pool.shutdown(cancel_futures=True)
print(first.result(), third.cancelled())

with ThreadPoolExecutor(1, initializer=nap, initargs=[-0.01]) as broken:
    attempt(broken.submit(nap, 0).result), attempt(broken.submit, nap, 0)

left_open = ThreadPoolExecutor(1)
left_open.submit(nap, 0.05).add_done_callback(lambda f: print("finished after the script", f.result()))
print("end of script")
