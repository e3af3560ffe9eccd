import dataclasses, datetime, decimal
from collections import namedtuple
from tabulate import SEPARATING_LINE, tabulate, tabulate_formats

rows = [["north", 1200.5, 3, None], ["south | east", -42.125, 12000, True], ["<west> & é", 1e-7, "7", False]]
headers = ["region", "net\nsales", "count", "flag"]
for style in tabulate_formats:
    print(style, tabulate(rows, headers, tablefmt=style), sep="\n")

Point = namedtuple("Point", "x y")
@dataclasses.dataclass
class Item:
    name: str
    price: decimal.Decimal
    day: datetime.date

print(tabulate([{"a": 1, "b": "x"}, {"b": "y", "c": 2.50}], headers="keys", missingval="?", showindex=True))
print(tabulate({"name": ["ann", "bo"], "age": [31, 4]}, headers="keys", tablefmt="github", colalign=("right", "center")))
print(tabulate([Point(1, 2.25), Point(30, 4)], headers="keys", floatfmt=".1f", showindex=["p", "q"]))
print(tabulate([Item("tea", decimal.Decimal("3.50"), datetime.date(2024, 2, 29))], headers="keys"))
print(tabulate([["id", "n"], ["007", 1234567], SEPARATING_LINE, ["1e3", 5]], headers="firstrow", disable_numparse=True))
print(tabulate([[1234567, 0.256, float("nan"), b"raw"]], intfmt=",", floatfmt=("g", ".1%")))
print(tabulate([[1, "a long sentence that has to be wrapped over lines"]], maxcolwidths=[None, 14], tablefmt="grid"))
print(tabulate([["\x1b[31mred\x1b[0m", "\x1b[1m10\x1b[0m"], ["plain", "2.5"]], tablefmt="psql"))
print(tabulate(((i, i**0.5) for i in range(4)), numalign="left"), repr(tabulate([])), tabulate([], ["a", "b"]))
