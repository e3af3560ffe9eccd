"""The assert methods of unittest.TestCase."""

import operator
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Reports leave out the frames of modules that have this name.
__unittest = True


def _name(thing: Any) -> str:
    return getattr(thing, "__name__", None) or str(thing)


def _abridged(first: Any, second: Any) -> tuple[str, str]:
    """Return both reprs, cut to fit a line around the place where they part."""

    def cut(text: str, head: int, tail: int) -> str:
        hidden = len(text) - head - tail
        return f"{text[:head]}[{hidden} chars]{text[len(text) - tail :]}" if hidden > 12 else text

    a, b = repr(first), repr(second)
    longest = max(len(a), len(b))
    if longest <= 80:
        return a, b
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    if (room := 63 - (longest - same)) > 5:
        return cut(a[:same], 5, room) + a[same:], cut(a[:same], 5, room) + b[same:]
    return cut(a[:same], 5, 5) + cut(a[same:], 41, 5), cut(a[:same], 5, 5) + cut(b[same:], 41, 5)


def _layout_diff(first: Any, second: Any) -> str:
    from difflib import ndiff
    from pprint import pformat

    return "\n" + "\n".join(ndiff(pformat(first).splitlines(), pformat(second).splitlines()))


def _relation(holds: Any, complaint: str) -> Any:
    def check(self: Any, first: Any, second: Any, msg: Any = None) -> None:
        if not holds(first, second):
            self._complain(complaint.format(first, second), msg)

    return check


def _quality(holds: Any, complaint: str) -> Any:
    def check(self: Any, obj: Any, msg: Any = None) -> None:
        if not holds(obj):
            self._complain(complaint.format(obj), msg)

    return check


def _nearness(first: Any, second: Any, places: int | None, delta: Any) -> tuple[bool, str]:
    if delta is None:
        places = 7 if places is None else places
        return round(abs(first - second), places) == 0, f"within {places!r} places"
    if places is not None:
        raise TypeError("specify delta or places not both")
    return abs(first - second) <= delta, f"within {delta!r} delta"


class _Expectation:
    """A block, or a call, that must raise or warn."""

    def __init__(self, case: Any, expected: Any, pattern: Any) -> None:
        self.expected, self._case, self._pattern = expected, case, pattern and re.compile(pattern)
        self._culprit = ""

    def _apply(self, args: Any, kwargs: Any) -> Any:
        self.msg = None if args else kwargs.get("msg")
        if not args:
            return self
        self._culprit = " by " + _name(args[0])
        with self:  # type: ignore[attr-defined]
            args[0](*args[1:], **kwargs)
        return None

    def _choose(self, candidates: list[Any], verb: str) -> int:
        if not candidates:
            self._case._complain(f"{_name(self.expected)} not {verb}{self._culprit}", self.msg)
        for index, candidate in enumerate(candidates):
            if not self._pattern or self._pattern.search(str(candidate)):
                return index
        return self._case._complain(f'"{self._pattern.pattern}" does not match "{candidates[0]}"', self.msg)


class _Raising(_Expectation):
    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind and not issubclass(kind, self.expected):
            return False
        self._choose([error] if kind else [], "raised")
        self.exception = error.with_traceback(None)
        return True


class _Warning(_Expectation):
    def __enter__(self) -> Any:
        import warnings

        self._catcher = warnings.catch_warnings(record=True, action="always", category=self.expected)
        self.warnings = self._catcher.__enter__()
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._catcher.__exit__(kind, error, traceback)
        if not kind:
            given = [each for each in self.warnings if isinstance(each.message, self.expected)]
            chosen = given[self._choose([each.message for each in given], "triggered")]
            self.warning, self.filename, self.lineno = chosen.message, chosen.filename, chosen.lineno


