# expect: finishes
with open("data.txt", "w") as f:
    f.write("x" * 100_000)
print(sum(len(open("data.txt").read()) for _ in range(2000)))
