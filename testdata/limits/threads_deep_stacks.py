# expect: stopped
import threading
from concurrent.futures import Future

never = threading.Event()


def descend(n, arrived):
    if n:
        return sorted([n], key=lambda n: descend(n - 1, arrived))
    arrived.set_result(None)
    never.wait()


def run(arrived):
    try:
        descend(400, arrived)
    except MemoryError as error:
        arrived.set_exception(error)


while True:
    arrived = Future()
    threading.Thread(target=run, args=[arrived], daemon=True).start()
    arrived.result()
