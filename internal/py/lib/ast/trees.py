"""The node classes of ast, and the functions that make, show and walk trees."""

from _ast import grammar, statements  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__name__ = "ast"

_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_classes = globals()


class AST:
    """The base of all nodes. _fields names a node's parts, and _attributes its position."""

    _fields: Any = ()
    _attributes: Any = ()
    _lists: Any = ()
    __match_args__: Any = ()

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        name, count = type(self).__name__, len(self._fields)
        if len(args) > count:
            most = f"{'at most ' if count else ''}{count} positional argument{'s' * (count != 1)}"
            raise TypeError(f"{name} constructor takes {most}")
        given = dict(zip(self._fields, args, strict=False))
        for field in given.keys() & kwargs.keys():
            raise TypeError(f"{name} got multiple values for argument {field!r}")
        defaults: Any = {field: [] for field in self._lists}
        if "ctx" in self._fields:
            defaults["ctx"] = _classes["Load"]()
        vars(self).update(defaults | given | kwargs)

    def __replace__(self, /, **changes: Any) -> Any:
        return type(self)(**vars(self) | changes)

    def __repr__(self) -> str:
        return _brief(self, 3)


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, (list, tuple)) and value:
        ends = [_brief(item, depth) for item in (value if len(value) < 3 else (value[0], value[-1]))]
        return ("[%s]" if isinstance(value, list) else "(%s)") % (", " if len(value) < 3 else ", ..., ").join(ends)
    if not isinstance(value, AST):
        return repr(value)
    parts = ", ".join(f"{name}={_brief(part, depth - 1)}" for name, part in iter_fields(value)) if depth else "..."
    return f"{type(value).__name__}({parts})"


def _declare(base: str, name: str, *words: str) -> None:
    members: dict[str, Any] = {"__module__": "ast"}
    if words[:1] == ("@",):
        members.update(_attributes=_POSITION, end_lineno=None, end_col_offset=None)
        words = words[1:]
    variants = words[1:] if words[:1] == ("=",) else ()
    if not variants:
        members["_fields"] = members["__match_args__"] = tuple([word.rstrip("*?") for word in words])
        members["_lists"] = [word[:-1] for word in words if word[-1] == "*"]
        members.update({word[:-1]: None for word in words if word[-1] == "?"})
    _classes[name] = type(name, (_classes[base],), members)
    for variant in variants:
        _declare(name, variant)


for _line in grammar.splitlines():
    _declare(*_line.split())

# No tree has these any more, but code that serves older versions too still names them.
for _line in "AST slice", "mod Suite", "expr_context AugLoad", "expr_context AugStore", "expr_context Param":
    _declare(*_line.split())


class Index(_classes["slice"]):  # type: ignore[misc, valid-type]
    def __new__(cls, value: Any, **kwargs: Any) -> Any:
        return value


class ExtSlice(_classes["slice"]):  # type: ignore[misc, valid-type]
    def __new__(cls, dims: Any = (), **kwargs: Any) -> Any:
        return _classes["Tuple"](list(dims), _classes["Load"](), **kwargs)


def _is(node: Any, names: str) -> bool:
    return isinstance(node, tuple(_classes[name] for name in names.split()))


def parse(
    source: Any,
    filename: Any = "<unknown>",
    mode: str = "exec",
    *,
    type_comments: bool = False,
    feature_version: Any = None,
    optimize: int = -1,
) -> Any:
    """Return the tree of a source; mode is 'exec', 'eval' or 'single'."""
    if type_comments or optimize > 0 or mode == "func_type":
        raise NotImplementedError("ast.parse does not read type comments or optimise; leave those arguments out")
    if isinstance(source, AST):
        return source
    if isinstance(source, (bytes, bytearray)):
        source = source.decode("utf-8-sig")
    if not isinstance(source, str):
        raise TypeError("compile() arg 1 must be a string, bytes or AST object")
    body = statements(source, str(filename), mode)
    if mode == "eval":
        return _classes["Expression"](body[0].value)
    return _classes["Module" if mode == "exec" else "Interactive"](body)


