"""Makes a checkpoint's classes and instances.

An enum, a dataclass or a named tuple has members that its library made, and that differ from one Python to the next.
So this Python's library makes it again, and the script's own members are added. No hook of the script's runs twice.
"""

from __future__ import annotations

import abc
import collections
import enum
import functools
import sys
import types
from collections.abc import Callable
from typing import Any

from _sandboa_graph import Absent, Node, Unloadable, kind_of
from _sandboa_makers import fill_defaultdict, fill_deque, fill_dict, fill_table, imported
from _sandboa_restore import Loader, Steps

# Members that making a class gives it, or that are dealt with apart.
AUTOMATIC = set(
    """__dict__ __weakref__ __slots__ _abc_impl __annotations__ __annotate__ __annotate_func__ __annotations_cache__
    __dataclass_fields__ __dataclass_params__ __protocol_attrs__ __non_callable_proto_members__ __slotnames__""".split()
)
COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__"}
# The standard modules, and the classes of others, whose instances have the same attributes in the interpreter.
ALIKE = set(
    """builtins abc collections.abc typing enum numbers urllib.parse types.SimpleNamespace argparse.Namespace
    array datetime decimal.Decimal
    collections.Counter collections.ChainMap collections.UserDict collections.UserList collections.UserString
    collections.defaultdict collections.deque string.Template textwrap.TextWrapper json.encoder.JSONEncoder
    contextlib.AbstractContextManager contextlib.AbstractAsyncContextManager contextlib.ContextDecorator""".split()
)


def is_from_library(item: Any) -> bool:
    """Report whether the interpreter's library put a member in a class."""
    if kind_of(item) in ("staticmethod", "classmethod"):
        item = item.state[2]
    if kind_of(item) == "function":
        source, qualified = item.args[0].args[:2]
        is_made = kind_of(source) == "library_source" and "__wrapped__" not in item.attributes()
        return is_made or qualified.startswith("make.<locals>.") and source.args[0] == "<string>"
    if kind_of(item) == "instance":
        return library_name(item.args[0]) == "_SignatureDoc"
    return kind_of(item) in (
        "library",
        "type_member",
        "module_member",
        "tuple_method",
        "tuple_field",
        "tuple_constructor",
    )


def library_name(node: Any) -> str:
    if kind_of(node) == "library" and len(node.args) == 4:
        return str(node.args[0].partition(" ")[0].partition(":")[2])
    return str(node.args[1]) if kind_of(node) in ("type", "imported") else ""


def without_own_hooks(loader: Loader, bases: tuple[type, ...], create: Callable[[], Any]) -> Any:
    own = {c for base in bases for c in base.__mro__ if id(c) in loader.own_classes}
    hooks = {c: vars(c)["__init_subclass__"] for c in own if "__init_subclass__" in vars(c)}
    for c in hooks:
        type.__delattr__(c, "__init_subclass__")
    try:
        return create()
    finally:
        for c, hook in hooks.items():
            type.__setattr__(c, "__init_subclass__", hook)


def library_base(loader: Loader, cls: type) -> Any:
    return next(base for base in cls.__mro__ if id(base) not in loader.own_classes)


def create_plain(loader: Loader, node: Node, members: dict[str, Any], start: dict[str, Any]) -> Steps:
    meta, name, slots, *bases = yield from loader.each(node.args)
    if slots is not None:
        wants_weak = "__weakref__" in members and not any(hasattr(base, "__weakref__") for base in bases)
        start["__slots__"] = slots + ("__weakref__",) * wants_weak
    if "__orig_bases__" in members:
        start["__orig_bases__"] = yield members["__orig_bases__"]
    create = library_base(loader, meta).__new__
    return without_own_hooks(loader, tuple(bases), lambda: create(meta, name, tuple(bases), start))


