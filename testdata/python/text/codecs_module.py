import codecs, io


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            result = ascii(eval(line))
        except Exception as e:
            result = ascii(f"{type(e).__name__}: {e}")
        print(line, "->", result)


def failure(convert, *args):
    try:
        return convert(*args)
    except UnicodeError as e:
        return e.encoding, e.object, e.start, e.end, e.reason


def byte_by_byte(data, encoding):
    decoder = codecs.getincrementaldecoder(encoding)()
    return [decoder.decode(bytes([byte])) for byte in data] + [decoder.decode(b"", True)]


def written(encoding, *pieces):
    file = io.BytesIO()
    writer = codecs.getwriter(encoding)(file)
    for piece in pieces:
        writer.write(piece)
    return file.getvalue()


codecs.register_error("count", lambda e: (f"<{e.end - e.start}>", e.end))
codecs.register_error("wrong", lambda e: None)
codecs.register(lambda name: codecs.CodecInfo(lambda s, e="": (s[::-1].encode(), len(s)), None) if name == "back_ward" else None)
handlers = "strict ignore replace backslashreplace surrogateescape surrogatepass count".split()
show(r'''
[codecs.lookup(name).name for name in ("UTF8", "latin_1", "Windows-1252", "utf_16_LE", "macroman", "us-ascii", "rot13", "unicode_escape")]
codecs.lookup("nope")
[failure("a\xe9\u20ac\udc80".encode, "ascii", name) for name in handlers + ["xmlcharrefreplace", "namereplace"]]
[failure(b"a\xed\xa0\x80\xe2\x82".decode, "utf-8", name) for name in handlers]
"\xe9".encode("ascii", "nope")
"\xe9".encode("ascii", "wrong")
"\xe9".encode("ascii")
b"\xff".decode()
"ab".encode("Back-Ward"), "\u20ac".encode("cp1252"), "a".encode("utf-16"), "a".encode("utf-8-sig"), b"\xef\xbb\xbfa".decode("utf-8-sig")
"a".encode("hex")
"B\xfccher.Stra\xdfe\u3002EXAMPLE.".encode("idna"), b"www.xn--bcher-kva.de".decode("idna"), "a-\u4e2d\u6587\xe9\u4e2d".encode("punycode")
"a..b".encode("idna")
b"a-9".decode("punycode")
codecs.encode("Hello", "rot13"), codecs.encode(b"a", "hex"), codecs.decode(b"YQ==", "base64"), codecs.decode(r"a\n\u00e9", "unicode_escape")
codecs.decode(codecs.encode(b"abc", "zlib"), "zlib"), codecs.escape_decode(rb"\x41\n\\u"), codecs.escape_encode(b"\xff'")
byte_by_byte("\ufeff\xe9\U0001f600".encode(), "utf-8-sig"), byte_by_byte("\ufeff\U0001f600".encode("utf-16-be"), "utf-16")
byte_by_byte(b"a\0", "utf-16")
byte_by_byte(b"\xc3", "utf-8")
list(codecs.iterencode("ab", "utf-16")), list(codecs.iterdecode([b"\xc3", b"\xa9"], "utf-8")), written("utf-8-sig", "a", "b")
list(codecs.getreader("utf-8")(io.BytesIO("\xe9\r\nb\nc".encode()))), codecs.getreader("utf-16")(io.BytesIO("abc".encode("utf-16"))).read(2)
codecs.EncodedFile(io.BytesIO(b"\xe9"), "utf-8", "latin-1").read(), codecs.utf_8_decode(b"a\xc3"), codecs.latin_1_encode("\xe9")
codecs.replace_errors(UnicodeEncodeError("ascii", "\xe9\xe9", 0, 2, "")), codecs.lookup_error("backslashreplace")(UnicodeDecodeError("ascii", b"\xff", 0, 1, ""))
''')
