"""csv.Sniffer."""

import csv
import re
from collections import Counter
from itertools import islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "csv"

# A quoted field, with the separators on either side of it if it is not at the edge of its line.
_QUOTED_FIELD = re.compile(
    r"""(?:^|(?P<before>[^\w\n"'])(?P<space>\ ?)) (?P<quote>["']) (?P<text>.*?) (?P=quote)
        (?(before) (?=(?P=before)|\r?$) | (?=(?P<after>[^\w\r\n"'])|\r?$) )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# The share of lines that must have a character equally often for it to be the delimiter.
_STEADY = 0.95


def _kind(field: str) -> object:
    try:
        complex(field)
    except ValueError:
        return len(field)
    return complex


class Sniffer:
    """Guesses the format of a CSV text from a sample."""

    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: Any = None) -> Any:
        sample = sample.replace("\r\n", "\n").replace("\r", "\n")
        fields = list(_QUOTED_FIELD.finditer(sample))
        quote = Counter(field["quote"] for field in fields).most_common(1)[0][0] if fields else '"'
        beside_quotes = Counter(
            char
            for field in fields
            if (char := field["before"] or field["after"]) and (delimiters is None or char in delimiters)
        )
        lines = [line for line in sample.split("\n") if line]
        if beside_quotes:
            delimiter = beside_quotes.most_common(1)[0][0]
            spaced = all(
                field["space"] if field["before"] else sample.startswith(" ", field.end() + 1)
                for field in fields
                if delimiter in (field["before"], field["after"])
            )
        else:
            delimiter = self._steadiest(lines, delimiters)
            spaced = lines[0].count(delimiter) == lines[0].count(delimiter + " ")
        options = {
            "_name": "sniffed",
            "lineterminator": "\r\n",
            "quoting": csv.QUOTE_MINIMAL,
            "delimiter": delimiter,
            "quotechar": quote,
            "doublequote": any(quote in field["text"] for field in fields),
            "skipinitialspace": spaced,
        }
        return type("dialect", (csv.Dialect,), options)

    def _steadiest(self, lines: list[str], delimiters: Any) -> str:
        """Return the character that most lines have equally often. Look at more lines only while none does."""
        for count in (10, len(lines)):
            part = lines[:count]
            candidates = {}
            for char in set("".join(part)):
                if char.isascii() and (delimiters is None or char in delimiters):
                    times, share = Counter(line.count(char) for line in part).most_common(1)[0]
                    if times and share >= _STEADY * len(part):
                        candidates[char] = share, times
            if candidates:
                best_share = max(candidates.values())[0]
                best = [char for char, (share, _) in candidates.items() if share == best_share]
                favourites = [char for char in self.preferred if char in best]
                return favourites[0] if favourites else max(best, key=lambda char: (candidates[char], char))
        raise csv.Error("Could not determine delimiter")

    def has_header(self, sample: str) -> bool:
        """Report whether the first row is unlike the rest, in columns that are all numbers or all of one length."""
        rows = csv.reader(sample.splitlines(keepends=True), self.sniff(sample))
        first = next(rows)
        body = [row for row in islice(rows, 21) if len(row) == len(first)]
        votes = 0
        for column, title in enumerate(first):
            kinds = {_kind(row[column]) for row in body}
            if len(kinds) <= 1:
                votes += -1 if kinds & {len(title), _kind(title)} else 1
        return votes > 0
