"""The older parser of command lines. Packages subclass its parts, so they have CPython's attributes."""

import sys

from _optparse_help import NO_DEFAULT, SUPPRESS_HELP, HelpFormatter, IndentedHelpFormatter, TitledHelpFormatter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["HelpFormatter", "IndentedHelpFormatter", "SUPPRESS_HELP", "TitledHelpFormatter"]
__all__ += """BadOptionError OptParseError Option OptionConflictError OptionContainer OptionError OptionGroup
OptionParser OptionValueError SUPPRESS_USAGE Values check_choice make_option""".split()

SUPPRESS_USAGE = "SUPPRESSUSAGE"


class OptParseError(Exception):
    def __init__(self, msg: str) -> None:
        self.msg = msg

    def __str__(self) -> str:
        return self.msg


class OptionError(OptParseError):
    """An option is declared wrongly."""

    def __init__(self, msg: str, option: Any) -> None:
        self.msg, self.option_id = msg, str(option)

    def __str__(self) -> str:
        return f"option {self.option_id}: {self.msg}" if self.option_id else self.msg


class OptionConflictError(OptionError):
    """Two options are spelt alike."""


class OptionValueError(OptParseError):
    """An option has a bad value."""


class BadOptionError(OptParseError):
    def __init__(self, opt_str: str) -> None:
        self.opt_str, self.msg = opt_str, f"no such option: {opt_str}"


class AmbiguousOptionError(BadOptionError):
    def __init__(self, opt_str: str, possibilities: list[str]) -> None:
        self.opt_str, self.possibilities = opt_str, possibilities
        self.msg = f"ambiguous option: {opt_str} ({', '.join(possibilities)}?)"


def _integer(text: str) -> int:
    return int(text, {"0x": 16, "0b": 2}.get(text[:2].lower(), 8 if text.startswith("0") else 10))


def check_builtin(option: Any, opt: str, value: str) -> Any:
    kinds: Any = {"float": (float, "floating-point"), "complex": (complex, "complex")}
    convert, noun = kinds.get(option.type, (_integer, "integer"))
    try:
        return convert(value)
    except ValueError:
        raise OptionValueError(f"option {opt}: invalid {noun} value: {value!r}") from None


def check_choice(option: Any, opt: str, value: str) -> str:
    if value not in option.choices:
        listed = ", ".join(map(repr, option.choices))
        raise OptionValueError(f"option {opt}: invalid choice: {value!r} (choose from {listed})")
    return value


