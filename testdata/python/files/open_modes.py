def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import io
import json

show(lambda: open("f"), lambda: open("."), lambda: open(".", "w"), lambda: open("no/f", "w"), lambda: open(""), lambda: open("a\0"),
     lambda: open(None), lambda: open(1.5), lambda: open(-1), lambda: open(987), lambda: open("x" * 300), lambda: open("new/", "w"))
for mode in ("", "rw", "rr", "z", "bt", "rU", 1):
    show(lambda: open("f", mode))
show(lambda: open("f", "wb", encoding="utf-8"), lambda: open("f", "wb", newline=""), lambda: open("f", "wb", errors="strict"),
     lambda: open("f", "w", 0), lambda: open("f", "w", encoding="nope"), lambda: open("f", "w", newline="x"),
     lambda: open("f", encoding=1), lambda: open("f", closefd=False), lambda: open("f", "x"), lambda: open("f/"), lambda: open("f/g"))
for mode in ("r", "rt", "w", "a", "r+", "w+", "a+", "rb", "wb", "ab", "r+b", "wb+", "ab+"):
    with open("f", "w") as f:
        f.write("one\ntwo\n")
    data = b"X" if "b" in mode else "X"
    with open("f", mode) as f:
        print(f, f.mode, f.name, f.readable(), f.writable(), f.seekable(), f.tell())
        show(lambda: f.read(2), lambda: f.write(data), f.tell, lambda: f.seek(1), lambda: f.write(data), f.readline, f.truncate)
    print(open("f", "rb").read(), f.closed)
    if mode in ("r", "w+", "wb+"):
        show(f.read, f.readline, lambda: f.write(data), f.tell, f.flush, lambda: f.seek(0), f.fileno, f.__enter__, f.close, lambda: f)
with open("f", "w+b", buffering=0) as f:
    show(lambda: f, lambda: f.write(b"abc"), lambda: f.write("x"), lambda: f.seek(5), lambda: f.write(b"z"), lambda: f.seek(-9, 1),
         lambda: f.seek(0), lambda: f.read(2), lambda: f.readinto(bytearray(2)), f.readall, lambda: f.truncate(8), lambda: f.truncate(-1))
print(f, open is io.open)
with open("f", "rb", buffering=4) as f:
    show(f.peek, lambda: f.read(1), f.read1, lambda: f.seek(-2, 1), lambda: f.read(5), f.tell, lambda: f.seek(-1, 2), f.read, lambda: f.read(-2),
         lambda: f.raw)
f = open("f", "rb")
show(f.detach, f.read)

# Nothing here is closed.
open("f", "w").write("dropped")
print(open("f").read())
json.dump({"a": [1]}, open("f", "w"))
print("more", file=open("f", "a"))
print(open("f").readlines(), sum(len(open("f").read()) for _ in range(3000)))
for i in range(1500):
    open(f"n{i % 700}", "a").write(f"{i},")
print(open("n5").read())
held = [open(f"n{i}", "r+") for i in range(100)]
for letter in "abc":
    for f in held:
        f.write(letter)
        f.flush()
print(held[5].read(), open("n5").read())
with open("big", "wb") as f:
    f.write(bytes(range(256)) * 5000)
with open("big", "rb") as f:
    print([len(f.read(n)) for n in (1, 200_000, 70_000, 600_000, 10**7, 1)], f.seek(0), sum(map(len, f)))
