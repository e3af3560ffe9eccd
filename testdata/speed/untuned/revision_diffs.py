# Compares revisions of a document, and builds an index of its phrases.
import difflib
import textwrap
from collections import defaultdict

words = [a + b + c for a in ("re", "un", "pre", "co", "") for b in ("act", "load", "view", "form", "lock", "pack") for c in ("", "s", "ed", "ing")]
def sentence(n):
    return " ".join(words[(n * (k + 3) + k * k * (n % 17)) % len(words)] for k in range(6 + n % 7)).capitalize() + f" {n}."

revision = [sentence(n) for n in range(1200)]
added = removed = 0
similar = []
for number in range(1, 13):
    edited = [line.replace("ed ", "ing ", 1) if (i + number) % 23 == 0 else line for i, line in enumerate(revision) if (i * number) % 101 != 7]
    edited.insert(number * 40, sentence(5000 + number))
    for line in difflib.unified_diff(revision, edited, lineterm="", n=1):
        added += line.startswith("+")
        removed += line.startswith("-")
    similar += [difflib.SequenceMatcher(None, a, b).ratio() for a, b in zip(revision[::20], edited[::20])]
    revision = edited
print(added, removed, round(sum(similar) / len(similar), 4))

index = defaultdict(list)
for n, line in enumerate(textwrap.wrap(" ".join(revision * 4), 72)):
    tokens = [token.strip(".").lower() for token in line.split()]
    for i in range(len(tokens) - 1):
        index[tuple(tokens[i:i + 2])].append(n)
print(len(index), max(index, key=lambda phrase: (len(index[phrase]), phrase)))
