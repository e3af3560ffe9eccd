"""Runs the test methods of one of CPython's test files, the same way on CPython and on our interpreter.

Each verdict is a line of JSON after MARK, so that it can be told from what the tests print.
"""

import builtins
import importlib.util
import json
import random
import sys
import traceback
import types
import warnings

# The sandbox would prefer its own unittest and doctest to the stand-ins.
for name, file in ("unittest", "__init__.py"), ("unittest.mock", "mock.py"), ("doctest", "../doctest.py"):
    spec = importlib.util.spec_from_file_location(name, __file__.replace("runner.py", "unittest/" + file))
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])

import unavailable
import unittest

unittest.mock = sys.modules["unittest.mock"]

MARK = "\n@verdict "
plain_import = builtins.__import__
cases = {}


def import_for_tests(name, globals=None, locals=None, fromlist=(), level=0):
    # Only the tests get stand-ins: the library under test keeps the real modules.
    if not globals or not str(globals.get("__name__")).startswith("test."):
        return plain_import(name, globals, locals, fromlist, level)
    module = unavailable.stand_in(name) or plain_import(name, globals, locals, fromlist, level)
    if any(private.startswith("_") and not hasattr(module, private) for private in fromlist or ()):
        # The file loads, and the tests that use the missing private name fail.
        return types.SimpleNamespace(**{each: getattr(module, each, None) for each in fromlist})
    return module


# Warnings pass over frames with this file name when they look for the line to blame.
import_for_tests.__code__ = import_for_tests.__code__.replace(co_filename="<importlib._bootstrap>")


def load(name):
    builtins.__import__ = import_for_tests
    warnings.simplefilter("ignore")
    module = importlib.import_module("test." + name)
    suite = unittest.TestSuite()
    for class_name, value in list(vars(module).items()):
        if isinstance(value, type) and issubclass(value, unittest.TestCase):
            for method in dir(value):
                if method.startswith("test") and callable(getattr(value, method)):
                    cases[f"{class_name}.{method}"] = value(method)
    if hasattr(module, "load_tests"):
        module.load_tests(None, suite, None)
    for case in suite:
        if hasattr(case, "docstring_name"):
            cases["doctest." + case.docstring_name] = case


def run(name):
    verdict, detail = "passed", ""
    random.seed(name)
    try:
        cases[name].execute()
    except unittest.SkipTest as skip:
        verdict, detail = getattr(skip, "category", "skips itself"), str(skip)
    except BaseException as error:
        verdict, detail = "failed", describe(error)
    sys.__stdout__.write(MARK + json.dumps({"Name": name, "Verdict": verdict, "Detail": detail}) + "\n")


def describe(error):
    places = [
        f"{frame.f_code.co_filename.rpartition('/')[2]}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") not in (__name__, "unittest")
    ]
    return f"{' '.join(places[-4:])} {type(error).__name__}: {str(error)[:1500]}"


if __name__ == "__main__":
    load(sys.argv[1])
    for case_name in list(cases):
        run(case_name)
