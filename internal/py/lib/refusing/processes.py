"""The names of subprocess. No process can be started."""

import _refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PIPE, STDOUT, DEVNULL = -1, -2, -3

_refusal.classes(globals(), _refusal.PROCESSES, "Popen", "__init__ communicate poll wait kill terminate send_signal")
_refusal.functions(globals(), _refusal.PROCESSES, "run call check_call check_output getoutput getstatusoutput")


class SubprocessError(Exception):
    """The base of this module's errors."""


class CalledProcessError(SubprocessError):
    def __init__(self, returncode: int, cmd: Any, output: Any = None, stderr: Any = None) -> None:
        self.returncode, self.cmd, self.stderr = returncode, cmd, stderr
        self.output = self.stdout = output

    def __str__(self) -> str:
        return f"Command '{self.cmd}' returned non-zero exit status {self.returncode}."


class TimeoutExpired(SubprocessError):
    def __init__(self, cmd: Any, timeout: float, output: Any = None, stderr: Any = None) -> None:
        self.cmd, self.timeout, self.stderr = cmd, timeout, stderr
        self.output = self.stdout = output

    def __str__(self) -> str:
        return f"Command '{self.cmd}' timed out after {self.timeout} seconds"


class CompletedProcess:
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, args: Any, returncode: int, stdout: Any = None, stderr: Any = None) -> None:
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    def __repr__(self) -> str:
        return f"CompletedProcess({', '.join(f'{k}={v!r}' for k, v in vars(self).items() if v is not None)})"

    def check_returncode(self) -> None:
        if self.returncode:
            raise CalledProcessError(self.returncode, self.args, self.stdout, self.stderr)


def list2cmdline(seq: Any) -> str:
    """Join arguments by the quoting rules of Windows."""
    import os
    import re

    def quoted(argument: str) -> str:
        argument = re.sub(r'(\\*)"', r'\1\1\\"', argument)
        is_one_word = argument and " " not in argument and "\t" not in argument
        return argument if is_one_word else '"' + argument + "\\" * (len(argument) - len(argument.rstrip("\\"))) + '"'

    return " ".join(quoted(os.fsdecode(argument)) for argument in seq)
