"""tomllib on seeded random documents, of which some are damaged. Each line is a checksum of many results."""

import random
import tomllib
import zlib

ROUNDS = 600
rng = random.Random(5)
sums = {}
ATOMS = r"""true false 0 -0 +12 1_000 0x1F 0o17 0b1_0 99999999999999999999 1.5 -1e3 6.0E-2 inf -nan 1979-05-27 07:32:00.5
1979-05-27T07:32:00Z 2023-02-30 "é\t\u00e9\U0001F600" 'c:\n"' "" ''""".split()
ATOMS += ['"""\na\\\n  b "" """"', "'''a\n'b'''''"]
DAMAGE = [*"\"'\\[]{},=.#_0e\n \0é", ""]


def key():
    return ".".join(rng.choices(["a", "a", "b", "c-1", '"é"', " 'a' "], k=rng.choice([1, 1, 2, 3])))


def value(depth):
    kind = rng.randrange(6) if depth else 0
    if kind == 4:
        return "[" + rng.choice([", ", ", # c\n"]).join(value(depth - 1) for _ in range(rng.randrange(3))) + "]"
    if kind == 5:
        return "{" + ", ".join(f"{key()} = {value(depth - 1)}" for _ in range(rng.randrange(3))) + " }"
    return rng.choice(ATOMS)


def statement():
    return rng.choice([f"[{key()}]", f"[[{key()}]]", "# é", *[f"{key()} = {value(2)}"] * 3])


for _ in range(ROUNDS):
    document = rng.choice(["\n", "\r\n"]).join(statement() for _ in range(rng.randint(1, 5)))
    if rng.random() < 0.3:
        at = rng.randrange(len(document))
        document = document[:at] + rng.choice(DAMAGE) + document[at + rng.randrange(2) :]
    try:
        name, result = "valid", tomllib.loads(document)
    except tomllib.TOMLDecodeError:
        name, result = "invalid", None
    line = ascii((document, result))
    sums[name] = zlib.crc32(line.encode(), sums.get(name, 0))

whole = '"k\\u00e9".b = [0x1, 1.5e+3, """\\ \n""", {a = 07:32:00}] # é'
for length in range(len(whole) + 1):
    try:
        print(length, tomllib.loads(whole[:length]))
    except tomllib.TOMLDecodeError:
        pass

for name, checksum in sums.items():
    print(name, checksum)
