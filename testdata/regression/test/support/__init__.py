"""As much of test.support as CPython's test files use."""

import contextlib
import functools
import io
import os
import sys
import types
import unittest

import test
from unavailable import LeftOut, needs

verbose = False
has_strftime_extensions = HAVE_DOCSTRINGS = True
MAX_Py_ssize_t = sys.maxsize
NHASHBITS = sys.hash_info.width
SHORT_TIMEOUT = 30.0
_1M, _1G, _2G, _4G = 2**20, 2**30, 2**31, 2**32


class TestFailed(Exception):
    pass


def unchanged(target):
    return target


no_tracing = unchanged
cpython_only = refcount_test = unittest.skip_with(LeftOut("implementation detail"))
bigaddrspacetest = unittest.skip("only for 32-bit builds")
requires_legacy_unicode_capi = lambda *args: unittest.skip_with(LeftOut("needs C helpers"))(*args) if args else cpython_only
requires_fork = requires_subprocess = lambda: unittest.skip_with(LeftOut("needs processes"))

gc_collect = disable_gc = check_free_after_iterating = needs("gc")
check_sizeof = calcobjsize = calcvobjsize = needs("C helpers")
setswitchinterval = needs("threads")
SuppressCrashReport = wait_process = needs("processes")
run_unittest = run_doctest = unittest.main


def __getattr__(name):
    """No particular platform or build is in use, and what a test may require is there."""
    if name.startswith("is_"):
        return False
    if name.startswith(("requires_", "skip_")):
        return lambda target=None, *args, **kwargs: target if callable(target) else unchanged
    raise AttributeError(name)


def impl_detail(msg=None, **implementations):
    return unchanged if check_impl_detail(**implementations) else cpython_only


def check_impl_detail(**implementations):
    """Answers as an implementation other than CPython."""
    return bool(implementations) and not any(implementations.values())


def is_resource_enabled(resource):
    return False


def requires_resource(resource):
    return unittest.skip(f"resource {resource} is off by default")


def bigmemtest(size, memuse, dry_run=True):
    """Runs the test with a small size, where it allows that."""
    if not dry_run:
        return unittest.skip("needs gigabytes of memory")
    return lambda method: lambda self: method(self, 5000)


def run_with_locale(category, *names):
    return unchanged


def run_with_tz(zone):
    return unittest.skip("changes the process's time zone")


def subTests(names, rows):
    names = names.replace(",", " ").split() if isinstance(names, str) else names

    def decorate(method):
        def run_rows(self, **outer):
            for row in rows:
                method(self, **outer, **dict(zip(names, row if len(names) > 1 else [row])))

        return run_rows

    return decorate


def findfile(name, subdir=""):
    return os.path.join(test.__path__[-1], subdir, name)


def get_attribute(owner, name):
    if not hasattr(owner, name):
        raise unittest.SkipTest(f"no attribute {name}")
    return getattr(owner, name)


@contextlib.contextmanager
def swap_attr(owner, name, value):
    old = getattr(owner, name, swap_attr)
    setattr(owner, name, value)
    try:
        yield None if old is swap_attr else old
    finally:
        delattr(owner, name) if old is swap_attr else setattr(owner, name, old)


@contextlib.contextmanager
def swap_item(mapping, key, value):
    old = mapping.get(key, swap_item)
    mapping[key] = value
    try:
        yield None if old is swap_item else old
    finally:
        mapping.pop(key, None) if old is swap_item else mapping.update({key: old})


@contextlib.contextmanager
def captured_output(stream):
    with swap_attr(sys, stream, io.StringIO()):
        yield getattr(sys, stream)


captured_stdout = functools.partial(captured_output, "stdout")
captured_stderr = functools.partial(captured_output, "stderr")


@contextlib.contextmanager
def setting(get, put, value):
    old = get()
    put(value)
    try:
        yield
    finally:
        put(old)


def adjust_int_max_str_digits(digits):
    return setting(sys.get_int_max_str_digits, sys.set_int_max_str_digits, digits)


def infinite_recursion(depth=100):
    return setting(sys.getrecursionlimit, sys.setrecursionlimit, depth)


@contextlib.contextmanager
def catch_unraisable_exception():
    caught = types.SimpleNamespace(unraisable=None)
    with swap_attr(sys, "unraisablehook", functools.partial(setattr, caught, "unraisable")):
        yield caught



def check_syntax_error(case, source, errtext="", *, lineno=None, offset=None):
    with case.assertRaisesRegex(SyntaxError, errtext) as raised:
        compile(source, "<test string>", "exec")
    for got, want in (raised.exception.lineno, lineno), (raised.exception.offset, offset):
        case.assertIsNotNone(got)
        case.assertIn(want, (None, got))


def check_disallow_instantiation(case, kind, *args, **kwargs):
    case.assertRaisesRegex(TypeError, f"cannot create '.*{kind.__name__}' instances", kind, *args, **kwargs)


def check__all__(case, module, name_of_module=None, extra=(), not_exported=()):
    homes = [name_of_module] if isinstance(name_of_module, str) else name_of_module or [module.__name__]
    public = {
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and not isinstance(value, types.ModuleType) and getattr(value, "__module__", homes[0]) in homes
    }
    case.assertCountEqual(module.__all__, public - set(not_exported) | set(extra))


class AlwaysEqual:
    def __eq__(self, other):
        return True


class NeverEqual:
    def __eq__(self, other):
        return False

    def __hash__(self):
        return 1


@functools.total_ordering
class Extreme:
    def __init__(self, is_least):
        self.is_least = is_least

    def __lt__(self, other):
        return self.is_least and self is not other


ALWAYS_EQ, NEVER_EQ, SMALLEST, LARGEST = AlwaysEqual(), NeverEqual(), Extreme(True), Extreme(False)
