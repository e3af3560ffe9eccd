"""Reads lines, and calls the do_ method that each one names."""

import string
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Cmd"]


class Cmd:
    prompt, ruler, lastcmd, doc_leader, nohelp = "(Cmd) ", "=", "", "", "*** No help on %s"
    doc_header, undoc_header = "Documented commands (type help <topic>):", "Undocumented commands:"
    misc_header, identchars = "Miscellaneous help topics:", string.ascii_letters + string.digits + "_"
    intro, use_rawinput = None, True

    def __init__(self, completekey: Any = "tab", stdin: Any = None, stdout: Any = None) -> None:
        self.completekey, self.stdin, self.stdout = completekey, stdin or sys.stdin, stdout or sys.stdout
        self.cmdqueue: list[str] = []

    def _next_line(self) -> str:
        if self.cmdqueue:
            return self.cmdqueue.pop(0)
        (sys.stdout if self.use_rawinput else self.stdout).write(self.prompt)
        return ((sys.stdin if self.use_rawinput else self.stdin).readline() or "EOF").rstrip("\r\n")

    def cmdloop(self, intro: Any = None) -> None:
        self.preloop()
        self.intro = self.intro if intro is None else intro
        if self.intro:
            self.stdout.write(f"{self.intro}\n")
        while not self.postcmd(self.onecmd(line := self.precmd(self._next_line())), line):
            pass
        self.postloop()

    def preloop(self) -> None:
        """Called before the first line."""

    def postloop(self) -> None:
        """Called after the last line."""

    def precmd(self, line: str) -> str:
        return line

    def postcmd(self, stop: Any, line: str) -> Any:
        return stop

    def parseline(self, line: str) -> tuple[Any, Any, str]:
        line = line.strip()
        if not line or line[0] == "!" and not hasattr(self, "do_shell"):
            return None, None, line
        line = {"?": "help ", "!": "shell "}.get(line[0], line[0]) + line[1:]
        rest = line.lstrip(self.identchars)
        return line[: len(line) - len(rest)], rest.strip(), line

    def onecmd(self, line: str) -> Any:
        name, argument, line = self.parseline(line)
        if not line:
            return self.emptyline()
        if name is not None:
            self.lastcmd = "" if line == "EOF" else line
        command = name and getattr(self, "do_" + name, None)
        return command(argument) if command else self.default(line)

    def emptyline(self) -> Any:
        return self.onecmd(self.lastcmd) if self.lastcmd else None

    def default(self, line: str) -> Any:
        self.stdout.write(f"*** Unknown syntax: {line}\n")

    def get_names(self) -> list[str]:
        return dir(type(self))

    def completenames(self, text: str, *ignored: Any) -> list[str]:
        return [name[3:] for name in self.get_names() if name.startswith("do_" + text)]

    def completedefault(self, *ignored: Any) -> list[str]:
        return []

    def do_help(self, arg: str) -> None:
        """List available commands with "help" or detailed help with "help cmd"."""
        from inspect import cleandoc

        if hasattr(self, "help_" + arg):
            getattr(self, "help_" + arg)()
        elif arg:
            text = hasattr(self, "do_" + arg) and getattr(self, "do_" + arg).__doc__
            self.stdout.write(f"{cleandoc(text) if text else self.nohelp % (arg,)}\n")
        else:
            commands = self.completenames("")
            topics = [name[5:] for name in self.get_names() if name.startswith("help_")]
            known = [name for name in commands if name in topics or getattr(self, "do_" + name).__doc__]
            self.stdout.write(f"{self.doc_leader}\n")
            self.print_topics(self.doc_header, known, 15, 80)
            self.print_topics(self.misc_header, [name for name in topics if name not in commands], 15, 80)
            self.print_topics(self.undoc_header, [name for name in commands if name not in known], 15, 80)

    def print_topics(self, header: str, cmds: list[str], cmdlen: int, maxcol: int) -> None:
        if cmds:
            self.stdout.write(f"{header}\n" + (f"{self.ruler * len(header)}\n" if self.ruler else ""))
            self.columnize(cmds, maxcol - 1)
            self.stdout.write("\n")

    def columnize(self, list: Any, displaywidth: int = 80) -> None:
        """Print words in as few rows as fit, going down the columns."""
        words = list or ["<empty>"]
        for rows in range(1, len(words) + 1):
            widths = [max(map(len, words[start : start + rows])) for start in range(0, len(words), rows)]
            if sum(widths) + 2 * len(widths) - 2 <= displaywidth:
                break
        for row in range(rows):
            cells = map(str.ljust, words[row::rows], widths if len(widths) > 1 else [0], strict=False)
            self.stdout.write("  ".join(cells) + "\n")
