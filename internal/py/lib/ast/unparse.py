"""Turn a tree back into source."""

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# How tightly expressions bind. One that binds less than its place needs is put in parentheses.
NAMED, TUPLE, YIELD, TEST, OR, AND, NOT, COMPARE, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, TERM, SIGN, POWER = range(16)
AWAIT, ATOM = 16, 17

_OPERATORS = {
    **dict(Add=("+", SUM), Sub=("-", SUM), Mult=("*", TERM), MatMult=("@", TERM), Div=("/", TERM), Mod=("%", TERM)),
    **dict(FloorDiv=("//", TERM), Pow=("**", POWER), LShift=("<<", SHIFT), RShift=(">>", SHIFT), BitOr=("|", BIT_OR)),
    **dict(BitXor=("^", BIT_XOR), BitAnd=("&", BIT_AND), And=("and", AND), Or=("or", OR), Not=("not ", NOT)),
    **dict(Invert=("~", SIGN), UAdd=("+", SIGN), USub=("-", SIGN)),
}
_COMPARISONS = dict(Eq="==", NotEq="!=", Lt="<", LtE="<=", Gt=">", GtE=">=", Is="is", IsNot="is not", In="in")
_COMPARISONS["NotIn"] = "not in"


def _kind(node: Any) -> str:
    return type(node).__name__


def _text(node: Any, needed: int = TEST) -> str:
    text, binding = _expression(node)
    return f"({text})" if binding < needed else text


def _optional(prefix: str, node: Any) -> str:
    return "" if node is None else prefix + (node if isinstance(node, str) else _text(node))


def _commas(nodes: Any) -> str:
    return ", ".join(map(_text, nodes))


def _constant(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_constant, value))}{',' * (len(value) == 1)})"
    if isinstance(value, (float, complex)):
        return repr(value).replace("inf", "1e309").replace("nan", "(1e309-1e309)")
    return "..." if value is ... else repr(value)


def _escaped(text: str, kept: str = "") -> str:
    return "".join(c if c in kept or c.isprintable() and c != "\\" else repr(c)[1:-1] for c in text)


def _template_parts(values: Any) -> Iterator[tuple[str, bool]]:
    """Yield the pieces of an f-string, and whether each is literal text."""
    for part in values:
        if isinstance(part, ast.Constant):
            yield _escaped(str(part.value)).replace("{", "{{").replace("}", "}}"), True
        elif isinstance(part, ast.JoinedStr):
            yield from _template_parts(part.values)
        elif not isinstance(part, (ast.FormattedValue, ast.Interpolation)):  # the compiler joins any expression
            yield from _template_parts([ast.FormattedValue(part, -1, None)])
        else:
            code = getattr(part, "str", None) or _text(part.value, OR)
            conversion = "" if part.conversion < 0 else "!" + chr(part.conversion)
            yield "{" + " " * code.startswith("{") + code + conversion + ":" * bool(part.format_spec), False
            yield from _template_parts([part.format_spec] if part.format_spec else [])
            yield "}", False


def _template(prefix: str, values: Any) -> str:
    parts = list(_template_parts(values))
    whole, literal = "".join(text for text, _ in parts), "\0".join(text for text, plain in parts if plain)
    quotes = [q for q in ("'", '"', '"""', "'''") if q not in literal and not whole.endswith(q[0])]
    if not quotes:
        return prefix + "'" + "".join(text.replace("'", "\\'") if plain else text for text, plain in parts) + "'"
    quote = next((q for q in quotes if q not in whole), quotes[0])
    return prefix + quote + whole + quote


def _parameters(node: Any) -> str:
    positional = node.posonlyargs + node.args
    defaults = [None] * (len(positional) - len(node.defaults)) + node.defaults
    parts = [_text(name) + _optional("=", default) for name, default in zip(positional, defaults, strict=False)]
    if node.posonlyargs:
        parts.insert(len(node.posonlyargs), "/")
    if node.vararg or node.kwonlyargs:
        parts.append("*" + _optional("", node.vararg))
    parts += [_text(name) + _optional("=", d) for name, d in zip(node.kwonlyargs, node.kw_defaults, strict=False)]
    return ", ".join(parts + [_optional("**", node.kwarg)] * bool(node.kwarg))


