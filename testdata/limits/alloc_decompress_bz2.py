# expect: stopped
import bz2
bz2.decompress(bz2.compress(bytes(200_000)) * 20_000)
