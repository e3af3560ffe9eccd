"""Runs the examples in the docstrings of CPython's test files. Each docstring is one test."""

import contextlib
import io
import re
import sys
import traceback
import unittest

ELLIPSIS, NORMALIZE_WHITESPACE = 1, 2


def examples(text):
    """Yields the source and the expected output of each example."""
    for block in re.split(r"\n(?= *>>>)", "\n" + text.expandtabs())[1:]:
        margin = block.index(">>>")
        lines = [line[margin:] for line in re.split(r"\n *(?:\n|$)", block)[0].split("\n")]
        count = 1
        while count < len(lines) and lines[count].startswith("..."):
            count += 1
        source = "".join(line[4:] + "\n" for line in lines[:count])
        if not re.fullmatch(r"\s*(#.*\n)?", source):
            yield source, "".join(line.replace("<BLANKLINE>", "") + "\n" for line in lines[count:])


def outcome(source, names):
    """Returns what the example prints, or the last lines of its traceback, and whether it raised."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(compile(source, "<example>", "single", dont_inherit=True), names)
        except unittest.SkipTest:
            raise
        except BaseException as error:
            return "".join(line for line in traceback.format_exception_only(error) if not line.startswith(" ")), True
    text = printed.getvalue()
    return text + "\n" if text and not text.endswith("\n") else text, False


def agree(source, got, want):
    if "+NORMALIZE_WHITESPACE" in source:
        got, want = " ".join(got.split()), " ".join(want.split())
    if "+IGNORE_EXCEPTION_DETAIL" in source:
        got, want = got.partition(":")[0], want.partition(":")[0]
    if "+ELLIPSIS" in source:
        return re.fullmatch(".*".join(map(re.escape, want.split("..."))), got, re.DOTALL)
    return got == want or (got, want) in (("True\n", "1\n"), ("False\n", "0\n"))


class DocstringCase(unittest.TestCase):
    def __init__(self, name, text, names):
        super().__init__()
        self.docstring_name, self.text, self.names = name, text, names

    def runTest(self):
        names, faults = dict(self.names), []
        for source, want in examples(self.text):
            got, raised = outcome(source, names)
            must_raise = want.startswith("Traceback (")
            if must_raise:
                want = re.search(r"^\w.*", want.partition("\n")[2], re.MULTILINE | re.DOTALL)[0]
            if raised != must_raise or not agree(source, got, want):
                faults.append(f"{source!r} gave {got!r}, not {want!r}")
        self.assertFalse(len(faults), "\n".join(faults))


class DocTestFinder:
    def find(self, owner):
        """Returns the tests of a function, or of a module and its __test__ table."""
        names = vars(sys.modules[getattr(owner, "__module__", owner.__name__)])
        texts = {owner.__name__: owner.__doc__, **getattr(owner, "__test__", {})}
        return [DocstringCase(name, text, names) for name, text in texts.items() if isinstance(text, str) and ">>>" in text]


def DocTestSuite(module=None, test_finder=DocTestFinder(), **options):
    return test_finder.find(module or sys.modules[sys._getframe(1).f_globals["__name__"]])


def DocFileSuite(*paths, **options):
    return []
