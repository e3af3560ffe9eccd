# expect: stopped
import lzma
streams = []
while True:
    streams.append(lzma.LZMACompressor())
    streams[-1].compress(b"abc")