def create_enum(loader: Loader, node: Node, members: dict[str, Any], start: dict[str, Any]) -> Steps:
    meta, name, _, *listed = yield from loader.each(node.args)
    bases, entries = tuple(listed), members["_member_map_"].members()
    values = yield from loader.each([member.attributes()["_value_"] for member in entries.values()])
    contents = yield from loader.each([member.args[1] if member.args[1:] else Absent for member in entries.values()])
    upcoming = zip(values, contents)

    def new(cls: Any, *_: Any) -> Any:
        value, content = next(upcoming)
        member: Any = object.__new__(cls) if content is Absent else type(content).__new__(cls, content)
        member._value_ = value
        return member

    library = library_base(loader, meta)
    namespace = library.__prepare__(name, bases)
    hooks = {"__new__": new, "__init__": lambda *_: None} if entries else {}
    for key, value in {**start, **hooks, **dict(zip(entries, values))}.items():
        namespace[key] = value
    cls = without_own_hooks(loader, bases, lambda: library.__new__(meta, name, bases, namespace))
    if entries:
        type.__delattr__(cls, "__init__")
        type.__delattr__(cls, "__new_member__")
        type.__setattr__(cls, "_new_member_", cls._member_type_.__new__)
    return cls


def create_named_tuple(loader: Loader, node: Node, members: dict[str, Any], start: dict[str, Any]) -> Steps:
    constructor, defaults = members.get("__new__"), members["_field_defaults"].members().values()
    if kind_of(constructor) == "tuple_constructor":  # a script may have assigned to its __defaults__
        defaults = getattr(members["__new__"].state[2], "args", ())
    fields, given = members["_fields"].args, (yield from loader.each(list(defaults)))
    return collections.namedtuple(node.args[1], fields, rename=True, defaults=given, module=start["__module__"])


def create_typed_dict(loader: Loader, node: Node, members: dict[str, Any], start: dict[str, Any]) -> Steps:
    required, optional = yield from loader.each([members["__required_keys__"], members["__optional_keys__"]])
    return imported("typing", "TypedDict")(node.args[1], dict.fromkeys(sorted(required | optional), Any))


def make_dataclass(loader: Loader, cls: Any, members: dict[str, Any]) -> Steps:
    """Declare every field on the class itself, inherited ones too, so that its bases need not be whole yet."""
    dataclasses, declared = imported("dataclasses"), {}
    roles = {"_FIELD_CLASSVAR": imported("typing", "ClassVar"), "_FIELD_INITVAR": dataclasses.InitVar}
    fields = {name: field.attributes() for name, field in members["__dataclass_fields__"].members().items()}
    before, annotations = dict(vars(cls)), {}
    for name, saved in fields.items():
        keys = "default default_factory init repr hash compare metadata".split()
        options = {key: saved[key] for key in keys if library_name(saved[key]) not in ("MISSING", "_NO_METADATA")}
        if saved.get("kw_only") is True:
            options["kw_only"] = True
        declared[name] = dataclasses.field(**dict(zip(options, (yield from loader.each(list(options.values()))))))
        annotations[name] = roles.get(library_name(saved["_field_type"]), object)
        type.__setattr__(cls, name, declared[name])
    type.__setattr__(cls, "__annotations__", annotations)
    options = members["__dataclass_params__"].attributes()
    dataclasses.dataclass(
        cls, **{key: options[key] for key in ("init", "repr", "eq", "order", "unsafe_hash", "frozen")}
    )
    for name in fields:
        if name in before:
            type.__setattr__(cls, name, before[name])
        elif name in vars(cls):
            type.__delattr__(cls, name)
    if options["frozen"] and "__slots__" in before and "__setstate__" not in before and sys.version_info >= (3, 10):
        cls.__getstate__, cls.__setstate__ = dataclasses._dataclass_getstate, dataclasses._dataclass_setstate
    for name, saved in fields.items():
        loader.last.append(functools.partial(set_field_type, loader, cls, declared[name], saved["type"]))
    if is_from_library(members.get("__doc__")):
        signature = imported("inspect", "signature")
        loader.last.append(lambda: setattr(cls, "__doc__", cls.__name__ + str(signature(cls)).removesuffix(" -> None")))


def set_field_type(loader: Loader, cls: Any, field: Any, item: Any) -> None:
    field.type = Any
    field.type = loader.build(item)
    if field.name in cls.__init__.__annotations__ and cls.__init__.__code__.co_filename == "<string>":
        cls.__init__.__annotations__[field.name] = field.type


