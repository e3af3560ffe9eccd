"""urllib.parse on seeded random input. Each line is a checksum of many results."""

import random
import zlib
from urllib import parse

ROUNDS = 250
rng = random.Random(1)
sums = {}
PIECES = """http: https: HTTP: ftp: mailto: svn+ssh: tel: 1a: // // / / / . .. ../ ./ ; ;p=1 ? # @ : :80 :65536 :0x [ ] [::1]
[v1.x] [V1.x] [1.2.3.4] % %20 %41 %c3%a9 %C3 %ff %2 %2b + & = a=1 a b.c Host ÉX İ é 日本 ℀ \u0663""".split()
PIECES += [" ", "\t", "\n", "\0", "\ud800"]


def text(most=7):
    return "".join(rng.choices(PIECES, k=rng.randint(0, most)))


def url():
    return rng.choice(["", "", "http://", "https://h/a/b", "//"]) + text()


def check(function, *args, **kwargs):
    try:
        result = function(*args, **kwargs)
    except (ValueError, TypeError) as error:
        result = type(error).__name__, str(error)
    line = ascii((args, kwargs.keys(), result))
    sums[function.__name__] = zlib.crc32(line.encode(), sums.get(function.__name__, 0))
    return result


def login(result):
    return result.username, result.password, result.hostname, result.geturl()


def port(result):
    return result.port


def shouted(item, *options):
    return repr((item, options)).upper()


for _ in range(ROUNDS):
    form = rng.choice([str, str, str, lambda s: s.encode("ascii", "ignore")])
    link, scheme, fragments = form(url()), form(rng.choice(["", "", "ftp", " x\ty "])), rng.random() < 0.8
    for split in parse.urlsplit, parse.urlparse:
        if hasattr(result := check(split, link, scheme, fragments), "netloc"):
            check(login, result)
            check(port, result)
    check(parse.urldefrag, link)
    check(parse.urljoin, form(url()), link, fragments)
    check(parse.urljoin, "http://h/a/b//c?q#f", text(4))
    parts = [form(rng.choice(["", "http", "x"])), *[form(text(2)) for _ in range(5)]]
    check(parse.urlunparse, parts)
    check(parse.urlunsplit, parts[:5])

    coding = rng.choice([{}, {}, {"encoding": "latin-1", "errors": "replace"}, {"errors": "ignore"}])
    safe = rng.choice(["", "/", ":/ é", b"+%"])
    check(parse.quote, form(text()), safe, **coding)
    check(parse.quote_plus, form(text()), safe, **coding)
    check(parse.unquote, form(text()), **coding)
    check(parse.unquote_plus, text(), **coding)
    check(parse.unquote_to_bytes, form(text()))

    query = form("&".join(text(2) + rng.choice(["=", "=", ""]) + text(2) for _ in range(rng.randint(0, 4))))
    options = rng.random() < 0.5, rng.random() < 0.2
    limits = {"separator": rng.choice(["&", "&", b";", "//"]), "max_num_fields": rng.choice([None, 3])}
    check(parse.parse_qs, query, *options, **coding, **limits)
    check(parse.parse_qsl, query, *options, **coding, **limits)
    pairs = [(form(text(2)), rng.choice([form(text(3)), 1.5, None, [text(2), b"b ", 3], ()])) for _ in range(3)]
    via = rng.choice([parse.quote_plus, parse.quote, shouted])
    check(parse.urlencode, rng.choice([list, dict])(pairs), rng.random() < 0.5, safe, quote_via=via, **coding)

for name, checksum in sums.items():
    print(name, checksum)
