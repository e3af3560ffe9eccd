"""pickle, dataclasses, pprint and others on seeded random structures. Each line is a checksum of many results."""

import collections
import dataclasses
import enum
import io
import logging
import pickle
import pprint
import random
import re
import xml.etree.ElementTree as ET
import zlib
from fractions import Fraction

ROUNDS = 120
rng = random.Random(12)
sums = {}


def note(function, *args, **kwargs):
    try:
        shown = ascii(function(*args, **kwargs))
    except Exception as error:
        shown = f"{type(error).__name__}: {error}"
    name = function.__name__
    sums[name] = zlib.crc32(shown.encode(), sums.get(name, 0))


@dataclasses.dataclass
class Node:
    left: object
    right: object = None
    hidden: int = dataclasses.field(default=3, init=False)


@dataclasses.dataclass(frozen=True, slots=True)
class Leaf:
    weight: object
    scale: dataclasses.InitVar[int] = 1


class Colour(enum.Enum):
    RED = 1
    CRIMSON = 1
    BLUE = 2


class Row(list):
    pass


class Shouting(pprint.PrettyPrinter):
    def format(self, value, context, maxlevels, level):
        if isinstance(value, str):
            return f"{value.upper()}@{level}/{len(context)}", False, False
        return super().format(value, context, maxlevels, level)


class Lenient(logging.Logger):
    def getEffectiveLevel(self):
        return 15


Pair = collections.namedtuple("Pair", "a b")
ATOMS = [None, True, 0, 255, 256, 70000, -1, 2**40, -(2**70), 1.5, "", "a", "word", "é日", "x" * 61, "y" * 300, b"raw", 2j]
ATOMS += [Colour.BLUE, range(3), Fraction(1, 3), Node, int]


def value(depth):
    kind = rng.randrange(11) if depth else 10
    items = [value(depth - 1) for _ in range(rng.randrange(5))] if kind < 9 else []
    entries = zip(rng.sample(["id", "name", "é", "tags", "a"], 4) if rng.random() < 0.3 else "abcd", items)
    match kind:
        case 0 | 1:
            return dict(entries)
        case 2:
            return items + items[:1]
        case 3:
            return tuple(items)
        case 4:
            return Node(items, value(depth - 1))
        case 5:
            return rng.choice([Leaf(items), Pair(items, 1), Row(items)])
        case 6:
            return rng.choice([collections.OrderedDict(entries), collections.defaultdict(list, entries)])
        case 7:
            return dict(zip([3, 1, 2, 0], items))
    return rng.choice(ATOMS)


def round_trip(original, protocol):
    file = io.BytesIO()
    pickle.dump(original, file, protocol)
    copies = pickle.loads(pickle.dumps(original, protocol)), pickle.load(io.BytesIO(file.getvalue()))
    return copies, copies == (original, original)


def written(count):
    records = [{"key": i * 999, "text": f"item {i}", "all": [i / 2, None] * (i % 3)} for i in range(count)]
    return zlib.crc32(pickle.dumps([records, records[:2], Node(1)], 5))


def truncated(original, share):
    whole = pickle.dumps(original)
    try:
        return pickle.loads(whole[: int(len(whole) * share)])
    except (EOFError, pickle.UnpicklingError):
        return None


def ratios(top, bottom, digits):
    ratio = Fraction(top, bottom)
    return hash(ratio), round(ratio, digits), ratio + Fraction(bottom), ratio * top - 1, ratio * Fraction(bottom, 7)


def levels():
    loggers = [rng.choice([logging.Logger, logging.Logger, Lenient])("", rng.choice([0, 0, 10, 30])) for _ in range(3)]
    for child, parent in zip(loggers, loggers[1:]):
        child.parent, child.disabled = parent, rng.random() < 0.2
    logging.disable(rng.choice([0, 0, 20]))
    return [(logger.getEffectiveLevel(), logger.isEnabledFor(rng.randrange(0, 50, 5))) for logger in loggers]


def element(depth):
    tag, space = rng.choice("abc"), rng.choice(["", "", ' xmlns="u"', ' xmlns:p="v" p:k="1"'])
    content = "".join(element(depth - 1) + rng.choice(["", "t", "<!--c-->"]) for _ in range(rng.randrange(3) if depth else 0))
    return f"<{tag}{space}>{rng.choice(['', 'é&amp;'])}{content}</{tag}>"


def events(text, wanted):
    seen = []
    try:
        for event, item in (stream := ET.iterparse(io.StringIO(text), wanted)):
            seen.append((event, (item.tag, item.text, item.attrib, item.findtext("a")) if event in "start end" else item))
    except ET.ParseError as error:
        return seen, error.position
    return seen, len(stream.root)


def groups(text, key):
    pattern = re.compile(r"(?P<word>[a-zé]+)(=)?(?P<number>\d+)?")
    return pattern.findall(text), [(m.groups(), m.groupdict(), m.group(), m[key], m.group(key)) for m in pattern.finditer(text)]


def draws(seed, limit):
    own = random.Random(seed)
    return [(own.randint(-3, limit), own.randrange(limit), own.choice("abc"), own.random()) for _ in range(20)]


def appended(newline):
    file = io.StringIO(newline=newline)
    for _ in range(12):
        file.write(rng.choice(["a", "", "é\n", "line\r\n"]))
        if rng.random() < 0.2:
            file.seek(rng.randrange(20))
    return file.tell(), file.getvalue()


def member(name):
    return Colour[name]


for _ in range(ROUNDS):
    tree = value(3)
    note(round_trip, tree, rng.choice([None, 4, -1]))
    note(truncated, tree, rng.random())
    note(written, rng.choice([0, 1, 5, 40]))
    note(dataclasses.asdict, Node(tree), dict_factory=rng.choice([dict, dict, list]))
    note(dataclasses.astuple, Node(tree, Leaf(1)), tuple_factory=rng.choice([tuple, list]))
    changes = dict.fromkeys(rng.sample(["left", "right", "hidden", "weight", "scale"], rng.randrange(2)), 7)
    note(dataclasses.replace, rng.choice([Node(tree), Leaf(tree), Node]), **changes)
    options = {"depth": rng.choice([None, 2]), "sort_dicts": rng.random() < 0.7, "underscore_numbers": rng.random() < 0.3}
    note(pprint.PrettyPrinter(width=rng.choice([80, 9999]), **options).pformat, tree)
    note(rng.choice([Shouting, pprint.PrettyPrinter])(**options).format, tree, {}, options["depth"], 0)
    note(ratios, *[rng.getrandbits(rng.choice([3, 40, 63, 90])) * rng.choice([1, -1]) for _ in "ab"], rng.randrange(-2, 4))
    note(levels)
    text = element(3)
    note(events, rng.choice([text, text, text[:-2] + "x>"]), rng.sample(["start", "end", "start-ns", "end-ns"], 2))
    note(groups, "".join(rng.choices("abé= 12", k=12)), rng.choice([0, 1, 2, 3, 4, -1, "word", "number", "other", True]))
    note(draws, rng.getrandbits(20), rng.choice([1, 6, 2**31, 2**32 - 1, 2**32, 2**63 - 1]))
    note(appended, rng.choice([None, "", "\n", "\n", "\r\n"]))
    note(member, rng.choice(["RED", "CRIMSON", "GREEN", 1]))

note(written, 3000)
for name, total in sums.items():
    print(name, total)
