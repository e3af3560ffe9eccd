# The interfaces of bz2 and lzma, and the archives that use them.
import bz2
import io
import lzma
import os
import random
import shutil
import tarfile
import zipfile

import compression.bz2

random.seed(5)
words = [random.randbytes(random.randrange(1, 9)) for _ in range(300)]
text = b" ".join(random.choices(words, k=30_000)) + bytes(5000) + random.randbytes(70_000)
short = text[:3000]


def attempt(function, *args, **keywords):
    try:
        print(repr(function(*args, **keywords))[:90])
    except Exception as error:
        print(type(error).__name__, error)


for module, compressor, decompressor in (
    (bz2, bz2.BZ2Compressor, bz2.BZ2Decompressor),
    (lzma, lzma.LZMACompressor, lzma.LZMADecompressor),
):
    print(module.compress(b""), module.decompress(module.compress(text)) == text)
    packed = module.compress(short)
    d = decompressor()
    print(b"".join(d.decompress(packed[i : i + 1]) for i in range(len(packed))) == short, d.eof, d.needs_input)
    attempt(d.decompress, b"")
    d = decompressor()
    print(d.decompress(packed + b"rest", 0), d.needs_input, d.decompress(b"", max_length=5) == short[:5], d.unused_data)
    print(d.decompress(b"!", len(short) - 5) == short[5:], d.eof, d.unused_data)
    print(module.decompress(packed * 3 + b"this is not a stream") == short * 3)
    for bad in (packed[:-1], packed[:40] + b"\xff" * 9 + packed[49:], b"this is not a stream", b"", "text"):
        attempt(module.decompress, bad)
    c = compressor()
    print(module.decompress(c.compress(memoryview(short)) + c.compress(bytearray(b"x")) + c.flush())[-2:])
    attempt(c.flush)
    attempt(c.compress, b"")

    with module.open("f", "wb") as file:
        print(file.write(b"one\ntwo\n"), file.tell(), file.mode, file.name, file.seekable())
        attempt(file.read)
        attempt(file.seek, 0)
    with module.open("f", "at", encoding="utf-8") as file:
        file.write("drei ü\n")
    with module.open("f") as file:
        print(file.peek()[:2], file.readline(), file.tell(), file.seek(-3, 2), file.read(), file.seek(1), list(file))
        attempt(file.write, b"")
    attempt(file.read)
    attempt(module.open, "f", "x")
    attempt(module.open, "f", "rbt")
    attempt(module.open, "f", "r", encoding="ascii")
    attempt(module.open, 3)
    attempt(module.open(io.BytesIO(packed[:-9])).read)
    module.open("dropped", "wt").write("never closed")
    print(module.open("dropped", "rt").read())
    module.open("empty", "w").close()
    print(module.open("empty").read(), os.path.getsize("empty"))

attempt(bz2.compress, b"", 0)
print(compression.bz2.decompress(bz2.compress(text, 1)) == text)
for check in (lzma.CHECK_NONE, lzma.CHECK_CRC32, lzma.CHECK_CRC64, lzma.CHECK_SHA256):
    d = lzma.LZMADecompressor()
    print(d.check, d.decompress(lzma.compress(short, check=check)) == short, d.check, d.eof)
alone = lzma.compress(short, lzma.FORMAT_ALONE, preset=1)
print(alone[:13], lzma.decompress(alone) == short)
lzma2 = {"id": lzma.FILTER_LZMA2, "dict_size": 4096, "lc": 1, "lp": 2, "pb": 0}
for name in "DELTA X86 POWERPC IA64 ARM ARMTHUMB SPARC".split():
    chain = [{"id": getattr(lzma, "FILTER_" + name)}, lzma2]
    raw = lzma.compress(text[-20_000:], lzma.FORMAT_RAW, filters=chain)
    # Without the first filter, its output shows.
    converted = lzma.decompress(raw, lzma.FORMAT_RAW, filters=[lzma2])
    print(name, sum(i * c for i, c in enumerate(converted)))
    print(lzma.decompress(lzma.compress(text[-20_000:], filters=chain)) == text[-20_000:])
attempt(lzma.decompress, alone, lzma.FORMAT_XZ)
attempt(lzma.decompress, alone, memlimit=1024)
attempt(lzma.compress, b"", preset=10)
attempt(lzma.compress, b"", lzma.FORMAT_RAW)
attempt(lzma.compress, b"", lzma.FORMAT_AUTO)
attempt(lzma.compress, b"", lzma.FORMAT_ALONE, lzma.CHECK_CRC32)
attempt(lzma.compress, b"", preset=1, filters=[lzma2])
for chain in ([{}], [1], [{"id": 99}], [{"id": lzma.FILTER_LZMA2, "size": 1}], [{"id": lzma.FILTER_X86}], [lzma2] * 5):
    attempt(lzma.compress, b"", filters=chain)

for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
    with zipfile.ZipFile("a.zip", "w", method) as archive:
        archive.writestr("text", text)
        archive.writestr("empty", "")
        with archive.open("handle", "w") as member:
            print(member.write(b"by "), member.write(b"handle"))
    with zipfile.ZipFile("a.zip") as archive:
        print([(i.filename, i.file_size, i.CRC, i.flag_bits, i.extract_version) for i in archive.infolist()])
        print(archive.read("text") == text, archive.read("handle"), archive.read("empty"), archive.testzip())

os.makedirs("tree/sub")
with open("tree/sub/note.txt", "w") as file:
    file.write("note")
for kind in ("tar", "gztar", "bztar", "xztar"):
    name = shutil.make_archive("tree", kind, "tree")
    shutil.unpack_archive(name, kind)
    print(os.path.basename(name), tarfile.open(name).getnames(), open(kind + "/sub/note.txt").read())
attempt(tarfile.open, "tree.tar.gz", "r:bz2")
attempt(tarfile.open, "tree.tar.gz", "r:xz")
shutil.register_archive_format("list", lambda name, base, **options: sorted(os.listdir(base)))
print(shutil.make_archive("x", "list", "tree"))
