"""What the arguments of argparse do."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "argparse"

SUPPRESS = "==SUPPRESS=="
OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, PARSER, REMAINDER = "?", "*", "+", "A...", "..."


class ArgumentError(Exception):
    """An argument was declared or used wrongly."""

    def __init__(self, argument: Any, message: str) -> None:
        self.argument_name, self.message = argument and argument._title(), message

    def __str__(self) -> str:
        return f"argument {self.argument_name}: {self.message}" if self.argument_name else self.message


class ArgumentTypeError(Exception):
    """A type function refuses its text."""


class Namespace:
    """The result of parsing: an attribute for each argument."""

    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Namespace) else NotImplemented

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __repr__(self) -> str:
        odd = {name: value for name, value in vars(self).items() if not name.isidentifier()}
        parts = [f"{name}={value!r}" for name, value in vars(self).items() if name not in odd]
        return f"{type(self).__name__}({', '.join(parts + [f'**{odd}'] * bool(odd))})"


class FileType:
    """A type that opens the named file; '-' is the standard input or output."""

    def __init__(self, mode: str = "r", bufsize: int = -1, encoding: Any = None, errors: Any = None) -> None:
        self._options: Any = mode, bufsize, encoding, errors

    def __call__(self, string: str) -> Any:
        if string == "-":
            stream = sys.stdin if "r" in self._options[0] else sys.stdout
            return stream.buffer if "b" in self._options[0] else stream
        try:
            return open(string, *self._options)
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{string}': {error}") from None


class Action:
    """One argument. It is called with the parser, the namespace, its values and the option as it was spelt."""

    def __init__(
        self,
        option_strings: Any,
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs, self.const = option_strings, dest, nargs, const
        self.default, self.type, self.choices, self.required = default, type, choices, required
        self.help, self.metavar, self.deprecated = help, metavar, deprecated

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        raise NotImplementedError(".__call__() not defined")

    def format_usage(self) -> str:
        return self.option_strings[0]

    def _placeholder(self) -> Any:
        if self.metavar is None and self.choices is not None:
            return "{" + ",".join(map(str, self.choices)) + "}"
        return self.metavar or (self.dest.upper() if self.option_strings else self.dest)

    def _title(self) -> str:
        name = self.metavar or (self._placeholder() if self.dest == SUPPRESS else self.dest)
        return "/".join(self.option_strings) or (", ".join(name) if isinstance(name, tuple) else name)


class _StoreAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self._combine(getattr(namespace, self.dest, None), values))

    def _combine(self, old: Any, new: Any) -> Any:
        return new


def _storing(name: str, combine: Any, **preset: Any) -> type:
    def initialise(self: Any, option_strings: Any, dest: str, **options: Any) -> None:
        for refused in {"nargs", "type", "choices"} & options.keys() if "nargs" in preset else ():
            raise TypeError(f"{name}.__init__() got an unexpected keyword argument {refused!r}")
        Action.__init__(self, option_strings, dest, **preset | options)

    return type(name, (_StoreAction,), {"__init__": initialise, "_combine": combine})


class BooleanOptionalAction(Action):
    """A flag --name that also has the form --no-name."""

    def __init__(self, option_strings: Any, dest: str, **options: Any) -> None:
        forms = [form for s in option_strings for form in ([s, "--no-" + s[2:]] if s[:2] == "--" else [s])]
        super().__init__(forms, dest, nargs=0, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, not option_string.startswith("--no-"))

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)


class _HelpAction(Action):
    def __init__(self, option_strings: Any, dest: str, default: Any = SUPPRESS, **options: Any) -> None:
        super().__init__(option_strings, dest, nargs=0, default=default, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.print_help()
        parser.exit()


class _VersionAction(_HelpAction):
    def __init__(self, option_strings: Any, dest: str, version: str = "", **options: Any) -> None:
        super().__init__(option_strings, dest, **{"help": "show program's version number and exit"} | options)
        self.version = version

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        print(parser._get_formatter().paragraph(self.version))
        parser.exit()


class _SubParsersAction(Action):
    def __init__(self, option_strings: Any, prog: str, parser_class: Any, dest: str = SUPPRESS, **options: Any) -> None:
        super().__init__(option_strings, dest, nargs=PARSER, choices={}, **options)
        self._prog, self._parser_class = prog, parser_class
        self._commands: list[Action] = []
        self._name_parser_map, self._choices_actions = self.choices, self._commands

    def add_parser(self, name: str, *, aliases: Any = (), deprecated: bool = False, **options: Any) -> Any:
        """Add a command, and return its parser."""
        for taken in self.choices.keys() & {name, *aliases}:
            raise ValueError(f"conflicting subparser{'' if taken == name else ' alias'}: {taken}")
        if "help" in options:
            label = f"{name} ({', '.join(aliases)})" if aliases else name
            self._commands.append(Action([], label, help=options.pop("help")))
        parser = self._parser_class(**{"prog": f"{self._prog} {name}"} | options)
        parser._deprecated = deprecated
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        return parser

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        name, *words = values
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, name)
        if self.choices[name]._deprecated:
            parser._warn(f"command '{name}' is deprecated")
        inner, unknown = self.choices[name].parse_known_args(words)
        vars(namespace).update(vars(inner), _unknown_words=unknown)


BY_NAME = {
    None: _StoreAction,
    "store": _StoreAction,
    "store_const": _storing("_StoreConstAction", lambda self, old, new: self.const, nargs=0),
    "store_true": _storing("_StoreTrueAction", lambda self, old, new: True, nargs=0, const=True, default=False),
    "store_false": _storing("_StoreFalseAction", lambda self, old, new: False, nargs=0, const=False, default=True),
    "append": _storing("_AppendAction", lambda self, old, new: [*(old or ()), new]),
    "append_const": _storing("_AppendConstAction", lambda self, old, new: [*(old or ()), self.const], nargs=0),
    "extend": _storing("_ExtendAction", lambda self, old, new: [*(old or ()), *new]),
    "count": _storing("_CountAction", lambda self, old, new: (old or 0) + 1, nargs=0),
    "help": _HelpAction,
    "version": _VersionAction,
    "parsers": _SubParsersAction,
}
globals().update({kind.__name__: kind for kind in BY_NAME.values()})
