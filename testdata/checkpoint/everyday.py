# Values whose form in the interpreter, or whose module, is apt to be rewritten for speed.
import base64, contextlib, copy, dataclasses, difflib, enum, fractions, hashlib, hmac, html.parser, ipaddress, operator
import pathlib, pickle, re, shlex, statistics, string, struct, textwrap, tomllib, urllib.parse, uuid
from collections import Counter, namedtuple

words = [2**63, 2**64 - 1, 2**64, -(2**63) - 1]
by_word = {word: i for i, word in enumerate(words)}
spread = {word + i * 64 for word in words for i in range(9)}
spread -= set(words)
Point = namedtuple("Point", "x y")
points = Counter([Point(2**63, 1), Point(2**63, 1), Point(0, 0)])
x_of = operator.attrgetter("x")


@dataclasses.dataclass(frozen=True, order=True)
class Key:
    name: str
    size: int = 2**63


class Level(enum.Enum):
    LOW = 1


class Links(html.parser.HTMLParser):
    found = ()

    def handle_starttag(self, tag, attrs):
        self.found += ((tag, attrs, self.getpos()),)


@contextlib.contextmanager
def labelled(label):
    yield label


keys = {Key("a"): Level.LOW, Level.LOW: Key("b", 1)}
links = Links()
links.feed("<p>\n<a href='x&amp;y'>one</a><a hr")
matcher = difflib.SequenceMatcher(None, "private volume", "privet volumes")
matcher.ratio()
url = urllib.parse.urlparse("https://me@shop.example:81/a;b?q=1+2#top")
template = string.Template("$who owes ${sum}")
network = ipaddress.ip_network("10.0.0.0/30")
third = fractions.Fraction(1, 3)
signer = hmac.new(b"key", b"first", hashlib.sha256)
layout = struct.Struct(">HQ")
identifier = uuid.UUID(int=2**100 + 5)
path = pathlib.PurePosixPath("/a/b.tar.gz")
match = re.search(r"(?P<n>\d+)", "a 12")
functions = [
    urllib.parse.parse_qs, urllib.parse.urlsplit, html.unescape, shlex.split, textwrap.dedent, tomllib.loads, copy.deepcopy,
    base64.urlsafe_b64decode,
]  # fmt: skip
on_keys = [dataclasses.asdict, dataclasses.astuple, dataclasses.replace, copy.copy]
mean, dumps = statistics.mean, pickle.dumps
# checkpoint
print([by_word[word + 0] for word in words], list(spread), 2**63 + 64 in spread, spread.pop())
print(points[2**63, 1], list(map(x_of, points)), keys[Key("a")], keys[Level["LOW"]] < Key("c"), [fn(Key("d")) for fn in on_keys])
links.feed("ef=two>")
print(links.found)
matcher.set_seq1("privet")
print(matcher.get_opcodes(), url.hostname, url.port, url._replace(query="").geturl(), template.substitute(who="Ann", sum=third * 2))
signer.update(b"second")
print(list(network.hosts()), signer.hexdigest(), layout.unpack(layout.pack(1, 2**63)), identifier, path.suffixes, match["n"])
print([fn("x=1" if fn is not base64.urlsafe_b64decode else "eA==") for fn in functions], mean([1, 2]), pickle.loads(dumps(words)))
with labelled("inside") as label:
    print(label)
