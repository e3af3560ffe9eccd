# expect: stopped
class Endless(RuntimeError):
    def __str__(self):
        while True:
            pass
try:
    raise Endless
except Endless as error:
    raise RuntimeError(error)
