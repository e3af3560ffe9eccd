# expect: stopped
seen = set()
while True:
    seen.add((len(seen), "row"))
