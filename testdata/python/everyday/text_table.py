import textwrap, unicodedata, string, shutil

rows = [("名前", "Zoë", 1234567.891), ("emoji 🎉", "ﬁ", -0.00004), ("x" * 30, None, float("nan"))]
w = lambda s: sum(2 if unicodedata.east_asian_width(c) in "WF" else 0 if unicodedata.combining(c) else 1 for c in s)
for a, b, c in rows:
    print(
        "│",
        textwrap.shorten(a, 12, placeholder="…").ljust(14 - w(a) + len(a)),
        f"{b!s:^7}│{c:>z14,.2f}│{c=:.3g}│{c:015_.1f}│{c:.2%}",
    )
print(
    unicodedata.normalize("NFKD", "Crème Brûlée ½").encode("ascii", "ignore").decode(),
    string.capwords("a  b-c"),
    shutil.get_terminal_size((80, 20)).columns > 0,
)
print(
    textwrap.indent(
        textwrap.fill("The well-known quick brown fox -- jumps over. " * 3, 30, subsequent_indent="  ", max_lines=3),
        "> ",
    )
)
print(
    string.Template("$a ${b}x $$ $c").safe_substitute(a=1, b=2),
    "{0[a]} {1.real:>{w}} {x!r:10}|".format({"a": 1}, 3, w=4, x="q"),
    "%-5s|%05.1f|%+d|%#x|%(a)s"[:-6] % ("a", 2.55, 3, 255),
)
try:
    f"{None:>5}"
except TypeError as e:
    print(e)
