"""The usage and help texts of argparse."""

from _argparse_actions import PARSER, REMAINDER, SUPPRESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "argparse"


def _pack(parts: list[str], used: int, margin: int, width: int) -> str:
    """Join parts with spaces after the column used, starting a line at the margin whenever one would not fit."""
    text = ""
    for part in parts:
        if text and used + len(part) + 1 > width:
            text, used = text + "\n" + " " * (margin - 1), margin - 1
        text, used = f"{text} {part}", used + len(part) + 1
    return text


class HelpFormatter:
    """Lay out help, wrapping every text."""

    def __init__(
        self, prog: str, indent_increment: int = 2, max_help_position: int = 24, width: Any = None, color: bool = True
    ) -> None:
        self._prog, self._step, self._width = prog, indent_increment, width or 78
        self._max_column = min(max_help_position, max(self._width - 20, indent_increment * 2))

    def _split_lines(self, text: str, width: int) -> list[str]:
        import textwrap

        return textwrap.wrap(" ".join(text.split()), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in HelpFormatter._split_lines(self, text, width - len(indent)))

    def _get_help_string(self, action: Any) -> str:
        return action.help

    def _placeholder(self, action: Any) -> Any:
        return action._placeholder()

    def paragraph(self, text: str, indent: str = "") -> str:
        text = text % {"prog": self._prog} if "%(prog)" in text else text
        return self._fill_text(text, self._width - len(indent), indent)

    def _values(self, action: Any) -> str:
        names = self._placeholder(action)
        first, last = (names[0], names[-1]) if isinstance(names, tuple) else (names, names)
        if isinstance(action.nargs, int):
            return " ".join(names if isinstance(names, tuple) else [names] * action.nargs)
        forms = {None: first, "?": f"[{first}]", "*": f"[{first} ...]", "+": f"{first} [{last} ...]"}
        return (forms | {REMAINDER: "...", PARSER: f"{first} ..."})[action.nargs]

    def _use(self, action: Any) -> str:
        if not action.option_strings:
            return self._values(action)
        return action.format_usage() if action.nargs == 0 else f"{action.option_strings[0]} {self._values(action)}"

    def _uses(self, actions: Any, groups: Any) -> list[str]:
        parts = []
        for action in actions:
            group = next((group for group in groups if action in group._group_actions), None)
            if group is None:
                parts.append(
                    self._use(action) if action.required or not action.option_strings else f"[{self._use(action)}]"
                )
            elif action is (members := [member for member in actions if member in group._group_actions])[0]:
                text = " |\0".join(map(self._use, members))
                parts += (f"({text})" if group.required else f"[{text}]").split("\0")
        return parts

    def usage(self, custom: Any, actions: Any, groups: Any) -> str:
        if custom is not None:
            return "usage: " + custom % {"prog": self._prog}
        shown, lead = [action for action in actions if action.help != SUPPRESS], "usage: " + self._prog
        options = self._uses([action for action in shown if action.option_strings], groups)
        positionals = self._uses([action for action in shown if not action.option_strings], groups)
        if len(line := " ".join([lead, *options, *positionals])) <= self._width:
            return line
        used = len(lead) if len(lead) <= 0.75 * self._width else len("usage:")
        rows = [_pack(parts, used, used + 1, self._width) for parts in (options, positionals) if parts]
        return ("\n" + " " * used).join([lead + rows[0], *rows[1:]] if used == len(lead) else [lead, *rows])

    def _format_action_invocation(self, action: Any) -> str:
        if action.option_strings:
            return ", ".join(action.option_strings) + ("" if action.nargs == 0 else " " + self._values(action))
        names = self._placeholder(action)
        return " ".join(names) if isinstance(names, tuple) else names

    def _rows(self, actions: Any, depth: int) -> list[tuple[str, Any]]:
        rows: list[Any] = []
        for action in actions:
            if action.help != SUPPRESS:
                label = self._format_action_invocation(action)
                rows += (
                    (" " * self._step * depth + label, action),
                    *self._rows(getattr(action, "_commands", ()), depth + 1),
                )
        return rows

    def _row(self, label: str, action: Any, column: int) -> str:
        if not (action.help or "").strip():
            return label
        facts = {name: getattr(value, "__name__", value) for name, value in vars(action).items()}
        facts.update(prog=self._prog, choices=", ".join(map(str, action.choices or ())))
        lines = self._split_lines(self._get_help_string(action) % facts, max(self._width - column, 11))
        first = [label] if len(label) > column - 2 else [label.ljust(column) + lines.pop(0)]
        return "\n".join(first + [" " * column + line for line in lines])

    def sections(self, groups: Any) -> list[str]:
        tables = [(group, self._rows(group._group_actions, 1)) for group in groups]
        column = min(max((len(label) for _, rows in tables for label, _ in rows), default=0) + 2, self._max_column)
        texts = []
        for group, rows in tables:
            about = [self.paragraph(group.description, " " * self._step) + "\n"] if group.description else []
            if lines := about + [self._row(label, action, column) for label, action in rows]:
                texts.append("\n".join([f"{group.title}:"] * bool(group.title) + lines))
        return texts


class RawDescriptionHelpFormatter(HelpFormatter):
    """Keep the lines of descriptions as they are."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "".join(indent + line for line in text.splitlines(keepends=True))


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    """Keep the lines of all texts as they are."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    """Add its default to the help of each argument that may be left out."""

    def _get_help_string(self, action: Any) -> str:
        unsaid = not action.required and action.default != SUPPRESS and "%(default)" not in action.help
        return action.help + " (default: %(default)s)" * unsaid


class MetavarTypeHelpFormatter(HelpFormatter):
    """Show the type of each argument in place of its name."""

    def _placeholder(self, action: Any) -> Any:
        return (
            action.type.__name__
            if action.metavar is None and action.choices is None and action.type
            else action._placeholder()
        )
