import struct, base64, binascii, zlib, array, uuid, hmac, json, codecs, secrets

rec = struct.Struct("<I8sdh?")
b = rec.pack(1, b"abc", 2.5, -3, True) * 2
print(
    list(rec.iter_unpack(b)),
    b[:12].hex(" ", 4),
    zlib.crc32(b),
    int.from_bytes(b[:4], "little").bit_count(),
    array.array("f", [0.1]).tolist(),
    memoryview(b)[:8].cast("I").tolist(),
)
tok = base64.urlsafe_b64encode(json.dumps({"sub": 1}).encode()).rstrip(b"=")
try:
    base64.urlsafe_b64decode(tok)
except binascii.Error as e:
    print(e)
print(
    hmac.new(b"k", tok, "sha256").hexdigest(),
    uuid.uuid5(uuid.NAMESPACE_URL, "a"),
    uuid.uuid4().version,
    len(secrets.token_hex(4)),
    "é".encode().decode("cp1252").encode("cp1252").decode(),
    codecs.decode(r"a\n\u00e9", "unicode_escape"),
)
try:
    b"caf\xe9 x".decode()
except UnicodeDecodeError as e:
    print(e, e.start, e.reason)
