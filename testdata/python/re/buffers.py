"""A match in a bytearray is found in a copy of a part of it, and must equal the one in the same bytes."""
import array
import random
import re

random.seed(4)
PATTERNS = rb"""
\w+ \w+\s \bb+\b \Ba ^a (?m)^b.* a$ (?m)a$ \Z \Aa a*?c (a|b)*c (a+)\s\1 (?i)(A{90,})b\1 a{200} a{200,}?b (?s).* (?s).*c (?s).*?c\n
(?<=a{150})b (?<!a{130})b+ (?<=(a{300}))[^a] (?=(?s:.{400})(.))a (?!.*c)a+ (?>a+)b a++c a*b?c* (?:ab|a)+$ [ab]+c\s [^c]*cc x (a)?(?(1)a{140}|b)
""".split() + [b"a" * 180 + b"b", b""]


def facts(match):
    return match and (match.regs, match[0], match.groups(), match.pos, match.endpos, match.lastindex, match.expand(rb"<\g<0>>"))


checked = 0
for _ in range(12):
    data = b"".join(random.choice([b"a", b"a", b"b", b"c", b" ", b"\n"]) * random.choice([1, 1, 2, 126, 129, 330]) for _ in range(18))
    for pattern in map(re.compile, PATTERNS):
        buffer = random.choice([bytearray, memoryview, lambda b: array.array("B", b)])(data)
        for _ in range(4):
            bounds = sorted(random.choices(range(len(data) + 2), k=random.randrange(3)))
            for name in "match", "search", "fullmatch":
                find = getattr(pattern, name)
                assert facts(find(buffer, *bounds)) == facts(find(data, *bounds)), (pattern, name, data, bounds)
                checked += 1
        assert list(map(facts, pattern.finditer(buffer, *bounds))) == list(map(facts, pattern.finditer(data, *bounds)))
        assert pattern.findall(buffer, *bounds) == pattern.findall(data, *bounds)
        assert pattern.sub(b"-", buffer) == pattern.sub(b"-", data) and pattern.split(buffer) == pattern.split(data)
print(checked)

data = bytearray(b"one two " * 100)
found = re.compile(rb"t\w+").search(data, 500)
print(found.span(), found[0], found.string is data, re.compile(b"a").match(data, 9, 3), re.match(b"", bytearray()).span())
print(re.error("bad", bytearray(b"a"), None).pattern)
