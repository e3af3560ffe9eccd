# expect: stopped
def count(n):
    yield n
    yield n
pending = []
while True:
    pending.append(count(1))
    next(pending[-1])
