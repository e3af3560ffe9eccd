# expect: stopped
import threading


def pass_on():
    threading.Thread(target=pass_on).start()


pass_on()
