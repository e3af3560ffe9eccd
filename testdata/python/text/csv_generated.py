"""csv.reader on seeded random lines. Each line of output is a checksum of many results."""

import csv
import io
import random
import zlib

ROUNDS = 1500
rng = random.Random(13)
sums = {}
PIECES = ["a", "é", " ", ",", ",", '"', '"x,y"', '""', '"\n"', "\n", "\r\n", "\r", "\\", ";", "'"]
OPTIONS = [{}, {}, {"strict": True}, {"escapechar": "\\"}, {"doublequote": False}, {"skipinitialspace": True}]
OPTIONS += [{"delimiter": ";", "quotechar": "'"}, {"quoting": csv.QUOTE_NONE}, {"quoting": csv.QUOTE_NOTNULL}]

for _ in range(ROUNDS):
    text, kind = "".join(rng.choices(PIECES, k=rng.randrange(10))), rng.randrange(len(OPTIONS))
    try:
        shown = ascii(list(csv.reader(rng.choice([io.StringIO(text, newline=""), [text, text]]), **OPTIONS[kind])))
    except csv.Error as error:
        shown = str(error)
    name = str(OPTIONS[kind])
    sums[name] = zlib.crc32(shown.encode(), sums.get(name, 0))

for name, total in sums.items():
    print(name, total)