def _expression(node: Any) -> tuple[str, int]:
    """Return the text of an expression, and how tightly it binds."""
    match node:
        case ast.BinOp(left, operator, right):
            symbol, level = _OPERATORS[_kind(operator)]
            return f"{_text(left, level + (level == POWER))} {symbol} {_text(right, level + (level != POWER))}", level
        case ast.BoolOp(operator, values):
            symbol, level = _OPERATORS[_kind(operator)]
            return f" {symbol} ".join(_text(value, level + n) for n, value in enumerate(values, 1)), level
        case ast.UnaryOp(operator, operand):
            symbol, level = _OPERATORS[_kind(operator)]
            return symbol + _text(operand, level), level
        case ast.Compare(left, operators, others):
            links = zip(operators, others, strict=False)
            return _text(left, BIT_OR) + "".join(
                f" {_COMPARISONS[_kind(o)]} {_text(v, BIT_OR)}" for o, v in links
            ), COMPARE
        case ast.IfExp(test, body, otherwise):
            return f"{_text(body, OR)} if {_text(test, OR)} else {_text(otherwise)}", TEST
        case ast.Lambda(parameters, body):
            return f"lambda {_parameters(parameters)}".rstrip() + ": " + _text(body), TEST
        case ast.NamedExpr(target, value):
            return f"{_text(target)} := {_text(value, ATOM)}", NAMED
        case ast.Await(value):
            return "await " + _text(value, ATOM), AWAIT
        case ast.Yield(value) | ast.YieldFrom(value):
            word = "yield" if isinstance(node, ast.Yield) else "yield from"
            return f"{word} {_text(value, ATOM)}" if value else word, YIELD
        case ast.Tuple(items) if items:
            return _commas(items) + "," * (len(items) == 1), TUPLE
        case ast.MatchOr(patterns):
            return " | ".join(_text(pattern, BIT_XOR) for pattern in patterns), BIT_OR
        case ast.MatchAs(pattern, name) if pattern:
            return f"{_text(pattern, BIT_OR)} as {name}", TEST
        case ast.Constant(int() | float() as number) if number < 0:
            return _constant(number), SIGN
    return _atom(node), ATOM


def _atom(node: Any) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Constant(value) | ast.MatchSingleton(value):
            return (getattr(node, "kind", None) or "") + _constant(value)
        case ast.Attribute(value, name):
            return (
                _text(value, ATOM)
                + " " * (isinstance(value, ast.Constant) and isinstance(value.value, int))
                + "."
                + name
            )
        case ast.Call(function, args, keywords):
            return f"{_text(function, ATOM)}({_commas([*args, *keywords])})"
        case ast.Subscript(value, index):
            return f"{_text(value, ATOM)}[{_text(index, TUPLE if isinstance(index, ast.Tuple) else TEST)}]"
        case ast.Slice(lower, upper, step):
            return f"{_optional('', lower)}:{_optional('', upper)}{_optional(':', step)}"
        case ast.Starred(value):
            return "*" + _text(value, BIT_OR)
        case ast.Tuple():
            return "()"
        case ast.List(items) | ast.MatchSequence(items):
            return f"[{_commas(items)}]"
        case ast.Set(items):
            return "{" + (_commas(items) or "*()") + "}"
        case ast.Dict(keys, values) | ast.MatchMapping(keys, values):
            pairs = [
                f"{_text(k)}: {_text(v)}" if k else "**" + _text(v, BIT_OR) for k, v in zip(keys, values, strict=False)
            ]
            return "{" + ", ".join(pairs + ["**" + rest for rest in [getattr(node, "rest", None)] if rest]) + "}"
        case ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops):
            brackets = dict(ListComp="[]", SetComp="{}", GeneratorExp="()")[_kind(node)]
            return brackets[0] + _text(item) + "".join(map(_text, loops)) + brackets[1]
        case ast.DictComp(key, value, loops):
            return f"{{{_text(key)}: {_text(value)}{''.join(map(_text, loops))}}}"
        case ast.JoinedStr(values) | ast.TemplateStr(values):
            return _template("f" if isinstance(node, ast.JoinedStr) else "t", values)
        case ast.FormattedValue() | ast.Interpolation():
            return "".join(text for text, _ in _template_parts([node]))
    return _part(node)


def _part(node: Any) -> str:
    match node:
        case ast.comprehension(target, source, conditions, is_async):
            filters = "".join(" if " + _text(condition, OR) for condition in conditions)
            return f"{' async' * is_async} for {_text(target, TUPLE)} in {_text(source, OR)}{filters}"
        case ast.keyword(name, value):
            return (name + "=" if name else "**") + _text(value)
        case ast.arg(name, annotation):
            return name + _optional(": ", annotation)
        case ast.arguments():
            return _parameters(node)
        case ast.alias(name, other):
            return name + _optional(" as ", other)
        case ast.withitem(manager, target):
            return _text(manager) + _optional(" as ", target)
        case ast.MatchValue(value) | ast.Expression(value):
            return _text(value)
        case ast.MatchAs() | ast.MatchStar():
            return "*" * isinstance(node, ast.MatchStar) + (node.name or "_")
        case ast.MatchClass(cls, patterns, names, named):
            return f"{_text(cls, ATOM)}({_commas([*patterns, *map(ast.keyword, names, named, strict=False)])})"  # type: ignore[arg-type]
        case ast.TypeVar() | ast.TypeVarTuple() | ast.ParamSpec():
            name = dict(TypeVar="", TypeVarTuple="*", ParamSpec="**")[_kind(node)] + node.name
            return name + _optional(": ", getattr(node, "bound", None)) + _optional(" = ", node.default_value)
        case ast.AST():
            return ""
    raise TypeError(f"expected AST, got {_kind(node)!r}")


