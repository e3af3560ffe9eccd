# expect: stopped
import sys
sys.setrecursionlimit(10**9)
def descend(n):
    return descend(n + 1) + 1
descend(0)
