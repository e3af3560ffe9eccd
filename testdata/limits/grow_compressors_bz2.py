# expect: stopped
import bz2
streams = []
while True:
    streams.append(bz2.BZ2Compressor())
    streams[-1].compress(b"abc")
