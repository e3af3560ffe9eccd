"""Prints, as JSON, the names of each of MODULES, which the test defines, and of the classes in them."""

import importlib
import json
import types
import warnings

warnings.simplefilter("ignore")


async def coroutine(): pass
async def async_generator(): yield


# Values of the built-in types that no module names.
UNNAMED = [
    *({}.keys(), {}.values(), {}.items()),
    *map(iter, ([], (), "", "é", b"", bytearray(), set(), range(0), {}, {}.values(), {}.items(), memoryview(b""))),
    *map(reversed, ([], {}, {}.values(), {}.items())),
    *(iter(int, 0), coroutine().__await__(), async_generator().asend(None), async_generator().aclose()),
]

# The special methods that give a library class an operator or a statement. Its other underscored names are private.
PROTOCOLS = {*dir(int), *dir(list), *dir(set)} - {"__new__", "__getnewargs__"}
PROTOCOLS |= {"__call__", "__next__", "__enter__", "__exit__", "__await__", "__aiter__", "__anext__", "__aenter__"}


def is_incidental(module, value):
    if isinstance(value, types.ModuleType):
        return True
    home = getattr(value, "__module__", None) if callable(value) else None
    return home not in (None, module.__name__) and home[0] != "_" and module.__name__ != "builtins"


def describe_module(module):
    names = getattr(module, "__all__", dir(module))
    names = [name for name in names if name[0] != "_" and f"{module.__name__}.{name}" not in MODULES]
    public = [name for name in names if hasattr(module, "__all__") or not is_incidental(module, getattr(module, name))]
    return {
        "has": sorted({*dir(module), *names}),
        "public": public,
        "starred": [name for name in names if not isinstance(getattr(module, name, module), types.ModuleType)],
        "classes": {name: describe_class(cls) for name in names if isinstance(cls := getattr(module, name, 0), type)},
    }


def describe_class(cls):
    builtin = cls.__module__ == "builtins"
    has = set(dir(cls))
    if not builtin:
        # A field of a C type is an instance attribute in a class written in Python.
        for base in cls.__mro__:
            has.update(vars(base).get("__static_attributes__", ()))
    return {
        "has": sorted(has),
        "public": [name for name in dir(cls) if builtin or name[0] != "_" or name in PROTOCOLS],
        "builtin": builtin,
        "lineage": [id(base) for base in cls.__mro__],
    }


surface = {name: describe_module(importlib.import_module(name)) for name in MODULES}
surface["builtins"]["classes"] |= {type(value).__name__: describe_class(type(value)) for value in UNNAMED}
surface["builtins"]["public"] += [type(value).__name__ for value in UNNAMED]
surface["builtins"]["has"] += [type(value).__name__ for value in UNNAMED]
print(json.dumps(surface))
