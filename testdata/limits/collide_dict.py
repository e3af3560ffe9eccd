# expect: stopped
table = {}
for n in range(10**6):
    table[n * (2**61 - 1)] = n
