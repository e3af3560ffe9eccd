import re


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


p = re.compile("(?P<a>a)(b)?")
for line in r"""
re.sub("x*", "-", "axb"), re.sub("", "-", "é😀"), re.subn("a", "", "banana"), re.sub("a", "é", "banana", count=2), re.sub("A", "o", "banana", flags=re.I)
p.sub(r"[\g<a>\2\g<0>]", "ab a"), p.sub(r"\t\\\-", "a"), p.sub("x", "aa", -1), p.subn("x", "none"), p.sub("x", "aaa", count=1)
p.sub(lambda m: m[0].upper(), "ab a"), p.sub(lambda m: None, "cac"), re.sub(r"\w+", lambda m: p.sub(r"\1\1", m[0]), "cab bac dd")
re.sub(b"a", rb"\n", bytearray(b"cac")), re.sub(b"a", lambda m: bytearray(b"\xff"), b"cac"), re.sub(b"a", b"", bytearray(b"c"))
p.sub(1, "a")
p.sub([], "a")
p.sub(b"x", "cac")
p.sub(lambda m: 1, "cac")
p.sub(lambda m: 1 / 0, "cac")
re.sub(b"a", "x", b"a")
p.sub(r"\3", "none")
p.sub(r"\g<x>", "a")
p.sub(r"C:\data", "a")
re.sub("a", "b", "a", 1, count=1)
re.sub("a", "b", "a", 1, 2, 3)
re.split("a", "b", 1, 2, flags=3)
""".strip().splitlines():
    show(line)
