"""One test with its fixtures, and the record of what became of tests."""

import sys
from contextlib import contextmanager

from _assertions import Assertions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, NoReturn

__all__ = ["SkipTest", "TestCase", "expectedFailure", "skip", "skipIf", "skipUnless"]
__unittest = True


class SkipTest(Exception):
    """Raised to skip the running test."""


def _skipping(function: Any, reason: str) -> Any:
    from functools import wraps

    @wraps(function)
    def skip_when_called(*args: Any, **kwargs: Any) -> NoReturn:
        raise SkipTest(reason)

    return skip_when_called


def skipIf(condition: Any, reason: str) -> Any:
    def mark(test: Any) -> Any:
        if condition:
            if not isinstance(test, type):
                test = _skipping(test, reason)
            test.__unittest_skip__, test.__unittest_skip_why__ = True, reason
        return test

    return mark


def skipUnless(condition: Any, reason: str) -> Any:
    return skipIf(not condition, reason)


def skip(reason: Any) -> Any:
    return skipIf(True, "")(reason) if callable(reason) else skipIf(True, reason)


def expectedFailure(test_item: Any) -> Any:
    test_item.__unittest_expecting_failure__ = True
    return test_item


def _class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


class _Part:
    """What a report names that is not a whole test: a subtest, or the fixture of a class or module."""

    failureException = AssertionError

    def __init__(self, name: str, identifier: str, description: str | None = None) -> None:
        self._name, self._identifier, self._description = name, identifier, description

    def __str__(self) -> str:
        return self._name

    def id(self) -> str:
        return self._identifier

    def shortDescription(self) -> str | None:
        return self._description


_subtest_msg_sentinel = object()


class _SubTest(_Part):
    """It is named only if it is reported, since the repr of a parameter may be slow or fail."""

    def __init__(self, test_case: Any, message: Any, params: dict[str, Any]) -> None:
        self.test_case, self.params, self._message = test_case, params, message
        self._description = test_case.shortDescription()

    def _label(self) -> str:
        label = "" if self._message is _subtest_msg_sentinel else f" [{self._message}]"
        if self.params:
            label += " (" + ", ".join(f"{key}={value!r}" for key, value in self.params.items()) + ")"
        return label or " (<subtest>)"

    def __str__(self) -> str:
        return str(self.test_case) + self._label()

    def id(self) -> str:
        return self.test_case.id() + self._label()


