# expect: finishes
total = 0
for n in range(2000):
    scope = {}
    exec(f"def f(): return {n}\npadding = bytes(100_000)", scope)
    total += scope["f"]()
print(total)
