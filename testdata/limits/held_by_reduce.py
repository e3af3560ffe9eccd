# expect: stopped
import functools
def rows():
    yield "x" * 10**7 + str(id(object()))
    yield functools.reduce(max, rows())
functools.reduce(max, rows())
