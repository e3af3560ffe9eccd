# expect: finishes
head = None
for n in range(300_000):
    head = (n, head)
for _ in range(100):
    bytes(10**6)
print(head[0])
