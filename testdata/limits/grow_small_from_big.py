# expect: stopped
big = 1 << 10**7
numbers = []
while True:
    numbers.append((big + 10**30) - big)
