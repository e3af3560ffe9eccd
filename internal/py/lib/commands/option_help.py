"""The help texts of optparse."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "optparse"

NO_DEFAULT, SUPPRESS_HELP = ("NO", "DEFAULT"), "SUPPRESSHELP"


def _wrap(text: str, width: int, indent: int = 0) -> list[str]:
    import textwrap

    return textwrap.wrap(text, max(width, 11), initial_indent=" " * indent, subsequent_indent=" " * indent)


class HelpFormatter:
    """Lays out help. A subclass adds format_usage and format_heading."""

    NO_DEFAULT_VALUE, default_tag = "none", "%default"
    _short_opt_fmt, _long_opt_fmt = "%s %s", "%s=%s"

    def __init__(self, indent_increment: int, max_help_position: int, width: int | None, short_first: Any) -> None:
        self.indent_increment, self.width, self.short_first = indent_increment, width or 78, short_first
        self.max_help_position = min(max_help_position, max(self.width - 20, indent_increment * 2))
        self.help_position, self.current_indent, self.level = self.max_help_position, 0, 0
        self.option_strings: dict[Any, str] = {}
        self.parser: Any = None

    def set_parser(self, parser: Any) -> None:
        self.parser = parser

    def set_short_opt_delimiter(self, delim: str) -> None:
        self._short_opt_fmt = f"%s{delim}%s"

    def set_long_opt_delimiter(self, delim: str) -> None:
        self._long_opt_fmt = f"%s{delim}%s"

    def indent(self) -> None:
        self.current_indent, self.level = self.current_indent + self.indent_increment, self.level + 1

    def dedent(self) -> None:
        self.current_indent, self.level = self.current_indent - self.indent_increment, self.level - 1

    def _format_text(self, text: str) -> str:
        return "\n".join(_wrap(text, self.width - self.current_indent, self.current_indent))

    def format_description(self, description: str | None) -> str:
        return self._format_text(description) + "\n" if description else ""

    def format_epilog(self, epilog: str | None) -> str:
        return f"\n{self._format_text(epilog)}\n" if epilog else ""

    def expand_default(self, option: Any) -> str:
        if not (self.parser and self.default_tag):
            return option.help
        default = self.parser.defaults.get(option.dest)
        is_missing = default is None or default is NO_DEFAULT
        return option.help.replace(self.default_tag, self.NO_DEFAULT_VALUE if is_missing else str(default))

    def format_option_strings(self, option: Any) -> str:
        short, long = option._short_opts, option._long_opts
        if option.takes_value():
            value = option.metavar or option.dest.upper()
            short = [self._short_opt_fmt % (name, value) for name in short]
            long = [self._long_opt_fmt % (name, value) for name in long]
        return ", ".join(short + long if self.short_first else long + short)

    def store_option_strings(self, parser: Any) -> None:
        widest = 0
        for option in parser._get_all_options():
            label = self.option_strings[option] = self.format_option_strings(option)
            depth = 1 if option.container is parser else 2
            widest = max(widest, self.current_indent + depth * self.indent_increment + len(label))
        self.help_position = min(widest + 2, self.max_help_position)
        self.help_width = max(self.width - self.help_position, 11)

    def format_option(self, option: Any) -> str:
        label, column = " " * self.current_indent + self.option_strings[option], self.help_position
        lines = _wrap(self.expand_default(option), self.help_width) if option.help else []
        first = label if len(label) > column - 2 else label.ljust(column) + (lines.pop(0) if lines else "")
        return first + "\n" + "".join(" " * column + line + "\n" for line in lines)


class IndentedHelpFormatter(HelpFormatter):
    def __init__(
        self, indent_increment: int = 2, max_help_position: int = 24, width: Any = None, short_first: Any = 1
    ) -> None:
        super().__init__(indent_increment, max_help_position, width, short_first)

    def format_usage(self, usage: str) -> str:
        return f"Usage: {usage}\n"

    def format_heading(self, heading: str) -> str:
        return f"{' ' * self.current_indent}{heading}:\n"


class TitledHelpFormatter(HelpFormatter):
    def __init__(
        self, indent_increment: int = 0, max_help_position: int = 24, width: Any = None, short_first: Any = 0
    ) -> None:
        super().__init__(indent_increment, max_help_position, width, short_first)

    def format_usage(self, usage: str) -> str:
        return f"{self.format_heading('Usage')}  {usage}\n"

    def format_heading(self, heading: str) -> str:
        return f"{heading}\n{'=-'[self.level] * len(heading)}\n"
