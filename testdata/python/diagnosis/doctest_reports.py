"""Examples in the module itself.

>>> 1 + 1
2
"""
import doctest
import functools
import io
import re
import unittest
from contextlib import redirect_stdout


@functools.cache
def half(n):
    """
    >>> half(4)
    2.0
    >>> for n in range(2):
    ...     print(half(n), end="\\n\\n")
    0.0
    <BLANKLINE>
    0.5
    <BLANKLINE>
    >>> half("a")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
      ...
    TypeError: unsupported operand ... 'int'
    >>> half(None)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    builtins.TypeError: anything
    >>> half(1 / 0)  # doctest: +SKIP
    >>> half(3)
    1
    >>> _, [1,   2]  # doctest: +NORMALIZE_WHITESPACE
    (1.5,
       [1, 2])
    >>> print("surprise")
    """
    return n / 2


class Box:
    """>>> Box().size > 0
    1
    """

    @property
    def size(self):
        """
        >>> def (
        Traceback (most recent call last):
        SyntaxError: invalid syntax
        """
        return 3

    @staticmethod
    def lines():
        """
        >>> print(*"abcd", sep="\\n")  # doctest: +REPORT_UDIFF
        a
        B
        c
        d
        """


__test__ = {"extra": ">>> half(2)\n1.0"}
with redirect_stdout(io.StringIO()) as out:
    results = doctest.testmod()
    doctest.master.summarize(verbose=True)
    doctest.run_docstring_examples(Box, globals(), verbose=True, name="box")
print(re.sub(r'File ".*", ', "", out.getvalue()), results, results.skipped)

parser = doctest.DocTestParser()
print([part if isinstance(part, str) else vars(part) for part in parser.parse("  text\n    >>> a = 1 # doctest: -SKIP\n    >>> a\n    1\n\n  end")])
for text in [">>>1", "  >>> 1\n 1", ">>> 1 # doctest: +NOPE", ">>> # doctest: +SKIP"]:
    try:
        parser.parse(text, "bad")
    except ValueError as error:
        print(error)
print(doctest.script_from_examples("Intro\n\n>>> 1\n1\n\nEnd\n"))

with open("guide.txt", "w") as file:
    file.write("A guide.\n\n>>> answer\n42\n>>> {}['missing']\n")
try:
    doctest.testfile("guide.txt", module_relative=False, globs={"answer": 42}, raise_on_error=True)
except doctest.UnexpectedException as error:
    print(error, error.example.lineno, error.exc_info[0])
suite = doctest.DocTestSuite()
suite.addTests(doctest.DocFileSuite("guide.txt", module_relative=False))
print([case.id() for case in suite])
result = unittest.TextTestRunner(stream=io.StringIO()).run(suite)
print(result.testsRun, result.wasSuccessful())
