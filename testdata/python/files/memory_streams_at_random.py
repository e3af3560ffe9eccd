"""BytesIO and StringIO keep their content in several forms. Any series of calls must behave as one plain buffer."""
import io
import random
import zlib

random.seed(7)


def exercise(stream, pieces, reach):
    seen, values = [], []
    for _ in range(60):
        place, piece = random.randrange(reach), random.choice(pieces) * random.choice([0, 1, 3, reach // 9])
        match random.randrange(12):
            case 0 | 1: seen.append(stream.write(piece))
            case 2: seen.append((stream.seek(0, 2), stream.write(piece)))
            case 3 | 4: seen.append((stream.seek(place), stream.read(2)))
            case 5: seen.append(stream.read(random.choice([-1, 0, 5])))
            case 6: seen.append(stream.readline(random.choice([-1, 0, 1, 4, reach])))
            case 7: seen.append(stream.truncate(random.choice([0, place, reach, reach])))
            case 8: seen.append((stream.seek(0), next(stream, None)))
            case 9 if isinstance(stream, io.BytesIO):
                with stream.getbuffer() as view:
                    values.append(stream.getvalue())
                    if place < len(view):
                        view[place] ^= 1
                    values.append(stream.getvalue())
            case _: values.append(stream.getvalue())
    # Values that were handed out earlier must not have changed.
    return zlib.crc32(ascii((seen, values, stream.tell())).encode())


for initial in b"", b"start\n" * 9, bytearray(b"ab\n"):
    print([exercise(io.BytesIO(initial), [b"x", b"line\n"], 200) for _ in range(6)], initial[:8])
for newline in "\n", "", None, "\r\n":
    print([exercise(io.StringIO("é€a\n" * 300, newline), ["a", "aé", "éa", "€\n", "😀\r\n"], 1500) for _ in range(6)])

data = b"shared" * 10
print(io.BytesIO(data).getvalue() is data, io.BytesIO(data).read() is data)
