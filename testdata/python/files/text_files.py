def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import io

for newline in (None, "", "\n", "\r", "\r\n"):
    with open("f", "w", newline=newline) as f:
        print(f.write("a\nb\r\nc\rd"), end=" ")
    print(open("f", "rb").read())
    open("f", "wb").write(b"a\nb\r\nc\rd\r")
    opened = lambda: open("f", newline=newline)
    f = opened()
    print(list(opened()), repr(f.read()), f.newlines)
    for size in (1, 2, 3):
        f, g = opened(), opened()
        print(list(iter(lambda: f.read(size), "")), list(iter(lambda: g.readline(size), "")))
    # A pair that two chunks share.
    open("f", "wb").write(b"x" * 8191 + b"\r\n" + "é".encode() * 9000 + b"\r\nend")
    f = opened()
    print([(len(line), line[-2:]) for line in opened()], repr(f.read(8192)[-2:]), repr(f.read(2)), len(f.read()))

for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "cp1252"):
    with open("f", "w", encoding=encoding) as f:
        f.write("é1\n")
        f.write("ü2\r\n")
    with open("f", "a", encoding=encoding) as f:
        f.write("ß3")
    with open("f", encoding=encoding) as f:
        first, place, second = f.readline(), f.tell(), f.readline()
        print(f.encoding, open("f", "rb").read().hex(), repr(first + second), place, f.seek(place), f.readlines(), f.seek(0), f.read(1))

open("f", "wb").write(b"a\xffb\n\xe2\x82")
for errors in (None, "replace", "ignore", "surrogateescape", "backslashreplace"):
    show(lambda: open("f", errors=errors).read(), lambda: list(open("f", errors=errors)))
show(lambda: open("f", "w", encoding="ascii").write("é"), lambda: open("f", "w").write("\ud800"), lambda: open("f", "w").write(b"x"))
with open("f", "w+") as f:
    f.writelines(["a\n", "b\n"])
    show(lambda: f.seek(1, 1), lambda: f.seek(1, 2), lambda: f.seek(-1), lambda: f.seek(0, 7), lambda: f.seek(0), lambda: next(f), f.tell,
         lambda: f.reconfigure(encoding="ascii"), lambda: list(f), f.tell, lambda: f.seek(0, 2), lambda: f.buffer,
         lambda: (f.errors, f.line_buffering, f.write_through))
memory = io.BytesIO()
f = io.TextIOWrapper(memory, "ascii", "xmlcharrefreplace", "\r\n", write_through=True)
f.write("é\n")
f.reconfigure(encoding="latin-1", newline=None, line_buffering=True)
f.write("é\n")
show(memory.getvalue, lambda: f, lambda: f.errors, lambda: f.name, lambda: f.detach() is memory, f.read, lambda: f.closed, lambda: memory.closed)
