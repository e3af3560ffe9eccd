"""Joins the stand-in for test.support to CPython's test files, which are in a folder test elsewhere on sys.path."""

import os
import sys

__path__ += [folder + "/test" for folder in sys.path if os.path.exists(folder + "/test/test_dict.py")]

# test_int and test_float take tables from test_grammar, which imports these. Debian ships them elsewhere.
for name in "ann_module", "ann_module2", "ann_module3":
    globals()[name] = sys.modules["test." + name] = type(sys)("test." + name)
ann_module.dec = lambda function: function
