# Random, mostly well-formed text given to every numeric constructor.
import random

rng = random.Random(1)
pick = rng.choice


def show(label, fn, *args):
    try:
        result = repr(fn(*args))
    except Exception as e:
        result = f"{type(e).__name__}: {e}"
    print(label, ascii(args), ascii(result))


from decimal import Decimal
from fractions import Fraction

PIECES = ["0", "1", "7", "42", "9" * 20, "0", "5", ".", ".", "e", "E-", "_", "-", "+", " ", "\u2003", "٣", "j", "0x", "0b", "0o",
          "f", "p", "inf", "NaN", "(", ")", "/"]
for _ in range(4000):
    text = "".join(rng.choices(PIECES, k=rng.randint(0, 5)))
    for parse in int, float, complex, float.fromhex:
        show(parse.__name__, parse, text)
    show("int", int, pick([text, text.encode()]), pick([0, 2, 8, 16, 36]))
    if "9" * 20 not in text:
        show("Decimal", Decimal, text)
        if len(text) < 7:
            show("Fraction", Fraction, text)
for _ in range(1000):
    show("float", float, f"{rng.getrandbits(pick([10, 54, 200]))}.{rng.getrandbits(40)}e{rng.randint(-380, 320)}")
    show("fromhex", float.fromhex, f"{rng.getrandbits(60):x}.8p{rng.randint(-1150, 1000)}")
