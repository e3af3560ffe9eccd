"""Compare sequences: similarity ratios, edit scripts and textual diffs."""

from collections import namedtuple as _namedtuple

import _difflib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any

    type Junk = Callable[[Any], object] | None
    type Opcode = tuple[str, int, int, int, int]

__all__ = [
    "get_close_matches", "ndiff", "restore", "SequenceMatcher", "Differ", "IS_CHARACTER_JUNK", "IS_LINE_JUNK",
    "context_diff", "unified_diff", "diff_bytes", "HtmlDiff", "Match",
]  # fmt: skip

Match = _namedtuple("Match", "a b size")


class SequenceMatcher:
    """Matches two sequences by their longest common stretch, then likewise on each side of it."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self, isjunk: Junk = None, a: Sequence[Any] = "", b: Sequence[Any] = "", autojunk: bool = True
    ) -> None:
        self.isjunk, self.autojunk = isjunk, autojunk
        self.a: Any = None
        self.b: Any = None
        self._blocks: list[Match] | None = None
        self.set_seqs(a, b)

    def set_seqs(self, a: Sequence[Any], b: Sequence[Any]) -> None:
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Sequence[Any]) -> None:
        if a is not self.a:
            self.a, self._blocks = a, None

    def set_seq2(self, b: Sequence[Any]) -> None:
        """Set and index the second sequence. To compare one with many, make it this one."""
        if b is self.b:
            return
        self.b, self._blocks = b, None
        self._places = self.b2j = places = _difflib.places(b)
        self.bjunk = set(filter(self.isjunk, places)) if self.isjunk else set()
        self.bpopular = set()
        if self.autojunk and len(b) >= 200:
            self.bpopular = {item for item, found in places.items() if len(found) > len(b) // 100 + 1} - self.bjunk
        if self.bjunk or self.bpopular:
            ignored = self.bjunk | self.bpopular
            self.b2j = {item: found for item, found in places.items() if item not in ignored}

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        """Return the earliest longest junk-free match within the bounds, widened by equal junk."""
        ahi = len(self.a) if ahi is None else ahi
        bhi = len(self.b) if bhi is None else bhi
        return _difflib.longest_match(self.a, self.b, self.b2j, self.bjunk, Match, alo, ahi, blo, bhi)

    def get_matching_blocks(self) -> list[Match]:
        """Return the matches in order, and last an empty one at both ends."""
        if self._blocks is None:
            find = self.find_longest_match
            custom = None if getattr(find, "__func__", None) is _OWN_FIND else find
            self._blocks = _difflib.matching_blocks(self.a, self.b, self.b2j, self.bjunk, Match, custom)
        return self._blocks

    def get_opcodes(self) -> list[Opcode]:
        """Return (tag, i1, i2, j1, j2) for each step that turns a into b."""
        steps: list[Opcode] = []
        a_done = b_done = 0
        for i, j, size in self.get_matching_blocks():
            if i != a_done or j != b_done:
                steps.append(
                    ("insert" if i == a_done else "delete" if j == b_done else "replace", a_done, i, b_done, j)
                )
            a_done, b_done = i + size, j + size
            if size:
                steps.append(("equal", i, a_done, j, b_done))
        return steps

    def get_grouped_opcodes(self, n: int = 3) -> Iterator[list[Opcode]]:
        """Yield clusters of changes, each with up to n equal items around it."""
        steps = self.get_opcodes()
        group: list[Opcode] = []
        for number, step in enumerate(steps, 1):
            tag, i1, i2, j1, j2 = step
            if tag != "equal" or 1 < number < len(steps) and i2 - i1 <= 2 * n:
                group.append(step)
                continue
            context = min(n, i2 - i1)
            if number > 1:
                yield [*group, (tag, i1, i1 + context, j1, j1 + context)]
            group = [(tag, i2 - context, i2, j2 - context, j2)] if number < len(steps) else []
        if group:
            yield group

    def _share(self, matched: int) -> float:
        total = len(self.a) + len(self.b)
        return 2 * matched / total if total else 1.0

    def ratio(self) -> float:
        """Return the share of both sequences that matches, from 0 to 1."""
        return self._share(sum([block[-1] for block in self.get_matching_blocks()]))

    def quick_ratio(self) -> float:
        """Return a bound on ratio that ignores order."""
        return self._share(_difflib.shared_count(self.a, self._places))

    def real_quick_ratio(self) -> float:
        """Return a bound on ratio from the lengths alone."""
        return self._share(min(len(self.a), len(self.b)))


_OWN_FIND = SequenceMatcher.find_longest_match


def _score(matcher: SequenceMatcher, a: Sequence[Any], floor: float) -> float:
    """Return the ratio with a, or -1 if a cheap bound shows that it is below floor."""
    if not _difflib.may_reach(a, matcher.b, matcher._places, floor):
        return -1
    matcher.set_seq1(a)
    return matcher.ratio()


def get_close_matches(word: Sequence[Any], possibilities: Iterable[Any], n: int = 3, cutoff: float = 0.6) -> list[Any]:
    """Return up to n possibilities whose ratio with word reaches cutoff, best first."""
    if not n > 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0.0 <= cutoff <= 1.0:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher = SequenceMatcher(b=word)
    scored = [(score, each) for each in possibilities if (score := _score(matcher, each, cutoff)) >= cutoff]
    return [each for _, each in sorted(scored, reverse=True)[:n]]


def IS_LINE_JUNK(line: str, pat: Callable[[str], object] | None = None) -> bool:
    """Report whether a line is blank or a lone #."""
    return line.strip() in ("", "#") if pat is None else pat(line) is not None


