"""Makes functions and classes that exist only to say why they cannot work. A model acts on these words."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NETWORK = "this sandbox has no network. Call one of your tools to fetch or send data"
PROCESSES = "this sandbox cannot start or control processes. Do the work in Python, or call one of your tools"
PARALLEL = "this sandbox has one process. Use a plain loop, or asyncio.gather for tool calls"
NATIVE = "this sandbox cannot reach native code or the operating system. Use struct, array and open"
TERMINAL = "this sandbox has no terminal. Use print"
DEBUGGING = "this interpreter cannot trace code. Use print, traceback, timeit and time.perf_counter"
BYTECODE = "this interpreter does not have CPython's bytecode. Use ast or inspect"


def error(what: str, reason: str) -> OSError:
    return PermissionError(1, f"{what}: {reason}")


def function(module: str, name: str, reason: str) -> Any:
    def refuse(*args: Any, **kwargs: Any) -> Any:
        raise error(f"{module}.{name}", reason)

    refuse.__module__, refuse.__qualname__, refuse.__name__ = module, name, name.rpartition(".")[2]
    return refuse


def functions(namespace: dict[str, Any], reason: str, names: str) -> None:
    for name in names.split():
        namespace[name] = function(namespace["__name__"], name, reason)


def classes(namespace: dict[str, Any], reason: str, names: str, methods: str = "__init__") -> None:
    """Add classes that can be subclassed and subscripted, and whose methods refuse. `Name:Base` gives one a base."""
    module = namespace["__name__"]
    for name, _, base in (entry.partition(":") for entry in names.split()):
        members = {m: function(module, f"{name}.{m}".removesuffix(".__init__"), reason) for m in methods.split()}
        members.update(__module__=module, __class_getitem__=classmethod(type(list[int])))
        namespace[name] = type(name, (namespace[base],) if base else (), members)


def errors(namespace: dict[str, Any], base: type, names: str) -> None:
    for name in names.split():
        namespace[name] = type(name, (base,), {"__module__": namespace["__name__"]})


def numbers(text: str, prefix: str = "") -> dict[str, int]:
    """Read `A=1 B C=0x10`, in which a name with no number follows the one before."""
    found, number = {}, -1
    for name, _, digits in (entry.partition("=") for entry in text.split()):
        found[prefix + name] = number = int(digits, 0) if digits else number + 1
    return found


def enumeration(namespace: dict[str, Any], kind: Any, name: str, text: str, prefix: str = "") -> None:
    """Add an enum and each of its members."""
    made = namespace[name] = kind(name, numbers(text, prefix), module=namespace["__name__"])
    namespace.update(made.__members__)
