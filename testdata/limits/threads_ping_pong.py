# expect: stopped
import threading

ping, pong = threading.Semaphore(1), threading.Semaphore(0)


def play(mine, theirs):
    while True:
        mine.acquire()
        theirs.release()


threading.Thread(target=play, args=(pong, ping), daemon=True).start()
play(ping, pong)
