# expect: stopped
import itertools
for _ in itertools.cycle("x" * 999 + str(n) for n in itertools.count()):
    pass
