# Short strs take ways of their own. At every length around their bounds, they must give what long ones do.
import random
import zlib

random.seed(8)
results = {}
for length in [*range(36), 47, 48, 49, 63, 64, 65, 127, 128, 129, 255, 256, 257]:
    for alphabet in "ab,", "aZ, \0@[`{", "a,é":
        for _ in range(3):
            s = "".join(random.choices(alphabet, k=length))
            n = random.choice([0, 9, 10, 999999999, 10**9, -1, 2**63, -(2**63), random.randrange(10**6)])
            start, stop, step = (random.choice([None, random.randint(-70, 70)]) for _ in range(3))
            step = step and step % 7 - 3 or None
            for name, result in {
                "split": (s.split(","), s.split(), s.split(",", 2), s.split(",", 0), s.split(",", -1), s.split("\0")),
                "partition": (s.partition(","), s.rpartition("a,"), s.find(",a"), s.find("")),
                "case": (s.lower(), s.upper(), s.casefold()),
                "replace": (s.replace(",", ""), s.replace("a", "0123456789abcdef"), s.replace("ab", "é"), s.replace("", "-")),
                "join": (",".join(s), s.join(["x", "y"]), "".join([s, s]), "é".join(c for c in s), s * 3),
                "format": (f"{s}", f"{n}", f"<{s}{n}>{s}", str(n), s + str(n)),
                "slice": (s[start:stop:step], s[::-1], tuple(s)[start:stop:step], list(s)[start:stop:step], s.encode()[start:stop]),
                "bytes": (s.encode(), s.encode("utf-8").decode(), s.encode() + b"!", sum(s.encode()), s.encode().translate(None, b"a")),
                "keys": ({s[i : i + 3]: i for i in range(length)}, {s[:9] + "x": 1}.get(f"{s[:9]}x")),
            }.items():
                results.setdefault(name, []).append(result)
for name, found in results.items():
    print(name, zlib.crc32(repr(found).encode()))
