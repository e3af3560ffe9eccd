# expect: stopped
import itertools
ahead, behind = itertools.tee(map(str, itertools.count()))
for _ in ahead:
    pass
