"""Compiles source that may not be complete yet, as a prompt does."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["CommandCompiler", "Compile", "compile_command"]

PyCF_DONT_IMPLY_DEDENT, PyCF_ONLY_AST, PyCF_ALLOW_INCOMPLETE_INPUT = 0x200, 0x400, 0x4000
_WANTS_MORE = "was never closed", "unterminated triple-quoted", "unexpected EOF", "expected an indented block"


def compile_command(source: str, filename: str = "<input>", symbol: str = "single", flags: int = 0) -> Any:
    """Return code, or None if more lines are needed. Raise SyntaxError if no more lines could help."""
    import ast

    lines = [line for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
    if not lines:
        return None if symbol == "eval" else compile("pass", filename, symbol)
    try:
        code = compile(source, filename, symbol)
    except SyntaxError as error:
        is_at_end = (error.lineno or 0) >= source.rstrip().count("\n") + 1
        is_open = any(words in error.msg for words in _WANTS_MORE[: 4 if is_at_end else 3])
        if is_open or is_at_end and ("'except' or 'finally'" in error.msg or lines[-1].lstrip().startswith("@")):
            return None
        if source.endswith("\\"):
            return None
        raise
    # A compound statement goes on until a blank line.
    if symbol == "single" and not source.endswith("\n") and hasattr(ast.parse(source).body[-1], "body"):
        return None
    return code


class Compile:
    flags = 0

    def __call__(self, source: Any, filename: str, symbol: str, flags: int = 0, **kwargs: Any) -> Any:
        return compile(source, filename, symbol, flags & PyCF_ONLY_AST)


class CommandCompiler:
    def __init__(self) -> None:
        self.compiler = Compile()

    def __call__(self, source: str, filename: str = "<input>", symbol: str = "single") -> Any:
        return compile_command(source, filename, symbol)
