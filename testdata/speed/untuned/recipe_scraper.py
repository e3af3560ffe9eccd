# Scrape ingredient lists from recipe pages, fix misspelt names and total a scaled shopping list.
import difflib
import random
import re
from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlsplit

N = 1350
random.seed(105)
PANTRY = ["plain flour", "caster sugar", "butter", "crème fraîche", "olive oil", "jalapeño", "whole milk", "basmati rice"]
MILLILITRES = {"cup": 240, "tbsp": 15, "tsp": 5}
LINE = re.compile(r"(?P<qty>[\d/ ]+?)\s+(?P<unit>cup|tbsp|tsp)s?\s+(?:of )?(?P<name>[^,]+)")


class RecipeParser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.url, self.lines, self.inside = None, [], False

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.inside = "ingredient" in attrs.get("class", "").split()
        if tag == "link":
            self.url = attrs["href"]

    def handle_data(self, data):
        if self.inside and data.strip():
            self.lines.append(data.strip())


@lru_cache(maxsize=None)
def canonical(name):
    return next(iter(difflib.get_close_matches(name, PANTRY, n=1)), "other")


def page(i):
    items = []
    for name in random.sample(PANTRY, random.randint(4, 8)):
        cut = random.randrange(40)
        amount = random.choice(["1", "2", "&frac12;", "1 1/2", "3/4", "a few"])
        items.append(f'<li class="item ingredient">{amount} {random.choice(["cups", "tbsp", "tsp of"])} {name[:cut] + name[cut + 1:]}, to taste</li>')
    return f'<head><link href="https://food.example/r/{i}?serves={2 + i % 5}&amp;ref=feed"></head><h1>Dish {i}</h1><ul>{"\n".join(items)}</ul>'


shopping, unparsed = defaultdict(Fraction), Counter()
for i in range(N):
    parser = RecipeParser()
    parser.feed(page(i))
    scale = Fraction(4, int(parse_qs(urlsplit(parser.url).query)["serves"][0]))
    for line in parser.lines:
        if m := LINE.match(line.replace("½", "1/2").lower()):
            shopping[canonical(m["name"])] += sum(map(Fraction, m["qty"].split())) * MILLILITRES[m["unit"]] * scale
        else:
            unparsed[line.split()[2]] += 1

print("; ".join(f"{name} {float(ml) / 1000:.3f} l" for name, ml in sorted(shopping.items(), key=lambda kv: -kv[1])))
print("unparsed:", unparsed.most_common())
