# What a file that is open for reading sees of another's writes.
open("log", "w").close()
reader = open("log")
writer = open("log", "a")
writer.write("one\n")
print(repr(reader.read()))
writer.flush()
print(repr(reader.read()))
writer.write("two\n")
del writer
print(repr(reader.read()))
for buffering, mode, data in ((0, "ab", b"raw"), (1, "a", "line\n")):
    with open("log", mode, buffering) as writer:
        writer.write(data)
        print(repr(reader.read()))
with open("log", "a+") as both:
    both.write("own")
    both.seek(0)
    print(repr(both.read()))