class TestResult:
    """Collects the outcomes of tests."""

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.failures: list[Any] = []
        self.errors: list[Any] = []
        self.skipped: list[Any] = []
        self.expectedFailures: list[Any] = []
        self.unexpectedSuccesses: list[Any] = []
        self.testsRun, self.shouldStop, self.failfast, self.buffer = 0, False, False, False

    def __repr__(self) -> str:
        return (
            f"<{_class_name(type(self))} run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}>"
        )

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        import traceback

        report = traceback.TracebackException(*err)
        ours = [frame.f_globals.get("__unittest") for frame, _ in traceback.walk_tb(err[2])]
        report.stack[:] = [frame for frame, hidden in zip(report.stack, ours, strict=False) if not hidden]
        report.stack[:] = [
            frame for frame in report.stack if not frame.filename.startswith(("<contextlib", "<asyncio"))
        ]
        return "".join(report.format())

    def _record(self, outcomes: list[Any], test: Any, err: Any) -> None:
        outcomes.append((test, self._exc_info_to_string(err, test)))
        self.shouldStop = self.shouldStop or self.failfast

    def startTestRun(self) -> None:
        """Called before all tests."""

    def stopTestRun(self) -> None:
        """Called after all tests."""

    def startTest(self, test: Any) -> None:
        self.testsRun += 1

    def stopTest(self, test: Any) -> None:
        """Called after each test."""

    def addSuccess(self, test: Any) -> None:
        """Called when a test has passed."""

    def addError(self, test: Any, err: Any) -> None:
        self._record(self.errors, test, err)

    def addFailure(self, test: Any, err: Any) -> None:
        self._record(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self._record(self.failures if issubclass(err[0], test.failureException) else self.errors, subtest, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self.skipped.append((test, reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.expectedFailures.append((test, self._exc_info_to_string(err, test)))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.unexpectedSuccesses.append(test)

    def printErrors(self) -> None:
        """Called by a runner to show the failures."""

    def wasSuccessful(self) -> bool:
        return not (self.failures or self.errors or self.unexpectedSuccesses)

    def stop(self) -> None:
        self.shouldStop = True


class TestCase(Assertions):
    """A class whose test methods are each run on an instance of their own, between setUp and tearDown."""

    _class_cleanups: list[Any] = []

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._class_cleanups = []

    def __init__(self, methodName: str = "runTest") -> None:
        if methodName != "runTest" and not hasattr(self, methodName):
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodName, self._testMethodDoc = methodName, getattr(self, methodName, None).__doc__
        self._cleanups: list[Any] = []
        self._result: Any = None
        self._subtest_parameters: dict[str, Any] = {}
        self._expected_errors: list[Any] | None = None

    def __str__(self) -> str:
        return f"{self._testMethodName} ({self.id()})"

    def __repr__(self) -> str:
        return f"<{_class_name(type(self))} testMethod={self._testMethodName}>"

    def id(self) -> str:
        return f"{_class_name(type(self))}.{self._testMethodName}"

    def shortDescription(self) -> str | None:
        return self._testMethodDoc.strip().partition("\n")[0].strip() if self._testMethodDoc else None

    def countTestCases(self) -> int:
        return 1

    def defaultTestResult(self) -> TestResult:
        return TestResult()

    def setUp(self) -> None:
        """Called before each test."""

    def tearDown(self) -> None:
        """Called after each test whose setUp succeeded."""

    @classmethod
    def setUpClass(cls) -> None:
        """Called before the tests of the class."""

    @classmethod
    def tearDownClass(cls) -> None:
        """Called after the tests of the class."""

    def addCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append(lambda: function(*args, **kwargs))

    @classmethod
    def addClassCleanup(cls, function: Any, /, *args: Any, **kwargs: Any) -> None:
        cls._class_cleanups.append(lambda: function(*args, **kwargs))

    def enterContext(self, cm: Any) -> Any:
        entered = cm.__enter__()
        self.addCleanup(cm.__exit__, None, None, None)
        return entered

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        entered = cm.__enter__()
        cls.addClassCleanup(cm.__exit__, None, None, None)
        return entered

    def doCleanups(self) -> None:
        while self._cleanups:
            self._attempt(self._cleanups.pop())

    def skipTest(self, reason: str) -> NoReturn:
        raise SkipTest(reason)

    @contextmanager
    def subTest(self, msg: Any = _subtest_msg_sentinel, **params: Any) -> Iterator[None]:
        if not hasattr(self._result, "addSubTest") or self._expected_errors is not None:
            yield
            return
        outer = self._subtest_parameters
        params = self._subtest_parameters = params | {key: outer[key] for key in outer if key not in params}
        part = _SubTest(self, msg, params)
        try:
            yield
        except SkipTest as skipped:
            self._passed = False
            self._result.addSkip(part, str(skipped))
        except Exception:
            self._passed = False
            self._result.addSubTest(self, part, sys.exc_info())
        else:
            self._result.addSubTest(self, part, None)
        finally:
            self._subtest_parameters = outer

    def _call(self, step: Any) -> None:
        step()

    def _attempt(self, step: Any) -> None:
        try:
            self._call(step)
            return
        except SkipTest as skipped:
            self._result.addSkip(self, str(skipped))
        except (Exception, SystemExit) as error:
            if self._result is None:
                raise
            if self._expected_errors is not None:
                self._expected_errors.append(sys.exc_info())
                return
            add = self._result.addFailure if isinstance(error, self.failureException) else self._result.addError
            add(self, sys.exc_info())
        self._passed = False

    def _fixtures(self) -> tuple[list[Any], list[Any]]:
        return [self.setUp], [self.tearDown]

    def _perform(self, result: Any, method: Any) -> None:
        self._result, self._passed = result, True
        expects_failure = any(hasattr(owner, "__unittest_expecting_failure__") for owner in (self, method))
        errors: list[Any] = []
        before, after = self._fixtures()
        for step in before:
            if self._passed:
                self._attempt(step)
        if self._passed:
            self._expected_errors = errors if expects_failure else None
            self._attempt(method)
            self._expected_errors = None
            for step in after:
                self._attempt(step)
        self.doCleanups()
        if self._passed and errors:
            result.addExpectedFailure(self, errors[0])
        elif self._passed:
            (result.addUnexpectedSuccess if expects_failure else result.addSuccess)(self)

    def run(self, result: Any = None) -> Any:
        result = self.defaultTestResult() if result is None else result
        method = getattr(self, self._testMethodName)
        result.startTest(self)
        try:
            if skipped := [owner for owner in (self, method) if getattr(owner, "__unittest_skip__", False)]:
                result.addSkip(self, skipped[0].__unittest_skip_why__)
            else:
                self._perform(result, method)
        finally:
            self._result = None
            result.stopTest(self)
        return result

    def __call__(self, result: Any = None) -> Any:
        return self.run(result)


class IsolatedAsyncioTestCase(TestCase):
    """A TestCase whose tests, fixtures and cleanups may be async."""

    async def asyncSetUp(self) -> None:
        """Awaited after setUp."""

    async def asyncTearDown(self) -> None:
        """Awaited before tearDown."""

    addAsyncCleanup = TestCase.addCleanup

    async def enterAsyncContext(self, cm: Any) -> Any:
        entered = await cm.__aenter__()
        self.addCleanup(cm.__aexit__, None, None, None)
        return entered

    def _fixtures(self) -> tuple[list[Any], list[Any]]:
        return [self.setUp, self.asyncSetUp], [self.asyncTearDown, self.tearDown]

    def _call(self, step: Any) -> None:
        if hasattr(outcome := step(), "__await__"):
            self._runner.run(outcome)

    def _perform(self, result: Any, method: Any) -> None:
        from asyncio import Runner

        with Runner() as self._runner:
            super()._perform(result, method)
