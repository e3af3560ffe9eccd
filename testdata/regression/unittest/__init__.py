"""As much of unittest as CPython's test files use. A test ends at its first failure, also in a subtest."""

import contextlib
import operator
import re
import warnings


class SkipTest(BaseException):
    """Not an Exception, so that a test's own handlers let it through."""


def skip_with(error):
    def decorate(target):
        if isinstance(target, type):
            target._skip = error
            return target

        def skipped(*args, **kwargs):
            raise error

        return skipped

    return decorate


def skipIf(condition, reason):
    return skip_with(SkipTest(reason)) if condition else lambda target: target


def skipUnless(condition, reason):
    return skipIf(not condition, reason)


def skip(reason):
    return skipIf(True, reason)


def expectedFailure(method):
    return skip("expected to fail")(method)


def main(*args, **kwargs):
    raise NotImplementedError("use runner.py")


class TestSuite(list):
    def addTest(self, test):
        self.extend(test if isinstance(test, list) else [test])

    addTests = addTest


def show(value):
    try:
        return repr(value)[:300]
    except Exception:
        return object.__repr__(value)


class Expectation:
    """A block that must raise or warn, or a call if one is given."""

    def __init__(self, kind, pattern=None):
        self.kind, self.pattern = kind, pattern

    def apply(self, args, kwargs):
        if not args:
            return self
        with self:
            args[0](*args[1:], **kwargs)

    def matches(self, value):
        return self.pattern is None or re.search(self.pattern, str(value))


class Raising(Expectation):
    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if kind is None:
            raise AssertionError(f"{self.kind} not raised")
        if not issubclass(kind, self.kind) or isinstance(error, SkipTest):
            return False
        if not self.matches(error):
            raise AssertionError(f"{self.pattern!r} does not match {str(error)!r}")
        self.exception = error.with_traceback(None)
        return True


class Warned(Expectation):
    def __enter__(self):
        self.catcher = warnings.catch_warnings(record=True)
        self.warnings = self.catcher.__enter__()
        warnings.simplefilter("always")
        return self

    def __exit__(self, kind, error, traceback):
        self.catcher.__exit__(kind, error, traceback)
        if kind is not None:
            return
        for seen in self.warnings:
            if isinstance(seen.message, self.kind) and self.matches(seen.message):
                self.warning, self.filename, self.lineno = seen.message, seen.filename, seen.lineno
                return
        raise AssertionError(f"no {self.kind} {self.pattern!r} among {[seen.message for seen in self.warnings]}")


def relation(holds, complaint):
    def check(self, first, second, msg=None):
        if not holds(first, second):
            self.fail(f"{show(first)} {complaint} {show(second)}" + (f": {show(msg)}" if msg else ""))

    return check


def equal_of_type(kind):
    return relation(lambda a, b: isinstance(a, kind) and isinstance(b, kind) and a == b, "!=")


def same_items(first, second):
    rest = list(second)
    for item in first:
        if item not in rest:
            return False
        rest.remove(item)
    return not rest


def is_near(first, second, places, delta):
    if first == second:
        return True
    if delta is not None:
        return abs(first - second) <= delta
    return round(abs(first - second), 7 if places is None else places) == 0


class SubTest:
    def __init__(self, label):
        self.label = label

    def __enter__(self):
        pass

    def __exit__(self, kind, error, traceback):
        if kind is AssertionError:
            error.args = (f"{error} in {show(self.label)}",)


class TestCase:
    failureException = AssertionError
    _skip = None

    def __init__(self, methodName="runTest"):
        self._testMethodName = methodName
        self._cleanups = contextlib.ExitStack()

    def execute(self):
        """Runs the test between its fixtures, and raises whatever it raises."""
        if self._skip:
            raise self._skip
        with self._cleanups:
            self.setUpClass()
            self.addCleanup(self.tearDownClass)
            self.setUp()
            try:
                getattr(self, self._testMethodName)()
            finally:
                self.tearDown()

    def setUp(self):
        pass

    tearDown = setUp
    setUpClass = tearDownClass = classmethod(setUp)

    def id(self):
        return f"{type(self).__module__}.{type(self).__qualname__}.{self._testMethodName}"

    def addCleanup(self, function, /, *args, **kwargs):
        self._cleanups.callback(function, *args, **kwargs)

    def enterContext(self, manager):
        return self._cleanups.enter_context(manager)

    def subTest(self, msg=None, **params):
        return SubTest((msg, params))

    def skipTest(self, reason):
        raise SkipTest(reason)

    def fail(self, msg=None):
        raise AssertionError(msg)

    assertEqual = relation(operator.eq, "!=")
    assertNotEqual = relation(operator.ne, "==")
    assertLess = relation(operator.lt, "is not less than")
    assertLessEqual = relation(operator.le, "is not at most")
    assertGreater = relation(operator.gt, "is not greater than")
    assertGreaterEqual = relation(operator.ge, "is not at least")
    assertIs = relation(operator.is_, "is not")
    assertIsNot = relation(operator.is_not, "is")
    assertIn = relation(lambda a, b: a in b, "is not in")
    assertNotIn = relation(lambda a, b: a not in b, "is in")
    assertIsInstance = relation(isinstance, "is not an instance of")
    assertNotIsInstance = relation(lambda a, b: not isinstance(a, b), "is an instance of")
    assertRegex = relation(lambda a, b: re.search(b, a), "does not match")
    assertNotRegex = relation(lambda a, b: not re.search(b, a), "matches")
    assertCountEqual = relation(same_items, "has other items than")
    assertSequenceEqual = relation(lambda a, b: len(a) == len(b) and list(a) == list(b), "!=")
    assertSetEqual = relation(lambda a, b: not a.difference(b) and not b.difference(a), "!=")
    assertListEqual = equal_of_type(list)
    assertTupleEqual = equal_of_type(tuple)
    assertDictEqual = equal_of_type(dict)
    assertMultiLineEqual = equal_of_type(str)

    def assertTrue(self, value, msg=None):
        if not value:
            self.fail(f"{show(value)} is not true: {msg}")

    def assertFalse(self, value, msg=None):
        if value:
            self.fail(f"{show(value)} is not false: {msg}")

    def assertIsNone(self, value, msg=None):
        self.assertIs(value, None, msg)

    def assertIsNotNone(self, value, msg=None):
        self.assertIsNot(value, None, msg)

    def assertAlmostEqual(self, first, second, places=None, msg=None, delta=None):
        if not is_near(first, second, places, delta):
            self.fail(f"{show(first)} is not near {show(second)}: {msg}")

    def assertNotAlmostEqual(self, first, second, places=None, msg=None, delta=None):
        if is_near(first, second, places, delta):
            self.fail(f"{show(first)} is near {show(second)}: {msg}")

    def assertRaises(self, kind, /, *args, **kwargs):
        return Raising(kind).apply(args, kwargs)

    def assertRaisesRegex(self, kind, pattern, /, *args, **kwargs):
        return Raising(kind, pattern).apply(args, kwargs)

    def assertWarns(self, kind, /, *args, **kwargs):
        return Warned(kind).apply(args, kwargs)

    def assertWarnsRegex(self, kind, pattern, /, *args, **kwargs):
        return Warned(kind, pattern).apply(args, kwargs)
