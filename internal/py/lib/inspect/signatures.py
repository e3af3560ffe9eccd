"""The signatures of inspect."""

import inspect
from collections import OrderedDict, namedtuple
from types import MappingProxyType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "inspect"


class _empty:
    """Stands for no default, or no annotation."""


class _ParameterKind(int):
    """The ways to give an argument. It acts as an IntEnum, without the cost of importing enum."""

    _NAMES = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD")
    _WORDS = ("positional-only", "positional or keyword", "variadic positional", "keyword-only", "variadic keyword")
    name, value = property(lambda self: self._NAMES[self]), property(int)
    description = property(lambda self: self._WORDS[self])

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<_ParameterKind.{self.name}: {self.value}>"


_KINDS = _ONLY, _EITHER, _STAR, _KEYWORD, _STARS = tuple(map(_ParameterKind, range(5)))
for _kind in _KINDS:
    setattr(_ParameterKind, _kind.name, _kind)


def formatannotation(annotation: Any, base_module: Any = None, *, quote_annotation_strings: bool = True) -> str:
    """Return an annotation as it would be written."""
    module = getattr(annotation, "__module__", None)
    if isinstance(annotation, type):
        return (
            annotation.__qualname__
            if module in ("builtins", "typing", base_module)
            else f"{module}.{annotation.__qualname__}"
        )
    if isinstance(annotation, str):
        return repr(annotation) if quote_annotation_strings else annotation
    if type(annotation).__name__ == "ForwardRef":
        return annotation.__forward_arg__
    return repr(annotation).replace("typing.", "") if module == "typing" else repr(annotation)


def _field(name: str) -> Any:
    return property(lambda self: self._state[name])


class Parameter:
    """One parameter of a Signature."""

    __slots__ = ("_state",)
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _KINDS
    empty = _empty
    name, kind, default, annotation = map(_field, ("name", "kind", "default", "annotation"))

    def __init__(self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty) -> None:
        from keyword import iskeyword

        if kind not in _KINDS:
            raise ValueError(f"value {kind!r} is not a valid Parameter.kind")
        kind = _KINDS[kind]
        if default is not _empty and kind in (_STAR, _STARS):
            raise ValueError(f"{kind.description} parameters cannot have default values")
        if not isinstance(name, str):
            raise TypeError(f"name must be a str, not a {type(name).__name__}")
        if not name.isidentifier() or iskeyword(name) and kind != _ONLY:
            raise ValueError(f"{name!r} is not a valid parameter name")
        self._state = {"name": name, "kind": kind, "default": default, "annotation": annotation}

    def replace(self, **changes: Any) -> Any:
        """Return a copy with another name, kind, default or annotation."""
        return type(self)(**self._state | changes)

    __replace__ = replace

    def _written(self, quoted: bool) -> str:
        text, equals = {_STAR: "*", _STARS: "**"}.get(self.kind, "") + self.name, "="
        if self.annotation is not _empty:
            text, equals = f"{text}: {formatannotation(self.annotation, quote_annotation_strings=quoted)}", " = "
        return text if self.default is _empty else f"{text}{equals}{self.default!r}"

    def __str__(self) -> str:
        return self._written(True)

    def __repr__(self) -> str:
        return f'<{type(self).__name__} "{self}">'

    def __eq__(self, other: object) -> bool:
        return self._state == other._state if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._state.values()))


class BoundArguments:
    """The result of Signature.bind: arguments maps the names of parameters to values."""

    def __init__(self, signature: Any, arguments: Any) -> None:
        self.signature, self.arguments = signature, arguments

    def _as_call(self) -> tuple[list[Any], dict[str, Any]]:
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        by_position = True
        for name, parameter in self.signature.parameters.items():
            by_position = by_position and name in self.arguments and parameter.kind < _KEYWORD
            if name in self.arguments:
                value = self.arguments[name]
                if by_position:
                    args += value if parameter.kind == _STAR else [value]
                else:
                    kwargs.update(value if parameter.kind == _STARS else {name: value})
        return args, kwargs

    args = property(lambda self: tuple(self._as_call()[0]))
    kwargs = property(lambda self: self._as_call()[1])

    def apply_defaults(self) -> None:
        """Fill in the parameters that got no argument."""
        filled = {
            name: self.arguments.get(name, {_STAR: (), _STARS: {}}.get(parameter.kind, parameter.default))
            for name, parameter in self.signature.parameters.items()
        }
        self.arguments = {name: value for name, value in filled.items() if value is not _empty}

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, BoundArguments) else NotImplemented

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})>"


