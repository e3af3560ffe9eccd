"""Small modules for data on seeded random input. Each line is a checksum of many results."""

import base64
import copy
import fnmatch
import io
import ipaddress
import json
import operator
import os.path
import pickle
import random
import shlex
import statistics
import string
import textwrap
import uuid
import xml.etree.ElementTree as ET
import zlib
from fractions import Fraction
from pathlib import PurePosixPath

ROUNDS = 80
rng = random.Random(4)
sums = {}


def check(function, *args, **kwargs):
    given = ascii([arg for arg in args if not isinstance(arg, ET.Element)])
    try:
        result = function(*args, **kwargs)
    except (ValueError, ArithmeticError, KeyError) as error:
        result = type(error).__name__, str(error)
    name = function.__name__.removeprefix("_path_").removesuffix("_ex")
    line = ascii((name, given, result))
    sums[name] = zlib.crc32(line.encode(), sums.get(name, 0))


def text(pieces, most=10):
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def integer():
    return rng.choice([1, -1]) * rng.choice([rng.getrandbits(rng.choice([2, 5, 31, 63, 90])), 2**63])


def fractions():
    x, y = (Fraction(integer(), integer() or 1) for _ in range(2))
    for name in "add sub mul lt eq".split():
        check(getattr(operator, name), *rng.sample([x, rng.choice([y, integer(), 0.5, True])], 2))
    check(operator.truediv, x, y or 1)
    check(Fraction.limit_denominator, x, rng.choice([1, 2, 7, 1000]))
    check(Fraction, text(["1", "20", "/", " ", "-", ".", "e", "_"], 4))


def averages():
    def number():
        return rng.choice([rng.random(), rng.uniform(-1e9, 1e9), rng.randint(-5, 5), integer(), 0.0, 5e-324, 1e150])

    make = rng.choice([number, rng.random, integer, lambda: rng.randint(1, 4), lambda: Fraction(rng.randint(1, 9), 7)])
    data = [make() for _ in range(rng.randint(0, 6))]
    for name in "mean variance pvariance stdev pstdev mode harmonic_mean".split():
        check(getattr(statistics, name), data if name != "harmonic_mean" else [x for x in data if 1e-9 < x < 1e9])


def words():
    lines = text(["  ", " ", "\t", "\n", "\n", "\r\n", "\x85", "\u2028", "\x1c", "\xa0", "ab", "é-cd", "efghijkl"], 20)
    check(textwrap.dedent, lines)
    check(textwrap.indent, lines, "> ")
    check(textwrap.wrap, lines, rng.randint(6, 12), max_lines=rng.choice([None, 2]))
    command = text([*"'\"\\# \n\té=", " ", "ab", "c"])
    check(shlex.split, command, rng.random() < 0.5)
    check(shlex.quote, command)
    template = string.Template(text(["$", "$a", "${b}", "$c", "{", "}", " ", "\n", "é"], 5))
    check(template.substitute, {"a": 1}, b=2)
    check(template.safe_substitute, {"a": 1}, b=2)
    check(fnmatch.fnmatch, text("ab.", 3), text("ab*?", 3))


def path_parts(spelling):
    path = PurePosixPath(spelling)
    return path.parts, path.name, path.stem, path.suffix, path.parent


def paths():
    first, second = (text(["/", "/", "a", "é", ".", "..", ".x"], 7) for _ in range(2))
    check(path_parts, first)
    check(PurePosixPath(first).with_name, rng.choice(["n", "..", "a.b"]))
    check(PurePosixPath(second, first).relative_to, second)
    check(os.path.relpath, "/" + first, "/" + second)
    check(os.path.relpath, b"/" + first.encode(), b"/" + second.encode())
    for name in "split splitext splitroot basename dirname normpath".split():
        check(getattr(os.path, name), first)


def address_facts(spelling):
    address = ipaddress.ip_address(spelling)
    other = ipaddress.IPv4Address("10.1.0.0")
    return address, int(address), address.is_private, address.is_global, address < other, address == other


def identifier(spelling, version):
    made = uuid.UUID(spelling, version=version)
    return str(made), made.hex, made.int


