# expect: stopped
import threading

first, second = threading.Lock(), threading.Lock()


def take():
    with second, first:
        pass


with first:
    threading.Thread(target=take).start()
    second.acquire()
