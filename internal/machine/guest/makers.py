"""Makes the values of a checkpoint, other than classes and instances. A maker that needs nodes is a generator."""

from __future__ import annotations

import builtins
import collections
import functools
import importlib
import io
import marshal
import operator
import os
import re
import sys
import types
from collections.abc import Callable
from typing import Any

from _sandboa_graph import UNNAMED_TYPES, Absent, Node, Unloadable, codes_within, kind_of
from _sandboa_restore import Loader, Steps, is_installed, is_private
from _sandboa_worker import load

MAKERS: dict[str, Callable[[Loader, Node], Any]] = {}
PLAIN_KEYS = {str, int, float, bytes, bool, type(None)}
# The interpreter's names for the types that CPython has under no such name.
TYPES = {f"{t.__module__}.{t.__name__}": t for t in UNNAMED_TYPES}
SHARED_PRIVATE_NAMES = {"_ProtocolMeta": "typing", "_TypedDictMeta": "typing"}
MODULES = {"_io": "io", "_csv": "csv", "posix": "os", "_asyncio": "asyncio", "_contextvars": "contextvars"}


def makes(*kinds: str) -> Callable[[Any], Any]:
    def register(maker: Any) -> Any:
        MAKERS.update(dict.fromkeys(kinds, maker))
        return maker

    return register


def by_call(kind: str, function: Callable[..., Any]) -> None:
    """Register a maker that needs only its arguments and its own state."""

    def maker(loader: Loader, node: Node) -> Steps:
        return function(*(yield from loader.each(node.args + node.state[2:])))

    MAKERS[kind] = maker


def imported(module: str, path: str = "") -> Any:
    try:
        found = importlib.import_module(MODULES.get(module, module) if path else module)
        return functools.reduce(getattr, filter(None, path.split(".")), found)
    except AttributeError:
        if module in MODULES and hasattr(sys.modules.get(module), path):
            return getattr(sys.modules[module], path)
        raise Unloadable(f"this Python has no {module}.{path}") from None


def find_in_library(homes: str, path: list[Any]) -> Any:
    """Follow a path through the interpreter's library, as far as it goes by public names."""
    if len(path) < 3:
        return sys.modules if not path else imported(path[0]) if len(path) == 1 else vars(imported(path[0]))
    for module, _, name in (home.partition(":") for home in homes.split()):
        if name in SHARED_PRIVATE_NAMES and len(path) == 3:
            return imported(SHARED_PRIVATE_NAMES[name], name)
        if not is_private(module, name) and set(path[3::2]) <= {0} and len(path) % 2:
            try:
                return imported(module, ".".join([name, *path[4::2]]))
            except (ImportError, Unloadable):
                pass
    raise Unloadable(
        f"this Python has no {homes.partition(' ')[0].replace(':', '.') or path[0]} like the interpreter's"
    )


def set_attributes(loader: Loader, node: Node, value: Any) -> Steps:
    node.value, attributes = value, node.attributes()
    for name, item in zip(attributes, (yield from loader.each(list(attributes.values())))):
        setattr(value, name, item)


@makes("t")
def make_tuple(loader: Loader, node: Node) -> Steps:
    return tuple((yield from loader.each(node.args)))


@makes("l")
def make_list(loader: Loader, node: Node) -> Steps:
    node.value = value = []
    value += yield from loader.each(node.state)


@makes("k")
def make_record(loader: Loader, node: Node) -> Steps:
    value: dict[str, Any] = {}
    node.value = value
    value.update(zip(node.args[0].args, (yield from loader.each(node.state))))


def fill_table(loader: Loader, table: Any, keys: list[Any], entries: Any) -> None:
    """A key in a cycle may not be whole yet, so such a table is filled again at the end."""
    if PLAIN_KEYS.issuperset(map(type, keys)):
        table.update(entries)
        return
    loader.late.append(lambda: (table.clear(), table.update(entries)))
    try:
        table.update(entries)
    except Exception:
        pass


def fill_dict(loader: Loader, node: Node, table: Any) -> Steps:
    if node.kind == "k":
        keys, values = node.args[0].args, (yield from loader.each(node.state))
    else:
        keys, values = (yield from loader.each(node.state[::3])), (yield from loader.each(node.state[1::3]))
    plain = collections.OrderedDict if isinstance(table, collections.OrderedDict) else dict
    methods = types.SimpleNamespace(clear=functools.partial(plain.clear, table))  # a subclass's own must not run
    methods.update = lambda entries: [plain.__setitem__(table, *entry) for entry in entries]
    fill_table(loader, methods, keys, list(zip(keys, values)))


@makes("d")
def make_dict(loader: Loader, node: Node) -> Steps:
    node.value = {}
    yield from fill_dict(loader, node, node.value)


