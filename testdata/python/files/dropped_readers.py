# Each generator is dropped with its file open. There are more of them than files that may be open.
def lines(path):
    with open(path) as source:
        yield from source

with open("rows.txt", "w") as out:
    out.write("header\nrow\n")
ballast = [bytes(1000) for _ in range(2000)]
print({next(lines("rows.txt")) for _ in range(3000)})
