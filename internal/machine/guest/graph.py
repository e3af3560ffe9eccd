"""Reads a checkpoint's body into nodes, and finds code in its sources. See docs/formats-checkpoint.md."""

from __future__ import annotations

import ast
import linecache
import math
import struct
import types
import warnings
from typing import Any

FUTURE_ANNOTATIONS = 0x1000000  # the flag of code that was compiled with that import
FLOAT = struct.Struct("<d")
UNNAMED_TYPES = {t for t in vars(types).values() if isinstance(t, type) and t.__module__ == "builtins"}
UNNAMED_TYPES |= set(map(type, (None, ..., NotImplemented, {}.keys(), {}.values(), {}.items())))


class Unloadable(Exception):
    """One value cannot be made on this machine."""


class Absent:
    """Stands where there is no value, as in an empty cell."""


CONSTANTS = dict(zip(b"NTFEX_", (None, True, False, ..., NotImplemented, Absent)))


class Node:
    """A value that is made from args and then filled with state. kind is a tag, or the recipe of an object."""

    __slots__ = ("kind", "args", "state", "value", "started", "failure")

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.args: list[Any] = []
        self.state: list[Any] = []
        self.value: Any = Absent
        self.started = False
        self.failure: Exception | None = None

    def members(self) -> dict[Any, Any]:
        """Return a dict's nodes by their keys, without making them."""
        if self.kind == "k":
            return dict(zip(self.args[0].args, self.state))
        return dict(zip(self.state[::3], self.state[1::3])) if self.kind == "d" else {}

    def attributes(self) -> dict[Any, Any]:
        """Return the nodes of an object's attributes and slots."""
        return {name: item for part in self.state[:2] if part is not None for name, item in part.members().items()}


def kind_of(item: Any) -> str:
    return item.kind if type(item) is Node else ""


def read_count(body: bytes, at: int) -> tuple[int, int]:
    count = shift = 0
    while (byte := body[at]) > 127:
        count, shift, at = count | (byte & 127) << shift, shift + 7, at + 1
    return count | byte << shift, at + 1


def parse(body: bytes) -> tuple[list[Node], list[Node]]:
    """Return the entries, and the sources and modules. Text and numbers are made at once, and are not nodes."""
    top: list[Any] = []
    numbered: list[Any] = []
    notable, starts, at = [], [0], 0
    unfinished: list[tuple[Node, int, int, int]] = []
    item: Any
    while at < len(body):
        tag, at = body[at], at + 1
        if tag in CONSTANTS:
            item = CONSTANTS[tag]
        elif tag == ord("f"):
            item, at = FLOAT.unpack_from(body, at)[0], at + 8
            if item != item:  # the interpreter tells one NaN from another by its low bits
                item = math.copysign(math.nan, item)
        elif tag == ord("|"):
            starts.append(len(numbered))
            continue
        else:
            count, at = read_count(body, at)
            if tag == ord("i"):
                item = (count >> 1) ^ -(count & 1)
            elif tag == ord("r"):
                item = numbered[starts[-1] + count]
            elif tag == ord("#"):
                continue
            elif tag == ord("R"):
                offset, at = read_count(body, at)
                numbered.append(item := numbered[starts[count] + offset])
            elif tag in b"sbyI":
                numbered.append(item := of_bytes(tag, body[at : at + count]))
                at += count
            elif tag in b"tldkoe":
                states, at = read_count(body, at)
                numbered.append(item := Node(chr(tag)))
                if count + states:
                    unfinished.append((item, count, count + states, len(numbered) - 1))
                    continue
            else:
                raise ValueError("a value has an unknown tag")
        while unfinished:
            node, args, children, number = unfinished[-1]
            node.state.append(item)
            if len(node.state) < children:
                break
            unfinished.pop()
            node.args, node.state, item = node.state[:args], node.state[args:], node
            if node.kind == "o":
                node.kind = node.args.pop(0)
            if node.kind == "constant":
                numbered[number] = item = node.args[0]
            elif node.kind in ("source", "module"):
                notable.append(node)
        else:
            top.append(item)
    if unfinished or at != len(body):
        raise ValueError("a value runs past its end")
    return [item for item in top if kind_of(item) == "e"], notable


