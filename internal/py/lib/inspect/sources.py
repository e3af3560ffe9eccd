"""The parts of inspect that find source text, modules, frames and where members come from."""

import builtins
import inspect
import sys
from collections import namedtuple
from linecache import _lines_of_code, getlines  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "inspect"

Traceback = namedtuple("Traceback", "filename lineno function code_context index")
FrameInfo = namedtuple("FrameInfo", "frame filename lineno function code_context index")
Arguments = namedtuple("Arguments", "args varargs varkw")
ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")
Attribute = namedtuple("Attribute", "name kind defining_class object")
ClosureVars = namedtuple("ClosureVars", "nonlocals globals builtins unbound")


def _code_of(thing: Any) -> Any:
    for name in "__func__", "__code__", "tb_frame", "f_code":
        thing = getattr(thing, name, thing)
    if not inspect.iscode(thing):
        kinds = "module, class, method, function, traceback, frame, or code object"
        raise TypeError(f"{kinds} was expected, got {type(thing).__name__}")
    return thing


def _code_near(thing: Any) -> Any:
    """Return code from the source of anything: for a class or module, one of its functions or a running frame."""
    if not (inspect.isclass(thing) or inspect.ismodule(thing)):
        return _code_of(thing)
    module = thing.__module__ if inspect.isclass(thing) else thing.__name__
    for member in vars(thing).values():
        member = getattr(member, "__func__", member) if isinstance(member, (classmethod, staticmethod)) else member
        if inspect.isfunction(member) and member.__module__ == module and _lines_of_code(member.__code__):
            if member.__globals__.get("__name__") == module:
                return member.__code__
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        if frame.f_globals.get("__name__") == module:
            return frame.f_code
    return None


def getmodule(object: Any, _filename: Any = None) -> Any:
    """Return the module that an object was defined in, or None."""
    if inspect.ismodule(object):
        return object
    frame = getattr(object, "tb_frame", object)
    return sys.modules.get(frame.f_globals["__name__"] if inspect.isframe(frame) else getattr(object, "__module__", ""))


def getfile(object: Any) -> str:
    """Return the name of the file that an object was defined in."""
    if code := _code_near(object):
        return code.co_filename
    if getattr(object, "__module__", "") != "builtins" and (file := getattr(getmodule(object), "__file__", None)):
        return file
    raise TypeError(f"{object!r} is a built-in {'class' if inspect.isclass(object) else 'module'}")


getsourcefile = getabsfile = getfile


def _locate(object: Any) -> tuple[list[str], int, int]:
    """Return the lines of an object's source, and the range of them that it takes."""
    import ast

    code = _code_near(object)
    lines = _lines_of_code(code) if code else getlines(getfile(object))
    if not lines:
        raise OSError("could not get source code")
    if inspect.ismodule(object) or not inspect.isclass(object) and code.co_name == "<module>":
        return lines, 0, len(lines)
    name = object.__name__ if inspect.isclass(object) else code.co_name
    line = getattr(object, "__firstlineno__", None) if inspect.isclass(object) else code.co_firstlineno
    node: Any
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            if getattr(node, "name", "<lambda>") == name and (line is None or first <= line <= node.lineno):
                return lines, first - 1, node.end_lineno or first
    raise OSError("could not find class definition" if inspect.isclass(object) else "could not get source code")


def findsource(object: Any) -> tuple[list[str], int]:
    return _locate(object)[:2]


def getsourcelines(object: Any) -> tuple[list[str], int]:
    """Return the lines that define an object, and the number of the first."""
    lines, start, end = _locate(inspect.unwrap(object))
    return lines[start:end], start + (not inspect.ismodule(object))


def getsource(object: Any) -> str:
    """Return the text that defines an object."""
    return "".join(getsourcelines(object)[0])


class EndOfBlock(Exception):
    """A BlockFinder has seen the whole block."""


class BlockFinder:
    """Takes tokens, and keeps in last the line on which the first definition or statement among them ends."""

    def __init__(self) -> None:
        self.last, self.indent, self.started, self.islambda = 1, 0, False, False
        self._in_line = self._decorating = False
        self._margin: int | None = None

    def tokeneater(self, type: int, token: str, srowcol: Any, erowcol: Any, line: str) -> None:
        from token import COMMENT, DEDENT, INDENT, NEWLINE, NL

        if type == NEWLINE:
            self.last, self._in_line, self._decorating = srowcol[0], False, False
            if self.islambda:
                raise EndOfBlock
        elif not self.started:
            if not self._decorating and type not in (INDENT, COMMENT, NL) and token != "async":
                self._decorating, self.started, self._in_line = token == "@", token != "@", True
                self.islambda = token not in ("def", "class", "@") and "lambda" in line
        elif type == INDENT:
            self.indent, self._margin = self.indent + 1, self._margin or erowcol[1]
        elif type == COMMENT and not self._in_line:
            if self._margin is not None and srowcol[1] >= self._margin:
                self.last = srowcol[0]
        elif type != NL and not self._in_line:
            self.indent -= type == DEDENT
            self._in_line = type != DEDENT
            if self.indent <= 0:
                raise EndOfBlock


def getblock(lines: list[str]) -> list[str]:
    """Return the lines of the first definition or statement."""
    import tokenize

    finder = BlockFinder()
    try:
        for token in tokenize.generate_tokens(iter(lines).__next__):
            finder.tokeneater(*token)
    except EndOfBlock, IndentationError:
        pass
    return lines[: finder.last]