def codes():
    octets = "0 1 10 10 100 127 168 192 192 255 1 0 256 01 \u0663".split() + [""]
    dotted = ".".join(rng.choices(octets, k=rng.choice([3, 4, 4, 4, 4, 5])))
    check(address_facts, dotted)
    check(ipaddress.IPv4Address, dotted)
    check(ipaddress.ip_network, f"{dotted}/{rng.randint(0, 33)}", rng.random() < 0.2)
    spelling, at = str(uuid.UUID(int=rng.getrandbits(rng.choice([0, 60, 128])))), rng.randrange(36)
    check(identifier, rng.choice([spelling, spelling.upper(), spelling[:at] + "-" + spelling[at + 1 :]]), None)
    check(identifier, spelling, rng.randint(0, 9))
    data = rng.randbytes(rng.choice([0, 1, 2, 3, 191, 193, 400]))
    check(base64.urlsafe_b64encode, data)
    check(base64.urlsafe_b64decode, base64.urlsafe_b64encode(data))
    check(base64.b64decode, text(["QUJD", "QUJD", "Q", "Uk", "=", "==", "\n", "-"], 5), validate=rng.random() < 0.5)


def edits(initial, steps):
    file = io.StringIO(initial)
    return [getattr(file, name)(*args) for name, *args in steps], file.tell(), file.getvalue(), list(file)


def files():
    def step():
        others = [("read", 2), ("readline",), ("seek", rng.randrange(300)), ("truncate", 280), ("getvalue",)]
        return rng.choice([*others, *[("write", text("aé日😀\n", rng.choice([4, 90])))] * 6])

    check(edits, text("abé日\n", 300), [step() for _ in range(12)])


class Record:
    def __repr__(self):
        return f"Record({vars(self)})"


def nested(depth):
    kind = rng.randrange(7) if depth else 0
    if kind < 2:
        return rng.choice([None, 1.5, integer(), text("abé", 2)])
    items = [nested(depth - 1) for _ in range(rng.randint(0, 3))]
    if kind < 5:
        return (list, tuple, list)[kind - 2](items)
    return dict(zip(rng.choice(["abc", "abd", "éba"]), items))


def round_trips(data):
    record = Record()
    record.data, record.shared = data, [data, data]
    copies = pickle.loads(pickle.dumps(record)), copy.deepcopy(record), copy.copy(record)
    return [(each, isinstance(data, (list, dict)) and each.data is each.shared[1]) for each in copies]


def structures():
    data = nested(4)
    for _ in range(rng.choice([0, 0, 10, 30])):
        data = rng.choice([[1, data, "z"], {"k": data, "a": 2}, (data,)])
    check(round_trips, data)
    check(json.dumps, data, sort_keys=True)


def element(depth):
    def name():
        return rng.choice(["a", "a", "b", "{u}a", "{v}é"])

    def content():
        return rng.choice([None, text("x<>&\"\n\té", 3)])

    made = ET.Element(name(), {name(): rng.choice(["1", "1", content() or "", ET.QName("{w}q")]) for _ in range(2)})
    made.text, made.tail = content(), content()
    made.extend([element(depth - 1) if rng.random() < 0.9 else ET.Comment("c") for _ in range(rng.randint(0, depth))])
    return made


def found(root, path):
    everything = list(root.iter())
    return [everything.index(e) for e in root.findall(path)], root.find(path) is None, root.findtext(path, "none")


def trees():
    root = element(3)
    check(ET.tostring, root, "unicode", short_empty_elements=rng.random() < 0.5)
    for path in "a {u}a a/b .//a .//{*}a */a .//a[@b] .//*[@a='1'] a[@a!='1'] .//a[b]".split():
        check(found, root, path)


for _ in range(ROUNDS):
    for group in fractions, averages, words, paths, codes, files, structures, trees:
        group()

wide = [{"n": n, "same": [n] * 2} for n in range(2500)], dict.fromkeys(range(2001)), set(range(1001))
for depth in range(30):
    wide = [wide]
    if depth in (0, 20, 21, 22, 29):
        assert pickle.loads(pickle.dumps(wide)) == wide

for name, checksum in sums.items():
    print(name, checksum)
