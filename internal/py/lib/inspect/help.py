"""The text of the built-in help. It is kept short, since a model pays for every word."""

import builtins
import inspect
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NOTHING = object()
_VALUE_WIDTH = 100


def _indented(text: str, margin: str = "    ") -> str:
    return "\n".join((margin + line).rstrip() for line in text.split("\n"))


def _is_tool(thing: Any) -> bool:
    return vars(inspect)["_is_tool"](thing)


def _is_function(thing: Any) -> bool:
    return inspect.isroutine(thing) and callable(thing) or callable(thing) and hasattr(thing, "__wrapped__")


def _parameters(thing: Any) -> str:
    if _is_tool(thing):
        return thing.__text_signature__
    try:
        return inspect.signature(thing).format(quote_annotation_strings=False)
    except TypeError, ValueError, NameError:
        return "(...)"


def _documented(heading: str, thing: Any) -> str:
    doc = inspect.getdoc(thing)
    return f"{heading}\n{_indented(doc)}" if doc else heading


def _entry(name: str, thing: Any) -> str:
    """Describe a member without its own members."""
    if inspect.isclass(thing):
        return _documented(f"class {name}{_parameters(thing)}", thing)
    if _is_function(thing):
        return _documented("async " * inspect.iscoroutinefunction(thing) + name + _parameters(thing), thing)
    if hasattr(type(thing), "__get__"):
        return _documented(name, thing)
    text = repr(thing)
    return f"{name} = {text if len(text) <= _VALUE_WIDTH else text[: _VALUE_WIDTH - 3] + '...'}"


def _joined(entries: list[str]) -> str:
    return "\n".join(entry + "\n" * ("\n" in entry) for entry in entries).rstrip()


def _class(cls: Any) -> str:
    entries = [cls.__name__ + _parameters(cls), *filter(None, [inspect.getdoc(cls)])]
    members = []
    for name in dir(cls):
        member = getattr(cls, name, _NOTHING)
        is_special = name.endswith("__") and inspect.isfunction(member) and member.__module__ == cls.__module__
        if member is not _NOTHING and (is_special or not name.startswith("_")) and "__annotate" not in name:
            members.append(_entry(name, member))
    body = "\n\n".join(filter(None, [*entries, _joined(members)]))
    return f"class {cls.__name__}({', '.join(base.__name__ for base in cls.__bases__)})\n{_indented(body, ' |  ')}"


def _module(module: Any) -> str:
    sections: dict[str, list[str]] = {"CLASSES": [], "FUNCTIONS": [], "DATA": []}
    for name in sorted(getattr(module, "__all__", None) or (name for name in dir(module) if name[0] != "_")):
        member = getattr(module, name)
        if not inspect.ismodule(member):
            title = "CLASSES" if inspect.isclass(member) else "FUNCTIONS" if _is_function(member) else "DATA"
            sections[title].append(_entry(name, member))
    about = " - ".join(filter(None, [module.__name__, inspect.getdoc(module)]))
    parts = {"NAME": [about], **sections}
    return "\n\n".join(f"{title}\n{_indented(_joined(entries))}" for title, entries in parts.items() if entries)


def _named(path: str) -> Any:
    first, *rest = path.split(".")
    try:
        found = getattr(builtins, first) if hasattr(builtins, first) else __import__(first)
        for name in rest:
            first += "." + name
            found = getattr(found, name) if hasattr(found, name) else __import__(first, fromlist=["*"])
    except ImportError, ValueError:
        return _NOTHING
    return found


def _overview() -> str:
    tools = [name for name, thing in vars(builtins).items() if _is_tool(thing)]
    modules = sorted(name for name in sys.stdlib_module_names if name[0] != "_")
    lines = ["Call help(thing) with a function, class, module or tool, or with its name."]
    return "\n".join(lines + ["Tools: " + ", ".join(tools)] * bool(tools) + ["Modules: " + ", ".join(modules)])


def _describe(request: Any) -> str:
    if request is _NOTHING or isinstance(request, str) and request == "modules":
        return _overview()
    thing = _named(request) if isinstance(request, str) and request else request
    if thing is _NOTHING:
        return f"No Python documentation found for {request!r}."
    if inspect.ismodule(thing):
        return f"Help on module {thing.__name__}:\n\n{_module(thing)}"
    if isinstance(thing, property):
        return f"Help on property:\n\n{_entry(getattr(thing, '__name__', 'property'), thing)}"
    if not (inspect.isclass(thing) or _is_function(thing)):
        return f"Help on {type(thing).__name__} object:\n\n{_class(type(thing))}"
    place = f" in module {thing.__module__}" if getattr(thing, "__module__", None) and not _is_tool(thing) else ""
    if inspect.isclass(thing):
        return f"Help on class {thing.__name__}{place}:\n\n{_class(thing)}"
    kind = "tool" if _is_tool(thing) else "method" if inspect.ismethod(thing) else "function"
    kind = "built-in function" if inspect.isbuiltin(thing) else kind
    return f"Help on {kind} {thing.__name__}{place}:\n\n{_entry(thing.__name__, thing)}"


def show(request: Any = _NOTHING) -> None:
    print(_describe(request) + "\n")
