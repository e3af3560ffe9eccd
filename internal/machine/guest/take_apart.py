"""Takes a machine's objects apart for a checkpoint: a script's by their attributes, a library's as pickle does."""

from __future__ import annotations

import abc
import ast
import collections
import copyreg
import enum
import functools
import gc
import io
import itertools
import marshal
import re
import sys
import types
from typing import Any, NamedTuple

from _sandboa_graph import UNNAMED_TYPES, Absent
from _sandboa_worker import Worker

WRAPPED = (int, float, complex, str, bytes, tuple, frozenset, list, set, dict)
VIEWS: dict[type, str] = {type({}.keys()): "keys", type({}.values()): "values", type({}.items()): "items"}
EXCEPTION_FIELDS = "errno strerror filename filename2 value code name path msg lineno offset text".split()
UNICODE_FIELDS = "encoding object start end reason".split()
STANDARD_METACLASSES = {"builtins", "abc", "enum", "typing", "__main__"}
CACHED = type(functools.lru_cache(len))
# What Python gives a class by itself, or makes again from the rest.
AUTOMATIC = {
    "_abc_impl",
    "__annotate__",
    "__annotate_func__",
    "__annotations_cache__",
    "__slotnames__",
    "__type_params__",
}


class Unsavable(Exception):
    """Says what an object is that cannot be saved."""


class Apart(NamedTuple):
    """A node to be written. Its tag is bytes, or else the name of an object's recipe."""

    tag: Any
    args: list[Any]
    state: list[Any] = []


def made(recipe: str, *args: Any, state: Any = (), attributes: Any = None, slots: Any = None) -> Apart:
    return Apart(recipe, list(args), [attributes, slots, *state])


def name_of(value: Any, path: str | None = None) -> Apart | None:
    """Return a node that imports a value, if that gives this very object."""
    module, path = getattr(value, "__module__", None), path or getattr(value, "__qualname__", None)
    homes = [module] if isinstance(module, str) else list(sys.modules)
    for home in homes if isinstance(path, str) else ():
        found = sys.modules.get(home) if home != "__main__" else None
        for name in str(path).split("."):
            found = getattr(found, name, None)
        if found is value:
            return made("imported", home, path)
    return made("type", "builtins", value.__name__, 0) if type(value) is type and value in UNNAMED_TYPES else None


def annotations_of(owner: Any) -> dict[str, Any]:
    """Return annotations that can be saved: any other becomes its text."""
    try:
        if sys.version_info >= (3, 14) or not isinstance(owner, type):
            given = dict(owner.__annotations__)
        else:
            given = vars(owner).get("__annotations__", {})
    except Exception:
        library = __import__("annotationlib")
        given = library.get_annotations(owner, format=library.Format.STRING)
    return {name: savable_annotation(value) for name, value in given.items()}


def savable_annotation(value: Any) -> Any:
    is_plain = isinstance(value, type) or type(value).__module__ in ("builtins", "typing", "types", "dataclasses")
    return value if is_plain else repr(value)


def is_generated(member: Any) -> bool:
    """Report whether a library put a member in a script's class."""
    member = getattr(member, "__func__", member)
    if isinstance(member, types.FunctionType):
        scope = getattr(member, "__wrapped__", member)
        code = getattr(scope, "__code__", member.__code__)
        home = str(getattr(scope, "__globals__", {}).get("__name__"))
        return code.co_filename == "<string>" or home in ("dataclasses", "collections", "enum", "typing")
    return type(member).__name__ in (
        "_tuplegetter",
        "builtin_function_or_method",
        "wrapper_descriptor",
        "method_descriptor",
    )


