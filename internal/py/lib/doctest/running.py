"""Run the examples in docstrings, and check what they print."""

import sys
from collections import namedtuple
from io import StringIO
from types import ModuleType

from _doctest_checking import *  # noqa: F403
from _doctest_checking import (
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    REPORT_ONLY_FIRST_FAILURE,
    SKIP,
    OutputChecker,
    _indented,
)
from _doctest_examples import DocTest, DocTestFinder, DocTestParser, Example, script_from_examples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = """COMPARISON_FLAGS DONT_ACCEPT_BLANKLINE DONT_ACCEPT_TRUE_FOR_1 DebugRunner DocFileSuite DocTest
DocTestFailure DocTestFinder DocTestParser DocTestRunner DocTestSuite ELLIPSIS Example FAIL_FAST IGNORE_EXCEPTION_DETAIL
NORMALIZE_WHITESPACE OutputChecker REPORTING_FLAGS REPORT_CDIFF REPORT_NDIFF REPORT_ONLY_FIRST_FAILURE REPORT_UDIFF SKIP
UnexpectedException register_optionflag run_docstring_examples script_from_examples set_unittest_reportflags testfile
testmod testsource""".split()

master: Any = None


class TestResults(namedtuple("TestResults", "failed attempted")):
    skipped: int

    def __new__(cls, failed: int, attempted: int, *, skipped: int = 0) -> Any:
        results = super().__new__(cls, failed, attempted)
        results.skipped = skipped
        return results

    def __repr__(self) -> str:
        skipped = f", skipped={self.skipped}" if self.skipped else ""
        return f"TestResults(failed={self.failed}, attempted={self.attempted}{skipped})"


def _traceback(exc_info: Any) -> str:
    import traceback

    return "".join(traceback.format_exception(*exc_info))


def _message(error: BaseException) -> str:
    """Return the lines of a traceback from the exception's name on."""
    import traceback

    lines = traceback.format_exception_only(error)
    while isinstance(error, SyntaxError) and lines[0].startswith(" "):
        del lines[0]
    return "".join(lines)