def IS_CHARACTER_JUNK(ch: str, ws: str = " \t") -> bool:
    """Report whether a character is a space or a tab."""
    return ch in ws


def _marked(mark: str, lines: Sequence[str], start: int, stop: int) -> list[str]:
    return [f"{mark} {lines[i]}" for i in range(start, stop)]


def _blanked(text: str) -> str:
    """Return text with a space for each character that is not whitespace."""
    # The only whitespace that is printable is the space.
    return " " * len(text) if text.isprintable() else "".join([char if char.isspace() else " " for char in text])


class Differ:
    """Compares lines, and points at the changes within similar ones."""

    def __init__(self, linejunk: Junk = None, charjunk: Junk = None) -> None:
        self.linejunk, self.charjunk = linejunk, charjunk

    def compare(self, a: Sequence[str], b: Sequence[str]) -> Iterator[str]:
        """Yield every line, after '- ', '+ ' or two spaces, with hints after '? '."""
        for tag, i, a_stop, j, b_stop in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            if tag == "equal":
                yield from _marked(" ", a, i, a_stop)
                continue
            for old, new in [*self._similar_pairs(a, range(i, a_stop), b, range(j, b_stop)), (a_stop, b_stop)]:
                removed, added = _marked("-", a, i, old), _marked("+", b, j, new)
                yield from added + removed if len(added) < len(removed) else removed + added
                if old < a_stop:
                    yield from self._with_hints(a[old], b[new])
                i, j = old + 1, new + 1

    def _similar_pairs(self, a: Sequence[str], olds: range, b: Sequence[str], news: range) -> Iterator[tuple[int, int]]:
        """Pair each new line with the most similar old one that is near it and after the last pair."""
        reach, threshold = 10, 0.74999
        matcher, first = SequenceMatcher(self.charjunk), olds.start
        for opposite, new in enumerate(news, olds.start):
            candidates = range(max(first, opposite - reach), min(olds.stop, opposite + reach + 1))
            if not candidates:
                return
            matcher.set_seq2(b[new])
            best, chosen = threshold, -1
            for old in candidates:
                if (score := _score(matcher, a[old], best)) > best:
                    best, chosen = score, old
            if chosen >= 0:
                yield chosen, new
                first = chosen + 1

    def _with_hints(self, old: str, new: str) -> Iterator[str]:
        if old == new:
            yield "  " + old
            return
        steps = SequenceMatcher(self.charjunk, old, new).get_opcodes()
        for mark, line, spans in (("-", old, [s[:3] for s in steps]), ("+", new, [(s[0], *s[3:]) for s in steps])):
            hints = ""
            for tag, start, stop in spans:
                if tag == "equal":
                    hints += _blanked(line[start:stop])
                else:
                    hints += ("^" if tag == "replace" else mark) * (stop - start)
            yield f"{mark} {line}"
            if hints := hints.rstrip():
                yield f"? {hints}\n"


