import copy
import re


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


p = re.compile("(?P<a>a)(b)?")
for line in r"""
p, p.pattern, p.flags, p.groups, p.groupindex, re.compile("a").groupindex, type(p), re.Pattern[str], re.Match[bytes]
re.compile("a", re.A | re.I | re.M | re.S | re.X | 1024), re.compile(b"a", re.L | re.I), re.compile("(?s)é'"), len(repr(re.compile("a" * 300)))
re.compile(p) is p, re.compile(p.pattern) is p, copy.copy(p) is p, copy.deepcopy(p) is p
re.purge(), re.compile(p.pattern) is p, re.compile(p.pattern) == p, hash(re.compile(p.pattern)) == hash(p)
p != re.compile(p.pattern, re.I), re.compile("a") == re.compile(b"a"), re.compile("a", re.U) == re.compile("a"), p == 1
sum(bool(re.match(f"x{i % 700}$", "x5")) for i in range(1400))
p < p
setattr(p, "flags", 1)
re.Pattern()
re.compile(1)
re.compile([])
re.compile(p, re.I)
re.compile("a", "i")
re.compile("a", 2**40)
re.compile("a", re.L)
re.compile("a{4294967295}")
p.match(None)
p.match(b"a")
re.match(b"a", "a")
p.match("a", None)
p.search("éaéab", 2), p.search("éaéab", 2, 4), p.match("éa", pos=1), p.fullmatch("abc", endpos=2), p.search("a", -5, 99), p.search("aa", 2, 1)
re.findall(r"\d", "1é2"), re.findall(r"(\d)x?", "1x2"), p.findall("a ab"), re.findall("|a", "aa"), p.findall("aaa", 1, 2)
list(re.finditer(r"\w*", "é b")), next(p.finditer(""), None)
re.split(",", "a,b,"), re.split("(,)|;", "a,b;é"), re.split(r"\b", "a b"), re.split("x*", "axb"), p.split("1a2a3", 1), p.split("a", -1), re.split(",", "a,b,c", maxsplit=1)
[(s.match(), s.match(), s.search(), s.search(), s.search(), s.pattern) for s in [p.scanner("a-a")]]
[(s.match(), s.match(), s.match()) for s in [re.compile("a*?").scanner("a")]]
re.findall(rb"\w+", bytearray(b"a \xff b")), re.split(b" ", memoryview(b"a b")), re.match(b"c", bytearray(b"ca")).string
re.match(r"\N{EM DASH}\N{latin small letter a}", "—a"), re.findall("[\ud800-\udbff].", "a\ud800\udc00")
re.escape("".join(map(chr, range(128))) + "é"), re.escape(bytearray(b"a.\xff")), re.escape("")
re.escape(1)
""".strip().splitlines():
    show(line)