class Signature:
    """The parameters of a callable, and its return annotation."""

    __slots__ = ("_state",)
    empty = _empty
    parameters = property(lambda self: MappingProxyType(self._state["parameters"]))
    return_annotation = _field("return_annotation")

    def __init__(self, parameters: Any = None, *, return_annotation: Any = _empty) -> None:
        by_name: Any = OrderedDict()
        reached, defaulted = _ONLY, False
        for p in parameters or ():
            if p.kind < reached:
                order = f"{reached.description} parameter before {p.kind.description} parameter"
                raise ValueError(f"wrong parameter order: {order}")
            if defaulted and p.kind < _STAR and p.default is _empty:
                raise ValueError("non-default argument follows default argument")
            if p.name in by_name:
                raise ValueError(f"duplicate parameter name: {p.name!r}")
            by_name[p.name], reached, defaulted = p, p.kind, p.default is not _empty
        self._state = {"parameters": by_name, "return_annotation": return_annotation}

    @classmethod
    def from_callable(cls, obj: Any, **options: Any) -> Any:
        found = signature(obj, **options)
        return cls(found.parameters.values(), return_annotation=found.return_annotation)

    def replace(self, **changes: Any) -> Any:
        """Return a copy with other parameters or another return_annotation."""
        return type(self)(**self._state | {"parameters": self.parameters.values()} | changes)

    __replace__ = replace

    def _of_kinds(self, *kinds: int) -> list[Any]:
        return [p for p in self._state["parameters"].values() if p.kind in kinds]

    def _bind(self, args: Any, kwargs: Any, complete: bool) -> BoundArguments:
        positional, rest = self._of_kinds(_ONLY, _EITHER), self._of_kinds(_STARS)
        bound = {p.name: value for p, value in zip(positional, args, strict=False)}
        for p in positional[: len(args)]:
            if p.kind == _EITHER and p.name in kwargs:
                raise TypeError(f"multiple values for argument {p.name!r}")
        if len(args) > len(positional):
            if not (star := self._of_kinds(_STAR)):
                raise TypeError("too many positional arguments")
            bound[star[0].name] = args[len(positional) :]
        unfilled = positional[len(args) :] + self._of_kinds(_KEYWORD)
        for p in unfilled:
            if p.name in kwargs and p.kind != _ONLY:
                bound[p.name] = kwargs.pop(p.name)
            elif p.default is _empty and complete:
                is_first = (
                    p is unfilled[0] and len(args) <= len(positional) and (p.kind < _STAR or not self._of_kinds(_STAR))
                )
                kind = p.kind.description + " " if p.name in kwargs or p.kind == _KEYWORD and is_first else ""
                raise TypeError(f"missing a required {kind}argument: {p.name!r}")
        if kwargs and rest:
            bound[rest[0].name] = kwargs
        elif misplaced := ", ".join(p.name for p in unfilled if p.name in kwargs):
            raise TypeError(f"got some positional-only arguments passed as keyword arguments: {misplaced!r}")
        elif kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, bound)

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        """Match arguments to the parameters, or raise TypeError as a call would."""
        return self._bind(args, kwargs, True)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        """Like bind, but required arguments may be missing."""
        return self._bind(args, kwargs, False)

    def format(self, *, max_width: int | None = None, quote_annotation_strings: bool = True) -> str:
        """Return the signature as it is written, with a line for each parameter if it is wider than max_width."""
        only, either, star, keyword, stars = (
            [p._written(quote_annotation_strings) for p in self._of_kinds(kind)] for kind in _KINDS
        )
        parts = only + ["/"] * bool(only) + either + (star or ["*"] * bool(keyword)) + keyword + stars
        text = f"({', '.join(parts)})"
        if max_width is not None and len(text) > max_width:
            text = "(\n    " + ",\n    ".join(parts) + "\n)"
        if self.return_annotation is _empty:
            return text
        return (
            f"{text} -> {formatannotation(self.return_annotation, quote_annotation_strings=quote_annotation_strings)}"
        )

    __str__ = format

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def _identity(self) -> Any:
        keywords = sorted(self._of_kinds(_KEYWORD), key=lambda p: p.name)
        return *self._of_kinds(_ONLY, _EITHER, _STAR, _STARS), *keywords, self.return_annotation

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())