def _source_for_compile(tree: Any, mode: str) -> Any:
    from _ast_unparse import unparse

    wanted = {"exec": "Module", "eval": "Expression", "single": "Interactive"}[mode]
    if not _is(tree, wanted):
        raise TypeError(f"expected {wanted} node, got {type(tree).__name__}")
    odd = [(node, field, getattr(node, field)) for node, field in _odd_names(tree)]
    try:
        for node, field, name in odd:
            setattr(node, field, _SPELLED_IN_HEX + name.encode().hex())
        return unparse(tree) + "\n"
    finally:
        for node, field, name in odd:
            setattr(node, field, name)


# The parser reads the rest of a name that starts so as the hexadecimal digits of another.
_SPELLED_IN_HEX = "\u01c2\u01c2"
_NAME_FIELDS = dict(Name="id", arg="arg", keyword="arg", alias="asname", Attribute="attr")
_NAME_FIELDS |= dict.fromkeys(("FunctionDef", "AsyncFunctionDef", "ClassDef", "ExceptHandler"), "name")


def _odd_names(tree: Any) -> Iterator[Any]:
    """Yield each node and field with a name that source cannot have, such as pytest's @py_assert1."""
    from keyword import iskeyword

    for node in walk(tree):
        if (field := _NAME_FIELDS.get(type(node).__name__)) and isinstance(name := getattr(node, field, None), str):
            if name and (not name.isidentifier() or iskeyword(name) and name.islower()):
                yield node, field


def _literal_of_node(node: Any) -> Any:
    from ast import literal_eval, unparse

    if not _is(node, "Expression Constant List Tuple Set Dict Call BinOp UnaryOp"):
        line = f" on line {node.lineno}" if hasattr(node, "lineno") else ""
        raise ValueError(f"malformed node or string{line}: {node!r}")
    if _is(node, "Constant"):
        return node.value
    return literal_eval("\n" * (getattr(node, "lineno", 1) - 1) + unparse(node))


def iter_fields(node: Any) -> Iterator[Any]:
    """Yield the name and value of each field that a node has."""
    return ((name, getattr(node, name)) for name in node._fields if hasattr(node, name))


def iter_child_nodes(node: Any) -> Iterator[Any]:
    """Yield the nodes directly inside a node."""
    for name in node._fields:
        part = getattr(node, name, None)
        for child in part if isinstance(part, list) else (part,):
            if isinstance(child, AST):
                yield child


def walk(node: Any) -> Iterator[Any]:
    """Yield a node and all below it, level by level."""
    found = [node]
    for each in found:
        found += iter_child_nodes(each)
        yield each


def dump(
    node: Any,
    annotate_fields: bool = True,
    include_attributes: bool = False,
    *,
    indent: Any = None,
    show_empty: bool = False,
) -> str:
    """Return a tree as the calls that would build it."""
    if not isinstance(node, AST):
        raise TypeError(f"expected AST, got {type(node).__name__!r}")
    step = " " * indent if isinstance(indent, int) else indent

    def arguments(node: Any) -> list[tuple[str, Any]]:
        shown: list[tuple[str, Any]] = []
        named, empty = annotate_fields, []
        for name in node._fields + (node._attributes if include_attributes else ()):
            part = getattr(node, name, None)
            if not hasattr(node, name) or part is None and hasattr(type(node), name):
                named = True
            elif name in node._lists and part == [] and not show_empty:
                empty.append(("", part))
            elif named or name in node._attributes:
                shown.append((name + "=", part))
            else:
                shown, empty = [*shown, *empty, ("", part)], []
        return shown

    def is_flat(value: Any) -> bool:
        return not (arguments(value) if isinstance(value, AST) else isinstance(value, list) and value)

    def text(value: Any, margin: str) -> str:
        if isinstance(value, AST):
            opener, items, closer = type(value).__name__ + "(", arguments(value), ")"
        elif isinstance(value, list) and value:
            opener, items, closer = "[", [("", item) for item in value], "]"
        else:
            return repr(value)
        margin += step or ""
        parts = [label + text(item, margin) for label, item in items]
        if step is None or closer == ")" and len(items) < 4 and all(is_flat(item) for _, item in items):
            return opener + ", ".join(parts) + closer
        return opener + ",".join(margin + part for part in parts) + closer

    return text(node, "\n")