class Option:
    """One option, with its spellings and what it does."""

    ATTRS = "action type dest default nargs const choices callback callback_args callback_kwargs help metavar".split()
    STORE_ACTIONS = ("store", "store_const", "store_true", "store_false", "append", "append_const", "count")
    ACTIONS = (*STORE_ACTIONS, "callback", "help", "version")
    ALWAYS_TYPED_ACTIONS, CONST_ACTIONS = ("store", "append"), ("store_const", "append_const")
    TYPED_ACTIONS = (*ALWAYS_TYPED_ACTIONS, "callback")
    TYPES = ("string", "int", "long", "float", "complex", "choice")
    TYPE_CHECKER = dict.fromkeys(TYPES[1:], check_builtin) | {"choice": check_choice}
    CHECK_METHODS: list[Any] = []

    def __init__(self: Any, *opts: Any, **attrs: Any) -> None:
        self._short_opts, self._long_opts = [], []
        if not any(opts):
            raise TypeError("at least one option string must be supplied")
        for name in filter(None, opts):
            if len(name) == 2 and name[0] == "-" != name[1]:
                self._short_opts.append(name)
            elif name[:2] == "--" and name[2:3] not in ("", "-"):
                self._long_opts.append(name)
            else:
                raise OptionError(f"invalid option string {name!r}: must be of the form -x or --name", self)
        for name in self.ATTRS:
            setattr(self, name, attrs.pop(name, NO_DEFAULT if name == "default" else None))
        if attrs:
            raise OptionError(f"invalid keyword arguments: {', '.join(sorted(attrs))}", self)
        self._complete()
        for check in self.CHECK_METHODS:
            check(self)

    def _complete(self: Any) -> None:
        action = self.action = self.action or "store"
        kind = getattr(self.type, "__name__", self.type)
        if kind is None and action in self.ALWAYS_TYPED_ACTIONS:
            kind = "string" if self.choices is None else "choice"
        kind = self.type = "string" if kind == "str" else kind
        is_typed = action in self.TYPED_ACTIONS
        for is_wrong, complaint in (
            (action not in self.ACTIONS, f"invalid action: {action!r}"),
            (kind and kind not in self.TYPES, f"invalid option type: {kind!r}"),
            (kind and not is_typed, f"must not supply a type for action {action!r}"),
            (kind == "choice" and self.choices is None, "must supply a list of choices for type 'choice'"),
            (kind != "choice" and self.choices is not None, f"must not supply choices for type {kind!r}"),
            (self.nargs is not None and not is_typed, f"'nargs' must not be supplied for action {action!r}"),
            (action == "callback" and not callable(self.callback), f"callback not callable: {self.callback!r}"),
        ):
            if is_wrong:
                raise OptionError(complaint, self)
        if self.nargs is None and is_typed:
            self.nargs = 1
        if self.dest is None and (kind or action in self.STORE_ACTIONS):
            self.dest = self.get_opt_string().lstrip("-").replace("-", "_")

    def __str__(self: Any) -> str:
        return "/".join(self._short_opts + self._long_opts)

    def takes_value(self: Any) -> bool:
        return self.type is not None

    def get_opt_string(self: Any) -> str:
        return (self._long_opts or self._short_opts)[0]

    def check_value(self: Any, opt: str, value: str) -> Any:
        return self.TYPE_CHECKER[self.type](self, opt, value) if self.type in self.TYPE_CHECKER else value

    def convert_value(self: Any, opt: str, value: Any) -> Any:
        if value is None:
            return None
        return self.check_value(opt, value) if self.nargs == 1 else tuple(self.check_value(opt, v) for v in value)

    def process(self: Any, opt: str, value: Any, values: Any, parser: Any) -> int:
        return self.take_action(self.action, self.dest, opt, self.convert_value(opt, value), values, parser)

    def take_action(self: Any, action: str, dest: str, opt: str, value: Any, values: Any, parser: Any) -> int:
        verb, _, what = action.partition("_")
        value = {"const": self.const, "true": True, "false": False}.get(what, value)
        match verb:
            case "store":
                setattr(values, dest, value)
            case "append":
                values.ensure_value(dest, []).append(value)
            case "count":
                setattr(values, dest, values.ensure_value(dest, 0) + 1)
            case "callback":
                self.callback(self, opt, value, parser, *self.callback_args or (), **self.callback_kwargs or {})
            case "help" | "version":
                getattr(parser, "print_" + verb)()
                parser.exit()
            case _:
                raise ValueError(f"unknown action {action!r}")
        return 1


make_option = Option


