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


import difflib, shlex, struct, textwrap

dice = Dice(3)


def tokens(text, posix, punctuation, whitespace_split):
    lexer = shlex.shlex(text, posix=posix, punctuation_chars=punctuation)
    lexer.whitespace_split = whitespace_split
    return list(lexer), lexer.lineno


def matching(a, b, junk):
    m = difflib.SequenceMatcher(junk.__contains__, a, b)
    return m.get_matching_blocks(), m.get_opcodes()[:], m.ratio(), m.quick_ratio(), list(m.get_grouped_opcodes(len(junk)))


def repacked(layout):
    values = struct.unpack_from(layout, bytes(range(90, 250)))
    return values, struct.pack(layout, *values)


def lines():
    return [dice.pick(["alpha beta", "\tgamma ray", "x"]) + dice.text("ab ", 2) + "\n" for _ in range(dice.below(dice.pick([5, 18])))]


for _ in range(600):
    prose = dice.text(["a", "bc", "Word.", "\xe9", "1", "-", "-", "--", " ", " ", " ", "\n", "\t", ",", '"', "\xa0"], 25)
    flags = "expand_tabs replace_whitespace fix_sentence_endings break_long_words drop_whitespace break_on_hyphens".split()
    report(
        textwrap.wrap, prose, 3 + dice.below(12), initial_indent=dice.text(">", 3), subsequent_indent=dice.text(" ", 2),
        max_lines=dice.pick([None, None, 0, 1, 2, 3]), placeholder=dice.pick([" ~", "", "..."]),
        **{dice.pick(flags): bool(dice.below(2)) for _ in range(3)},
    )
    report(textwrap.dedent, dice.text(["  ", " ", "\t", "a", "\n", "\n ", "\r"], 12))
    report(tokens, dice.text("ab  '\"\\#\n&|;-$\xe9", 9), *[bool(dice.below(2)) for _ in range(3)])
    longest = dice.pick([6, 12, 12, 12, 300])
    report(matching, dice.text("aaaaaabbbc de", longest), dice.text("aaaaaaaaabbbc d", longest), dice.text(" c", 2))
    report(dice.pick([difflib.unified_diff, difflib.context_diff]), lines(), lines(), n=dice.below(3))
    report(repacked, dice.pick(["", "<", ">", "="]) + dice.text(["0", "2", " ", *"xcbB?hHiIlLqQnefdsp"], 4))
for _ in range(150):
    report(difflib.ndiff, lines(), lines())
