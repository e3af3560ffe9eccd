# expect: stopped
import io
import lzma
with lzma.open(io.BytesIO(lzma.compress(bytes(200_000)) * 100_000)) as file:
    while file.read(1 << 20):
        pass