class Values:
    """The result of parsing: an attribute for each option."""

    def __init__(self, defaults: Any = None) -> None:
        self._update_loose(defaults or {})

    def __str__(self) -> str:
        return str(vars(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}: {self}>"

    def __eq__(self, other: object) -> bool:
        return vars(self) == (vars(other) if isinstance(other, Values) else other)

    def _update_loose(self, dict: Any) -> None:
        vars(self).update(dict)

    def _update_careful(self, dict: Any) -> None:
        vars(self).update({name: value for name, value in dict.items() if value is not None and hasattr(self, name)})

    def ensure_value(self, attr: str, value: Any) -> Any:
        if getattr(self, attr, None) is None:
            setattr(self, attr, value)
        return getattr(self, attr)


class OptionContainer:
    """What a parser and its groups share."""

    def __init__(self: Any, option_class: Any, conflict_handler: str, description: Any) -> None:
        self.option_list, self.option_class, self.description = [], option_class, description  # type: ignore[var-annotated]
        self.set_conflict_handler(conflict_handler)

    def set_conflict_handler(self, handler: str) -> None:
        if handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value {handler!r}")
        self.conflict_handler = handler

    def set_description(self, description: str) -> None:
        self.description = description

    def get_description(self) -> str:
        return self.description

    def _table(self: Any, name: str) -> dict[str, Any]:
        return self._long_opt if name.startswith("--") else self._short_opt

    def _forget(self, name: str) -> None:
        option = self._table(name).pop(name)
        (option._long_opts if name.startswith("--") else option._short_opts).remove(name)
        if not str(option):
            option.container.option_list.remove(option)

    def add_option(self: Any, *args: Any, **kwargs: Any) -> Any:
        option = self.option_class(*args, **kwargs) if isinstance(args[0], str) else args[0]
        if not isinstance(option, Option):
            raise TypeError(f"not an Option instance: {option!r}")
        names = option._short_opts + option._long_opts
        if (taken := list(filter(self.has_option, names))) and self.conflict_handler == "error":
            raise OptionConflictError(f"conflicting option string(s): {', '.join(taken)}", option)
        for name in names:
            if name in taken:
                self._forget(name)
            self._table(name)[name] = option
        self.option_list.append(option)
        option.container = self  # type: ignore[attr-defined]
        if option.dest is not None:
            has_default = option.default is not NO_DEFAULT  # type: ignore[attr-defined]
            self.defaults[option.dest] = option.default if has_default else self.defaults.get(option.dest)  # type: ignore[attr-defined]
        return option

    def add_options(self, option_list: Any) -> None:
        for option in option_list:
            self.add_option(option)

    def get_option(self, opt_str: str) -> Any:
        return self._table(opt_str).get(opt_str)

    def has_option(self, opt_str: str) -> bool:
        return opt_str in self._table(opt_str)

    def remove_option(self, opt_str: str) -> None:
        if not (option := self.get_option(opt_str)):
            raise ValueError(f"no such option {opt_str!r}")
        for name in option._short_opts + option._long_opts:
            self._forget(name)

    def format_option_help(self: Any, formatter: Any) -> str:
        return "".join(formatter.format_option(option) for option in self.option_list if option.help != SUPPRESS_HELP)

    def format_description(self, formatter: Any) -> str:
        return formatter.format_description(self.get_description())

    def format_help(self: Any, formatter: Any) -> str:
        parts = [self.format_description(formatter)] if self.description else []
        return "\n".join(parts + ([self.format_option_help(formatter)] if self.option_list else []))


class OptionGroup(OptionContainer):
    """Options that help shows together."""

    def __init__(self, parser: Any, title: str, description: Any = None) -> None:
        super().__init__(parser.option_class, parser.conflict_handler, description)
        self.parser, self.title = parser, title
        self._short_opt, self._long_opt, self.defaults = parser._short_opt, parser._long_opt, parser.defaults

    def set_title(self, title: str) -> None:
        self.title = title

    def format_help(self, formatter: Any) -> str:
        heading = formatter.format_heading(self.title)
        formatter.indent()
        body = super().format_help(formatter)
        formatter.dedent()
        return heading + body


class OptionParser(OptionContainer):
    """Declare options with add_option, and read them with parse_args."""

    standard_option_list: list[Any] = []

    def __init__(
        self: Any,
        usage: Any = None,
        option_list: Any = None,
        option_class: Any = Option,
        version: Any = None,
        conflict_handler: str = "error",
        description: Any = None,
        formatter: Any = None,
        add_help_option: bool = True,
        prog: Any = None,
        epilog: Any = None,
    ) -> None:
        OptionContainer.__init__(self, option_class, conflict_handler, description)
        self.option_groups, self._short_opt, self._long_opt, self.defaults = [], {}, {}, {}  # type: ignore[var-annotated]
        self.prog, self.version, self.epilog, self.formatter = (
            prog,
            version,
            epilog,
            formatter or IndentedHelpFormatter(),
        )
        self.allow_interspersed_args = self.process_default_values = True
        self.rargs = self.largs = self.values = None
        self.set_usage(usage)
        self.formatter.set_parser(self)
        self.add_options([*self.standard_option_list, *(option_list or ())])
        if version:
            self.add_option("--version", action="version", help="show program's version number and exit")
        if add_help_option:
            self.add_option("-h", "--help", action="help", help="show this help message and exit")

    def set_usage(self, usage: Any) -> None:
        usage = "%prog [options]" if usage is None else usage
        self.usage = None if usage == SUPPRESS_USAGE else usage[7:] if usage.lower().startswith("usage: ") else usage

    def enable_interspersed_args(self) -> None:
        self.allow_interspersed_args = True

    def disable_interspersed_args(self) -> None:
        self.allow_interspersed_args = False

    def set_default(self: Any, dest: str, value: Any) -> None:
        self.defaults[dest] = value

    def set_defaults(self: Any, **kwargs: Any) -> None:
        self.defaults.update(kwargs)

    def _get_all_options(self: Any) -> list[Any]:
        return [option for container in (self, *self.option_groups) for option in container.option_list]

    def get_default_values(self: Any) -> Values:
        defaults = dict(self.defaults)
        for option in self._get_all_options() if self.process_default_values else ():
            if isinstance(text := defaults.get(option.dest), str):
                defaults[option.dest] = option.check_value(option.get_opt_string(), text)
        return Values(defaults)

    def add_option_group(self: Any, *args: Any, **kwargs: Any) -> Any:
        self.option_groups.append(OptionGroup(self, *args, **kwargs) if isinstance(args[0], str) else args[0])
        return self.option_groups[-1]

    def get_option_group(self, opt_str: str) -> Any:
        option = self.get_option(opt_str)
        return option.container if option and option.container is not self else None

    def parse_args(self: Any, args: Any = None, values: Any = None) -> Any:
        """Read a list of words, by default sys.argv[1:]. Return the Values and the other words."""
        self.rargs, self.largs = list(sys.argv[1:] if args is None else args), []
        self.values = self.get_default_values() if values is None else values
        try:
            self._process_args(self.largs, self.rargs, self.values)
        except (BadOptionError, OptionValueError) as mistake:
            self.error(str(mistake))
        return self.check_values(self.values, self.largs + self.rargs)

    def check_values(self, values: Any, args: list[str]) -> Any:
        return values, args

    def _process_args(self, largs: list[str], rargs: list[str], values: Any) -> None:
        while rargs and rargs[0] != "--":
            if rargs[0].startswith("-") and rargs[0] != "-":
                (self._process_long_opt if rargs[0][1] == "-" else self._process_short_opts)(rargs, values)
            elif self.allow_interspersed_args:
                largs.append(rargs.pop(0))
            else:
                return
        del rargs[:1]

    def _match_long_opt(self: Any, opt: str) -> str:
        fitting = [opt] if opt in self._long_opt else sorted(name for name in self._long_opt if name.startswith(opt))
        if len(fitting) != 1:
            raise AmbiguousOptionError(opt, fitting) if fitting else BadOptionError(opt)
        return fitting[0]

    def _take(self, name: str, joined: list[str], rargs: list[str], values: Any) -> None:
        option, value = self.get_option(name), None
        if option.takes_value():
            rargs[:0] = joined
            if len(rargs) < option.nargs:
                self.error(f"{name} option requires {option.nargs} argument{'s' * (option.nargs > 1)}")
            value = rargs[0] if option.nargs == 1 else tuple(rargs[: option.nargs])
            del rargs[: option.nargs]
        elif joined:
            self.error(f"{name} option does not take a value")
        option.process(name, value, values, self)

    def _process_long_opt(self, rargs: list[str], values: Any) -> None:
        given, *joined = rargs.pop(0).split("=", 1)
        self._take(self._match_long_opt(given), joined, rargs, values)

    def _process_short_opts(self, rargs: list[str], values: Any) -> None:
        letters = rargs.pop(0)[1:]
        while letters:
            name, letters, joined = "-" + letters[0], letters[1:], []
            if not self.has_option(name):
                raise BadOptionError(name)
            if letters and self.get_option(name).takes_value():
                joined, letters = [letters], ""
            self._take(name, joined, rargs, values)

    def get_prog_name(self: Any) -> str:
        return sys.argv[0].rpartition("/")[2] if self.prog is None else self.prog

    def expand_prog_name(self, s: str) -> str:
        return s.replace("%prog", self.get_prog_name())

    def get_description(self) -> str:
        return self.expand_prog_name(self.description)

    def get_usage(self: Any) -> str:
        return self.formatter.format_usage(self.expand_prog_name(self.usage)) if self.usage else ""

    def get_version(self: Any) -> str:
        return self.expand_prog_name(self.version or "")

    def print_usage(self, file: Any = None) -> None:
        if self.usage:
            print(self.get_usage(), file=file)

    def print_version(self: Any, file: Any = None) -> None:
        if self.version:
            print(self.get_version(), file=file)

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)

    def exit(self, status: int = 0, msg: str | None = None) -> None:
        sys.stderr.write(msg or "")
        sys.exit(status)

    def error(self, msg: str) -> None:
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.get_prog_name()}: error: {msg}\n")

    def format_option_help(self: Any, formatter: Any = None) -> str:
        formatter = formatter or self.formatter
        formatter.store_option_strings(self)
        heading = formatter.format_heading("Options")
        formatter.indent()
        parts = [OptionContainer.format_option_help(self, formatter)] if self.option_list else []
        parts += [group.format_help(formatter) for group in self.option_groups]
        formatter.dedent()
        return heading + "\n".join(parts) if parts else ""

    def format_epilog(self: Any, formatter: Any) -> str:
        return formatter.format_epilog(self.epilog)

    def format_help(self: Any, formatter: Any = None) -> str:
        formatter = formatter or self.formatter
        usage = self.get_usage() + "\n" if self.usage else ""
        description = self.format_description(formatter) + "\n" if self.description else ""
        return usage + description + self.format_option_help(formatter) + self.format_epilog(formatter)
