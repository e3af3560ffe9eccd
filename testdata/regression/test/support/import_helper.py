import importlib
import unittest

import unavailable


def import_module(name, **options):
    try:
        return unavailable.stand_in(name) or importlib.import_module(name)
    except unavailable.NoCHelper:
        raise
    except ImportError as error:
        raise unittest.SkipTest(str(error)) from None


def import_fresh_module(name, fresh=(), blocked=(), **options):
    """CPython tests the C and the Python version of a module. We have one, and it takes both sets of tests."""
    return importlib.import_module(name)
