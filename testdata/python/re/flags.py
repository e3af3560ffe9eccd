import copy
import re


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


F = re.RegexFlag
for line in r"""
F, len(F), list(F), list(reversed(F))[0], F["I"], F.MULTILINE, F.X, list(F.__members__)
F["x"]
F("a")
re.I | re.M | re.A, 2 | re.I, re.I & 2, re.I ^ re.I, re.I | True, re.I | -1, re.I + 1
~re.I, ~re.NOFLAG, ~F(1), ~F(1026)
F(0), F(1), F(3), F(1034), F(-1), F(-512), F(-513), F(-1024), F(-5000)
F(1).name, F(0).name, re.I.name, (re.I | re.M).name, F(1026).name, re.S.value
str(re.I), f"{re.I}", f"{re.I:5}", f"{re.I:d}", "%s %d" % (re.M, re.M), int(re.X), bool(re.NOFLAG)
re.I in re.I | re.M, re.S in re.I | re.M, re.I in F, 3 in F, "I" in F
2 in re.I
re.I | "m"
list(re.M | re.I | re.A), len(F(1026))
F(2) is re.I, re.I | re.M is re.M | re.I, re.I == 2, {2: "found"}[re.I], isinstance(re.I, int), type(re.I) is F
copy.copy(re.I) is re.I, copy.deepcopy([re.I | re.M])
""".strip().splitlines():
    show(line)
