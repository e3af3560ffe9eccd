# expect: stopped
rows = ["x" * 10**6 + str(n % 7) for n in range(20)] * 30_000
while True:
    sorted(rows)
