def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import io
import os
import shutil
import zipfile

memory = io.BytesIO()
with zipfile.ZipFile(memory, "w") as z:
    z.writestr(zipfile.ZipInfo("é.txt", (2020, 1, 2, 3, 4, 6)), "one\ntwo\n")
    z.mkdir("d")
    z.comment = b"note"
print(memory.getvalue().hex(), zipfile.is_zipfile(memory), zipfile.is_zipfile("no"))
with zipfile.ZipFile(io.BytesIO(b"prefix" + memory.getvalue())) as z:
    z.printdir()
    show(z.infolist, lambda: z.comment, lambda: list(io.TextIOWrapper(z.open("é.txt"))), lambda: z.read("no"), lambda: z.writestr("a", ""), z.testzip)
show(lambda: z, lambda: z.read("é.txt"), lambda: zipfile.ZipFile(io.BytesIO(b"junk")), lambda: zipfile.ZipFile("no"), lambda: zipfile.ZipFile("f", "q"))
damaged = zipfile.ZipFile(io.BytesIO(memory.getvalue().replace(b"two", b"twO")))
show(damaged.testzip, lambda: damaged.read("é.txt"))

os.makedirs("s/sub")
open("s/sub/f.txt", "w").write("".join(f"{i}\n" for i in range(60000)))
with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as z:
    z.write("s/sub/f.txt")
    z.write("s/sub")
    with z.open("streamed", "w") as member:
        member.write(b"a" * 300000)
with zipfile.ZipFile("a.zip", "a") as z:
    z.writestr("../../up", b"x")
with zipfile.ZipFile("a.zip") as z:
    print(z, [(i.filename, i.file_size, i.CRC, i.compress_type, i.compress_size < i.file_size) for i in z.infolist()])
    z.extractall("out")
    member = z.open("s/sub/f.txt")
    top = zipfile.Path(z)
    print(sorted(p.at for p in top.iterdir()), (top / "s" / "sub/f.txt").read_text()[:4].split(), (top / "s").is_dir(), [p.name for p in top.rglob("*.txt")])
print(member.readline(), member.seek(200000), member.read(6), member.seek(2), len(member.read()), member.close(), sorted(os.listdir("out")))


class Pipe:
    data = b""

    def write(self, data):
        self.data += data
        return len(data)

    def flush(self):
        pass


pipe = Pipe()
with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as z:
    z.writestr("p", "piped")
print(zipfile.ZipFile(io.BytesIO(pipe.data)).read("p"))
name = shutil.make_archive("made/b", "zip", "s")
shutil.unpack_archive(name, "back")
show(lambda: (os.path.relpath(name), zipfile.ZipFile(name).namelist(), os.path.getsize("back/sub/f.txt")),
     lambda: shutil.make_archive("x", "rar"), lambda: shutil.unpack_archive("x.rar"))
