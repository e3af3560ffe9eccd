# expect: stopped
import functools, types
f = print
for _ in range(300_000):
    f = types.MethodType(f, 1)
hash(f), repr(f), f.__name__, f()
