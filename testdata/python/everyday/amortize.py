from decimal import *

getcontext().prec = 12
r, bal = Decimal("0.05") / 12, Decimal(10000)
pay = (bal * r / (1 - (1 + r) ** -12)).quantize(Decimal(".01"), ROUND_UP)
print(
    pay,
    r,
    r.ln(),
    Decimal(2).sqrt(),
    Decimal(0.1),
    Decimal("1E+3"),
    f"{Decimal('1E+3'):f}",
    Decimal("1.50").as_tuple(),
    Decimal(7) // -2,
    Decimal("NaN").is_nan(),
    round(Decimal("2.5")),
    getcontext(),
)
with localcontext(prec=3, rounding=ROUND_DOWN) as c:
    print(Decimal(2) / 3, c.flags[Inexact])
for f in lambda: pay * 1.1, lambda: pay / 0, lambda: Decimal("1e20").quantize(Decimal(".01")):
    try:
        f()
    except Exception as e:
        print(type(e), e)
