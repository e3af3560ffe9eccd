import queue, threading, time

def run(*targets):
    threads = [threading.Thread(target=t) for t in targets]
    for t in threads: t.start()
    for t in threads: t.join()
    return threads

def attempt(f, *args, **kwargs):
    try:
        print(f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, e)

order = []
run(*[lambda d=d: (time.sleep(d), order.append(d)) for d in (0.3, 0.1, 0.2)])
print(order)

gate = threading.Event()
t = threading.Thread(target=gate.wait, name="waiter")
print(t.is_alive(), t.ident)
t.start(); t.join(0.01)
print(t.is_alive(), [x.name for x in threading.enumerate()], threading.active_count())
attempt(t.start), attempt(setattr, t, "daemon", True)
gate.set(); t.join()
print(t.is_alive(), repr(t).split()[:2], threading.active_count())

lock, balance = threading.Lock(), 0
def deposit():
    global balance
    for _ in range(20):
        with lock:
            seen = balance
            time.sleep(0.0001)
            balance = seen + 1
run(deposit, deposit, deposit)
print(balance)

rlock = threading.RLock()
with rlock, rlock:
    run(lambda: attempt(rlock.acquire, timeout=0.01))
    run(lambda: attempt(rlock.release))

permits, inside, most = threading.Semaphore(2), [], []
def limited():
    with permits:
        inside.append(1); most.append(len(inside)); time.sleep(0.05); inside.pop()
run(*[limited] * 5)
print(max(most))

ready, items = threading.Condition(), []
def consume():
    with ready, ready:
        print(ready.wait_for(lambda: len(items) == 2), items)
def produce():
    for n in 1, 2:
        time.sleep(0.01)
        with ready:
            items.append(n); ready.notify_all()
run(consume, produce)

barrier, places = threading.Barrier(3, action=lambda: print("all here")), []
run(*[lambda: places.extend([barrier.wait(), barrier.wait()])] * 3)
print(sorted(places), barrier.n_waiting)
attempt(barrier.wait, 0.01); print(barrier.broken); barrier.reset(); print(barrier.broken)

late, never = threading.Timer(0.02, print, ["fired"]), threading.Timer(5, print, ["not fired"])
late.start(); never.start(); never.cancel(); late.join(); never.join()

q = queue.Queue(1)
q.put(1); attempt(q.put, 2, timeout=0.01); print(q.get()); attempt(q.get, timeout=0.01)
run(lambda: attempt(q.get), lambda: (time.sleep(0.01), q.shutdown()))

threading.excepthook = lambda a: print(a.thread.name, a.exc_type.__name__, a.exc_value)
failing = threading.Thread(target=lambda: 1 / 0, name="divider"); failing.start(); failing.join()

def after_main():
    threading.main_thread().join()
    print("after the main thread", threading.main_thread().is_alive())
threading.Thread(target=after_main).start()
threading.Thread(target=lambda: (time.sleep(30), print("daemon")), daemon=True).start()
print("end of main")
