"""base64, hmac, struct, array, uuid and unicodedata on seeded random input. Each line is a checksum of many results."""

import array
import base64
import binascii
import hashlib
import hmac
import random
import struct
import unicodedata
import uuid
import zlib

ROUNDS = 150
rng = random.Random(11)
sums = {}


def note(function, *args, **kwargs):
    try:
        result = function(*args, **kwargs)
        shown = ascii(result)
    except Exception as error:
        result, shown = None, f"{type(error).__name__}: {error}"
    name = function.__name__
    sums[name] = zlib.crc32(shown.encode(), sums.get(name, 0))
    return result


def data():
    pieces = [rng.randbytes(rng.randrange(9)), bytes(4), b"    ", b"\xff" * 4, rng.randbytes(rng.choice([1, 40, 200]))]
    return b"".join(rng.choices(pieces, k=rng.randrange(4)))


def damaged(text):
    for _ in range(rng.choice([0, 0, 1, 2])):
        at = rng.choice([rng.randrange(len(text) + 1), len(text), max(len(text) - 1, 0)])
        text = text[:at] + rng.choice([b"", bytes([rng.choice(b"=\n01azy~u-_+/\x80")])]) + text[at + rng.randrange(2) :]
    return rng.choice([text, text, text.lower(), bytearray(text), memoryview(text), text.decode("latin-1")])


def flip():
    return rng.random() < 0.5


def keyed(key, message, digest):
    code = hmac.new(key, message, digest)
    twin = code.copy()
    twin.update(key)
    return code.hexdigest(), twin.digest(), code.digest(), code.name, code.block_size, hmac.digest(key, message, digest)


def packed(layout, values):
    try:
        raw = struct.pack(layout, *values)
    except struct.error:
        return None
    return raw, struct.unpack(layout, raw)


def stored(code, index, value):
    items = array.array(code, [1, 2, 3])
    try:
        items[index] = value
    except (OverflowError, TypeError):
        pass
    return items[index], items.tobytes()


def cases(text):
    return text.upper(), text.lower(), text.title(), text.casefold(), text.isupper(), text.islower(), text.isalnum()


def properties(text):
    return [(unicodedata.category(char), unicodedata.combining(char)) for char in text]


NUMBERS = [0, 1, -1, 127, 128, -129, 255, 256, 65535, -32768, 2**31, 2**32, 2**63 - 1, -(2**63), 2**63, 1.5, True]
LETTERS = "ae Zßµİǅéệÿ\u0301\u0323\u0327\u0345\u0344ΐΣςЖ한\u1112\u1161\u11abÅﬁ²½㍿\u0f73\u0b47\u0b3e\u0958Ꭰꭰ𐐀🍁𠀀\U0002f800\ud800"

for _ in range(ROUNDS):
    raw = data()
    for name in "standard_b64 urlsafe_b64 b85 z85".split():
        note(getattr(base64, name + "decode"), damaged(note(getattr(base64, name + "encode"), raw)))
    pair = rng.choice([None, b"-_", b"/+", b"a=", b"*"])
    note(base64.b64decode, damaged(note(base64.b64encode, raw, pair) or b""), pair, flip())
    note(base64.b32decode, damaged(note(base64.b32encode, raw)), flip(), rng.choice([None, "I", b"L"]))
    note(base64.b32hexdecode, damaged(note(base64.b32hexencode, bytearray(raw))), flip())
    note(base64.b16decode, damaged(note(base64.b16encode, raw)), flip())
    note(base64.b85encode, memoryview(raw)[::2], flip())
    options = {"foldspaces": flip(), "adobe": flip()}
    note(base64.a85decode, damaged(note(base64.a85encode, raw, pad=flip(), wrapcol=rng.choice([0, 7]), **options)), **options)
    note(binascii.crc32, raw * rng.choice([1, 50]), rng.getrandbits(33))
    note(binascii.unhexlify, damaged(note(binascii.hexlify, raw)))

    digest = rng.choice(["md5", "sha1", "SHA256", "sha3_224", hashlib.sha256, hashlib.sha512])
    note(keyed, rng.choice([bytes, bytes, bytearray])(data()), raw, digest)
    made = note(rng.choice([uuid.uuid3, uuid.uuid5]), uuid.NAMESPACE_URL, rng.choice([raw, raw.hex()]))
    note(uuid.UUID, rng.choice([str(made), made.hex, made.urn, str(made)[1:], str(uuid.NIL)]))

    codes = rng.choices("bBhHiIlLqQd?", k=rng.randrange(1, 3))
    note(packed, rng.choice("<>=@") + "x".join(codes) + "3s", [*rng.choices(NUMBERS, k=len(codes)), raw])
    note(stored, rng.choice("bBhHiIlLqQfd"), rng.randrange(-3, 3), rng.choice(NUMBERS))

    text = "".join(rng.choices(LETTERS, k=rng.randrange(7)))
    for form in "NFC", "NFD", "NFKC", "NFKD":
        note(unicodedata.normalize, form, text)
        note(unicodedata.is_normalized, form, text)
    note(cases, text)
    note(properties, text)

for name, total in sums.items():
    print(name, total)
