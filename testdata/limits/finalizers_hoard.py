# expect: stopped
class Hoard:
    def __init__(self):
        self.data = b"x" * 5_000_000

    def __del__(self):
        saved.append(self)


saved = []
while True:
    Hoard()
