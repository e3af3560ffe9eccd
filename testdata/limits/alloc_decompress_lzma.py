# expect: stopped
import lzma
lzma.decompress(lzma.compress(bytes(200_000)) * 20_000)