def ndiff(
    a: Sequence[str], b: Sequence[str], linejunk: Junk = None, charjunk: Junk = IS_CHARACTER_JUNK
) -> Iterator[str]:
    """Compare two lists of lines as Differ does."""
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Iterable[str], which: int) -> Iterator[str]:
    """Yield the first (1) or second (2) input of an ndiff."""
    if int(which) not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    own = "- " if int(which) == 1 else "+ "
    yield from (line[2:] for line in delta if line.startswith((own, "  ")))


def _hunks(a: Sequence[str], b: Sequence[str], n: int, *labels: str) -> list[list[Opcode]]:
    for lines in (a, b):
        if lines and not isinstance(lines[0], str):
            raise TypeError(f"lines to compare must be str, not {type(lines[0]).__name__} ({lines[0]!r})")
    for lines in (a, b):
        if isinstance(lines, str):
            raise TypeError(f"input must be a sequence of strings, not {type(lines).__name__}")
    for label in labels:
        if not isinstance(label, str):
            raise TypeError(f"all arguments must be str, not: {label!r}")
    return list(SequenceMatcher(None, a, b).get_grouped_opcodes(n))


def _heading(mark: str, name: str, date: str, lineterm: str) -> str:
    return f"{mark} {name}\t{date}{lineterm}" if date else f"{mark} {name}{lineterm}"


def _start_and_count(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{min(start + 1, stop)},{stop - start}"


def unified_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """Yield the lines of `diff -u`, with n lines of context."""
    hunks = _hunks(a, b, n, fromfile, tofile, fromfiledate, tofiledate, lineterm)
    if hunks:
        yield _heading("---", fromfile, fromfiledate, lineterm)
        yield _heading("+++", tofile, tofiledate, lineterm)
    for hunk in hunks:
        old, new = _start_and_count(hunk[0][1], hunk[-1][2]), _start_and_count(hunk[0][3], hunk[-1][4])
        yield f"@@ -{old} +{new} @@{lineterm}"
        for tag, i1, i2, j1, j2 in hunk:
            yield from [(" " if tag == "equal" else "-") + line for line in a[i1:i2]]
            if tag != "equal":
                yield from ["+" + line for line in b[j1:j2]]


def context_diff(
    a: Sequence[str],
    b: Sequence[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """Yield the lines of `diff -c`, with n lines of context."""
    marks = {"equal": " ", "replace": "!", "delete": "-", "insert": "+"}
    hunks = _hunks(a, b, n, fromfile, tofile, fromfiledate, tofiledate, lineterm)
    if hunks:
        yield _heading("***", fromfile, fromfiledate, lineterm)
        yield _heading("---", tofile, tofiledate, lineterm)
    for hunk in hunks:
        yield "*" * 15 + lineterm
        for rule, lines, spans in (("*", a, [s[:3] for s in hunk]), ("-", b, [(s[0], *s[3:]) for s in hunk])):
            first, last = spans[0][1] + 1, spans[-1][2]
            yield f"{rule * 3} {f'{first},{last}' if first < last else last} {rule * 4}{lineterm}"
            if any(tag != "equal" and start < stop for tag, start, stop in spans):
                for tag, start, stop in spans:
                    yield from _marked(marks[tag], lines, start, stop)


def diff_bytes(
    dfunc: Callable[..., Iterable[str]],
    a: Iterable[bytes],
    b: Iterable[bytes],
    fromfile: bytes = b"",
    tofile: bytes = b"",
    fromfiledate: bytes = b"",
    tofiledate: bytes = b"",
    n: int = 3,
    lineterm: bytes = b"\n",
) -> Iterator[bytes]:
    """Apply unified_diff or context_diff to lines of bytes."""

    def texts(items: Iterable[bytes]) -> list[str]:
        result = []
        for item in items:
            if not isinstance(item, (bytes, bytearray)):
                raise TypeError(f"all arguments must be bytes, not {type(item).__name__} ({item!r})")
            result.append(item.decode("ascii", "surrogateescape"))
        return result

    for line in dfunc(texts(a), texts(b), *texts([fromfile, tofile, fromfiledate, tofiledate]), n, *texts([lineterm])):
        yield line.encode("ascii", "surrogateescape")


class HtmlDiff:
    """Not supported."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise NotImplementedError(
            "difflib.HtmlDiff is not supported here; use unified_diff, or build a table from get_opcodes"
        )
