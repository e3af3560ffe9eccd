# expect: stopped
import threading


def spin():
    while True:
        try:
            while True:
                pass
        except BaseException:
            pass


for _ in range(50):
    threading.Thread(target=spin).start()