def compare(a: Any, b: Any, /, *, compare_attributes: bool = False) -> bool:
    """Report whether two trees are the same."""
    return dump(a, include_attributes=compare_attributes) == dump(b, include_attributes=compare_attributes)


def copy_location(new_node: Any, old_node: Any) -> Any:
    """Give a node the position of another, and return it."""
    for name in new_node._attributes:
        if name in old_node._attributes and hasattr(old_node, name):
            setattr(new_node, name, getattr(old_node, name))
    return new_node


def fix_missing_locations(node: Any) -> Any:
    """Give each node that has no position that of its parent."""
    pending = [(node, dict(zip(_POSITION, (1, 0, 1, 0), strict=True)))]
    for each, inherited in pending:
        position = inherited | {n: getattr(each, n) for n in each._attributes if getattr(each, n, None) is not None}
        vars(each).update(position if each._attributes else {})
        pending += [(child, position) for child in iter_child_nodes(each)]
    return node


def increment_lineno(node: Any, n: int = 1) -> Any:
    """Move a tree down by n lines."""
    for each in walk(node):
        for name in each._attributes[::2]:
            if (line := getattr(each, name, 0)) is not None:
                setattr(each, name, line + n)
    return node


def get_docstring(node: Any, clean: bool = True) -> Any:
    """Return the docstring of a module, class or function, or None."""
    if not _is(node, "Module ClassDef FunctionDef AsyncFunctionDef"):
        raise TypeError(f"{type(node).__name__!r} can't have docstrings")
    first = node.body[0].value if node.body and _is(node.body[0], "Expr") else None
    if first is None or not (_is(first, "Constant") and isinstance(first.value, str)):
        return None
    if not clean:
        return first.value
    from inspect import cleandoc

    return cleandoc(first.value)


def get_source_segment(source: str, node: Any, *, padded: bool = False) -> str | None:
    """Return the text that a node was parsed from, or None if it has no position."""
    first, start, last, end = (getattr(node, name, None) for name in _POSITION)
    if first is None or start is None or last is None or end is None:
        return None
    lines = source.encode().splitlines(keepends=True)[first - 1 : last]
    lines[-1] = lines[-1][:end]
    lead = lines[0][:start].decode() if padded and last > first else ""
    return "".join(c if c in "\t\f" else " " for c in lead) + b"".join(lines)[start:].decode()


class NodeVisitor:
    """Walk a tree, calling the method visit_CLASS for each node whose class has one."""

    def visit(self, node: Any) -> Any:
        return getattr(self, f"visit_{type(node).__name__}", self.generic_visit)(node)

    def generic_visit(self, node: Any) -> Any:
        """Visit the children of a node."""
        for child in iter_child_nodes(node):
            self.visit(child)


class NodeTransformer(NodeVisitor):
    """A visitor whose results replace the nodes. None removes one, and a list stands for several."""

    def _replacements(self, item: Any) -> Any:
        if not isinstance(item, AST):
            return [item]
        result = self.visit(item)
        return [result] if isinstance(result, AST) else result or []

    def generic_visit(self, node: Any) -> Any:
        for name, part in iter_fields(node):
            if isinstance(part, list):
                part[:] = [new for item in part for new in self._replacements(item)]
            elif isinstance(part, AST):
                setattr(node, name, self.visit(part))
                if getattr(node, name) is None:
                    delattr(node, name)
        return node
