# Finds contacts that are probably the same person, by normalised keys and trigrams.
import random
import string
from collections import defaultdict
from itertools import combinations

random.seed(3)
def word(n):
    return "".join(random.choice(string.ascii_lowercase) for _ in range(n))

firsts = [word(random.randint(4, 7)) for _ in range(300)]
lasts = [word(random.randint(5, 9)) for _ in range(900)]
contacts = []
for i in range(14000):
    first, last = random.choice(firsts), random.choice(lasts)
    name = random.choice([f"{first.title()} {last.title()}", f"{last.upper()}, {first}", f"  {first}  {last} "])
    contacts.append({"id": i, "name": name, "phone": f"+1 ({random.randint(200, 999)}) 555-{random.randint(0, 9999):04d}"})

def normalise(name):
    if "," in name:
        last, first = name.split(",")
        name = first + " " + last
    return " ".join(name.lower().split())

def trigrams(text):
    return {text[i:i + 3] for i in range(len(text) - 2)}

blocks = defaultdict(list)
for contact in contacts:
    name = normalise(contact["name"])
    digits = "".join(c for c in contact["phone"] if c.isdigit())
    blocks[name.split()[-1][:4]].append((contact["id"], trigrams(name), digits))

matches = []
for block in blocks.values():
    for (a, grams_a, _), (b, grams_b, _) in combinations(block, 2):
        score = len(grams_a & grams_b) / len(grams_a | grams_b)
        if score > 0.7:
            matches.append((round(score, 2), a, b))
print(len(blocks), len(matches), sorted(matches)[:3])
