import atexit, gc, os, queue, sys, threading, time, types, weakref


class Resource:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("released", self.name)


class Loud(types.ModuleType):
    def __repr__(self):
        return "a loud module"


def fail(amount):
    doubled = amount * 2
    raise ValueError(doubled)


held, other = Resource("held"), Resource("other")
reference = weakref.ref(held, lambda _: print("callback"))
cache = weakref.WeakValueDictionary(key=other)
finalizer = weakref.finalize(other, print, "finalized")
atexit.register(len, "")
module = types.ModuleType("module")
module.__class__ = Loud
lock, jobs, local = threading.Lock(), queue.Queue(), threading.local()
local.user = "ann"
worker = threading.Thread(target=jobs.put, args=["done"], name="first")
worker.start()
worker.join()
lock.acquire()
os.environ["TZ"] = "EST5"
time.tzset()
try:
    fail(2)
except ValueError as e:
    error = e

# checkpoint

print(reference() is held, list(cache), finalizer.alive, module, time.localtime(0).tm_hour)
del held
gc.collect()
print(reference())
del other
gc.collect()
print(list(cache), finalizer.alive, lock.locked(), jobs.get(), worker.is_alive(), local.user)
Resource("new")
gc.collect()
print(error.__traceback__.tb_next.tb_frame.f_locals)
