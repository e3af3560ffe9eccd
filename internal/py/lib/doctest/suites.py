"""Doctests as cases and suites of unittest."""

import doctest
import sys
import unittest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "doctest"  # to anyone who prints these classes

_report_flags = 0


def set_unittest_reportflags(flags: int) -> int:
    global _report_flags
    if flags & ~doctest.REPORTING_FLAGS:
        raise ValueError("Only reporting flags allowed", flags)
    earlier, _report_flags = _report_flags, flags
    return earlier


class DocTestCase(unittest.TestCase):
    def __init__(
        self, test: Any, optionflags: int = 0, setUp: Any = None, tearDown: Any = None, checker: Any = None
    ) -> None:
        super().__init__()
        self._dt_test, self._flags, self._checker = test, optionflags, checker
        self._prepare, self._clean_up = setUp, tearDown

    def setUp(self) -> None:
        self._variables = self._dt_test.globs.copy()
        if self._prepare is not None:
            self._prepare(self._dt_test)

    def tearDown(self) -> None:
        if self._clean_up is not None:
            self._clean_up(self._dt_test)
        self._dt_test.globs.clear()
        self._dt_test.globs.update(self._variables)

    def runTest(self) -> None:
        flags = self._flags if self._flags & doctest.REPORTING_FLAGS else self._flags | _report_flags
        runner = doctest.DocTestRunner(self._checker, False, flags)
        runner.DIVIDER = "-" * 70
        report: list[str] = []
        results = runner.run(self._dt_test, out=report.append, clear_globs=False)
        if results.skipped == results.attempted:
            raise unittest.SkipTest("all examples were skipped")
        if results.failed:
            raise self.failureException(self.format_failure("".join(report)))

    def format_failure(self, err: str) -> str:
        test = self._dt_test
        line = "unknown line number" if test.lineno is None else test.lineno
        place = f'File "{test.filename}", line {line}, in {test.name.rpartition(".")[2]}'
        return f"Failed doctest test for {test.name}\n  {place}\n\n{err}"

    def debug(self) -> None:
        self.setUp()
        doctest.DebugRunner(self._checker, False, self._flags).run(self._dt_test, clear_globs=False)
        self.tearDown()

    def id(self) -> str:
        return self._dt_test.name

    def shortDescription(self) -> str:
        return f"Doctest: {self._dt_test.name}"

    def __repr__(self) -> str:
        owner, _, name = self._dt_test.name.rpartition(".")
        return f"{name} ({owner})"

    def __str__(self) -> str:
        return repr(self)

    def __eq__(self, other: Any) -> bool:
        return self._dt_test == other._dt_test if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._dt_test)


class DocFileCase(DocTestCase):
    def format_failure(self, err: str) -> str:
        return f'Failed doctest test for {self._dt_test.name}\n  File "{self._dt_test.filename}", line 0\n\n{err}'

    def id(self) -> str:
        return self._dt_test.name.replace(".", "_")

    def __repr__(self) -> str:
        return self._dt_test.filename


def DocTestSuite(
    module: Any = None, globs: Any = None, extraglobs: Any = None, test_finder: Any = None, **options: Any
) -> unittest.TestSuite:
    module = doctest._module_of(module, sys._getframe(1).f_globals)  # type: ignore[attr-defined]
    tests = (test_finder or doctest.DocTestFinder()).find(module, globs=globs, extraglobs=extraglobs)
    return unittest.TestSuite([DocTestCase(test, **options) for test in sorted(tests) if test.examples])


def DocFileSuite(
    *paths: str,
    module_relative: bool = True,
    package: Any = None,
    globs: Any = None,
    parser: Any = None,
    encoding: str | None = None,
    **options: Any,
) -> unittest.TestSuite:
    read: Any = doctest._test_in_file  # type: ignore[attr-defined]
    caller, suite = sys._getframe(1).f_globals, unittest.TestSuite()
    for path in paths:
        test = read(path, module_relative, package, caller, None, globs or {}, parser, encoding)
        test.globs.setdefault("__file__", test.filename)
        suite.addTest(DocFileCase(test, **options))
    return suite
