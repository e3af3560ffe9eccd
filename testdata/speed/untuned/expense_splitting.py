# Read group expenses from CSV, split them exactly by shares and settle each group with few transfers.
import csv
import heapq
import io
import random
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

N = 7000
random.seed(101)
PEOPLE = ["Ana", "Björn", "Chen", "Dara", "Émile", "Farah", "Gus", "Hana"]
RATES = {"EUR": Decimal("1"), "USD": Decimal("0.9215"), "GBP": Decimal("1.1730")}

sheet = io.StringIO()
writer = csv.writer(sheet)
writer.writerow(["group", "payer", "amount", "shares"])
for i in range(N):
    amount = "tbc" if i % 53 == 0 else f"{random.randint(300, 250000) / 100:,.2f} {random.choice(list(RATES))}"
    shares = "; ".join(f"{p}={random.choice(['1', '1', '2', '1/2'])}" for p in random.sample(PEOPLE, random.randint(2, 5)))
    writer.writerow([f"trip-{i % 250}", random.choice(PEOPLE), amount, shares])

balances = defaultdict(lambda: defaultdict(int))
skipped = 0
for row in csv.DictReader(io.StringIO(sheet.getvalue())):
    try:
        number, currency = row["amount"].split()
        cents = int((Decimal(number.replace(",", "")) * RATES[currency] * 100).to_integral_value())
    except ValueError:
        skipped += 1
        continue
    shares = {name.strip(): Fraction(share) for name, share in (part.split("=") for part in row["shares"].split(";"))}
    whole = sum(shares.values())
    owed = {name: int(cents * share / whole) for name, share in shares.items()}
    owed[max(shares, key=shares.get)] += cents - sum(owed.values())
    balances[row["group"]][row["payer"]] += cents
    for name, amount in owed.items():
        balances[row["group"]][name] -= amount

transfers = []
for group, balance in balances.items():
    debtors = [(v, name) for name, v in balance.items() if v < 0]
    creditors = [(-v, name) for name, v in balance.items() if v > 0]
    heapq.heapify(debtors)
    heapq.heapify(creditors)
    while debtors:
        (debt, payer), (credit, payee) = heapq.heappop(debtors), heapq.heappop(creditors)
        amount = min(-debt, -credit)
        transfers.append((Decimal(amount).scaleb(-2), group, payer, payee))
        if debt + amount:
            heapq.heappush(debtors, (debt + amount, payer))
        if credit + amount:
            heapq.heappush(creditors, (credit + amount, payee))

print(f"{len(transfers)} transfers, €{sum(t[0] for t in transfers):,} moved, {skipped} rows skipped")
for amount, group, payer, payee in sorted(transfers, reverse=True)[:3]:
    print(f"{group:<9} {payer:>6} → {payee:<6} {amount:>10,}")
