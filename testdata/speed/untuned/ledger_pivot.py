# Reconciles payments with invoices, and pivots the rest by region and month.
from collections import defaultdict, namedtuple

Invoice = namedtuple("Invoice", "number customer region month cents")
regions = ["north", "south", "east", "west"]
invoices = [
    Invoice(f"INV-{i:06d}", "cust_" + str(i * 31 % 4000), regions[i * 7 % 4], f"2025-{i % 12 + 1:02d}", i * 7919 % 90000 + 100)
    for i in range(90000)
]
payments = [
    {"memo": f"payment for {inv.number.lower()} thanks", "amount": f"{(inv.cents - (i % 9 == 0) * 50) / 100:.2f}", "meta": {"bank": i % 5, "tags": ["auto"]}}
    for i, inv in enumerate(invoices) if i % 4
]

paid = {}
for payment in payments:
    number = next(word for word in payment["memo"].split() if word.startswith("inv-")).upper()
    whole, _, fraction = payment["amount"].partition(".")
    paid[number] = paid.get(number, 0) + int(whole) * 100 + int(fraction)

pivot = defaultdict(lambda: {"open": 0, "count": 0, "customers": set()})
for inv in invoices:
    due = inv.cents - paid.get(inv.number, 0)
    if due:
        cell = pivot[inv.region, inv.month]
        cell["open"] += due
        cell["count"] += 1
        cell["customers"].add(inv.customer)
for (region, month), cell in sorted(pivot.items(), key=lambda item: (-item[1]["open"], item[0]))[:4]:
    print(f"{region:<6}{month} {cell['open'] / 100:>14,.2f} {cell['count']:>5} {len(cell['customers'])}")
