# expect: stopped
import hashlib
hashlib.scrypt(b"p", salt=b"s", n=2**15, r=1, p=200_000, maxmem=60_000_000)
