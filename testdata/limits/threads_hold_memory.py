# expect: stopped
import threading
from concurrent.futures import ThreadPoolExecutor

never = threading.Event()


def hold():
    data = b"x" * 10_000_000
    never.wait()
    return data


pool = ThreadPoolExecutor(1000)
for _ in range(1000):
    job = pool.submit(hold)
    if job.done():
        job.result()