class Describer:
    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        modules = [m for m in list(sys.modules.values()) if isinstance(m, types.ModuleType)]
        self.namespaces = {id(vars(module)): module for module in modules}
        self.sources: dict[Any, Apart] = {}
        self.named: dict[int, Apart | None] = {}

    def is_script_made(self, value: Any) -> bool:
        if isinstance(value, types.FunctionType):
            return value.__globals__ is vars(self.worker.module)
        return isinstance(value, type) and value.__module__ == "__main__"

    def is_own(self, cls: type) -> bool:
        """Report whether a class is saved by value."""
        if id(cls) not in self.named:
            is_made = id(sys.modules.get(cls.__module__)) in self.worker.made_modules
            self.named[id(cls)] = None if is_made else name_of(cls)
        return self.named[id(cls)] is None and bool(cls.__flags__ & 1 << 9)  # it is a heap type

    def describe(self, value: Any) -> Apart:
        kind = type(value)
        if kind is tuple:
            return Apart(b"t", list(value))
        if kind is list:
            return Apart(b"l", [], value)
        if kind is dict:
            return self.describe_dict(value)
        if kind is set or kind is frozenset:
            return made(kind.__name__, state=[None] * 3 + [part for key in value for part in (key, None, None)])
        if isinstance(value, type) and not isinstance(value, types.GenericAlias):
            return self.describe_class(value)
        if isinstance(value, types.ModuleType):
            return self.describe_module(value)
        if kind is types.FunctionType:
            return self.describe_function(value)
        if isinstance(value, BaseException):
            return describe_exception(value)
        if isinstance(value, enum.Enum) and self.is_own(kind):
            attributes = {k: v for k, v in vars(value).items() if k in ("_name_", "_value_") or k[:1] + k[-1:] != "__"}
            return made("instance", kind, *content_of(value), attributes=attributes)
        return describe_native(value) or self.describe_instance(value)

    def describe_dict(self, value: dict[Any, Any]) -> Apart:
        if value is vars(self.worker.module):
            return made("globals")
        module = self.namespaces.get(id(value))
        if module is not None and id(module) not in self.worker.made_modules:
            return made("namespace", module)
        return Apart(b"d", [], [part for key, item in value.items() for part in (key, item, None)])

    def describe_module(self, module: types.ModuleType) -> Apart:
        if module is self.worker.module:
            return made("main")
        if sys.modules.get(module.__name__) is module and id(module) not in self.worker.made_modules:
            if vars(module).get("__spec__") is not None:
                return made("imported", module.__name__, "")
        self.worker.made_modules[id(module)] = module
        return made("module", vars(module))

    def describe_function(self, function: Any) -> Apart:
        is_made = id(self.namespaces.get(id(function.__globals__))) in self.worker.made_modules
        if not is_made and (named := name_of(function)):
            return named
        code = function.__code__
        origin = self.worker.sources.get(code)
        if origin is not None and origin not in self.sources:
            self.sources[origin] = made("source", origin[0], origin[1].encode("utf-8", "replace"), "exec")
        # Bytecode serves only the same version of Python. For any other there is the source.
        place = getattr(code, "co_qualname", code.co_name), code.co_firstlineno, -1
        compiled = made("code", self.sources.get(origin), *place, sys.implementation.cache_tag, marshal.dumps(code))
        closure = [part for pair in zip(code.co_freevars, function.__closure__ or ()) for part in pair]
        names = "__defaults__ __kwdefaults__ __name__ __qualname__ __doc__ __module__".split()
        state = [*(getattr(function, name) for name in names), Absent, Absent, annotations_of(function) or Absent]
        return made(
            "function", compiled, function.__globals__, *closure, state=state, attributes=vars(function) or None
        )

    def describe_class(self, cls: Any) -> Apart:
        if not self.is_own(cls):
            if named := self.named[id(cls)]:
                return named
            raise Unsavable(f"the type {cls.__name__}, which cannot be imported")
        for meta in type(cls).__mro__:
            if meta.__module__ not in STANDARD_METACLASSES and not self.is_own(meta):
                raise Unsavable(f"a class that {meta.__module__} has made")
        members = {name: member for name, member in vars(cls).items() if name not in AUTOMATIC}
        recipe, slots = "class", [name for name, m in members.items() if type(m) is types.MemberDescriptorType]
        if isinstance(cls, enum.EnumMeta):
            recipe = "enum"
        elif "__dataclass_fields__" in members:
            recipe = "dataclass"
        elif "_field_defaults" in members and cls.__bases__[0] is tuple:
            recipe = "namedtuple"
        elif type(cls).__name__ == "_TypedDictMeta":
            recipe = "typed_dict"
        for name, member in list(members.items()):
            if name in slots:
                members[name] = made("slot", cls, name)
            elif type(member) is types.GetSetDescriptorType:
                members[name] = made("class_attribute", cls, name)
            elif (recipe != "class" or "_is_protocol" in members) and is_generated(member):
                del members[name]
            elif recipe == "enum" and (name[:1] == name[-1:] == "_" != name[1:2] and name != "_missing_"):
                del members[name]
        if recipe == "enum":
            members = {name: m for name, m in members.items() if name not in cls.__members__}
            members["_member_map_"] = dict(cls.__members__)
        elif recipe == "dataclass":
            members.update(describe_fields(cls))
        if isinstance(cls, abc.ABCMeta):
            registry = (reference() for reference in vars(abc)["_get_dump"](cls)[0])
            members["_abc_impl"] = made("abc_registry", state=list(filter(None, registry)))
        members.pop("__annotations__", None)
        if annotations := annotations_of(cls):
            members["__annotations__"] = annotations
        layout = (*slots, *{"__dict__"} & set(members)) if "__slots__" in members else None
        state = [cls.__qualname__, int(bool(members.get("__abstractmethods__")))]
        return made(recipe, type(cls), cls.__name__, layout, *cls.__bases__, state=state, attributes=members)

    def describe_instance(self, value: Any) -> Apart:
        kind = type(value)
        if not all(self.is_own(base) or is_transparent(base) for base in kind.__mro__):
            return describe_reduction(value)
        slots = {}
        for base in kind.__mro__:
            for name, member in vars(base).items() if self.is_own(base) else ():
                if type(member) is types.MemberDescriptorType:
                    try:
                        slots[name] = member.__get__(value)
                    except AttributeError:
                        pass
        attributes = object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else None
        return made("instance", kind, *content_of(value), attributes=attributes, slots=slots or None)


