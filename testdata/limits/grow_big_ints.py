# expect: stopped
big = 1 << 10**6
numbers = []
while True:
    numbers.append(big + len(numbers))
