# Every operation of a decimal context, with its flags, under random settings.
import random

rng = random.Random(1)
pick = rng.choice


def show(label, fn, *args):
    try:
        result = repr(fn(*args))
    except Exception as e:
        result = f"{type(e).__name__}: {e}"
    print(label, ascii(args), ascii(result))


import decimal
import operator
from decimal import Context, Decimal

ROUNDINGS = [getattr(decimal, name) for name in dir(decimal) if name.startswith("ROUND_")]
UNARY = """abs plus minus exp ln log10 logb sqrt normalize next_minus next_plus to_integral_value to_integral_exact
    to_eng_string to_sci_string number_class create_decimal logical_invert is_subnormal""".split()
BINARY = """add subtract multiply divide divide_int divmod remainder remainder_near quantize compare compare_signal
    compare_total compare_total_mag max min max_mag min_mag next_toward scaleb shift rotate power same_quantum
    logical_and logical_xor""".split()


def number():
    digits = pick([0, 1, 5, 10, 25, 999, 1101, 10**28 - 1, 5 * 10**20, rng.randrange(20), rng.randrange(10 ** rng.randint(1, 70))])
    exponent = pick([0, 0, 0, -1, -2, 1, rng.randint(-12, 12), rng.randint(-120, 120)])
    special = pick(["Inf", "NaN", "sNaN", "NaN123456"])
    return Decimal(pick(["", "", "-"]) + (special if rng.random() < 0.06 else f"{digits}e{exponent}"))


def attempt(name, *operands):
    span = pick([9, 99, 999999])
    context = Context(pick([1, 3, 9, 28, 28, 60]), pick(ROUNDINGS), -span, span, clamp=int(span == 99 and rng.random() < 0.3), traps=[])
    settings = context.prec, context.rounding, span, context.clamp

    def run(*_):
        result = getattr(context, name)(*operands)
        if name == "power" and context.flags[decimal.Underflow]:
            return "underflow"  # CPython does not always round a vanishing power up when asked to
        return result, [signal.__name__ for signal in context.flags if context.flags[signal]]

    show(name, run, *operands, settings)


for _ in range(400):
    for name in UNARY:
        attempt(name, number())
    for name in BINARY:
        attempt(name, number(), number())
    attempt("fma", number(), number(), number())
    attempt("power", number(), rng.randint(-400, 400))
    attempt("power", rng.randint(-99, 99), rng.randint(-1, 99), number())
    with decimal.localcontext(prec=pick([9, 19, 28]), rounding=pick(ROUNDINGS), Emin=-30, Emax=30):
        for fn in operator.add, operator.sub, operator.mul, operator.truediv, operator.mod, operator.lt:
            show(fn.__name__, fn, number(), pick([number(), number(), rng.randint(-9, 9)]))
    x = number()
    for fn in int, float, round, Decimal.as_tuple, Decimal.as_integer_ratio, Decimal.adjusted:
        show(fn.__name__, fn, x)
    if x.is_finite():
        show("hash", hash, x)
        show("compare", lambda x, y: (x < y, x == y), x, rng.random())
    show("from_float", Decimal, rng.random() * 2.0 ** rng.randint(-90, 90))