class _Written:
    """A default or annotation that is known only by its text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _assemble(names: Any, defaults: Any, annotations: Any) -> Signature:
    """Make a signature from the names of each kind, and dicts by name."""
    parameters = [
        Parameter(name, kind, default=defaults.get(name, _empty), annotation=annotations.get(name, _empty))
        for kind, group in zip(_KINDS, names, strict=True)
        for name in group
    ]
    return Signature(parameters, return_annotation=annotations.get("return", _empty))


def _of_function(function: Any, options: dict[str, Any]) -> Signature:
    code, annotations = function.__code__, None
    if any(options.values()):
        annotations = inspect.get_annotations(function, **{key: value for key, value in options.items() if value})
    count, only, variables = code.co_argcount, code.co_posonlyargcount, code.co_varnames
    named = count + code.co_kwonlyargcount
    star, stars = bool(code.co_flags & inspect.CO_VARARGS), bool(code.co_flags & inspect.CO_VARKEYWORDS)
    names = variables[:only], variables[only:count], variables[named:][:star], variables[count:named]
    defaults = dict(zip(variables[:count][::-1], (function.__defaults__ or ())[::-1], strict=False))
    return _assemble(
        (*names, variables[named + star :][:stars]),
        defaults | (function.__kwdefaults__ or {}),
        annotations or function.__annotations__,
    )


def _of_text(text: str) -> Signature:
    """Read the __text_signature__ of a native function or a tool."""
    import ast

    def meaning(node: Any) -> Any:
        written = ast.unparse(node)
        if written in ("int", "float", "str", "bool", "bytes", "list", "dict"):
            return eval(written)
        try:
            return _Written("<unrepresentable>") if written == "unrepresentable" else ast.literal_eval(node)
        except ValueError:
            return _Written(written)

    receiver = text[2:].partition(",")[0] if text.startswith("($") else None
    source = text.replace("($", "(", 1).replace("<unrepresentable>", "unrepresentable")
    definition: Any = ast.parse(f"def native{source}: pass").body[0]
    a = definition.args
    if receiver and not a.posonlyargs and a.args:
        a.posonlyargs.append(a.args.pop(0))
    groups = a.posonlyargs, a.args, [a.vararg] * bool(a.vararg), a.kwonlyargs, [a.kwarg] * bool(a.kwarg)
    defaults = [*zip((a.posonlyargs + a.args)[::-1], a.defaults[::-1], strict=False)]
    defaults += zip(a.kwonlyargs, a.kw_defaults, strict=True)
    annotations = {p.arg: p.annotation for group in groups for p in group} | {"return": definition.returns}
    return _assemble(
        [[p.arg for p in group] for group in groups],
        {p.arg: meaning(node) for p, node in defaults if node},
        {name: meaning(node) for name, node in annotations.items() if node},
    )


def _without_receiver(found: Signature) -> Signature:
    parameters = list(found.parameters.values())
    if not parameters or parameters[0].kind > _STAR:
        raise ValueError("invalid method signature")
    return found.replace(parameters=parameters[parameters[0].kind != _STAR :])


def _of_partial(partial: Any, whole: Signature) -> Signature:
    try:
        bound = whole.bind_partial(*partial.args, **partial.keywords).arguments
    except TypeError as error:
        raise ValueError(f"partial object {partial!r} has incorrect arguments") from error
    left, by_keyword = [], False
    for name, p in whole.parameters.items():
        if name in partial.keywords and p.kind in (_EITHER, _KEYWORD):
            by_keyword = by_keyword or p.kind == _EITHER
            left.append(p.replace(kind=_KEYWORD, default=partial.keywords[name]))
        elif p.kind < _STAR and name in bound:
            if repr(bound[name]) == "Placeholder":
                left.append(p.replace(kind=_ONLY, default=_empty))
        elif not (by_keyword and p.kind == _STAR):
            left.append(p.replace(kind=_KEYWORD) if by_keyword and p.kind == _EITHER else p)
    return whole.replace(parameters=left)


def _constructor(cls: Any) -> Any:
    """Return the method that decides a class's arguments, or None if it takes none."""
    if inspect.isfunction(call := type(cls).__call__):
        return call
    methods = [
        getattr(base, name) for base in cls.__mro__[:-1] for name in ("__new__", "__init__") if name in vars(base)
    ]
    # A native __new__ that takes anything leaves the arguments to __init__.
    vague = ("*args, **kwargs)", "*args, **keywords)")
    methods.sort(
        key=lambda m: (not inspect.isfunction(m), (getattr(m, "__text_signature__", None) or "").endswith(vague))
    )
    return methods[0] if methods else None


