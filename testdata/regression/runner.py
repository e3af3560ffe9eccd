"""Runs the tests of one of CPython's test files, the same way on CPython and on our interpreter.

Each uses its own unittest, doctest and pickle. A verdict is a line of JSON after MARK, so that it can be told from
what the tests print.
"""

import builtins
import importlib
import importlib.util
import inspect
import json
import random
import sys
import threading
import types
import unittest
import warnings

MARK = "\n@verdict "
DETAIL, C_HELPERS, PROCESSES = "implementation detail", "needs C helpers", "needs processes"
C_MODULES = "_testcapi", "_testinternalcapi", "_testlimitedcapi", "_testbuffer", "ctypes"
# CPython's second version of a module, in Python. We have one, and it takes both sets of tests.
PYTHON_VERSIONS = {"_py_abc": "abc", "_pyio": "io"}
# Where one of these is missing, the files that import it load, and the tests that use it fail.
SELDOM_USED = "_colorize _imp _opcode _pylong _string _strptime dis faulthandler py_compile pydoc".split()

plain_import = builtins.__import__
cases = {}


class AbsentHelpers:
    """Stands for a C module that a whole file would be skipped without. Calling anything in it skips one test."""

    def __getattr__(self, name):
        return unittest.skip(C_HELPERS)(lambda: None)


def import_for_tests(name, globals=None, locals=None, fromlist=(), level=0):
    """Lets a file load that imports a private name which is missing. The tests that use the name fail."""
    if not globals or not str(globals.get("__name__")).startswith("test."):
        return plain_import(name, globals, locals, fromlist, level)
    if name in C_MODULES and "has_inline_values" in (fromlist or ()):
        return AbsentHelpers()
    module = plain_import(PYTHON_VERSIONS.get(name, name), globals, locals, fromlist, level)
    if any(private.startswith("_") and not hasattr(module, private) for private in fromlist or ()):
        return types.SimpleNamespace(**{each: getattr(module, each, None) for each in fromlist})
    return module


# Warnings pass over frames with this file name when they look for the line to blame.
import_for_tests.__code__ = import_for_tests.__code__.replace(co_filename="<importlib._bootstrap>")


def prepare_support():
    """Has test.support answer as it would on another implementation, with no C helpers and no processes."""
    for name in SELDOM_USED:
        if name not in sys.modules and not importlib.util.find_spec(name):
            sys.modules[name] = types.ModuleType(name)
    sys.modules.update(dict.fromkeys(C_MODULES))
    if not hasattr(sys, "_jit"):
        sys._jit = types.SimpleNamespace(is_enabled=bool)
        vars(sys.modules["_opcode"]).update(ENABLE_SPECIALIZATION=False, ENABLE_SPECIALIZATION_FT=False)
        inspect._sentinel, threading._dangling = object(), ()
    from test import support
    from test.support import import_helper

    support.check_impl_detail = lambda **implementations: bool(implementations) and not any(implementations.values())
    support.has_subprocess_support = support.has_fork_support = False
    support.skip_if_unlimited_stack_size = lambda test: test
    support._has_huge_c_stack = lambda depth: depth >= 500_000  # deeper ones crash some releases of CPython
    support.use_resources, support.verbose = {}, 0
    import_or_skip = import_helper.import_module
    import_helper.import_module = lambda name, **options: AbsentHelpers() if name in C_MODULES and not cases else import_or_skip(name, **options)
    import_helper.import_fresh_module = lambda name, *args, **kwargs: importlib.import_module(name)


def each_case(suite):
    for test in suite:
        yield from each_case(test) if isinstance(test, unittest.TestSuite) else [test]


def load(name):
    builtins.__import__ = import_for_tests
    warnings.simplefilter("ignore")
    prepare_support()
    # A package's own load_tests searches its folder, and finds this.
    name = "test.test_string.test_string" if name == "test_string" else "test." + name
    module = importlib.import_module(name)
    suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    for case in each_case(suite):
        cases[case.id().removeprefix(name + ".").removeprefix("test.")] = case


def why_left_out(text):
    if DETAIL in text:
        return DETAIL
    if C_HELPERS in text or any(name in text for name in C_MODULES):
        return C_HELPERS
    return PROCESSES if "subprocess" in text or "fork" in text else None


def run(name):
    verdict, detail, result = "passed", "", unittest.TestResult()
    random.seed(name)
    unittest.TestSuite([cases[name]]).run(result)
    if faults := result.errors + result.failures:
        detail = faults[0][1][-1500:]
        last_line = detail.rstrip().rpartition("\n")[2]
        verdict = last_line.startswith("ModuleNotFoundError") and why_left_out(last_line) or "failed"
    elif whole := [reason for case, reason in result.skipped if case is cases[name] or not result.testsRun]:
        verdict, detail = why_left_out(whole[0]) or "skips itself", whole[0]
    elif not result.wasSuccessful():
        verdict = "failed"
    sys.__stdout__.write(MARK + json.dumps({"Name": name, "Verdict": verdict, "Detail": detail}) + "\n")


if __name__ == "__main__":
    load(sys.argv[1])
    for case_name in list(cases):
        run(case_name)
