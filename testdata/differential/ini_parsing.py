import configparser
import io
import random

dice = random.Random(1)
LINES = [
    "[a]", "[b]", "[DEFAULT]", " [a]", "[x] y", "k=1", "K: 2", " j = %(k)s", "  more", "\tx=y", "", "  ", "# c", " ; c",
    "v = a ; b # c", "bare", "=3", "e=", "u=a:b=c", "p=5%",
]
OPTIONS = dict(strict=False, allow_no_value=True, empty_lines_in_values=False, inline_comment_prefixes=(";", "#"), allow_unnamed_section=True)

for _ in range(1500):
    text = "\n".join(["[a]"] * (dice.random() < 0.8) + dice.choices(LINES, k=dice.randint(1, 6)))
    options = {name: value for name, value in OPTIONS.items() if dice.random() < 0.35}
    try:
        parser = configparser.ConfigParser(**options)
        parser.read_string(text)
        parser.write(written := io.StringIO())
        result = written.getvalue(), {name: dict(section) for name, section in parser.items()}
    except Exception as e:
        result = type(e).__name__, str(e)
    print(repr(text), list(options), result)
