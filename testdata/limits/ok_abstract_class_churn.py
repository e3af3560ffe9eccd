# expect: finishes
from collections.abc import Sized
total = 0
for n in range(2000):
    class Row:
        padding = bytes(100_000)
    total += isinstance(Row(), Sized)
print(total)
