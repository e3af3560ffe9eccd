import contextvars, decimal, logging, logging.handlers, queue, sys, threading, time
from concurrent.futures import ThreadPoolExecutor

def run(target):
    t = threading.Thread(target=target, name="other"); t.start(); t.join()

class Counter(threading.local):
    def __init__(self, start): self.n = start
counter, variable = Counter(10), contextvars.ContextVar("v", default="unset")
counter.n += 1; variable.set("main"); decimal.getcontext().prec = 3
def other():
    counter.n += 5
    print(vars(counter), variable.get(), decimal.getcontext().prec, sys.exception())
    variable.set("other")
try:
    raise KeyError("main's")
except KeyError:
    run(other)
    print(vars(counter), variable.get(), decimal.getcontext().prec, repr(sys.exception()))

with ThreadPoolExecutor(1) as pool:
    def bump():
        counter.n += 1
        return counter.n, threading.get_ident()
    (a, first), (b, second) = pool.submit(bump).result(), pool.submit(bump).result()
    print(a, b, first == second != threading.get_ident())

# Each thread blocks below native code, and they go on in another order than they stopped in.
def slow_sort(delay):
    return sorted([3, 1, 2], key=lambda x: time.sleep(delay) or -x), repr([Slow(delay)])
class Slow:
    def __init__(self, delay): self.delay = delay
    def __repr__(self): return time.sleep(self.delay) or f"Slow({self.delay})"
with ThreadPoolExecutor(3) as pool:
    print(list(pool.map(slow_sort, [0.003, 0.001, 0.002])))

def depth(n): return n and 1 + depth(n - 1)
def deep(n): return deep(n - 1) if n else run(lambda: print(depth(900)))
deep(900)

records = queue.Queue()
console = logging.StreamHandler(sys.stdout); console.setFormatter(logging.Formatter("%(threadName)s %(message)s"))
log = logging.getLogger("app"); log.addHandler(logging.handlers.QueueHandler(records))
with logging.handlers.QueueListener(records, console):
    log.warning("here"); run(lambda: log.warning("there"))
