# expect: stopped
base = object
while True:
    base = type("Level", (base,), {})
