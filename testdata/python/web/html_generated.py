"""html.parser on seeded random input. Each line is a checksum of many results."""

import html
import random
import zlib
from html.parser import HTMLParser

ROUNDS = 200
rng = random.Random(2)
sums = {}
PIECES = """<a <A <bÉ <p> </p> </a </P> <br/> > > /> / = = " " ' x ID é href="/?a=1&amp;b&copy=2" k='v' n=1 &amp; &lt &#65;
&#x41 & &é; < </ <!-- --> <!--c--> <!doctype <?pi <![CDATA[ ]]> <script> </script> <title> </title> <noscript>""".split()
PIECES += [" "] * 8 + ["\n", "\t", "\f", "\0", "\xa0"]


def record(name, given, result):
    line = ascii((given, result))
    sums[name] = zlib.crc32(line.encode(), sums.get(name, 0))


class Recorder(HTMLParser):
    def __init__(self, **options):
        super().__init__(**options)
        self.events = []

    def note(self, *event):
        self.events.append((self.getpos(), self.lasttag, *event))

    def handle_starttag(self, tag, attrs):
        self.note("start", tag, attrs, self.get_starttag_text())

    def handle_endtag(self, tag):
        self.note("end", tag)

    handle_data = handle_comment = handle_decl = handle_pi = unknown_decl = handle_charref = handle_entityref = note


class Overriding(Recorder):
    def parse_starttag(self, i):
        self.note("parse_starttag", i)
        return super().parse_starttag(i)

    def parse_endtag(self, i):
        self.note("parse_endtag", i)
        return super().parse_endtag(i)


class Switching(Recorder):
    RCDATA_CONTENT_ELEMENTS = ("p",)

    def handle_startendtag(self, tag, attrs):
        self.note("empty", tag, attrs)
        self.convert_charrefs = not self.convert_charrefs
        self.lineno += 100


for _ in range(ROUNDS):
    document = "".join(rng.choices(PIECES, k=rng.randint(1, 40))) + rng.choice(["", ">"])
    options = {"convert_charrefs": rng.random() < 0.7, "scripting": rng.random() < 0.5}
    cut = rng.choice([0, rng.randrange(len(document))])
    for kind in Recorder, Overriding, Switching:
        parser = kind(**options)
        parser.feed(document[:cut])
        parser.feed(document[cut:] + " " * cut)
        parser.close()
        record(kind.__name__, (document, cut, options), parser.events)
    record("escape", document, (html.escape(document), html.escape(document, quote=False), html.unescape(document)))

for name, checksum in sums.items():
    print(name, checksum)
