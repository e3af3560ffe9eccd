# Write records with the csv module, read them back, and pivot them.
import csv
import io
from collections import Counter

FIELDS = ["id", "name", "city", "amount", "note"]
CITIES = ["Porto", "São Paulo", "New York, NY", "Oslo"]
records = [dict(zip(FIELDS, (i, f"Customer {i % 700}", CITIES[i % 4], i * 37 % 5000 / 10, 'said "yes"' if i % 9 == 0 else ""))) for i in range(6000)]

check = 0
for rnd in range(10):
    out = io.StringIO()
    writer = csv.DictWriter(out, FIELDS)
    writer.writeheader()
    writer.writerows(records)
    totals = Counter()
    for row in csv.DictReader(io.StringIO(out.getvalue())):
        totals[row["city"], row["name"]] += float(row["amount"])
    check += len(totals) + round(totals.most_common(1)[0][1])
    check += sum(len(row[4]) for row in csv.reader(out.getvalue().splitlines()))
print(check)