@makes("set")
def make_set(loader: Loader, node: Node) -> Steps:
    value: set[Any] = set()
    node.value = value
    keys = yield from loader.each(node.state[5::3])
    fill_table(loader, value, keys, keys)


@makes("frozenset")
def make_frozenset(loader: Loader, node: Node) -> Steps:
    value = frozenset((yield from loader.each(node.state[5::3])))

    def check() -> None:
        if not all(key in value for key in value):
            raise Unloadable("it holds a frozenset whose elements lead back to it")

    loader.late.append(check)
    return value


@makes("ordered_dict")
def make_ordered_dict(loader: Loader, node: Node) -> Steps:
    value = collections.OrderedDict.__new__((yield node.args[0]))
    yield from set_attributes(loader, node, value)
    yield from fill_dict(loader, node.state[2], value)


def fill_defaultdict(loader: Loader, node: Node, value: Any) -> Steps:
    value.default_factory = yield node.state[3]
    yield from fill_dict(loader, node.state[2], value)


@makes("defaultdict")
def make_defaultdict(loader: Loader, node: Node) -> Steps:
    node.value = collections.defaultdict()
    yield from fill_defaultdict(loader, node, node.value)


def fill_deque(loader: Loader, node: Node, value: Any) -> Steps:
    limit, *items = yield from loader.each(node.state[2:])
    collections.deque.__init__(value, items, None if limit < 0 else limit)


@makes("deque")
def make_deque(loader: Loader, node: Node) -> Steps:
    node.value = collections.deque()
    yield from fill_deque(loader, node, node.value)


@makes("library")
def make_from_library(loader: Loader, node: Node) -> Any:
    return find_in_library(node.args[0], node.args[1:])


@makes("type")
def make_type(loader: Loader, node: Node) -> Any:
    module, name = node.args[:2]
    return TYPES.get(f"{module}.{name}") or imported(module, name)


MAKERS["globals"] = lambda loader, node: loader.globals
MAKERS["main"] = lambda loader, node: loader.worker.module


@makes("module")
def make_module(loader: Loader, node: Node) -> Steps:
    """Import an installed package. A script's own module is not run again, but gets the state that it had."""
    members = node.args[0].members()
    if is_installed(members):
        return imported(members["__name__"])
    node.value = module = types.ModuleType(str(members.get("__name__")))
    node.args[0].value, loader.worker.made_modules[id(module)] = vars(module), module
    for name, item in members.items():
        if name == "__file__":
            module.__file__ = loader.place(item)
        elif name == "__path__":
            module.__path__ = [loader.place(place) for place in item.state]
        elif name not in ("__builtins__", "__spec__", "__loader__"):
            vars(module)[name] = yield item


@makes("code")
def make_code(loader: Loader, node: Node) -> Any:
    source, qualified, line, column, *own = node.args
    if own and own[0] == sys.implementation.cache_tag:
        code = marshal.loads(own[1])
    elif source is None:
        raise Unloadable(f"the source of {qualified} is not known, and it was compiled by {own[0]}")
    else:
        code = loader.source(source).find(qualified.rpartition(".")[2], line, column)
    if source is not None:
        filename, data = source.args[:2]
        loader.worker.sources.update(dict.fromkeys(codes_within(code), (filename, data.decode("utf-8", "replace"))))
        loader.last.append(lambda: loader.source(source).show_in_tracebacks())
    return code


def decorated_again(loader: Loader, node: Node) -> Steps:
    """Have CPython's own decorator make what the interpreter's did."""
    decorator, attributes = node.args[0].args[1].partition(".")[0], node.attributes()
    if decorator in ("contextmanager", "asynccontextmanager"):
        return imported("contextlib", decorator)((yield attributes["__wrapped__"]))
    if decorator != "singledispatch" or "registry" not in attributes:
        raise Unloadable(f"it holds a function that the interpreter's {decorator} made")
    node.value = dispatcher = functools.singledispatch((yield attributes["__wrapped__"]))
    entries = attributes["registry"].args[0].state
    for cls, function in zip(entries[::3], entries[1::3]):
        dispatcher.register((yield cls), (yield function))


