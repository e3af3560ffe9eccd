# expect: stopped
import zlib
stream = zlib.compressobj(1)
bomb = stream.compress(bytes(10**6)) + stream.flush(zlib.Z_FULL_FLUSH)
bomb += (stream.compress(bytes(10**6)) + stream.flush(zlib.Z_FULL_FLUSH)) * 2000
zlib.decompressobj().decompress(bomb)
