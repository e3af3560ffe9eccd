import array, base64, binascii, gzip, hashlib, hmac, io, struct, zlib
from array import array as A


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            result = ascii(eval(line))
        except Exception as e:
            result = ascii(f"{type(e).__name__}: {e}")
        print(line, "->", result)


def after(start, statement):
    names = {"a": start, "A": A, "struct": struct}
    exec(statement, names)
    return names["a"]


def trickle(data, size, limit, **options):
    stream, out = zlib.decompressobj(**options), b""
    for start in range(0, len(data), size):
        out += stream.decompress(data[start : start + size], limit)
        while stream.unconsumed_tail and not stream.eof:
            out += stream.decompress(stream.unconsumed_tail, limit)
    return out + stream.flush() == text, stream.eof, stream.unused_data


def forked(**options):
    first = zlib.compressobj(**options)
    start = first.compress(text) + first.flush(zlib.Z_FULL_FLUSH) + first.compress(text)
    second = first.copy()
    ends = first.compress(b"a") + first.flush(), second.compress(b"b" * 9) + second.flush()
    return [zlib.decompressobj(**options).decompress(start + end).removeprefix(text * 2) for end in ends]


def gzip_file():
    file = io.BytesIO()
    with gzip.GzipFile("dir/name.gz", "wb", fileobj=file, mtime=7) as out:
        out.write(b"one\ntwo\n" + text)
    with gzip.open(io.BytesIO(file.getvalue())) as back:
        return file.getvalue()[:15], next(back), back.tell(), back.seek(1), back.read(2), back.seek(0, 2), back.mtime


text = b"".join(b"%d squared is %d\n" % (n, n * n) for n in range(2000)) + bytes(1000)
show(r'''
struct.pack("<bHiQ?c", -1, 2, -3, 2**63, [], b"x"), struct.pack("!3s4p2xefd", b"a", b"bcdef", 1.5, 0.1, float("nan"))
struct.unpack(">2he3p", b"\xff\xfe\0\1\0\1\1ab"), struct.calcsize("bqb0i"), struct.calcsize("=l"), list(struct.iter_unpack("B", b"ab"))
struct.Struct("<I"), struct.Struct(b"<I").unpack_from(b"abcdef", offset=-4), after(bytearray(4), "struct.pack_into('>h', a, 1, 258)")
struct.unpack("<F", struct.pack("<F", 1 + 2j)), struct.pack("<3e", 65519, 6e-8, -0.0)
struct.pack("b", 128)
struct.pack("<Q", -1)
struct.pack("i", 1.0)
struct.pack("d", "a")
struct.pack("<f", 1e300)
struct.pack("2i", 1)
struct.pack("s", "a")
struct.pack("z")
struct.pack("2")
struct.unpack("i", b"a")
struct.unpack_from("i", b"abcd", 1)
struct.pack_into("b", b"a", 0, 1)
A("i"), A("d", [1, 2]), A("w", "\xe9"), A("h", b"\1\0") * 2 + A("h", [3]), A("b", range(5))[::-2], A("i", [1]) < A("d", [1.5]), A("f", [0.1]).tolist()
after(A("h", range(6)), "del a[::2]; a[1:2] = A('h', [7, 8]); a.insert(-1, 9); a.reverse(); a.remove(7); a.pop(); a.extend([1]); a.byteswap()")
A("i", [1, 2, 1]).count(1), A("i", [1, 2, 1]).index(1, 1), A("I", [1]).tobytes(), 2 in A("q", [2])
A("x")
A("b", [128])
A("B", [-1])
A("I", [-1])
A("i", [1.0])
A("i", "a")
A("i", b"a")
A("i")[0]
A("i") + [1]
base64.b64encode(b"\xfb\xff"), base64.urlsafe_b64decode("-_8="), base64.b32encode(b"abc"), base64.b16decode("6a", True), base64.a85encode(bytes(5), adobe=True)
base64.b64decode("YQ")
base64.b64decode("Y")
base64.b64decode("Y Q==", validate=True)
base64.b64encode("a")
binascii.hexlify(b"ab", ":"), binascii.crc32(b"a", -1), binascii.crc_hqx(b"abc", 0), binascii.b2a_uu(b"a"), binascii.b2a_qp(b"\xe9 \n")
binascii.unhexlify("6")
[hashlib.new(name, b"abc").hexdigest()[:12] for name in sorted(hashlib.algorithms_guaranteed) if "shake" not in name]
hashlib.shake_128(b"a").hexdigest(4), hashlib.sha256(text).copy().digest(), hashlib.sha3_256().copy().block_size, hashlib.md5(usedforsecurity=False).name
hashlib.blake2b(text, digest_size=8, key=b"k", salt=b"s", person=b"p").hexdigest(), hashlib.blake2s(key=b"k", fanout=2, node_offset=5, node_depth=1, last_node=True).hexdigest()
hashlib.pbkdf2_hmac("sha1", b"p", b"s", 3, 25).hex(), hashlib.scrypt(b"p", salt=b"s", n=16, r=1, p=1, dklen=8), hashlib.file_digest(io.BytesIO(b"a"), "md5").hexdigest()
hashlib.md5("a")
hashlib.new("nope")
hashlib.blake2b(digest_size=65)
hmac.new(b"k" * 99, b"m", hashlib.sha256).hexdigest(), hmac.digest(b"k", b"m", "md5"), hmac.new(b"", digestmod="sha1").copy().name, hmac.compare_digest("a", "a")
hmac.new("k", b"m", "md5")
hmac.new(b"k")
hmac.compare_digest("a", b"a")
zlib.adler32(text), zlib.crc32(text), zlib.decompress(b"x\x9c\3\0\0\0\0\1"), [zlib.compress(b"", n)[:2] for n in (0, 2, 6, 9)]
[trickle(zlib.compress(text, level) + b"xy", size, limit) for level in (0, 6) for size, limit in ((1, 0), (999, 7), (10**6, 0))]
trickle(gzip.compress(text), 3, 0, wbits=47), trickle(zlib.compress(text, wbits=-9), 50, 0, wbits=-9), forked(), forked(zdict=text[:99]), forked(wbits=31)
zlib.decompress(b"nonsense")
zlib.decompress(zlib.compress(text)[:-1])
zlib.decompress(zlib.compress(text)[:-1] + b"\0")
zlib.compress(b"", 10)
gzip.decompress(gzip.compress(b"a") + b"\0" + gzip.compress(text)) == b"a" + text, gzip.compress(b"")[:10], gzip_file()
gzip.open(io.BytesIO(gzip.compress("\xe9\r\n".encode())), "rt", encoding="utf-8").readlines()
gzip.decompress(b"nonsense")
gzip.decompress(gzip.compress(text)[:-9])
''')
