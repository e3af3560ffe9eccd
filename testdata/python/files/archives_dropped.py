# Archives that are dropped without being closed, and seen by every route.
import csv
import gzip
import io
import json
import os
import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path


def show(source):
    with zipfile.ZipFile(source) as archive:
        print({name: archive.read(name) for name in archive.namelist()}, archive.testzip(), archive.comment)


def bundle(target, mode="w", **members):
    archive = zipfile.ZipFile(target, mode, zipfile.ZIP_DEFLATED)
    for name, text in members.items():
        archive.writestr(name, text)


print("-- zip modes")
bundle("x.zip", "x", a="1")
bundle("x.zip", "a", b="2" * 40)
bundle("x.zip", "a")
show("x.zip")
bundle("x.zip", "w", c="3")
show("x.zip")
bundle("empty.zip")
bundle("fresh.zip", "a")
print(os.path.getsize("empty.zip"), Path("fresh.zip").stat().st_size)
Path("tool").write_bytes(b"#!/bin/sh\n")
bundle("tool", "a", main="pass")
bundle("tool", "a", more="pass")
show("tool")
print(Path("tool").read_bytes()[:10])

print("-- routes")
zipfile.ZipFile("stored.zip", "w").writestr("a", "1")
print(os.stat("stored.zip").st_size)
zipfile.ZipFile("stored.zip", "a").writestr("b", "2")
print([entry.stat().st_size for entry in os.scandir() if entry.name == "stored.zip"])
bundle("one.zip", a="1")
shutil.copy("one.zip", "copy.zip")
show("copy.zip")
os.mkdir("folder")
bundle("folder/two.zip", a="2")
os.rename("folder", "moved")
os.replace("moved/two.zip", "moved/three.zip")
show("moved/three.zip")
with open("one.zip", "rb") as early:
    bundle("one.zip", "a", b="late")
    show(early)
bundle("inner.zip", a="1")
zipfile.ZipFile("outer.zip", "w").write("inner.zip")
show(io.BytesIO(zipfile.ZipFile("outer.zip").read("inner.zip")))


def annotate():
    archive = zipfile.ZipFile("one.zip", "a")
    archive.comment = b"checked"


annotate()
show("one.zip")

print("-- members open for writing")
zipfile.ZipFile("m.zip", "w", zipfile.ZIP_DEFLATED).open("a", "w").write(b"abc" * 5)
zipfile.ZipFile("m.zip", "a").open("b", "w")
show("m.zip")
with zipfile.ZipFile("m.zip", "a", zipfile.ZIP_DEFLATED) as archive:
    for name in "cd":
        archive.open(name, "w").write(name.encode())
    print(archive.namelist(), archive.read("d"))
    csv.writer(io.TextIOWrapper(archive.open("e.csv", "w"), newline="")).writerows([[1, 2], [3, 4]])
    held = archive.open("f", "w")
    for attempt in (lambda: archive.writestr("g", ""), lambda: archive.read("c"), archive.close):
        try:
            attempt()
        except ValueError as error:
            print(str(error)[:11])
    held.write(b"still open")
    held.close()
    archive.open("last", "w").write(b"!")
show("m.zip")

print("-- gzip")
gzip.open("a.gz", "wb").write(b"one\n")
gzip.open("a.gz", "ab").write(b"two\n")
print("three", file=gzip.open("a.gz", "at"))
print(gzip.decompress(Path("a.gz").read_bytes()))
gzip.open("nothing.gz", "xb")
print(gzip.open("nothing.gz").read())
json.dump({"n": list(range(50_000))}, gzip.open("big.gz", "wt"))
print(sum(json.load(gzip.open("big.gz"))["n"]))
csv.writer(gzip.open("rows.gz", "wt", newline="")).writerows([n, n * n] for n in range(3))
print(list(csv.reader(gzip.open("rows.gz", "rt", newline=""))))
for n in range(3):
    log = gzip.open("log.gz", "at")
    log.write(f"{n}\n")
log = gzip.open("log.gz", "rt")
print(log.read().split())
[each.write(b"comprehension") for each in [gzip.open("c.gz", "wb")]]
print(gzip.open("c.gz").read())

print("-- file objects")
for make in (io.BytesIO, lambda: open("f.bin", "w+b"), tempfile.NamedTemporaryFile, tempfile.SpooledTemporaryFile):
    with make() as file:
        bundle(file, a="1")
        bundle(file, "a", b="2")
        show(file)
        file.seek(0)
        file.truncate()
        gzip.GzipFile(fileobj=file, mode="wb").write(b"first ")
        gzip.GzipFile(fileobj=file, mode="wb").write(b"second")
        size = file.tell()
        file.seek(0)
        data = file.read()
        print(gzip.decompress(data), len(data) == size)
memory = io.BytesIO()
bundle(memory, a="1")
show(io.BytesIO(memory.getvalue()))
with open("closed.gz", "wb") as file:
    gzip.open(file, "wt").write("closed beneath")
print(gzip.open("closed.gz").read())
with zipfile.ZipFile("nested.zip", "w") as archive, archive.open("a.gz", "w") as member:
    gzip.open(member, "wb").write(b"nested")
print(gzip.decompress(zipfile.ZipFile("nested.zip").read("a.gz")))

print("-- tar")
note = tarfile.TarInfo("note.txt")
note.size = 4
for mode in ("w", "w:gz", "w|", "w|gz"):
    tarfile.open("t.tar", mode).addfile(note, io.BytesIO(b"note"))
    with tarfile.open("t.tar") as tar:
        print(mode, tar.getnames(), tar.extractfile("note.txt").read())

print("-- held")
memory = io.BytesIO()
archive = zipfile.ZipFile(memory, "w")
archive.writestr("a", "1")
print(memory.tell(), len(memory.getvalue()))
archive.close()
print(memory.tell())
memory, sent = io.BytesIO(), []
stream = gzip.GzipFile(fileobj=memory, mode="wb")
for n in range(4):
    stream.write(b"%d" % n)
    stream.flush()
    sent.append(memory.getvalue())
    memory.seek(0)
    memory.truncate()
stream.close()
data = b"".join(sent) + memory.getvalue()
print(gzip.decompress(data), data.count(b"\x1f\x8b"))

print("-- held deep in a large list")
parts = [None] * 1000 + [gzip.open("deep.gz", "wb"), zipfile.ZipFile("deep.zip", "w", zipfile.ZIP_DEFLATED)]
for n in range(3):
    parts[-2].write(b"%d" % n * 3)
    parts[-1].writestr(str(n), "x")
    os.stat("deep.gz"), os.stat("deep.zip"), parts[-1].read("0")
parts[-2].close()
parts[-1].close()
print(gzip.open("deep.gz").read())
show("deep.zip")