# These take *args here, to word their own errors. Currying counts on their real parameters.
_NATIVE_CLASSES = {
    "builtins.map": "(function, iterable, /, *iterables, strict=False)",
    "functools.partial": "(func, /, *args, **keywords)",
}


def _find(obj: Any, follow: bool, options: dict[str, Any]) -> Signature:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if inspect.ismethod(obj):
        return _without_receiver(_find(obj.__func__, follow, options))
    if follow:
        inner = inspect.unwrap(obj, stop=lambda f: hasattr(f, "__signature__") or inspect.ismethod(f))
        if inner is not obj:
            return _find(inner, follow, options)
    if (declared := getattr(obj, "__signature__", None)) is not None:
        if not isinstance(declared, Signature):
            raise TypeError(f"unexpected object {declared!r} in __signature__ attribute")
        return declared
    if inspect.isfunction(obj):
        return _of_function(obj, options)
    if vars(inspect)["_is_partial"](obj):
        return _of_partial(obj, _find(obj.func, follow, options))
    if type(obj) is type and (text := _NATIVE_CLASSES.get(f"{obj.__module__}.{obj.__qualname__}")):
        return _of_text(text)
    if inspect.isclass(obj):
        method = _constructor(obj)
        return _without_receiver(_find(method, follow, options)) if method else Signature()
    if not (text := getattr(obj, "__text_signature__", None)):
        return _without_receiver(_find(type(obj).__call__, follow, options))
    try:
        found = _of_text(text)
    except SyntaxError:
        raise ValueError(f"{obj!r} builtin has invalid signature") from None
    is_bound = text.startswith("($") and getattr(obj, "__self__", None) is not None and obj.__name__ != "__new__"
    return _without_receiver(found) if is_bound else found


def signature(
    obj: Any,
    *,
    follow_wrapped: bool = True,
    globals: Any = None,
    locals: Any = None,
    eval_str: bool = False,
    annotation_format: Any = None,
) -> Signature:
    """Return the Signature of any callable."""
    return _find(obj, follow_wrapped, dict(globals=globals, locals=locals, eval_str=eval_str, format=annotation_format))


FullArgSpec = namedtuple("FullArgSpec", "args varargs varkw defaults kwonlyargs kwonlydefaults annotations")


def getfullargspec(func: Any) -> FullArgSpec:
    """Return the names, defaults and annotations of a callable's parameters, with self even if it is bound."""
    target = (_constructor(func) or func) if inspect.isclass(func) else getattr(func, "__func__", func)
    try:
        found = signature(target, follow_wrapped=False)
    except (TypeError, ValueError) as error:
        raise TypeError("unsupported callable") from error
    positional, keywords = found._of_kinds(_ONLY, _EITHER), found._of_kinds(_KEYWORD)
    annotations = {"return": found.return_annotation} | {name: p.annotation for name, p in found.parameters.items()}
    return FullArgSpec(
        [p.name for p in positional],
        next((p.name for p in found._of_kinds(_STAR)), None),
        next((p.name for p in found._of_kinds(_STARS)), None),
        tuple(p.default for p in positional if p.default is not _empty) or None,
        [p.name for p in keywords],
        {p.name: p.default for p in keywords if p.default is not _empty} or None,
        {name: value for name, value in annotations.items() if value is not _empty},
    )


def getcallargs(func: Any, /, *positional: Any, **named: Any) -> dict[str, Any]:
    """Return the value that each parameter would get in a call."""
    if inspect.ismethod(func):
        func, positional = func.__func__, (func.__self__, *positional)
    bound = signature(func, follow_wrapped=False).bind(*positional, **named)
    bound.apply_defaults()
    return bound.arguments
