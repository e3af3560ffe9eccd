"""Learn about live objects: their kinds, members, documentation, signatures and source."""

import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CO_OPTIMIZED, CO_NEWLOCALS, CO_VARARGS, CO_VARKEYWORDS, CO_NESTED, CO_GENERATOR, CO_NOFREE = 1, 2, 4, 8, 16, 32, 64
CO_COROUTINE, CO_ITERABLE_COROUTINE, CO_ASYNC_GENERATOR = 128, 256, 512
GEN_CREATED, GEN_RUNNING, GEN_SUSPENDED, GEN_CLOSED = "GEN_CREATED GEN_RUNNING GEN_SUSPENDED GEN_CLOSED".split()
CORO_CREATED, CORO_RUNNING, CORO_SUSPENDED, CORO_CLOSED = "CORO_CREATED CORO_RUNNING CORO_SUSPENDED CORO_CLOSED".split()
AGEN_CREATED, AGEN_RUNNING, AGEN_SUSPENDED, AGEN_CLOSED = "AGEN_CREATED AGEN_RUNNING AGEN_SUSPENDED AGEN_CLOSED".split()

_MISSING = object()


def _test(name: str, kind: type) -> Any:
    def test(object: Any) -> bool:
        return isinstance(object, kind)

    test.__name__ = test.__qualname__ = name
    return test


isclass, ismodule = _test("isclass", type), _test("ismodule", types.ModuleType)
isfunction, ismethod = _test("isfunction", types.FunctionType), _test("ismethod", types.MethodType)
isbuiltin, iscode = _test("isbuiltin", types.BuiltinFunctionType), _test("iscode", types.CodeType)
isframe, istraceback = _test("isframe", types.FrameType), _test("istraceback", types.TracebackType)
isgenerator, iscoroutine = _test("isgenerator", types.GeneratorType), _test("iscoroutine", types.CoroutineType)
isasyncgen = _test("isasyncgen", types.AsyncGeneratorType)
ismethodwrapper = _test("ismethodwrapper", types.MethodWrapperType)
ismemberdescriptor = _test("ismemberdescriptor", types.MemberDescriptorType)
isgetsetdescriptor = _test("isgetsetdescriptor", types.GetSetDescriptorType)


def ispackage(object: Any) -> bool:
    return ismodule(object) and hasattr(object, "__path__")


def isabstract(object: Any) -> bool:
    return isclass(object) and bool(getattr(object, "__abstractmethods__", None))


def isawaitable(object: Any) -> bool:
    return getattr(type(object), "__await__", None) is not None


def isdatadescriptor(object: Any) -> bool:
    return not isclass(object) and (hasattr(type(object), "__set__") or hasattr(type(object), "__delete__"))


def ismethoddescriptor(object: Any) -> bool:
    if isclass(object) or ismethod(object) or isfunction(object) or isbuiltin(object) or _is_partial(object):
        return False
    return hasattr(type(object), "__get__") and not isdatadescriptor(object)


def isroutine(object: Any) -> bool:
    tests = isfunction, ismethod, isbuiltin, ismethodwrapper, ismethoddescriptor, _is_tool
    return any(test(object) for test in tests)


def _is_tool(object: Any) -> bool:
    return type(object).__name__ == "async_function" and type(object).__module__ == "builtins"


def _is_partial(object: Any) -> bool:
    return "functools" in sys.modules and isinstance(object, sys.modules["functools"].partial)


def _underlying(function: Any) -> Any:
    while ismethod(function) or _is_partial(function):
        function = function.__func__ if ismethod(function) else function.func
    return function


def _has_flag(function: Any, flag: int) -> bool:
    function = _underlying(function)
    return isfunction(function) and bool(function.__code__.co_flags & flag)


def isgeneratorfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_GENERATOR)


def isasyncgenfunction(obj: Any) -> bool:
    return _has_flag(obj, CO_ASYNC_GENERATOR)


def iscoroutinefunction(obj: Any) -> bool:
    function = _underlying(obj)
    if _has_flag(function, CO_COROUTINE) or _is_tool(function):
        return True
    if isbuiltin(function):
        return "asyncio" in sys.modules and function is sys.modules["asyncio"].sleep
    return getattr(function, "_is_coroutine_marker", None) is _MISSING


