import copy
import re


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


m = re.compile("(?P<a>é+)(?P<b>b)?((c))").search("àéécd", 1, 4)
long = "é" * 500 + "needle" + "😀" * 500
for line in r"""
m, bool(m), m.re, m.string, m.pos, m.endpos, m.lastindex, m.lastgroup, m.regs, type(m)
m.group(), m.group(0, "a", 2), m[1], m["b"], m[True], m.groups(), m.groups(""), m.groupdict(), m.groupdict(default=0)
m.start(), m.end(), m.span(), m.span("a"), m.span(2), m.start("b"), m.end(4)
re.match("a", "a").lastindex, re.match("(?P<x>a)(?P<y>b)?", "a").lastgroup, re.match("(.)" * 12, "abcdefghijkl").groups()
re.search("needle(.)", long).regs, [found.start() for found in re.finditer("e", long)], re.match(".*", long)
m.expand(r"\g<a>-\2-\3\n"), m.expand("plain"), re.match(b"(a)", b"a").expand(rb"<\1>")
copy.copy(m) is m, copy.deepcopy(m) is m
m.group(5)
m.group("x")
m[-1]
m.group(1.0)
m.group(2**70)
m.start("x")
m.expand(rb"\1")
m.expand(r"\9")
list(m)
len(m)
"c" in m
""".strip().splitlines():
    show(line)
