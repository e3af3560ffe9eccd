import hashlib

for n, r, p, length in (2, 1, 1, 1), (16, 1, 1, 64), (64, 3, 2, 33), (4, 8, 5, 100):
    for password, salt in (b"", b""), (b"p" * 64, bytearray(b"salt")), (b"p" * 40_000, b"s" * 40_000):
        print(hashlib.scrypt(password, salt=salt, n=n, r=r, p=p, dklen=length).hex())
for name in "md5", "sha1", "sha512", "sha3_256":
    for size in 0, 64, 65, 128, 129, 40_000:
        print(hashlib.pbkdf2_hmac(name, b"p" * size, b"s" * size, 1 + size % 3, 70).hex()[-40:])
print(hashlib.shake_128(b"a").hexdigest(40_000)[-40:])
