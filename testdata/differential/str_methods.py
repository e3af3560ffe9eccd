class Dice:
    """The same numbers on every interpreter."""

    def __init__(self, seed):
        self.state = seed

    def below(self, n):
        self.state = (self.state * 1103515245 + 12345) % 2**31
        return (self.state >> 8) % n

    def pick(self, items):
        return items[self.below(len(items))]

    def text(self, alphabet, longest):
        return alphabet[0][:0].join([self.pick(alphabet) for _ in range(self.below(longest + 1))])


def report(function, *args, **kwargs):
    try:
        result = function(*args, **kwargs)
        if hasattr(result, "__next__"):
            result = list(result)
    except Exception as e:
        result = f"{type(e).__name__}: {e}"
    print(function.__name__, ascii(args), ascii(kwargs), ascii(result))


dice = Dice(1)
ALPHABETS = [
    "ab", "ab ", "aB1 \t\n\r-+_'\"\\\x0b\x1c\x00\x7f", "a\xe9\U0001f600 ",
    "aZ \xdf\xb5\u0130\u01c5\u03a3\u03c2\ufb01\u0301.'\xb2\u0663\u4e09\xa0\x85\u2028\ud800\u200b",
]
PLAIN = """lower upper swapcase title capitalize isalpha isalnum isdigit isspace islower isupper istitle isascii
    __repr__ strip lstrip rstrip split rsplit splitlines expandtabs""".split()
ONLY_STR = "casefold isdecimal isnumeric isprintable isidentifier".split()

for _ in range(6000):
    alphabet = dice.pick(ALPHABETS)
    kind = dice.pick([str, str, bytes, bytearray])

    def text(longest):
        s = dice.text(alphabet, longest)
        return s if kind is str else kind(s.encode("utf-8", "surrogatepass"))

    def bound():
        return dice.pick([None, 10**20, -(10**20)] + [dice.below(2 * len(s) + 7) - len(s) - 3] * 6)

    s = text(dice.pick([2, 8, 8, 150]))
    part = dice.pick([text(1), text(2), s[dice.below(len(s) + 1) :][: dice.below(90)]])
    count, width = dice.below(5) - 1, len(s) + dice.below(7) - 2
    name, *args = dice.pick([
        (dice.pick(PLAIN),),
        (dice.pick(PLAIN + ONLY_STR * 2 if kind is str else PLAIN),),
        (dice.pick("find rfind index rindex count startswith endswith".split()), part, bound(), bound()),
        (dice.pick("find count strip lstrip rstrip partition rpartition removeprefix removesuffix __contains__".split()), part),
        (dice.pick(["split", "rsplit"]), dice.pick([None, part]), count),
        (dice.pick(["center", "ljust", "rjust"]), width, text(1)),
        ("__getitem__", slice(bound(), bound(), dice.pick([None, 1, -1, 2, -3, 70, bound()]))),
        ("replace", part, text(3), count),
        dice.pick([("zfill", width), ("expandtabs", count), ("splitlines", True), ("join", [text(2), text(2), part])]),
        dice.pick([("__mul__", count), ("__lt__", part), ("__add__", part), ("__getitem__", count)]),
    ])
    report(getattr(kind, name), s, *args)