def is_transparent(cls: type) -> bool:
    """Report whether a library's class adds nothing to its instances that content_of does not find."""
    containers = collections.Counter, collections.defaultdict, collections.deque, types.SimpleNamespace
    is_mixin = cls.__module__ in ("abc", "collections.abc") or cls.__name__ in ("Generic", "Protocol")
    return is_mixin or cls in (object, *WRAPPED, *containers)


def content_of(value: Any) -> list[Any]:
    """Return the built-in value in an instance of a subclass, if it has one."""
    if isinstance(value, collections.defaultdict):
        return [collections.defaultdict(value.default_factory, dict.items(value))]
    if isinstance(value, collections.deque):
        return [collections.deque(collections.deque.__iter__(value), value.maxlen)]
    if isinstance(value, dict):
        return [dict(dict.items(value))]
    for kind in WRAPPED:
        if isinstance(value, kind):
            native: Any = kind
            return [native(native.__iter__(value)) if kind in WRAPPED[5:] else native(*native.__getnewargs__(value))]
    return []


def describe_fields(cls: Any) -> dict[str, Any]:
    missing, fields = sys.modules["dataclasses"].MISSING, {}
    for name, field in cls.__dataclass_fields__.items():
        keys = "default default_factory init repr hash compare kw_only".split()
        saved = {key: getattr(field, key, False) for key in keys}
        saved = {key: made("imported", "dataclasses", "MISSING") if v is missing else v for key, v in saved.items()}
        saved.update(type=savable_annotation(field.type), metadata=dict(field.metadata))
        saved["_field_type"] = made("imported", "dataclasses", field._field_type.name)
        fields[name] = made("field", attributes=saved)
    options = {key: getattr(cls.__dataclass_params__, key) for key in "init repr eq order unsafe_hash frozen".split()}
    return {"__dataclass_fields__": fields, "__dataclass_params__": made("options", attributes=options)}


def describe_exception(error: BaseException) -> Apart:
    names = EXCEPTION_FIELDS + UNICODE_FIELDS * isinstance(error, UnicodeError)
    native = [name for name in names if type(getattr(type(error), name, None)) is types.MemberDescriptorType]
    fields = [part for name in native if (value := getattr(error, name, None)) is not None for part in (name, value)]
    state = [error.args, None, error.__cause__, error.__context__, error.__suppress_context__, *fields]
    return made("exception", type(error), state=state, attributes=vars(error) or None)


def describe_stream(stream: Any) -> Apart | None:
    kind = type(stream)
    if kind is io.StringIO or kind is io.BytesIO:
        state = () if stream.closed else stream.__getstate__()[:-1] + (0,) * (kind is io.StringIO)
        return made("string_io" if kind is io.StringIO else "bytes_io", kind, state=state)
    if stream is sys.__stdout__ or stream is sys.__stderr__:
        return made("imported", "sys", "__stdout__" if stream is sys.__stdout__ else "__stderr__")
    if kind.__module__ != "_io":
        return None
    if not stream.closed:
        raise Unsavable("an open file")
    if kind is io.FileIO:
        access = 2 if "+" in stream.mode else int("r" not in stream.mode)
        return made("closed_file", kind, state=[access, False, True], attributes={"name": str(stream.name)})
    if kind is io.TextIOWrapper:
        state = [stream.buffer, stream.encoding, stream.errors, False, False, 0]
        return made("closed_file", kind, state=state, attributes=vars(stream))
    return made("closed_file", kind, state=[stream.raw])


