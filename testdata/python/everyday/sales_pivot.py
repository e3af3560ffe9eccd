import csv, io, itertools, operator, statistics as st
from collections import defaultdict
from decimal import Decimal, ROUND_HALF_UP, InvalidOperation

raw = '\ufeffRegion;Product;"Qty";Price;Date\r\nEU;"Widget; large";3;"1.234,50";03.01.2024\r\nUS;Gadget;;9,99;15.02.2024\r\nEU;Gadget;7;n/a;29.02.2024\r\nUS;"He said ""hi""";2;0,05;01.03.2024\r\n'
text = raw.encode().decode("utf-8-sig")
d = csv.Sniffer().sniff(text, delimiters=";,")
print(d.delimiter, d.quotechar, d.doublequote, csv.Sniffer().has_header(text))
rows = list(csv.DictReader(io.StringIO(text, newline=""), delimiter=";"))
for r in rows:
    try:
        r["Price"] = Decimal(r["Price"].replace(".", "").replace(",", "."))
    except InvalidOperation as e:
        print("bad", repr(e), e.args)
        r["Price"] = None
for k, g in itertools.groupby(sorted(rows, key=operator.itemgetter("Region")), operator.itemgetter("Region")):
    t = sum((r["Price"] * int(r["Qty"] or 0) for r in g if r["Price"]), Decimal())
    print(f"{k:-<8}{t:>12,.2f}|{t:_>+15.3e}|{t.normalize()!r}|{t.quantize(Decimal('1'), ROUND_HALF_UP):n}")
o = io.StringIO()
w = csv.DictWriter(o, ["Region", "Price"], extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
w.writeheader()
w.writerows(rows)
print(repr(o.getvalue()))
