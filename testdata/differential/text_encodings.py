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


import base64, binascii, codecs

dice = Dice(2)
HANDLERS = "strict strict ignore replace backslashreplace surrogateescape surrogatepass".split()
WIDE = "utf-8 utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-be ascii latin-1 cp1252 cp037".split()
ESCAPES = ["unicode-escape", "raw-unicode-escape"]
PAGES = [f"iso8859-{n}" for n in (*range(1, 11), 13, 14, 15, 16)] + [f"cp{n}" for n in range(1250, 1259)]
PAGES += "cp874 cp437 cp850 cp852 cp855 cp858 cp860 cp862 cp863 cp865 cp866 cp037 cp1140 mac-roman mac-cyrillic koi8-r koi8-u".split()
BYTES = [bytes([n]) for n in b"a\0\0\x80\xa0\xbf\xc2\xd8\xdc\xe0\xed\xf0\xf4\x90\xff"] + [b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0"]


def in_pieces(data, encoding, errors):
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    return [decoder.decode(data[i : i + 2]) for i in range(0, len(data), 2)], decoder.decode(b"", True)


for page in PAGES:
    report(bytes.decode, bytes(range(256)), page, "replace")
    report(str.encode, bytes(range(256)).decode(page, "ignore"), page)
for _ in range(1200):
    errors = dice.pick(HANDLERS + ["xmlcharrefreplace", "namereplace"])
    report(str.encode, dice.text("a\\\n\xe9\u20ac\U0001f600\ud800\udc80", 5), dice.pick(WIDE + ESCAPES), errors)
    report(dice.pick([bytes.decode, in_pieces]), dice.text(BYTES, 6), dice.pick(WIDE), dice.pick(HANDLERS))
    escaped = dice.text(["\\", "\\", "x", "u", "U", "N", "{", "}", "{DIGIT ONE}", "00", "1", "f", "n", "\xe9"], 6)
    report(bytes.decode, escaped.encode("latin-1"), dice.pick(ESCAPES), dice.pick(HANDLERS))
    label = dice.text("ab-\xe9\xfc\u4e2d\u0416\U0001f600", 12)
    report(bytes.decode, label.encode("punycode"), "punycode")
    report(binascii.a2b_base64, dice.text("YQw/== ", 9), strict_mode=dice.below(2))
    data = dice.text([b"\0\0", b"  ", b"a" * 9, b"\xff", b".", b"=", b"_", b"\n", b"\r", b"\t"], dice.pick([4, 40]))
    name = dice.pick("b64 urlsafe_b64 b32 b32hex b16 b85 z85 a85".split())
    encode, decode = getattr(base64, name + "encode"), getattr(base64, name + "decode")
    report(encode, data)
    report(decode, encode(data)[: dice.pick([None, None, -1])] + dice.text([b"=", b"z", b"#", b"u", b"~"], 1))
    report(base64.a85encode, data, foldspaces=dice.below(2), wrapcol=dice.below(6), pad=dice.below(2), adobe=dice.below(2))
    report(binascii.b2a_qp, data, dice.below(2), dice.below(2), dice.below(2))
    report(binascii.a2b_qp, dice.text("==3Da_\r\n ", 6), dice.below(2))
    report(binascii.a2b_uu, binascii.b2a_uu(data[:45], backtick=dice.below(2)))
