# expect: stopped
def wrap(inner):
    return lambda: inner()
f = int
while True:
    f = wrap(f)
