import copy, threading, _thread

def show(f, *args, **kwargs):
    try:
        print(f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, e)

for lock in threading.Lock(), threading.RLock(), _thread.allocate_lock():
    with lock as held:
        print(held, lock.locked(), repr(lock).split()[:2])
        if lock.acquire(timeout=0.01):
            lock.release()
            print("again")
    show(lock.release), show(lock.acquire, False, 1), show(lock.acquire, timeout=-2), show(copy.deepcopy, lock)
permits = threading.BoundedSemaphore(2)
print([permits.acquire(blocking=False) for _ in range(3)], permits.release(2))
show(permits.release), show(threading.Semaphore, -1)
event = threading.Event()
print(event.wait(0.01), event.set(), event.wait(), event.is_set(), event.clear(), event.is_set())
condition = threading.Condition()
show(condition.notify), show(condition.wait)
with condition:
    print(condition.wait(0.01), condition.wait_for(lambda: 7), condition.wait_for(list, 0.01), condition.notify_all())
data = threading.local()
data.x = 1
print(vars(data), threading.current_thread().name, threading.active_count(), threading.main_thread().ident == threading.get_ident())
thread = threading.Thread(target=print, args=("ran",), daemon=True)
print(thread, thread.is_alive(), thread.run())
show(thread.join), show(threading.current_thread().join)
