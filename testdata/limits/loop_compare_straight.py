# expect: stopped
a, b = "x" * 25_000_000 + "a", "x" * 25_000_000
exec("a < b; b in a\n" * 5000)
while True:
    pass
