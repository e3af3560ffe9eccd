# These functions were written in Python when the checkpoint in v1 was saved.
import enum, hmac
from base64 import b32encode, urlsafe_b64decode
from pickle import dumps, loads


class Colour(enum.Enum):
    RED = 1


named, code = Colour.__getitem__, hmac.new(b"key", b"a", "sha256")

# checkpoint

code.update(b"b")
print(b32encode(b"ab"), urlsafe_b64decode("YWI="), loads(dumps([1])), named("RED"), code.hexdigest())
