"""Runs Python that is given line by line, as a prompt does."""

import sys
import traceback
from codeop import CommandCompiler, compile_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["InteractiveConsole", "InteractiveInterpreter", "compile_command", "interact"]


class InteractiveInterpreter:
    def __init__(self, locals: Any = None) -> None:
        self.locals = {"__name__": "__console__", "__doc__": None} if locals is None else locals
        self.compile = CommandCompiler()

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> bool:
        """Run source if it is complete, and report whether more is needed."""
        try:
            code = self.compile(source, filename, symbol)
        except OverflowError, SyntaxError, ValueError:
            self.showsyntaxerror(filename)
            return False
        if code is not None:
            self.runcode(code)
        return code is None

    def runcode(self, code: Any) -> None:
        try:
            exec(code, self.locals)
        except SystemExit:
            raise
        except BaseException:
            self.showtraceback()

    def showsyntaxerror(self, filename: str | None = None, **kwargs: Any) -> None:
        self.write("".join(traceback.format_exception_only(sys.exception())))

    def showtraceback(self) -> None:
        error: Any = sys.exception()
        self.write("".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next)))

    def write(self, data: str) -> None:
        sys.stderr.write(data)


class InteractiveConsole(InteractiveInterpreter):
    def __init__(self, locals: Any = None, filename: str = "<console>", *, local_exit: bool = False) -> None:
        super().__init__(locals)
        self.filename, self.local_exit = filename, local_exit
        self.resetbuffer()

    def resetbuffer(self) -> None:
        self.buffer: list[str] = []

    def push(self, line: str, filename: str | None = None) -> bool:
        """Add a line, and report whether more are needed."""
        self.buffer.append(line)
        if not (wants_more := self.runsource("\n".join(self.buffer), filename or self.filename)):
            self.resetbuffer()
        return wants_more

    def raw_input(self, prompt: str = "") -> str:
        return input(prompt)

    def interact(self, banner: str | None = None, exitmsg: str | None = None) -> None:
        name, wants_more = type(self).__name__, False
        if banner != "":
            self.write(f"{banner or f'Python {sys.version} on {sys.platform} ({name})'}\n")
        try:
            while True:
                prompt = getattr(sys, "ps2", "... ") if wants_more else getattr(sys, "ps1", ">>> ")
                wants_more = self.push(self.raw_input(prompt))
        except (EOFError, SystemExit) if self.local_exit else EOFError:  # noqa: B030
            self.write("\n")
        if exitmsg != "":
            self.write(f"{exitmsg or f'now exiting {name}...'}\n")


def interact(
    banner: Any = None, readfunc: Any = None, local: Any = None, exitmsg: Any = None, local_exit: bool = False
) -> None:
    console = InteractiveConsole(local, local_exit=local_exit)
    vars(console)["raw_input"] = readfunc or input
    console.interact(banner, exitmsg)
