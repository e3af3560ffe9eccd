# Threads that never block still give way.
import threading, time
from concurrent.futures import ThreadPoolExecutor

stop = False
def spin():
    while not stop: pass
def recurse(n): return n > 0 and not stop and (recurse(n - 1) or recurse(n - 1))
with ThreadPoolExecutor(2) as pool:
    jobs = [pool.submit(spin), pool.submit(recurse, 60)]
    for job in jobs:
        try:
            job.result(timeout=0.0002)
        except TimeoutError:
            print("timed out")
    stop = True

done = []
threading.Timer(0.0002, done.append, [1]).start()
while not done: pass
print(done)

total = 0
def count():
    global total
    for _ in range(20000): total += 1
threads = [threading.Thread(target=count) for _ in range(3)]
[t.start() for t in threads]; [t.join() for t in threads]
print(total)
