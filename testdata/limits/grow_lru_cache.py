# expect: stopped
import functools, itertools
@functools.cache
def square(n):
    return n * n
for n in itertools.count():
    square(n)
