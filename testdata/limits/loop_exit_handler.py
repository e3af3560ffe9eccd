# expect: stopped
class Stubborn:
    def __enter__(self):
        pass
    def __exit__(self, *details):
        while True:
            pass
with Stubborn():
    while True:
        pass
