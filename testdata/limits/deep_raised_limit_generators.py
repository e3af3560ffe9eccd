# expect: stopped
import sys
sys.setrecursionlimit(10**9)
def walk():
    yield from walk()
next(walk())
