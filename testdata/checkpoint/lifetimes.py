import gc, queue, threading, weakref
from concurrent.futures import ThreadPoolExecutor

class Resource:
    def __init__(self, name): self.name = name
    def __del__(self): print("released", self.name)

first, second = Resource("first"), Resource("second")
ref, cache = weakref.ref(first), weakref.WeakKeyDictionary({first: 1, second: 2})
weakref.finalize(second, print, "finalized")
lock, jobs, own, pool = threading.Lock(), queue.Queue(), threading.local(), ThreadPoolExecutor(1)
jobs.put(1)
own.name = "main"
pool.submit(setattr, own, "name", "worker").result()

# checkpoint

with lock:
    print(ref() is first, cache[first], jobs.get(), own.name, pool.submit(getattr, own, "name").result())
del first
gc.collect()
print(ref(), len(cache))
del second
gc.collect()
Resource("third")
gc.collect()
