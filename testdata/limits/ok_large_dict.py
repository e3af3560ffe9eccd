# expect: finishes
index = {n: n for n in range(400_000)}
print(sum(index.values()))