@makes("function")
def make_function(loader: Loader, node: Node) -> Steps:
    code_node, scope_node, *closure = node.args
    source, qualified, line = code_node.args[:3]
    if kind_of(source) == "library_source":
        return (yield from decorated_again(loader, node))
    members = scope_node.members()
    if is_installed(members):
        scope = vars(imported(members["__name__"]))
        if (found := scope.get(qualified)) is not None and getattr(found, "__qualname__", "") == qualified:
            return found
    else:
        scope = yield loader.module_nodes.get(scope_node, scope_node)
        scope = vars(scope) if isinstance(scope, types.ModuleType) else scope
    scope.setdefault("__builtins__", builtins)
    code, cell_nodes = (yield code_node), dict(zip(closure[::2], closure[1::2]))
    cells = yield from loader.each([cell_nodes.get(name) or types.CellType() for name in code.co_freevars])
    node.value = function = types.FunctionType(code, scope, None, None, tuple(cells))
    function.__qualname__ = qualified
    names = "__defaults__ __kwdefaults__ __name__ __qualname__ __doc__ __module__".split()
    for name, value in zip(names, (yield from loader.each(node.state[2:8]))):
        if value is not Absent:
            setattr(function, name, value)
    yield from set_attributes(loader, node, function)

    def annotate() -> None:
        if node.state[10] is not Absent:
            function.__annotations__ = loader.build(node.state[10])
        elif hasattr(function, "__wrapped__"):
            function.__annotations__ = function.__wrapped__.__annotations__
        elif node.state[9] is not Absent:
            function.__annotations__ = loader.source(source).annotations(code.co_name, line, scope) or {}

    loader.last.append(annotate)


@makes("cell")
def make_cell(loader: Loader, node: Node) -> Steps:
    node.value = cell = types.CellType()
    if (value := (yield node.state[2])) is not Absent:
        cell.cell_contents = value


@makes("method")
def make_method(loader: Loader, node: Node) -> Steps:
    function, owner = yield from loader.each(node.args)
    if isinstance(function, types.ClassMethodDescriptorType):
        return function.__get__(None, owner)
    is_native = isinstance(function, (types.MethodDescriptorType, types.WrapperDescriptorType))
    return function.__get__(owner) if is_native else types.MethodType(function, owner)


@makes("type_member")
def make_type_member(loader: Loader, node: Node) -> Steps:
    owner, name = yield from loader.each(node.args)
    member = next((vars(base)[name] for base in owner.__mro__ if name in vars(base)), None) or getattr(owner, name)
    return member.__func__ if isinstance(member, (classmethod, staticmethod)) else member


@makes("lru_cache")
def make_cache(loader: Loader, node: Node) -> Steps:
    function, size, typed = yield from loader.each(node.args)
    return functools.lru_cache(size, typed)(function)


@makes("partial")
def make_partial(loader: Loader, node: Node) -> Steps:
    value = functools.partial.__new__((yield node.args[0]), len)
    node.value = value
    function, args, keywords = yield from loader.each(node.state[2:])
    loader.late.append(lambda: value.__setstate__((function, args, keywords, vars(value))))
    yield from set_attributes(loader, node, value)


@makes("call", "reduced")
def make_by_reduction(loader: Loader, node: Node) -> Steps:
    function, *args = yield from loader.each(node.args)
    node.value = value = function(*args)
    state, items, pairs, set_state = yield from loader.each([*node.state[2:], None, None, None, None][:4])
    for item in items or ():
        value.append(item)
    for key, item in pairs or ():
        value[key] = item
    if state is None:
        return
    if set_state is not None:
        set_state(value, state)
    elif hasattr(value, "__setstate__"):
        value.__setstate__(state)
    else:
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        loader.late.append(lambda: attributes and vars(value).update(attributes))  # the dict may be in a cycle
        loader.late[-1]()
        for name, item in (slots or {}).items():
            setattr(value, name, item)


@makes("exception")
def make_exception(loader: Loader, node: Node) -> Steps:
    cls, args = yield from loader.each([node.args[0], node.state[2]])
    native = next(base for base in cls.__mro__ if base.__module__ == "builtins" and "__new__" in vars(base))
    node.value = error = native.__new__(cls, *args)
    cause, context, suppress, *fields = yield from loader.each(node.state[4:])
    members = {"args": args, "__cause__": cause, "__context__": context, "__suppress_context__": suppress}
    for name, value in [*members.items(), *zip(fields[::2], fields[1::2])]:
        try:
            if hasattr(error, name) and (value is not None or name in members):
                BaseException.__setattr__(error, name, value)
        except (AttributeError, TypeError):  # __new__ has set those that cannot change
            pass
    attributes = node.attributes()
    for name, value in zip(attributes, (yield from loader.each(list(attributes.values())))):
        BaseException.__setattr__(error, name, value)


@makes("random")
def make_random(loader: Loader, node: Node) -> Steps:
    cls, state = yield from loader.each([node.args[0], node.state[2]])
    random = imported("random")
    value = random.Random.__new__(cls)
    random.Random.__init__(value)
    if state is not None:
        random.Random.setstate(value, state)
    yield from set_attributes(loader, node, value)


