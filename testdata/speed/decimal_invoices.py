# Price invoice lines with exact money arithmetic, and amortise loans.
from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
RATES = {"standard": Decimal("0.21"), "reduced": Decimal("0.09"), "zero": Decimal(0)}
lines = [(f"{i * 37 % 9000 / 100:.2f}", 1 + i % 12, list(RATES)[i % 3]) for i in range(5000)]


def interest_paid(principal, yearly, months):
    rate = yearly / 12
    payment = (principal * rate / (1 - (1 + rate) ** -months)).quantize(CENT)
    total = Decimal(0)
    for _ in range(months):
        interest = (principal * rate).quantize(CENT, rounding=ROUND_HALF_UP)
        principal -= payment - interest
        total += interest
    return total


total, width = Decimal(0), 0
for rnd in range(24):
    for price, quantity, band in lines:
        net = Decimal(price) * quantity
        if net > 500:
            net -= (net * Decimal("0.05")).quantize(CENT)
        total += net + (net * RATES[band]).quantize(CENT, rounding=ROUND_HALF_UP)
    for n in range(12):
        width += len(f"{interest_paid(Decimal(100000 + n * 5000), Decimal('0.035') + Decimal(n) / 1000, 360):,.2f}")
print(total, width)