def _type_parameters(node: Any) -> str:
    return f"[{_commas(node.type_params)}]" if node.type_params else ""


def _simple(node: Any) -> str | None:
    """Return the text of a statement that has no block."""
    match node:
        case ast.Expr(value):
            return _text(value, YIELD)
        case ast.Assign(targets, value):
            return "".join(_text(target, TUPLE) + " = " for target in targets) + _text(value)
        case ast.AugAssign(target, operator, value):
            return f"{_text(target)} {_OPERATORS[_kind(operator)][0]}= {_text(value)}"
        case ast.AnnAssign(target, annotation, value, simple):
            needed = ATOM + 1 if isinstance(target, ast.Name) and not simple else TEST
            return f"{_text(target, needed)}: {_text(annotation)}{_optional(' = ', value)}"
        case ast.Return(value):
            return "return" + _optional(" ", value)
        case ast.Delete(targets):
            return "del " + _commas(targets)
        case ast.Raise(error, cause):
            return "raise" + _optional(" ", error) + _optional(" from ", cause)
        case ast.Assert(test, message):
            return "assert " + _text(test) + _optional(", ", message)
        case ast.Import(names):
            return "import " + _commas(names)
        case ast.ImportFrom(module, names, level):
            return f"from {'.' * (level or 0)}{module or ''} import {_commas(names)}"
        case ast.Global() | ast.Nonlocal():
            return f"{_kind(node).lower()} {', '.join(node.names)}"
        case ast.TypeAlias():
            return f"type {_text(node.name)}{_type_parameters(node)} = {_text(node.value)}"
        case ast.Pass() | ast.Break() | ast.Continue():
            return _kind(node).lower()
    return None


def _clauses(node: Any) -> list[tuple[str, Any]]:
    """Return the heading and block of each clause of a compound statement."""
    lead = "async " if _kind(node).startswith("Async") else ""
    otherwise = [("else", node.orelse)] if getattr(node, "orelse", None) else []
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            heading = f"{lead}def {node.name}{_type_parameters(node)}({_parameters(node.args)})"
            return [(heading + _optional(" -> ", node.returns), node.body)]
        case ast.ClassDef(name, bases, keywords):
            parents = _commas([*bases, *keywords])
            return [(f"class {name}{_type_parameters(node)}{parents and f'({parents})'}", node.body)]
        case ast.If(test, body, [ast.If() as following]):
            (heading, block), *rest = _clauses(following)
            return [("if " + _text(test), body), ("el" + heading, block), *rest]
        case ast.If(test, body) | ast.While(test, body):
            return [(f"{_kind(node).lower()} {_text(test)}", body), *otherwise]
        case ast.For() | ast.AsyncFor():
            return [(f"{lead}for {_text(node.target, TUPLE)} in {_text(node.iter)}", node.body), *otherwise]
        case ast.With() | ast.AsyncWith():
            return [(f"{lead}with {_commas(node.items)}", node.body)]
        case ast.Try() | ast.TryStar():
            word = "except*" if isinstance(node, ast.TryStar) else "except"
            handlers = [(word + _optional(" ", h.type) + _optional(" as ", h.name), h.body) for h in node.handlers]
            return [("try", node.body), *handlers, *otherwise, *[("finally", node.finalbody)] * bool(node.finalbody)]
        case ast.ExceptHandler(kind, name, body):
            return [("except" + _optional(" ", kind) + _optional(" as ", name), body)]
        case ast.Match(subject, cases):
            return [("match " + _text(subject), cases)]
    return [(f"case {_text(node.pattern)}{_optional(' if ', node.guard)}", node.body)]


def _docstring(text: str) -> str:
    body = _escaped(text, "\n\t")
    quotes = [quote for quote in ('"""', "'''") if quote not in body and not body.endswith(quote[0])]
    return quotes[0] + body + quotes[0] if quotes else repr(text)


def _lines(nodes: Any, margin: str, documented: bool) -> Iterator[str]:
    match nodes:
        case [ast.Expr(ast.Constant(str(text))), *rest] if documented:
            yield margin + _docstring(text)
            nodes = rest
    for node in nodes:
        if (line := _simple(node)) is not None:
            yield margin + line
            continue
        if definition := hasattr(node, "decorator_list"):
            yield from ("", *(f"{margin}@{_text(decorator)}" for decorator in node.decorator_list))
        for heading, block in _clauses(node):
            yield f"{margin}{heading}:"
            yield from _lines(block, margin + "    ", definition)


def unparse(ast_obj: Any) -> str:
    """Return source that parses to the same tree."""
    if isinstance(ast_obj, (ast.Module, ast.Interactive)):
        return "\n".join(_lines(ast_obj.body, "", True)).removeprefix("\n")
    if isinstance(ast_obj, (list, ast.stmt, ast.ExceptHandler, ast.match_case)):
        return "\n".join(_lines(ast_obj if isinstance(ast_obj, list) else [ast_obj], "", False)).removeprefix("\n")
    return _text(ast_obj)