@makes("closed_file")
def make_closed_file(loader: Loader, node: Node) -> Any:
    layers = [node]
    while len(layers) < 3 and kind_of(layers[-1].state[2]) == "closed_file":
        layers.append(layers[-1].state[2])
    access = layers[-1].state[2] if isinstance(layers[-1].state[2], int) else 0
    mode = node.attributes().get("mode", ("rb", "wb", "r+b")[min(access & 3, 2)])
    encoding = node.state[3] if isinstance(node.state[3:4] and node.state[3], str) else None
    with open(os.devnull, mode.replace("x", "w") if encoding else mode, encoding=encoding) as file:
        raw: Any = getattr(getattr(file, "buffer", file), "raw", file)
        raw.name = layers[-1].attributes().get("name", "")
    return file


@makes("string_io", "bytes_io")
def make_stream(loader: Loader, node: Node) -> Steps:
    cls, *state = yield from loader.each(node.args + node.state[2:])
    native: Any = io.StringIO if node.kind == "string_io" else io.BytesIO
    value = native.__new__(cls)
    native.__init__(value)
    if state:
        native.__setstate__(value, (*state[: 3 if native is io.StringIO else 2], None))
    else:
        native.close(value)
    yield from set_attributes(loader, node, value)


@makes("element")
def make_element(loader: Loader, node: Node) -> Steps:
    node.value = element = imported("xml.etree.ElementTree", "Element")(None)
    element.tag, element.text, element.tail, attributes, *children = yield from loader.each(node.state[2:])
    element.attrib = {} if attributes is None else attributes
    element.extend(children)


@makes("tool")
def make_tool(loader: Loader, node: Node) -> Any:
    name, signature, doc = node.args
    declaration = {"Params": [], "ExtraKeywords": False, "Schema": "", "HasBytes": False}
    return load("tools").Tool(loader.worker, {**declaration, "Name": name, "Signature": signature, "Doc": doc})


@makes("future")
def make_future(loader: Loader, node: Node) -> Steps:
    node.value = future = loader.worker.event_loop().create_future()
    cancelled, result, error = yield from loader.each(node.state[2:])
    if cancelled:
        future.cancel()
    elif error is None:
        future.set_result(result)
    else:
        future.set_exception(error)
        future.exception()  # or it would be reported again


@makes("ended")
def make_ended(loader: Loader, node: Node) -> Steps:
    async def coroutine() -> None: ...

    if node.args[0] not in ("generator", "coroutine"):
        raise Unloadable(f"it holds an {node.args[0]}")
    value: Any = coroutine() if node.args[0] == "coroutine" else (item for item in "")
    value.close()
    value.__name__, value.__qualname__ = yield from loader.each(node.args[1:])
    return value


def match_again(pattern: re.Pattern[Any], text: Any, last: int, start: int, end: int, *edges: int) -> Any:
    for found in (
        pattern.search(text, start, end),
        pattern.match(text, edges[0], end),
        pattern.fullmatch(text, *edges[:2]),
    ):
        if found and sum(found.regs, ()) == edges:
            return found
    raise Unloadable("it holds a match that its pattern does not find again")


def subscript(origin: Any, args: tuple[Any, ...], unpacked: bool) -> Any:
    return next(iter(types.GenericAlias(origin, args))) if unpacked else types.GenericAlias(origin, args)


def make_union(args: tuple[Any, ...]) -> Any:
    return functools.reduce(operator.or_, args) if sys.version_info >= (3, 10) else imported("typing", "Union")[args]


def make_context(cls: Any, *settings: Any) -> Any:
    return cls(*settings[:-2], list(settings[-2]), list(settings[-1]))


def make_dialect(*pairs: Any) -> Any:
    return imported("csv").reader((), **dict(zip(pairs[::2], pairs[1::2]))).dialect


def make_variable(name: str, *default: Any) -> Any:
    return imported("contextvars", "ContextVar")(name, **dict(zip(["default"], default)))


def make_property(getter: Any, setter: Any, deleter: Any, doc: Any, *_: Any) -> property:
    return property(*(None if part is Absent else part for part in (getter, setter, deleter, doc)))


by_call("imported", imported)
by_call("module_member", imported)
by_call("namespace", vars)
by_call("complex", complex)
by_call("classmethod", classmethod)
by_call("staticmethod", staticmethod)
by_call("property", make_property)
by_call("mappingproxy", types.MappingProxyType)
by_call("view", lambda table, method: getattr(table, method)())
by_call("alias", subscript)
by_call("union", make_union)
by_call("pattern", re.compile)
by_call("match", match_again)
by_call("count", lambda current, step: imported("itertools", "count")(current, step))
by_call("struct", lambda layout: imported("struct", "Struct")(layout))
by_call("cmp_to_key", functools.cmp_to_key)
by_call("decimal_context", make_context)
by_call("csv_dialect", make_dialect)
by_call("context_variable", make_variable)
