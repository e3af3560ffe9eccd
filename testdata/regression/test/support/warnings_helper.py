import contextlib
import re
import warnings


class Recorded:
    """Has the attributes of the latest warning."""

    def __init__(self, seen):
        self.warnings = seen
        self.reset = seen.clear

    def __getattr__(self, name):
        return getattr(self.warnings[-1], name) if self.warnings else None


@contextlib.contextmanager
def check_warnings(*expected, quiet=False):
    with warnings.catch_warnings(record=True, action="always") as seen:
        yield Recorded(seen)
    others = list(seen) if expected else []
    for pattern, category in expected:
        matching = [w for w in others if isinstance(w.message, category) and re.match(pattern, str(w.message), re.IGNORECASE)]
        assert matching or quiet, f"no {category.__name__} matches {pattern!r}"
        others = [w for w in others if w not in matching]
    assert not others, f"unexpected warning: {others[0].message!r}"


@contextlib.contextmanager
def check_no_warnings(case, message="", category=Warning):
    with warnings.catch_warnings(record=True, action="always", category=category) as seen:
        yield
    case.assertEqual(seen, [])


@contextlib.contextmanager
def ignore_warnings(*, category):
    with warnings.catch_warnings(action="ignore", category=category):
        yield


def check_syntax_warning(case, source, errtext="", *, lineno=1, offset=None):
    with case.assertWarnsRegex(SyntaxWarning, errtext) as warned:
        compile(source, "<testcase>", "exec")
    case.assertEqual(len(warned.warnings), 1)
    case.assertIn(lineno, (None, warned.lineno))
    with warnings.catch_warnings(action="error", category=SyntaxWarning):
        case.assertRaisesRegex(SyntaxError, errtext, compile, source, "<testcase>", "exec")