def of_bytes(tag: int, data: bytes) -> Any:
    if tag == ord("s"):
        return data.decode("utf-8", "surrogatepass")
    if tag == ord("I"):
        return int.from_bytes(data[1:], "big") * (data[0] - 1)
    return data if tag == ord("b") else bytearray(data)


def first_line(definition: Any) -> int:
    return int(min(part.lineno for part in [definition, *getattr(definition, "decorator_list", ())]))


def codes_within(code: types.CodeType) -> list[types.CodeType]:
    found = [code]
    for outer in found:
        found += [inner for inner in outer.co_consts if isinstance(inner, types.CodeType)]
    return found


class Source:
    """A script, compiled by this machine's Python."""

    FAR = 1 << 24  # a line that no script has

    def __init__(self, filename: str, data: bytes, mode: str) -> None:
        self.filename, self.text, self.mode = filename, data.decode("utf-8", "replace"), mode
        self.tree = self.parse()
        self.codes = codes_within(self.compile(self.tree))
        self.definitions: dict[tuple[str, int], list[Any]] = {}
        for part in ast.walk(self.tree):
            if isinstance(part, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)):
                self.definitions.setdefault((getattr(part, "name", "<lambda>"), first_line(part)), []).append(part)

    def show_in_tracebacks(self) -> None:
        lines = [line + "\n" for line in self.text.split("\n")]
        linecache.cache.setdefault(self.filename, (len(self.text), None, lines, self.filename))

    def parse(self) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(self.text, self.filename, self.mode)

    def compile(self, tree: Any) -> types.CodeType:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code: types.CodeType = compile(tree, self.filename, self.mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
        return code

    def find(self, name: str, line: int, column: int) -> types.CodeType:
        if name == "<module>":
            return self.codes[0]
        if len(self.definitions.get((name, line), ())) > 1:
            return self.find_lambda(line, column)
        for code in self.codes:
            if (code.co_name, code.co_firstlineno) == (name, line):
                return code
        raise Unloadable(f"the code of {name} is not in {self.filename}")

    def find_lambda(self, line: int, column: int) -> types.CodeType:
        """Tell a lambda from the others on its line: code has no column, so it is compiled on a line of its own."""
        tree = self.parse()
        for part in ast.walk(tree):
            if isinstance(part, ast.Lambda) and (part.lineno, part.col_offset) == (line, column):
                ast.increment_lineno(part, self.FAR)
                moved = [code for code in codes_within(self.compile(tree)) if code.co_firstlineno == line + self.FAR]
                return self.moved_back(max(moved, key=lambda code: len(codes_within(code))))
        raise Unloadable("it is one of several lambdas on a line, and was saved by another version of Python")

    def moved_back(self, code: types.CodeType) -> types.CodeType:
        constants = tuple(self.moved_back(c) if isinstance(c, types.CodeType) else c for c in code.co_consts)
        return code.replace(co_firstlineno=code.co_firstlineno - self.FAR, co_consts=constants)

    def annotations(self, name: str, line: int, scope: dict[str, Any]) -> dict[str, Any] | None:
        """Evaluate a definition's annotations. One that fails, or that would call something, stays text."""
        if (name, line) not in self.definitions:
            return None
        definition: Any = self.definitions[name, line][0]
        written: list[tuple[str, Any]]
        if isinstance(definition, ast.ClassDef):
            annotated = [part for part in definition.body if isinstance(part, ast.AnnAssign)]
            written = [(getattr(part.target, "id", ""), part.annotation) for part in annotated]
        else:
            a = definition.args
            parameters = filter(None, [*a.posonlyargs, *a.args, a.vararg, *a.kwonlyargs, a.kwarg])
            written = [*((p.arg, p.annotation) for p in parameters), ("return", getattr(definition, "returns", None))]
        found: dict[str, Any] = {}
        stay_text = self.codes[0].co_flags & FUTURE_ANNOTATIONS
        for key, expression in written:
            if key and expression is not None:
                found[key] = ast.unparse(expression)
                if not stay_text and not any(isinstance(p, (ast.Call, ast.NamedExpr)) for p in ast.walk(expression)):
                    try:
                        found[key] = eval(found[key], scope)
                    except Exception:
                        pass
        return found
