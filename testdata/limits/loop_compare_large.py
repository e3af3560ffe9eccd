# expect: stopped
a, b = "x" * 25_000_000, "x" * 25_000_000
while True:
    a == b
