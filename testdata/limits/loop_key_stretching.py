# expect: stopped
import hashlib
hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 2**31 - 1)