def describe_native(value: Any) -> Apart | None:
    """Take apart what pickle cannot, and what the interpreter has a recipe for."""
    kind = type(value)
    name = f"{kind.__module__}.{kind.__name__}"
    if kind is complex:
        return made("complex", value.real, value.imag)
    if kind is types.CellType:
        return made("cell", state=gc.get_referents(value) or [Absent])
    if kind is types.MethodType:
        if value.__self__ is getattr(sys.modules.get("random"), "_inst", Absent):
            return made("imported", "random", value.__name__)
        return made("method", value.__func__, value.__self__)
    if kind is types.BuiltinFunctionType and value.__self__ is getattr(sys.modules.get("random"), "_inst", Absent):
        return made("imported", "random", value.__name__)
    if kind is classmethod or kind is staticmethod:
        return made(kind.__name__, state=[value.__func__])
    if kind is property:
        return made("property", state=[value.fget, value.fset, value.fdel, value.__doc__, Absent, False])
    if kind is functools.cached_property:
        return made("instance", kind, attributes={"func": value.func, "attrname": value.attrname})
    if kind is CACHED:
        options = value.cache_parameters()
        return name_of(value) or made(
            "lru_cache", value.__wrapped__, options["maxsize"], options["typed"], state=[{}, 0, 0]
        )
    if kind is functools.partial:
        return made("partial", kind, state=[value.func, value.args, value.keywords], attributes=vars(value) or None)
    if kind is types.MappingProxyType or kind in VIEWS:
        (table,) = gc.get_referents(value)
        return made("view", table, VIEWS[kind]) if kind in VIEWS else made("mappingproxy", table)
    if kind is collections.OrderedDict:
        return made("ordered_dict", kind, state=[dict(value.items())], attributes=vars(value) or None)
    if kind is collections.defaultdict:
        return made("defaultdict", state=[dict(value), value.default_factory])
    if kind is collections.deque:
        return made("deque", state=[-1 if value.maxlen is None else value.maxlen, *value])
    if kind is re.Pattern:
        return made("pattern", value.pattern, value.flags)
    if kind is re.Match:
        return made(
            "match", value.re, value.string, value.lastindex or -1, value.pos, value.endpos, *sum(value.regs, ())
        )
    if kind is itertools.count:
        return made("count", state=(*ast.literal_eval(repr(value)[len("count") : -1] + ",)"), 1)[:2])
    if kind is types.GeneratorType or kind is types.CoroutineType:
        if getattr(value, "gi_frame", None) or getattr(value, "cr_frame", None):
            raise Unsavable(f"an unfinished {kind.__name__}")
        return made("ended", kind.__name__, value.__name__, value.__qualname__)
    if isinstance(value, io.IOBase):
        return describe_stream(value)
    if name in ("_asyncio.Task", "_asyncio.Future") and value.done():
        error = None if value.cancelled() else value._exception
        result = None if value.cancelled() or error else value.result()
        return made("future", None, None, None, state=[value.cancelled(), result, error])
    if name == "random.Random":
        return made("random", kind, state=[value.getstate()])
    if name == "decimal.Context":
        settings = value.__reduce__()[1]
        return made("decimal_context", kind, state=[*settings[:-2], tuple(settings[-2]), tuple(settings[-1])])
    if name == "_struct.Struct":
        return made("struct", value.format)
    if name == "_sandboa_tools.Tool":
        return made("tool", value.__name__, value._signature, value.__doc__ or "")
    if name == "os._Environ" and value is sys.modules["os"].environ:
        return made("imported", "os", "environ")
    if name == "typing.TypeVar":
        keys = "__name__", "__covariant__", "__contravariant__"
        return name_of(value, value.__name__) or made("instance", kind, attributes={k: getattr(value, k) for k in keys})
    if kind.__name__ == "ForwardRef":
        return made("instance", kind, attributes={"__forward_arg__": value.__forward_arg__})
    return None


def describe_reduction(value: Any) -> Apart:
    reducer: Any = copyreg.dispatch_table.get(type(value))
    try:
        parts = reducer(value) if reducer else value.__reduce_ex__(5)
    except TypeError:
        raise Unsavable(f"a {type(value).__name__}, which cannot be pickled") from None
    if isinstance(parts, str):
        if named := name_of(value, parts):
            return named
        raise Unsavable(f"a {type(value).__name__}, which cannot be imported")
    function, args, state, items, pairs, set_state = (*parts, None, None, None, None)[:6]
    if items is None and pairs is None and set_state is None:
        return made("call", function, *args, state=() if state is None else [state])
    return made("reduced", function, *args, state=[state, items and list(items), pairs and list(pairs), set_state])