class _Logging:
    """A block that must log, or must not."""

    def __init__(self, case: Any, logger: Any, level: Any, wanted: bool) -> None:
        import logging

        self._case, self._wanted = case, wanted
        self._logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self._handler: Any = logging.Handler(level or logging.INFO)
        self._handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        vars(self._handler).update(emit=self._emit)
        self._level_name = logging.getLevelName(self._handler.level)
        self.records: list[Any] = []
        self.output: list[str] = []

    def _emit(self, record: Any) -> None:
        self.records.append(record)
        self.output.append(self._handler.format(record))

    def _configure(self, handlers: list[Any], level: int, propagate: bool) -> None:
        logger = self._logger
        self._before = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)

    def __enter__(self) -> Any:
        self._configure([self._handler], self._handler.level, False)
        return self if self._wanted else None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._configure(*self._before)
        if not kind and self._wanted and not self.records:
            self._case.fail(f"no logs of level {self._level_name} or higher triggered on {self._logger.name}")
        if not kind and not self._wanted and self.records:
            self._case.fail(f"Unexpected logs found: {self.output!r}")


class Assertions:
    failureException: Any = AssertionError
    longMessage = True
    maxDiff: int | None = 640

    def fail(self, msg: Any = None) -> NoReturn:
        raise self.failureException(msg)

    def _complain(self, complaint: str, msg: Any, diff: str = "") -> NoReturn:
        if self.maxDiff is not None and len(diff) > self.maxDiff:
            diff = f"\nDiff is {len(diff)} characters long. Set self.maxDiff to None to see it."
        if msg is None:
            self.fail(complaint + diff)
        self.fail(f"{complaint}{diff} : {msg}" if self.longMessage else msg)

    assertTrue = _quality(bool, "{!r} is not true")
    assertFalse = _quality(operator.not_, "{!r} is not false")
    assertIsNone = _quality(operator.is_none, "{!r} is not None")
    assertIsNotNone = _quality(operator.is_not_none, "unexpectedly None")
    assertNotEqual = _relation(operator.ne, "{!r} == {!r}")
    assertLess = _relation(operator.lt, "{!r} not less than {!r}")
    assertLessEqual = _relation(operator.le, "{!r} not less than or equal to {!r}")
    assertGreater = _relation(operator.gt, "{!r} not greater than {!r}")
    assertGreaterEqual = _relation(operator.ge, "{!r} not greater than or equal to {!r}")
    assertIs = _relation(operator.is_, "{!r} is not {!r}")
    assertIsNot = _relation(operator.is_not, "unexpectedly identical: {!r}")
    assertIn = _relation(lambda a, b: a in b, "{!r} not found in {!r}")
    assertNotIn = _relation(lambda a, b: a not in b, "{!r} unexpectedly found in {!r}")
    assertIsInstance = _relation(isinstance, "{!r} is not an instance of {!r}")
    assertNotIsInstance = _relation(lambda a, b: not isinstance(a, b), "{!r} is an instance of {!r}")
    assertIsSubclass = _relation(issubclass, "{!r} is not a subclass of {!r}")
    assertNotIsSubclass = _relation(lambda a, b: not issubclass(a, b), "{!r} is a subclass of {!r}")
    assertHasAttr = _relation(hasattr, "{0.__class__.__name__!r} object has no attribute {1!r}")
    assertNotHasAttr = _relation(
        lambda a, b: not hasattr(a, b), "{0.__class__.__name__!r} object has unexpected attribute {1!r}"
    )
    assertStartsWith = _relation(lambda a, b: a.startswith(b), "{!r} doesn't start with {!r}")
    assertNotStartsWith = _relation(lambda a, b: not a.startswith(b), "{!r} starts with {!r}")
    assertEndsWith = _relation(lambda a, b: a.endswith(b), "{!r} doesn't end with {!r}")
    assertNotEndsWith = _relation(lambda a, b: not a.endswith(b), "{!r} ends with {!r}")

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        if first == second:
            return
        if type(first) is type(second) and type(first) in _EXPLAINERS:
            getattr(self, _EXPLAINERS[type(first)])(first, second, msg)
        self._complain(" != ".join(_abridged(first, second)), msg)

    def assertAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        if first != second:
            near, margin = _nearness(first, second, places, delta)
            if not near:
                self._complain(f"{first!r} != {second!r} {margin} ({abs(first - second)!r} difference)", msg)

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: int | None = None, msg: Any = None, delta: Any = None
    ) -> None:
        near, margin = _nearness(first, second, places, delta)
        if near or first == second:
            self._complain(f"{first!r} == {second!r} {margin}", msg)

    def assertSequenceEqual(self, seq1: Any, seq2: Any, msg: Any = None, seq_type: Any = None) -> None:
        kind = seq_type.__name__ if seq_type else "sequence"
        sides = ("First", seq1), ("Second", seq2)
        for side, sequence in sides:
            if seq_type and not isinstance(sequence, seq_type):
                self.fail(f"{side} sequence is not a {kind}: {sequence!r}")
        if list(seq1) == list(seq2):
            return
        text = f"{kind.capitalize()}s differ: {' != '.join(_abridged(seq1, seq2))}\n"
        shared = min(len(seq1), len(seq2))
        for index in range(shared):
            if seq1[index] != seq2[index]:
                text += "\nFirst differing element {}:\n{}\n{}\n".format(index, *_abridged(seq1[index], seq2[index]))
                break
        for side, sequence in sides:
            if len(sequence) > shared:
                text += f"\n{side} {kind} contains {len(sequence) - shared} additional elements.\n"
                text += f"First extra element {shared}:\n{sequence[shared]!r}\n"
        self._complain(text, msg, _layout_diff(seq1, seq2))

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def _require(self, kind: type, name: str, first: Any, second: Any) -> None:
        self.assertIsInstance(first, kind, f"First argument is not a {name}")
        self.assertIsInstance(second, kind, f"Second argument is not a {name}")

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        self._require(dict, "dictionary", d1, d2)
        if d1 != d2:
            self._complain(" != ".join(_abridged(d1, d2)), msg, _layout_diff(d1, d2))

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        from difflib import ndiff

        self._require(str, "string", first, second)
        if first != second:
            texts = [first, second]
            if not all(text.endswith("\n") for text in texts if text):
                texts = [text and text + "\n" for text in texts]
            diff = "\n" + "".join(ndiff(texts[0].splitlines(True), texts[1].splitlines(True)))
            self._complain(" != ".join(_abridged(first, second)), msg, diff)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        lines = []
        for side, other, extra in ("first", "second", set1 - set2), ("second", "first", set2 - set1):
            if extra:
                lines += [f"Items in the {side} set but not the {other}:", *map(repr, extra)]
        if lines:
            self._complain("\n".join(lines), msg)

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        from collections import Counter

        first, second = list(first), list(second)
        try:
            a, b = Counter(first), Counter(second)
            counts = [(a[item], b[item], item) for item in {**a, **b}]
        except TypeError:  # The items cannot be hashed.
            both = first + second
            counts = [(first.count(x), second.count(x), x) for i, x in enumerate(both) if both.index(x) == i]
        if lines := ["First has {}, Second has {}:  {!r}".format(*row) for row in counts if row[0] != row[1]]:
            self._complain("Element counts were not equal:\n", msg, "\n".join(lines))

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        if not (regex := re.compile(expected_regex)).search(text):
            self._complain(f"Regex didn't match: {regex.pattern!r} not found in {text!r}", msg)

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        if match := re.search(unexpected_regex, text):
            self._complain(f"Regex matched: {match[0]!r} matches {match.re.pattern!r} in {text!r}", msg)

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        return _Raising(self, expected_exception, None)._apply(args, kwargs)

    def assertRaisesRegex(self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        return _Raising(self, expected_exception, expected_regex)._apply(args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        return _Warning(self, expected_warning, None)._apply(args, kwargs)

    def assertWarnsRegex(self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        return _Warning(self, expected_warning, expected_regex)._apply(args, kwargs)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Any:
        return _Logging(self, logger, level, True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Any:
        return _Logging(self, logger, level, False)


_EXPLAINERS: dict[type, str] = {dict: "assertDictEqual", list: "assertListEqual", tuple: "assertTupleEqual"}
_EXPLAINERS |= {set: "assertSetEqual", frozenset: "assertSetEqual", str: "assertMultiLineEqual"}
