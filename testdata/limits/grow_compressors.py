# expect: stopped
import zlib
streams = []
while True:
    streams.append(zlib.compressobj())
    streams[-1].compress(b"abc")
