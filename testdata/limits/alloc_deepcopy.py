# expect: stopped
import copy
rows = [[n] for n in range(10**5)]
while True:
    rows.append(copy.deepcopy(rows))
