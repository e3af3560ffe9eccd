# expect: finishes
import functools, sys
sys.setrecursionlimit(200_000)
def depth(n):
    return n and depth(n - 1) + 1
@functools.cache
def cached(n):
    return n and cached(n - 1) + 1
print(depth(100_000), cached(2000))
