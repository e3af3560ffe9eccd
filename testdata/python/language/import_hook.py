import builtins

plain = builtins.__import__
def spy(name, globals=None, locals=None, fromlist=(), level=0):
    if globals and globals.get("__name__") == "__main__":
        print(name, fromlist, level, locals is globals)
    return plain(name, globals, locals, fromlist, level)

builtins.__import__ = spy
def imports():
    import math
    import collections.abc as abc
    from os.path import join, split
    print(math.pi, abc.__name__, join("a", "b"))
imports()
import json.decoder
builtins.__import__ = plain
try:
    exec("import os", {"__builtins__": {}})
except ImportError as e:
    print(e)

def named(): yield
named.__code__ = code = named.__code__.replace(co_name="other", co_filename="elsewhere")
print(code.co_name, code.co_qualname, code.co_filename, list(named()))
