"""Stand-ins for what the sandbox does not offer as CPython does. They can be imported, and using one leaves the test out."""

import importlib.util
import types
import unittest


class LeftOut(unittest.SkipTest):
    def __init__(self, category):
        super().__init__(category)
        self.category = category


class NoCHelper(LeftOut, ImportError):
    """Also an ImportError, for the files that can do without the helper."""


def needs(what):
    """Returns a function that leaves out the test that calls it."""

    def leave_out(*args, **kwargs):
        raise LeftOut("needs " + what)

    return leave_out


def module(name, what, functions, classes="", **values):
    result = types.ModuleType(name)
    vars(result).update(dict.fromkeys(functions.split(), needs(what)), **values)
    for class_name in classes.split():
        setattr(result, class_name, type(class_name, (), {"__init__": needs(what)}))
    return result


MODULES = {
    stand_in.__name__: stand_in
    for stand_in in [
        module("pickle", "pickle", "dump dumps load loads _dumps _loads", "Pickler Unpickler _Pickler _Unpickler",
               HIGHEST_PROTOCOL=5, DEFAULT_PROTOCOL=5, PicklingError=type("PicklingError", (Exception,), {})),
        module("gc", "gc", "collect enable disable isenabled is_tracked get_objects get_referents get_referrers "
               "get_threshold set_threshold", garbage=[]),
        module("weakref", "weakref", "proxy finalize getweakrefcount",
               "ref ReferenceType WeakSet WeakKeyDictionary WeakValueDictionary"),
        module("threading", "threads", "Barrier Event Lock RLock", "Thread"),
        module("subprocess", "processes", "run check_output", "Popen"),
        module("multiprocessing", "processes", "Process"),
    ]
}


PYTHON_VERSIONS = {"_py_abc": "abc", "_pyio": "io"}
# Where one of these is missing, the file loads and the tests that use the module fail.
SELDOM_USED = {"marshal", "platform", "pydoc", "encodings", "_strptime", "_string", "dis", "ast", "inspect"}


def stand_in(name):
    if name in ("_testcapi", "_testinternalcapi", "_testbuffer", "ctypes"):
        raise NoCHelper("needs C helpers")
    if name in PYTHON_VERSIONS:
        return importlib.import_module(PYTHON_VERSIONS[name])
    if name in SELDOM_USED and not importlib.util.find_spec(name):
        return types.ModuleType(name)
    return MODULES.get(name)
