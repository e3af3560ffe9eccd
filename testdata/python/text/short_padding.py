# Padding, joining and writing in a base, on both sides of the sizes at which the interpreter changes its way.
import zlib


class Text(str):
    pass


def attempt(function, *args):
    try:
        result = function(*args)
        return type(result).__name__, result
    except (TypeError, ValueError) as error:
        return type(error).__name__


texts = ["", "7", "-7", "+", " 7", "/", "abc", "é", "x" * 63, "x" * 64, "x" * 65, Text("ab")]
widths = [-1, 0, 1, 2, 3, 8, 63, 64, 65, 70, True, 2.0]
for name in "zfill", "ljust", "rjust", "center":
    for fill in (), ("*",), ("é",), ("",), ("ab",), (1,), (Text("."),):
        results = [attempt(getattr(text, name), width, *fill) for text in texts for width in widths]
        print(name, fill, zlib.crc32(repr(results).encode()), results[29])
for count in 0, 1, 2, 32, 33, 64, 65:
    results = [attempt(sep.join, kind([text] * count)) for sep in texts for text in [*texts, 1] for kind in (list, tuple) if count != 1 or type(text) is str]
    print(count, zlib.crc32(repr(results).encode()))
for number in 0, 1, -1, True, 255, 2**63 - 1, 2**63, 2**64 - 1, 2**64, -(2**63):
    print(hex(number), oct(number), bin(number))
