# expect: finishes
def measure(n):
    text = "x" * 40_000_000
    return len(text) + n
def fail():
    data = bytes(40_000_000)
    raise ValueError(len(data))
total = 0
for n in range(3):
    total += measure(n) + len(bytes(40_000_000)) + len([bytes(40_000_000)])
    try:
        fail()
    except ValueError as error:
        total += error.args[0]
    for data in [bytes(40_000_000)]:
        del data
    total += sum(len(part) for part in (bytes(25_000_000) for _ in range(3)))
print(total)