def formatargvalues(args: Any, varargs: Any, varkw: Any, locals: Any, **formats: Any) -> str:
    show = formats.get("formatvalue", lambda value: f"={value!r}")
    named = [*(("", name) for name in args), ("*", varargs), ("**", varkw)]
    return f"({', '.join(stars + name + show(locals[name]) for stars, name in named if name)})"


def getclasstree(classes: Any, unique: bool = False) -> list[Any]:
    """Return (class, bases) pairs, each followed by the list for its subclasses."""
    below: dict[Any, list[type]] = {}
    for cls in dict.fromkeys(classes):
        listed = [position for position, base in enumerate(cls.__bases__, 1) if unique and base in classes]
        for base in cls.__bases__[: min(listed, default=None)]:
            below.setdefault(base, []).append(cls)

    def tree(level: Any) -> list[Any]:
        ordered = sorted(level, key=lambda cls: (cls.__module__, cls.__name__))
        return [row for c in ordered for row in ((c, c.__bases__), *([tree(below[c])] if c in below else ()))]

    return tree([cls for cls in classes if not cls.__bases__] + [base for base in below if base not in classes])


def getcomments(object: Any) -> str | None:
    """Return the comments just above an object's definition, or None."""
    try:
        lines, end, _ = _locate(object)
    except OSError, TypeError:
        return None
    start = end
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return "".join(line.lstrip() for line in lines[start:end]) or None


def getframeinfo(frame: Any, context: int = 1) -> Traceback:
    """Describe a frame or traceback entry, with context lines of its source."""
    code, number = _code_of(frame), frame.tb_lineno if inspect.istraceback(frame) else frame.f_lineno
    if context <= 0 or not (lines := _lines_of_code(code)):
        return Traceback(code.co_filename, number, code.co_name, None, None)
    start = max(0, min(number - 1 - context // 2, len(lines) - context))
    return Traceback(code.co_filename, number, code.co_name, lines[start : start + context], number - 1 - start)


def getouterframes(frame: Any, context: int = 1) -> list[FrameInfo]:
    """Describe a frame and those that called it."""
    found = []
    while frame:
        found.append(FrameInfo(frame, *getframeinfo(frame, context)))
        frame = frame.f_back
    return found


def getinnerframes(tb: Any, context: int = 1) -> list[FrameInfo]:
    """Describe the frames of a traceback."""
    found = []
    while tb:
        found.append(FrameInfo(tb.tb_frame, *getframeinfo(tb, context)))
        tb = tb.tb_next
    return found


def stack(context: int = 1) -> list[FrameInfo]:
    """Describe the caller's frame and those that called it."""
    return getouterframes(sys._getframe(1), context)


def trace(context: int = 1) -> list[FrameInfo]:
    """Describe the frames of the exception being handled."""
    return getinnerframes(sys.exc_info()[2], context)


def getargs(co: Any) -> Arguments:
    count = co.co_argcount + co.co_kwonlyargcount
    rest = iter(co.co_varnames[count:])
    starred = [next(rest) if co.co_flags & flag else None for flag in (inspect.CO_VARARGS, inspect.CO_VARKEYWORDS)]
    return Arguments(list(co.co_varnames[:count]), *starred)


def getargvalues(frame: Any) -> ArgInfo:
    return ArgInfo._make([*getargs(frame.f_code), frame.f_locals])


def getclosurevars(func: Any) -> ClosureVars:
    """Return the variables from outside itself that a function uses."""
    import ast

    func = getattr(func, "__func__", func)
    if not inspect.isfunction(func):
        raise TypeError(f"{func!r} is not a Python function")
    code, source = func.__code__, getsource(func.__code__)
    nonlocals = {name: cell.cell_contents for name, cell in zip(code.co_freevars, func.__closure__ or (), strict=True)}
    nodes: Any = ast.walk(ast.parse("if 1:\n" + source if source[0].isspace() else source))
    body: Any = next(
        node.body for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
    )
    found = ClosureVars(nonlocals, {}, {}, set())
    for node in ast.walk(ast.Module(body if isinstance(body, list) else [body])):
        if isinstance(node, ast.Name) and node.id not in code.co_varnames + code.co_freevars + code.co_cellvars:
            if node.id in func.__globals__:
                found.globals[node.id] = func.__globals__[node.id]
            elif hasattr(builtins, node.id):
                found.builtins[node.id] = getattr(builtins, node.id)
            else:
                found.unbound.add(node.id)
    return found


def classify_class_attrs(cls: Any) -> list[Attribute]:
    """Return the name, kind, defining class and value of each attribute of a class."""
    kinds: dict[str, Any] = {
        "static method": lambda member: isinstance(member, staticmethod) or inspect.isbuiltin(member),
        "class method": lambda member: isinstance(member, (classmethod, type(vars(dict)["fromkeys"]))),
        "property": lambda member: isinstance(member, property),
        "method": inspect.isroutine,
    }
    found = []
    for name in dir(cls):
        if home := next((base for base in cls.__mro__ if name in vars(base)), None):
            member = vars(home)[name]
            found.append(Attribute(name, next((kind for kind in kinds if kinds[kind](member)), "data"), home, member))
    return found
