"""Find tests, run them and report what became of them."""

import sys
from time import perf_counter
from unittest.case import (  # type: ignore[attr-defined]
    IsolatedAsyncioTestCase,
    SkipTest,
    TestCase,
    TestResult,
    _class_name,
    _Part,
    expectedFailure,
    skip,
    skipIf,
    skipUnless,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["IsolatedAsyncioTestCase", "SkipTest", "TestCase", "TestLoader", "TestResult", "TestSuite", "TextTestResult"]
__all__ += ["TextTestRunner", "defaultTestLoader", "expectedFailure", "main", "skip", "skipIf", "skipUnless"]
__unittest = True


def _fixture_works(step: Any, name: str, result: Any) -> bool:
    try:
        if step:
            step()
        return True
    except SkipTest as skipped:
        result.addSkip(_Part(name, name), str(skipped))
    except Exception:
        result.addError(_Part(name, name), sys.exc_info())
    return False


class TestSuite:
    """Tests and other suites, to be run in order."""

    def __init__(self, tests: Any = ()) -> None:
        self._tests: list[Any] = []
        self.addTests(tests)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._tests)

    def __repr__(self) -> str:
        return f"<unittest.suite.TestSuite tests={self._tests}>"

    def addTest(self, test: Any) -> None:
        if isinstance(test, type):
            raise TypeError("TestCases and TestSuites must be instantiated before passing them to addTest()")
        self._tests.append(test)

    def addTests(self, tests: Any) -> None:
        for test in tests:
            self.addTest(test)

    def countTestCases(self) -> int:
        return sum(test.countTestCases() for test in self)

    def _cases(self) -> Iterator[Any]:
        for test in self:
            yield from test._cases() if isinstance(test, TestSuite) else (test,)

    def run(self, result: Any) -> Any:
        from itertools import groupby

        for name, in_module in groupby(self._cases(), lambda test: type(test).__module__):
            module = sys.modules.get(name)
            if _fixture_works(getattr(module, "setUpModule", None), f"setUpModule ({name})", result):
                for cls, tests in groupby(in_module, type):
                    if not result.shouldStop:
                        self._run_class(cls, tests, result)
                _fixture_works(getattr(module, "tearDownModule", None), f"tearDownModule ({name})", result)
        return result

    def _run_class(self, cls: Any, tests: Any, result: Any) -> None:
        def works(name: str, step: Any = None) -> bool:
            step = step or getattr(cls, name, None)
            return hasattr(cls, "__unittest_skip__") or _fixture_works(step, f"{name} ({_class_name(cls)})", result)

        if works("setUpClass"):
            for test in tests:
                if not result.shouldStop:
                    test(result)
            works("tearDownClass")
        while getattr(cls, "_class_cleanups", None):
            works("tearDownClass", cls._class_cleanups.pop())

    def __call__(self, result: Any) -> Any:
        return self.run(result)


