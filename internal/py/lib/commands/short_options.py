"""Parse command lines as C's getopt does."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["GetoptError", "error", "getopt", "gnu_getopt"]


class GetoptError(Exception):
    """An option is unknown, or its argument is missing or unwanted."""

    def __init__(self, msg: str, opt: str = "") -> None:
        super().__init__(msg, opt)
        self.msg, self.opt = msg, opt

    def __str__(self) -> str:
        return self.msg


error = GetoptError


def _long(word: str, words: list[str], declared: list[str]) -> Any:
    given, equals, value = word.partition("=")
    fitting = [entry for entry in declared if entry.partition("=")[0] == given][:1]
    fitting = fitting or [entry for entry in declared if entry.startswith(given)]
    if not fitting:
        raise GetoptError(f"option --{given} not recognized", given)
    if len(fitting) > 1:
        raise GetoptError(f"option --{given} not a unique prefix; possible options: {', '.join(fitting)}", given)
    name, takes_value, may_lack = fitting[0].partition("=")
    if equals and not takes_value:
        raise GetoptError(f"option --{name} must not have an argument", name)
    if takes_value and not equals and not may_lack:
        if not words:
            raise GetoptError(f"option --{name} requires argument", name)
        value = words.pop(0)
    yield "--" + name, value


def _short(word: str, words: list[str], declared: str) -> Any:
    for after, letter in enumerate(word, 1):
        if letter == ":" or letter not in declared:
            raise GetoptError(f"option -{letter} not recognized", letter)
        marks, value = declared.partition(letter)[2], word[after:]
        if not marks.startswith(":"):
            yield "-" + letter, ""
            continue
        if not value and not marks.startswith("::"):
            if not words:
                raise GetoptError(f"option -{letter} requires argument", letter)
            value = words.pop(0)
        yield "-" + letter, value
        return


def _read(args: Any, shortopts: str, longopts: Any, order: str) -> Any:
    words, declared = list(args), [longopts] if isinstance(longopts, str) else list(longopts)
    options: list[Any] = []
    plain: list[str] = []
    while words and (word := words.pop(0)) != "--":
        if len(word) < 2 or word[0] != "-":
            plain.append(word)
            if order == "+":
                break
            continue
        if order == "-" and plain:
            options.append((None, plain))
            plain = []
        options += _long(word[2:], words, declared) if word[1] == "-" else _short(word[1:], words, shortopts)
    return options, plain + words


def getopt(args: Any, shortopts: str, longopts: Any = ()) -> Any:
    """Return the (option, value) pairs before the first other word, and the remaining words."""
    return _read(args, shortopts, longopts, "+")


def gnu_getopt(args: Any, shortopts: str, longopts: Any = ()) -> Any:
    """Like getopt, but options may follow other words."""
    if shortopts.startswith(("+", "-")):
        return _read(args, shortopts[1:], longopts, shortopts[0])
    return _read(args, shortopts, longopts, "+" if os.environ.get("POSIXLY_CORRECT") else "")
