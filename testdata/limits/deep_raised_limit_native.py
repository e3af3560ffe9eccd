# expect: stopped
import sys
sys.setrecursionlimit(10**9)
class Node:
    def __getattr__(self, name):
        return sorted([1, 2], key=lambda n: f"{self.missing}")
Node().missing
