"""difflib on seeded random input. Each line is a checksum of many results."""

import difflib
import random
import zlib

ROUNDS = 60
rng = random.Random(3)
sums = {}


def record(name, given, result):
    line = ascii((given, result))
    sums[name] = zlib.crc32(line.encode(), sums.get(name, 0))


def word(most=12):
    return "".join(rng.choices(rng.choice(["ab ", "abcdefgh \t", "abcé日 "]), k=rng.randint(0, most)))


def changed(items, make):
    items = list(items)
    for _ in range(rng.randint(0, 5)):
        at = rng.randint(0, len(items))
        items[at : at + rng.randint(0, 2)] = [make() for _ in range(rng.randint(0, 2))]
    return items


class LongOnly(difflib.SequenceMatcher):
    def find_longest_match(self, alo=0, ahi=None, blo=0, bhi=None):
        found = super().find_longest_match(alo, ahi, blo, bhi)
        return found if found.size > 1 else difflib.Match(alo, blo, 0)


for _ in range(ROUNDS):
    first = word(rng.choice([6, 30, 400]))
    second = rng.choice([word(30), "".join(changed(first, word))])
    form = rng.choice([str, str, list, tuple, str.encode, str.split])
    a, b, junk = form(first), form(second), rng.choice([None, None, lambda item: item in (" ", "a", 32)])
    for kind in difflib.SequenceMatcher, LongOnly:
        matcher = kind(junk, a, b, rng.random() < 0.8)
        ratios = matcher.ratio(), matcher.quick_ratio(), matcher.real_quick_ratio()
        record(kind.__name__, (a, b), (ratios, matcher.get_matching_blocks(), matcher.get_opcodes(), matcher.b2j))
        bounds = sorted(rng.choices(range(len(a) + 1), k=2)) + sorted(rng.choices(range(len(b) + 1), k=2))
        record("find_longest_match", (a, b, bounds), matcher.find_longest_match(*bounds))
    words = [word(6) for _ in range(20)]
    record("get_close_matches", words, difflib.get_close_matches(word(6), words, 4, rng.choice([0, 0.5, 0.6, 1])))
    old = [word(20) + "\n" for _ in range(rng.randint(0, 12))]
    new = ["".join(changed(line, lambda: word(1))) if rng.random() < 0.4 else line for line in changed(old, word)]
    for diff in difflib.ndiff, difflib.unified_diff, difflib.context_diff:
        record(diff.__name__, (old, new), list(diff(old, new)))

for name, checksum in sums.items():
    print(name, checksum)