def _imported(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


class TestLoader:
    """Makes suites of the tests in classes, modules and folders."""

    testMethodPrefix = "test"
    suiteClass = TestSuite

    def getTestCaseNames(self, testCaseClass: Any) -> list[str]:
        names = [name for name in dir(testCaseClass) if name.startswith(self.testMethodPrefix)]
        return [name for name in names if callable(getattr(testCaseClass, name))]

    def loadTestsFromTestCase(self, testCaseClass: Any) -> Any:
        names = self.getTestCaseNames(testCaseClass) or ["runTest"] * hasattr(testCaseClass, "runTest")
        return self.suiteClass(map(testCaseClass, names))

    def loadTestsFromModule(self, module: Any, *, pattern: str | None = None) -> Any:
        classes = [value for _, value in sorted(vars(module).items()) if isinstance(value, type)]
        suite = self.suiteClass(self.loadTestsFromTestCase(cls) for cls in classes if issubclass(cls, TestCase))
        return module.load_tests(self, suite, pattern) if hasattr(module, "load_tests") else suite

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        parts = name.split(".")
        owner = found = module or _imported(parts.pop(0))
        for part in parts:
            is_submodule = hasattr(found, "__path__") and not hasattr(found, part)
            owner, found = found, _imported(f"{found.__name__}.{part}") if is_submodule else getattr(found, part)
        if isinstance(found, type(sys)):
            return self.loadTestsFromModule(found)
        if isinstance(found, type):
            return self.loadTestsFromTestCase(found)
        if isinstance(found, TestSuite):
            return found
        return self.suiteClass([owner(parts[-1]) if isinstance(owner, type) else found()])

    def loadTestsFromNames(self, names: Any, module: Any = None) -> Any:
        return self.suiteClass(self.loadTestsFromName(name, module) for name in names)

    def discover(self, start_dir: Any, pattern: str = "test*.py", top_level_dir: Any = None) -> Any:
        from pathlib import Path

        start, top = Path(start_dir).resolve(), Path(top_level_dir or start_dir).resolve()
        if not start.is_dir():
            raise ImportError(f"Start directory is not importable: {start_dir!r}")
        if str(top) not in sys.path:
            sys.path.insert(0, str(top))
        suite = self.suiteClass()
        for path in sorted(start.rglob(pattern)):
            packages = path.relative_to(start).parents[:-1]
            if path.suffix == ".py" and all((start / folder / "__init__.py").exists() for folder in packages):
                module = _imported(".".join(path.relative_to(top).with_suffix("").parts))
                suite.addTest(self.loadTestsFromModule(module, pattern=pattern))
        return suite


defaultTestLoader = TestLoader()


class TextTestResult(TestResult):
    """A result that shows each outcome as it comes."""

    separator1, separator2 = "=" * 70, "-" * 70

    def __init__(self, stream: Any, descriptions: bool, verbosity: int) -> None:
        super().__init__()
        self.stream, self.descriptions = stream, descriptions
        self.showAll, self.dots, self._line_is_open = verbosity > 1, verbosity == 1, False

    def getDescription(self, test: Any) -> str:
        summary = self.descriptions and test.shortDescription()
        return f"{test}\n{summary}" if summary else str(test)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        self._running, self._line_is_open = test, True
        if self.showAll:
            self.stream.write(self.getDescription(test) + " ... ")

    def stopTest(self, test: Any) -> None:
        self._running = None

    def _show(self, test: Any, letter: str, word: str) -> None:
        running = getattr(self, "_running", None)
        if self.dots:
            self.stream.write(letter)
        elif self.showAll and self._line_is_open and test is running:
            self.stream.write(word + "\n")
        elif self.showAll:
            indent = "\n" * self._line_is_open + "  " * (running is not None and test is not running)
            self.stream.write(f"{indent}{self.getDescription(test)} ... {word}\n")
        self._line_is_open = False

    def _record(self, outcomes: list[Any], test: Any, err: Any) -> None:
        super()._record(outcomes, test, err)
        word = "FAIL" if outcomes is self.failures else "ERROR"
        self._show(test, word[0], word)

    def addSuccess(self, test: Any) -> None:
        self._show(test, ".", "ok")

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._show(test, "s", f"skipped {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._show(test, "x", "expected failure")

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._show(test, "u", "unexpected success")

    def printErrors(self) -> None:
        write = self.stream.write
        write("\n" * (self.dots or self.showAll))
        for word, outcomes in ("ERROR", self.errors), ("FAIL", self.failures):
            for test, report in outcomes:
                write(f"{self.separator1}\n{word}: {self.getDescription(test)}\n{self.separator2}\n{report}\n")
        if self.unexpectedSuccesses:
            write(self.separator1 + "\n")
        for test in self.unexpectedSuccesses:
            write(f"UNEXPECTED SUCCESS: {self.getDescription(test)}\n")


class TextTestRunner:
    """Runs tests and writes a report, to stderr unless a stream is given."""

    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        buffer: bool = False,
        resultclass: Any = None,
        warnings: Any = None,
    ) -> None:
        self.stream = sys.stderr if stream is None else stream
        self.descriptions, self.verbosity, self.failfast, self.buffer = descriptions, verbosity, failfast, buffer
        self.resultclass = resultclass or self.resultclass

    def run(self, test: Any) -> Any:
        from contextlib import nullcontext, redirect_stdout
        from io import StringIO

        result = self.resultclass(self.stream, self.descriptions, self.verbosity)
        result.failfast, result.buffer, started = self.failfast, self.buffer, perf_counter()
        result.startTestRun()
        with redirect_stdout(StringIO()) if self.buffer else nullcontext():
            test(result)
        result.stopTestRun()
        result.printErrors()
        outcomes = {"failures": result.failures, "errors": result.errors, "skipped": result.skipped}
        outcomes |= {"expected failures": result.expectedFailures, "unexpected successes": result.unexpectedSuccesses}
        counts = ", ".join(f"{name}={len(tests)}" for name, tests in outcomes.items() if tests)
        verdict = "FAILED" if not result.wasSuccessful() else "OK" if result.testsRun or counts else "NO TESTS RAN"
        self.stream.write(
            f"{TextTestResult.separator2}\nRan {result.testsRun} test{'s' * (result.testsRun != 1)} "
            f"in {perf_counter() - started:.3f}s\n\n{verdict}{counts and f' ({counts})'}\n"
        )
        return result


class TestProgram:
    """Runs the tests of a module, or those that argv names, and then exits."""

    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: list[str] | None = None,
        testRunner: Any = TextTestRunner,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        catchbreak: Any = None,
        buffer: bool = False,
        warnings: Any = None,
    ) -> None:
        self.module = _imported(module) if isinstance(module, str) else module
        names = []
        for word in (sys.argv if argv is None else argv)[1:]:
            match word:
                case "-v" | "--verbose":
                    verbosity = 2
                case "-q" | "--quiet":
                    verbosity = 0
                case "-f" | "--failfast":
                    failfast = True
                case "-b" | "--buffer":
                    buffer = True
                case _ if word.startswith("-"):
                    raise SystemExit(f"unittest: the option {word} is not supported here; use -v, -q, -f or -b")
                case _:
                    names.append(word)
        if names := names or ([defaultTest] if isinstance(defaultTest, str) else defaultTest):
            self.test = testLoader.loadTestsFromNames(names, self.module)
        else:
            self.test = testLoader.loadTestsFromModule(self.module) if self.module else testLoader.discover(".")
        testRunner = testRunner or TextTestRunner
        if isinstance(testRunner, type):
            testRunner = testRunner(verbosity=verbosity, failfast=failfast, buffer=buffer)
        self.result = result = testRunner.run(self.test)
        if exit:
            sys.exit(1 if not result.wasSuccessful() else 0 if result.testsRun or result.skipped else 5)


main = TestProgram