def _class_name(message: str) -> str:
    return message.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class DocTestRunner:
    """Runs DocTests, reports on their examples, and keeps the totals."""

    DIVIDER = "*" * 70

    def __init__(self, checker: Any = None, verbose: bool | None = None, optionflags: int = 0) -> None:
        self._checker = checker or OutputChecker()
        self._verbose = "-v" in sys.argv if verbose is None else verbose
        self.optionflags = self.original_optionflags = optionflags
        self.tries = self.failures = self.skips = 0
        self._totals: dict[str, tuple[int, int, int]] = {}

    def report_start(self, out: Any, test: DocTest, example: Example) -> None:
        if self._verbose:
            expectation = f"Expecting:\n{_indented(example.want)}" if example.want else "Expecting nothing\n"
            out(f"Trying:\n{_indented(example.source)}{expectation}")

    def report_success(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        out(self._failure_header(test, example) + self._checker.output_difference(example, got, self.optionflags))

    def report_unexpected_exception(self, out: Any, test: DocTest, example: Example, exc_info: Any) -> None:
        out(f"{self._failure_header(test, example)}Exception raised:\n{_indented(_traceback(exc_info))}")

    def _failure_header(self, test: DocTest, example: Example) -> str:
        if not test.filename:
            place = f"Line {example.lineno + 1}"
        else:
            place = f'File "{test.filename}", line {"?" if test.lineno is None else test.lineno + example.lineno + 1}'
        return f"{self.DIVIDER}\n{place}, in {test.name}\nFailed example:\n{_indented(example.source)}"

    def run(self, test: DocTest, compileflags: int | None = None, out: Any = None, clear_globs: bool = True) -> Any:
        stdout, display, flags = sys.stdout, sys.displayhook, self.optionflags
        self.test, self._captured = test, StringIO()
        sys.stdout, sys.displayhook = self._captured, sys.__displayhook__
        try:
            return self._run_examples(test, compileflags or 0, out or stdout.write, flags)
        finally:
            sys.stdout, sys.displayhook, self.optionflags = stdout, display, flags
            if clear_globs:
                test.globs.clear()
                vars(sys.modules["builtins"])["_"] = None

    def _run_examples(self, test: DocTest, compileflags: int, out: Any, flags: int) -> TestResults:
        failed = attempted = skipped = 0
        for number, example in enumerate(test.examples):
            attempted += 1
            is_quiet = failed and self.optionflags & REPORT_ONLY_FIRST_FAILURE
            self.optionflags = flags
            for flag, is_on in example.options.items():
                self.optionflags = self.optionflags | flag if is_on else self.optionflags & ~flag
            if self.optionflags & SKIP:
                skipped += 1
                continue
            if not is_quiet:
                self.report_start(out, test, example)
            got, raised = self._execute(example.source, f"<doctest {test.name}[{number}]>", compileflags, test.globs)
            passed = self._passes(example, got, raised)
            failed += not passed
            if is_quiet:
                pass
            elif raised and example.exc_msg is None:
                self.report_unexpected_exception(out, test, example, raised)
            elif passed:
                self.report_success(out, test, example, got)
            else:
                self.report_failure(out, test, example, got + _traceback(raised) if raised else got)
            if failed and self.optionflags & FAIL_FAST:
                break
        self.failures, self.tries, self.skips = self.failures + failed, self.tries + attempted, self.skips + skipped
        self._add(test.name, (failed, attempted, skipped))
        return TestResults(failed, attempted, skipped=skipped)

    def _execute(self, source: str, filename: str, flags: int, variables: Any) -> tuple[str, Any]:
        """Return what a statement prints, and sys.exc_info() or None."""
        import linecache

        linecache.cache[filename] = len(source), None, source.splitlines(True), filename
        raised = None
        try:
            exec(compile(source, filename, "single", flags, True), variables)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raised = type(error), error, error.__traceback__ and error.__traceback__.tb_next
        got = self._captured.getvalue()
        self._captured.seek(0)
        self._captured.truncate()
        return got + "\n" if got and not got.endswith("\n") else got, raised

    def _passes(self, example: Example, got: str, raised: Any) -> bool:
        check, flags = self._checker.check_output, self.optionflags
        if not raised:
            return check(example.want, got, flags)
        if example.exc_msg is None:
            return False
        want, got = example.exc_msg, _message(raised[1])
        return check(want, got, flags) or bool(
            flags & IGNORE_EXCEPTION_DETAIL and check(_class_name(want), _class_name(got), flags)
        )

    def _add(self, name: str, counts: tuple[int, int, int]) -> None:
        failed, attempted, skipped = self._totals.get(name, (0, 0, 0))
        self._totals[name] = failed + counts[0], attempted + counts[1], skipped + counts[2]

    def merge(self, other: DocTestRunner) -> None:
        for name, counts in other._totals.items():
            self._add(name, counts)

    def summarize(self, verbose: bool | None = None) -> TestResults:
        verbose = self._verbose if verbose is None else verbose
        rows = sorted((name, *counts) for name, counts in self._totals.items())
        failed, attempted, skipped = (sum(counts[at] for counts in self._totals.values()) for at in range(3))
        empty = [f"    {name}" for name, _, tried, _ in rows if not tried]
        good = [f" {tried:3d} test{'s' * (tried != 1)} in {name}" for name, bad, tried, _ in rows if tried and not bad]
        failing = [f" {bad:3d} of {tried:3d} in {name}" for name, bad, tried, _ in rows if bad]
        for lines, heading in ((empty, "had no tests"), (good, "passed all tests")):
            if verbose and lines:
                print(f"{_counted(len(lines), 'item')} {heading}:", *lines, sep="\n")
        if failing:
            print(self.DIVIDER, f"{_counted(len(failing), 'item')} had failures:", *failing, sep="\n")
        if verbose:
            print(f"{_counted(attempted, 'test')} in {_counted(len(rows), 'item')}.")
            print(f"{attempted - failed} passed{f' and {failed} failed' if failed else ''}.")
        if failed:
            also = f" and {_counted(skipped, 'skipped test')}" if skipped else ""
            print(f"***Test Failed*** {_counted(failed, 'failure')}{also}.")
        elif verbose:
            print("Test passed.")
        return TestResults(failed, attempted, skipped=skipped)


class DocTestFailure(Exception):
    """An example has printed something else than it should."""

    def __init__(self, test: DocTest, example: Example, got: str) -> None:
        self.test, self.example, self.got = test, example, got

    def __str__(self) -> str:
        return str(self.test)


class UnexpectedException(Exception):
    """An example has raised an exception that it should not."""

    def __init__(self, test: DocTest, example: Example, exc_info: Any) -> None:
        self.test, self.example, self.exc_info = test, example, exc_info

    def __str__(self) -> str:
        return str(self.test)


class DebugRunner(DocTestRunner):
    """Raises an exception at the first failure, and then leaves the variables as they are."""

    def run(self, test: DocTest, compileflags: int | None = None, out: Any = None, clear_globs: bool = True) -> Any:
        results = super().run(test, compileflags, out, False)
        if clear_globs:
            test.globs.clear()
        return results

    def report_failure(self, out: Any, test: DocTest, example: Example, got: str) -> None:
        raise DocTestFailure(test, example, got)

    def report_unexpected_exception(self, out: Any, test: DocTest, example: Example, exc_info: Any) -> None:
        raise UnexpectedException(test, example, exc_info)


def _run_all(tests: list[DocTest], verbose: bool | None, report: bool, flags: int, raises: bool) -> TestResults:
    global master
    runner = (DebugRunner if raises else DocTestRunner)(verbose=verbose, optionflags=flags)
    for test in tests:
        runner.run(test)
    if report:
        runner.summarize()
    if master is None:
        master = runner
    else:
        master.merge(runner)
    return TestResults(runner.failures, runner.tries, skipped=runner.skips)


def testmod(
    m: Any = None,
    name: str | None = None,
    globs: Any = None,
    verbose: bool | None = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    exclude_empty: bool = False,
) -> TestResults:
    module = sys.modules.get("__main__") if m is None else m
    if not isinstance(module, ModuleType):
        raise TypeError(f"testmod: module required; {module!r}")
    tests = DocTestFinder(exclude_empty=exclude_empty).find(module, name, globs=globs, extraglobs=extraglobs)
    return _run_all(tests, verbose, report, optionflags, raise_on_error)


def _module_of(module: Any, variables: dict[str, Any]) -> Any:
    """Return a module that is given as itself, by name, or as None for the one with these variables."""
    if module is None:
        return sys.modules[variables["__name__"]]
    if isinstance(module, str):
        return __import__(module, fromlist=["*"])
    if not isinstance(module, ModuleType):
        raise TypeError("Expected a module, string, or None")
    return module


def _test_in_file(
    path: str, is_relative: bool, package: Any, caller: Any, name: Any, variables: Any, parser: Any, encoding: Any
) -> DocTest:
    import os

    if package and not is_relative:
        raise ValueError("Package may only be specified for module-relative paths.")
    if is_relative:
        if os.path.isabs(path):
            raise ValueError("Module-relative files may not have absolute paths")
        path = os.path.join(os.path.dirname(getattr(_module_of(package, caller), "__file__", "")), path)
    with open(path, encoding=encoding) as file:
        return (parser or DocTestParser()).get_doctest(file.read(), variables, name or os.path.basename(path), path, 0)


def testfile(
    filename: str,
    module_relative: bool = True,
    name: str | None = None,
    package: Any = None,
    globs: Any = None,
    verbose: bool | None = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    parser: Any = None,
    encoding: str | None = None,
) -> TestResults:
    variables = {"__name__": "__main__", **(globs or {}), **(extraglobs or {})}
    test = _test_in_file(
        filename, module_relative, package, sys._getframe(1).f_globals, name, variables, parser, encoding
    )
    return _run_all([test], verbose, report, optionflags, raise_on_error)


def run_docstring_examples(
    f: Any, globs: Any, verbose: bool = False, name: str = "NoName", compileflags: Any = None, optionflags: int = 0
) -> None:
    runner = DocTestRunner(verbose=verbose, optionflags=optionflags)
    for test in DocTestFinder(verbose=verbose, recurse=False).find(f, name, globs=globs):
        runner.run(test, compileflags)


def testsource(module: Any, name: str) -> str:
    for test in DocTestFinder().find(_module_of(module, sys._getframe(1).f_globals)):
        if test.name == name:
            return script_from_examples(test.docstring)
    raise ValueError(name, "not found in tests")
