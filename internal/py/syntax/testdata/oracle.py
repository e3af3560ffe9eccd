"""Says what CPython makes of sources: reads JSON [mode, source] lines, writes one JSON string for each."""

import ast
import json
import struct
import sys
import warnings

MERGED = {"AsyncFunctionDef": "FunctionDef", "AsyncFor": "For", "AsyncWith": "With", "TryStar": "Try"}
TYPE_PARAMS = ["TypeVar", "TypeVarTuple", "ParamSpec"]
OPERATORS = {
    cls: index
    for names in (
        "Add Sub Mult MatMult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv",
        "And Or",
        "Invert Not UAdd USub",
        "Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn",
    )
    for index, cls in enumerate(names.split())
}


def text(value: str) -> str:
    return "'" + value.encode("utf-8", "surrogatepass").hex()


def constant(value: object) -> str:
    match value:
        case bool() | None:
            return str(value)
        case int():
            return hex(value)
        case float():
            return "f" + struct.pack(">d", value).hex()
        case complex():
            return "j" + struct.pack(">d", value.imag).hex()
        case str():
            return text(value)
        case bytes():
            return "b" + value.hex()
    return "..."


def fields(node: ast.AST) -> list[tuple[str, str]]:
    """The fields in the shape of the Go tree, without those that hold a zero value."""
    name = type(node).__name__
    found = {}
    for field, value in ast.iter_fields(node):
        if field == "value" and isinstance(node, ast.Constant | ast.MatchSingleton):
            found[field] = constant(value)
        elif value and field not in ("ctx", "type_comment", "type_ignores"):
            found[field.replace("_", "")] = dump(value)
    if name in MERGED:
        found["isstar" if name == "TryStar" else "isasync"] = "1"
    if name in TYPE_PARAMS:
        found["kind"] = str(TYPE_PARAMS.index(name))
    return sorted(item for item in found.items() if item[1] != "0")


def dump(node: object) -> str:
    if isinstance(node, list):
        return "[" + " ".join(map(dump, node)) + "]"
    if isinstance(node, str):
        return text(node)
    if not isinstance(node, ast.AST):
        return str(node)
    name = type(node).__name__
    if name in OPERATORS:
        return str(OPERATORS[name])
    name = "TypeParam" if name in TYPE_PARAMS else MERGED.get(name, name)
    position = "".join(f" {getattr(node, part)}" for part in node._attributes)
    return f"({name.lower().replace('_', '')}{position}" + "".join(f" {k}={v}" for k, v in fields(node)) + ")"


def annotation(source: str) -> str:
    scope: dict[str, dict[str, str]] = {}
    exec(f"from __future__ import annotations\nx: {source}", scope)  # noqa: S102
    return scope["__annotations__"]["x"]


def answer(mode: str, source: str) -> str:
    try:
        if mode == "annotation":
            return annotation(source)
        tree = ast.parse(source, mode=mode)
    except SyntaxError as e:
        return f"{type(e).__name__} {e.lineno or 0}:{e.offset or 0}-{e.end_lineno or 0}:{e.end_offset or 0} {e.msg}"
    except (ValueError, RecursionError, MemoryError) as e:
        return f"{type(e).__name__} {e}"
    return dump(getattr(tree, "body"))  # noqa: B009


warnings.simplefilter("ignore")
sys.setrecursionlimit(20000)
for line in sys.stdin.buffer:
    print(json.dumps(answer(*json.loads(line))))