def annotate(loader: Loader, cls: Any, members: dict[str, Any]) -> None:
    saved = members.get("__annotations_cache__") or members.get("__annotations__")
    try:
        found = loader.build(saved)
    except Exception:
        found = None
    if found is None and "__annotate_func__" in members:
        own = getattr(members["__annotate_func__"], "args", None)
        sources = [own[0].args[0]] if own and kind_of(own[0].args[0]) == "source" else loader.source_nodes
        scope, line = vars(sys.modules.get(cls.__module__, loader.worker.module)), members.get("__firstlineno__", 0)
        for source in sources:
            found = loader.source(source).annotations(cls.__name__, line, scope) or found
    if found is not None:
        inherited = cls.__annotations__ if "__required_keys__" in members else {}
        type.__setattr__(cls, "__annotations__", {**found, **inherited, **found})


def make_class(loader: Loader, node: Node) -> Steps:
    members, (qualified, _) = node.attributes(), node.state[2:4]
    module = members.get("__module__", "__main__")
    if module in loader.installed and "<locals>" not in qualified:
        return imported(module, qualified)
    skipped, is_special = set(AUTOMATIC), True
    if "_member_map_" in members:
        create = create_enum
        skipped |= {name for name in members if name[:1] == name[-1:] == "_" != name[1:2]} - {"_missing_"}
        skipped |= {"__new__", "__new_member__", *members["_member_map_"].members()}
    elif node.kind == "namedtuple" or kind_of(members.get("_make")) == "tuple_method":
        create = create_named_tuple
        skipped |= {"__orig_bases__", "_fields", "_field_defaults"}
    elif "__required_keys__" in members and library_name(node.args[0]) == "_TypedDictMeta":
        create = create_typed_dict
        skipped.add("__orig_bases__")
    else:
        create, is_special = create_plain, "__dataclass_fields__" in members or members.get("_is_protocol") is True
    node.value = cls = yield from create(loader, node, members, {"__module__": module, "__qualname__": qualified})
    loader.own_classes.add(id(cls))
    type.__setattr__(cls, "__qualname__", qualified)
    derived = {name for name, item in members.items() if is_from_library(item)}
    skipped |= derived if is_special else derived & (COMPARISONS | {"__subclasshook__"})
    own = {name: item for name, item in members.items() if name not in skipped and kind_of(item) != "slot"}
    for name, item in own.items():
        type.__setattr__(cls, name, (yield item))
    if "__dataclass_fields__" in members:
        yield from make_dataclass(loader, cls, members)
        for name, item in own.items():
            type.__setattr__(cls, name, (yield item))
    elif derived & COMPARISONS and not is_special:
        functools.total_ordering(cls)
    if members.get("_is_protocol") is True:
        library_base(loader, type(cls)).__init__(cls, cls.__name__, cls.__bases__, dict(vars(cls)))
    if create is create_enum:
        yield from loader.each(list(members["_member_map_"].members().values()))
    if isinstance(cls, abc.ABCMeta) and "_abc_impl" in members:
        for registered in (yield from loader.each(members["_abc_impl"].state[2:])):
            cls.register(registered)
    loader.last.append(lambda: annotate(loader, cls, members))


def make_alias(origin: Any, args: tuple[Any, ...], name: str | None, metadata: tuple[Any, ...] = ()) -> Any:
    if name == "Annotated":
        args += metadata
    elif name == "Callable" and args[0] is not ...:
        args = list(args[:-1]), args[-1]
    return (imported("typing", name) if name else origin)[args[0] if len(args) == 1 else args]


def make_cached_property(function: Any, name: str) -> Any:
    value = functools.cached_property(function)
    value.attrname = name
    return value


def make_logger(name: str, level: int, propagate: bool) -> Any:
    logger = imported("logging").getLogger(name)
    logger.setLevel(level)
    logger.propagate = propagate
    return logger


def make_type_variable(name: str, covariant: bool, contravariant: bool) -> Any:
    return imported("typing", "TypeVar")(name, covariant=covariant, contravariant=contravariant)


def calling(module: str, name: str) -> Callable[..., Any]:
    return lambda *args: imported(module, name)(*args)


