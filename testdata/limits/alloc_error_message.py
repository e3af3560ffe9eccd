# expect: stopped
name = "x" * 60_000_000
while True:
    hasattr(name, name)
