# Random format specs, % directives and templates on random numbers.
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


def maybe(options, chance=0.3):
    return pick(options) if rng.random() < chance else ""


def spec(kinds):
    precision = maybe([".0", ".1", ".2", ".3", ".6", ".12", ".17", ".25"], 0.5)
    return (maybe([maybe("*0é{") + align for align in "<>^="]) + maybe("+- ") + maybe("z", 0.1) + maybe("#", 0.2)
            + maybe("0", 0.2) + maybe(["1", "8", "13", "24"], 0.5) + maybe(",_", 0.2) + precision
            + (maybe(",_", 0.1) if precision else "") + maybe(kinds, 0.8))


def real():
    return pick([-1, 1]) * pick([
        0.0, 0.5, 2.5, 1e16, 9.9999995, 1e-5, 5e-324, float("inf"), float("nan"), rng.random(), rng.randrange(10**6) / 1000,
        rng.randrange(10**4) / 8, float(f"{rng.random():.17f}e{rng.randint(-30, 30)}"), float(10 ** rng.randrange(24))])


def whole():
    return pick([-1, 1]) * rng.getrandbits(pick([0, 7, 20, 63, 64, 130]))


for _ in range(4000):
    show("float", format, real(), spec("eEfFgGn%d"))
    show("int", format, pick([whole(), whole(), True]), spec("bdoxXncef%s"))
    show("round", round, real(), rng.randint(-20, 25))
    show("repr", lambda x: (x, x.hex()), real())
    directive = "%" + maybe("-+ #0") + maybe("-+ #0") + maybe(["1", "12"]) + maybe([".", ".0", ".3", ".20"]) + pick("diuoxXeEfFgGsrac")
    show("%", str.__mod__, directive, pick([real(), whole(), "é", None]))
for _ in range(1500):
    show("complex", format, complex(real(), real()), spec("eEfFgGn"))
    show("str", format, pick(["", "a", "héllo wörld"]), spec("sd"))
    show("Decimal", format, Decimal(pick([str(real()), f"{whole()}e{rng.randint(-12, 4)}"])), spec("eEfFgG%"))
    show("Fraction", format, Fraction(whole(), pick([1, 8, 1000, whole() or 1])), spec("eEfFgG%"))
    template = "".join(rng.choices(["{", "}", "{}", "0", "1", "a", ":", "!", "r", ".real", "[", "]", ">4", "é"], k=rng.randint(1, 7)))
    show("template", lambda s: s.format(5, [7, 8], a={"a": 1}), template)
    template = "".join(rng.choices(["%", "%", "%s", "d", "(a)", "(", "*", ".", "3", "c", "b", "r"], k=rng.randint(1, 4)))
    show("%", str.__mod__, template, pick([(), 3, (3, 65), {"a": 66}]))
    show("b%", bytes.__mod__, template.encode(), pick([(), b"x", (3, 65), {b"a": 66}]))