# For a class of the interpreter's library: what makes CPython's like of an instance, and from which attributes.
CONVERTERS: dict[str, tuple[Callable[..., Any], str]] = {
    **{name: (calling("pathlib", name), "_text") for name in ("PosixPath", "PurePosixPath", "PureWindowsPath")},
    **{f"IPv{version}Address": (calling("ipaddress", f"IPv{version}Address"), "_ip") for version in (4, 6)},
    **{f"_{kind}GenericAlias": (make_alias, "__origin__ __args__ _name") for kind in ("", "Literal", "Callable")},
    "_AnnotatedAlias": (make_alias, "__origin__ __args__ _name __metadata__"),
    **dict.fromkeys(("_SpecialForm", "_SpecialGenericAlias"), (functools.partial(imported, "typing"), "_name")),
    "Fraction": (calling("fractions", "Fraction"), "_numerator _denominator"),
    "UUID": (lambda number: imported("uuid", "UUID")(int=number), "int"),
    "ForwardRef": (calling("typing", "ForwardRef"), "__forward_arg__"),
    "TypeVar": (make_type_variable, "__name__ __covariant__ __contravariant__"),
    "InitVar": (calling("dataclasses", "InitVar"), "type"),
    "cached_property": (make_cached_property, "func attrname"),
    "Logger": (make_logger, "name level propagate"),
}


def check_alike(loader: Loader, cls: type) -> None:
    for base in cls.__mro__ if loader.from_interpreter else ():
        module = base.__module__
        is_standard = id(base) not in loader.own_classes and module not in loader.installed
        if is_standard and module not in ALIKE and f"{module}.{base.__name__}" not in ALIKE:
            raise Unloadable(f"it holds a {module}.{base.__name__}, which CPython lays out in another way")


def make_blank(loader: Loader, node: Node, cls: Any) -> Steps:
    """Make an instance with the built-in value that it wraps, and run none of its class's code."""
    content = node.args[1] if node.args[1:] else Absent
    fillers = {"d": fill_dict, "k": fill_dict, "defaultdict": fill_defaultdict, "deque": fill_deque}
    native = next(base for base in cls.__mro__ if isinstance(vars(base).get("__new__"), types.BuiltinFunctionType))
    if content is Absent or kind_of(content) in (*fillers, "l", "set"):
        node.value = value = native.__new__(cls)
        if kind_of(content) in fillers:
            yield from fillers[content.kind](loader, content, value)
        elif kind_of(content) == "l":
            list.extend(value, (yield from loader.each(content.state)))
        elif kind_of(content) == "set":
            methods = {name: functools.partial(getattr(set, name), value) for name in ("clear", "update")}
            keys = yield from loader.each(content.state[5::3])
            fill_table(loader, types.SimpleNamespace(**methods), keys, keys)
    elif native in (int, float, complex, str, bytes, tuple, frozenset):
        node.value = native.__new__(cls, (yield content))
    elif kind_of(content) == "call":
        node.value = native.__new__(cls, *(yield from loader.each(content.args[1:])))
    else:
        raise Unloadable(f"it holds an instance of a subclass of {native.__name__}")


def make_instance(loader: Loader, node: Node) -> Steps:
    attributes = node.attributes()
    if converter := CONVERTERS.get(library_name(node.args[0])):
        return converter[0](*(yield from loader.each([attributes[name] for name in converter[1].split()])))
    cls = yield node.args[0]
    if isinstance(cls, enum.EnumMeta):
        members: Any = cls.__members__
        name = attributes["_name_"]
        node.value = members[name] if name in members else cls((yield attributes["_value_"]))
        attributes = {key: item for key, item in attributes.items() if not (key[:1] == key[-1:] == "_")}
    else:
        check_alike(loader, cls)
        yield from make_blank(loader, node, cls)
    value, slots = node.value, node.state[1].members() if node.state[1] else {}
    if kind_of(node.state[0]) and node.state[0].value is Absent and not isinstance(cls, enum.EnumMeta):
        node.state[0].value = vars(value)
    for name, item in zip(attributes, (yield from loader.each(list(attributes.values())))):
        if name in slots:
            next(vars(base)[name] for base in cls.__mro__ if name in vars(base)).__set__(value, item)
        else:
            vars(value)[name] = item


MAKERS = {
    "instance": make_instance,
    **dict.fromkeys(("class", "enum", "dataclass", "namedtuple", "typed_dict"), make_class),
}
