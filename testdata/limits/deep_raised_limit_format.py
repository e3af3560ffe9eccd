# expect: stopped
import sys
sys.setrecursionlimit(10**9)
class Row:
    def __format__(self, spec):
        return "{}".format(self)
format(Row())
