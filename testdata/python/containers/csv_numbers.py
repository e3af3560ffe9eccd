# Numbers need quotes in a dialect that gives one of their characters a meaning.
import csv
import io

for options in {}, {"delimiter": "."}, {"delimiter": "1"}, {"quotechar": "e"}, {"lineterminator": "-"}, {"quoting": csv.QUOTE_NOTNULL}:
    out = io.StringIO()
    csv.writer(out, **options).writerow([1, -2.5, 1e100, float("inf")])
    print(repr(out.getvalue()))