def markcoroutinefunction(func: Any) -> Any:
    """Make iscoroutinefunction true of a function that returns an awaitable."""
    getattr(func, "__func__", func)._is_coroutine_marker = _MISSING
    return func


def _state(suspended: Any, prefix: str, label: str) -> str:
    running, waiting, frame = (getattr(suspended, prefix + name) for name in ("running", "suspended", "frame"))
    return label + ("RUNNING" if running else "SUSPENDED" if waiting else "CREATED" if frame else "CLOSED")


def getgeneratorstate(generator: Any) -> str:
    return _state(generator, "gi_", "GEN_")


def getcoroutinestate(coroutine: Any) -> str:
    return _state(coroutine, "cr_", "CORO_")


def getasyncgenstate(agen: Any) -> str:
    return _state(agen, "ag_", "AGEN_")


def getgeneratorlocals(generator: Any) -> Any:
    return getattr(generator.gi_frame, "f_locals", {})


def getcoroutinelocals(coroutine: Any) -> Any:
    return getattr(coroutine.cr_frame, "f_locals", {})


def getasyncgenlocals(agen: Any) -> Any:
    return getattr(agen.ag_frame, "f_locals", {})


def currentframe() -> Any:
    """Return the caller's frame."""
    return sys._getframe(1)


def getlineno(frame: Any) -> int:
    return frame.f_lineno


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmodulename(path: Any) -> str | None:
    name = str(path).rpartition("/")[2]
    return name.rpartition(".")[0] if name.endswith((".py", ".pyc", ".so")) else None


def _declared(cls: Any, name: str) -> Any:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _MISSING)


def getattr_static(obj: Any, attr: str, default: Any = _MISSING) -> Any:
    """Find an attribute without running a descriptor, __getattr__ or __getattribute__."""
    inherited = _declared(type(obj), attr)
    if isclass(obj):
        own = _declared(obj, attr)
    elif isdatadescriptor(inherited) or _declared(type(obj), "__dict__") is _MISSING:
        own = _MISSING
    else:
        own = object.__getattribute__(obj, "__dict__").get(attr, _MISSING)
    for found in own, inherited, default:
        if found is not _MISSING:
            return found
    raise AttributeError(attr)


def _members(object: Any, predicate: Any, get: Any) -> list[tuple[str, Any]]:
    members = []
    for name in sorted(set(dir(object))):
        value = get(object, name, _MISSING)
        if value is _MISSING and isclass(object):
            value = _declared(object, name)
        if value is not _MISSING and (predicate is None or predicate(value)):
            members.append((name, value))
    return members


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    """Return the (name, value) pairs of an object, or those whose value passes a test, by name."""
    return _members(object, predicate, getattr)


def getmembers_static(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    """Like getmembers, but without running descriptors."""

    def get(holder: Any, name: str, missing: Any) -> Any:
        found = getattr_static(holder, name, get)
        return missing if found is get else found

    return _members(object, predicate, get)


def unwrap(func: Any, *, stop: Any = None) -> Any:
    """Follow __wrapped__ to the end, or until stop returns true."""
    current = func
    for _ in range(sys.getrecursionlimit()):
        if isclass(current) or not hasattr(current, "__wrapped__") or stop and stop(current):
            return current
        current = current.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


def cleandoc(doc: str) -> str:
    """Remove the margin of a docstring, and the blank lines around it."""
    first, *rest = doc.expandtabs().split("\n")
    margin = min((len(line) - len(line.lstrip(" ")) for line in rest if line.strip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in rest)]).strip("\n")


def _overridden(object: Any) -> list[Any]:
    """Return the classes or methods from which a class, method or property may inherit documentation."""
    if isclass(object):
        return list(object.__mro__[:-1])
    function: Any = object.fget if isinstance(object, property) else object
    if ismethod(function):
        owner = function.__self__ if isclass(function.__self__) else type(function.__self__)
    elif isfunction(function):
        owner = sys.modules.get(function.__module__)
        for name in function.__qualname__.split(".")[:-1]:
            owner = getattr(owner, name, None)
    else:
        return []
    return [
        getattr(base, function.__name__) for base in getattr(owner, "__mro__", ()) if hasattr(base, function.__name__)
    ]


def getdoc(object: Any) -> str | None:
    """Return an object's documentation, inherited if need be, without its margin."""
    for holder in object, *_overridden(object):
        if isinstance(doc := getattr(holder, "__doc__", None), str):
            return cleandoc(doc)
    return None
