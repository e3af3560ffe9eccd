"""Parse command lines."""

import sys

from _argparse_actions import (
    BY_NAME,
    ONE_OR_MORE,
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    Action,
    ArgumentError,
    ArgumentTypeError,
    BooleanOptionalAction,
    FileType,
    Namespace,
)
from _argparse_layout import (
    ArgumentDefaultsHelpFormatter,
    HelpFormatter,
    MetavarTypeHelpFormatter,
    RawDescriptionHelpFormatter,
    RawTextHelpFormatter,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Action", "ArgumentDefaultsHelpFormatter", "BooleanOptionalAction", "FileType", "MetavarTypeHelpFormatter"]
__all__ += ["RawDescriptionHelpFormatter", "RawTextHelpFormatter", "ArgumentError", "ArgumentParser", "Namespace"]
__all__ += "ArgumentTypeError HelpFormatter ONE_OR_MORE OPTIONAL PARSER REMAINDER SUPPRESS ZERO_OR_MORE".split()

_ANY = sys.maxsize
_COUNTS = {None: (1, 1), OPTIONAL: (0, 1), ZERO_OR_MORE: (0, _ANY), ONE_OR_MORE: (1, _ANY)}
_COUNTS |= {REMAINDER: (0, _ANY), PARSER: (1, _ANY)}


def _counts(action: Any) -> Any:
    """Return the fewest and the most words that an argument takes."""
    return _COUNTS.get(action.nargs, (action.nargs, action.nargs))


class _Group:
    """Arguments that help shows together, or of which only one may be given."""

    def __init__(self, owner: Any, title: Any = None, description: Any = None, required: bool = False) -> None:
        self._owner, self.title, self.description, self.required = owner, title, description, required
        self._parser = getattr(owner, "_parser", owner)
        self._group_actions: list[Any] = []

    def add_argument(self, *args: Any, **kwargs: Any) -> Any:
        return self._add(self._parser._declare(args, kwargs))

    def set_defaults(self, **kwargs: Any) -> None:
        self._parser.set_defaults(**kwargs)

    def _add(self, action: Any) -> Any:
        self._group_actions.append(action)
        if self not in self._parser._mutually_exclusive_groups:
            return self._parser._register(action)
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        return self._owner._add(action)

    def add_mutually_exclusive_group(self, *, required: bool = False) -> Any:
        self._parser._mutually_exclusive_groups.append(group := _Group(self, required=required))
        return group


_ArgumentGroup = _MutuallyExclusiveGroup = _ActionsContainer = _Group


class _Reading:
    """One pass over a command line."""

    def __init__(self, parser: Any, words: list[str], namespace: Any) -> None:
        self.parser, self.namespace, self.words = parser, namespace, words
        self.waiting = [action for action in parser._actions if not action.option_strings]
        self.taken: list[Any] = []
        self.given: list[Any] = []
        self.unknown: list[str] = []
        # Words from this index on came after "--", and are never options.
        self.literal = words.index("--") if "--" in words else len(words)
        self.had_dashes = self.literal < len(words)
        del words[self.literal : self.literal + 1]

    def is_option(self, at: int) -> bool:
        word, options = self.words[at], self.parser._option_string_actions
        if at >= self.literal or len(word) < 2 or word[0] not in self.parser.prefix_chars:
            return False
        if self.matches(word):
            return True
        is_number = word[1:].removeprefix(".")[:1].isdigit() and not any(option[1].isdigit() for option in options)
        return not is_number and " " not in word

    def matches(self, word: str) -> list[tuple[str, Any]]:
        """Return the options that a word may mean, each with the value joined to it or None."""
        options, (name, equals, value) = self.parser._option_string_actions, word.partition("=")
        joined = value if equals else None
        if name in options:
            return [(name, joined)]
        found = [(option, joined) for option in options if self.parser.allow_abbrev and option.startswith(name)]
        return found + [(word[:2], word[2:])] * (word[:2] in options)

    def plain_run(self, start: int) -> int:
        return next((at for at in range(start, len(self.words)) if self.is_option(at)), len(self.words)) - start

    def run(self, intermixed: bool) -> None:
        at, held = 0, []
        while at < len(self.words):
            if intermixed and not self.is_option(at):
                held.append(self.words[at])
                at += 1
            elif self.is_option(at) and not (self.waiting and self.waiting[0].nargs == REMAINDER and self.taken):
                at = self.option(at)
            else:
                at = self.positionals(at)
        self.words, self.literal, self.had_dashes = held, 0, False
        self.positionals(0)

    def option(self, at: int) -> int:
        word = self.words[at]
        if len(found := self.matches(word)) > 1:
            raise ArgumentError(None, f"ambiguous option: {word} could match {', '.join(name for name, _ in found)}")
        if not found:
            self.unknown.append(word)
            return at + 1
        name, joined = found[0]
        action = self.parser._option_string_actions[name]
        fewest, most = _counts(action)
        if joined is not None and not most:
            if len(name) > 2 or word[2] == "=":
                raise ArgumentError(action, f"ignored explicit argument {joined!r}")
            self.take(action, [], name)
            self.words[at] = word[0] + joined
            return self.option(at)
        count = 0 if joined is not None else len(self.words) if action.nargs == REMAINDER else self.plain_run(at + 1)
        if self.had_dashes and action.nargs != REMAINDER:
            count = min(count, self.literal - at - 1)
        values = self.words[at + 1 : at + 1 + min(count, most)] if joined is None else [joined]
        if len(values) < fewest:
            amount = {None: "one", ONE_OR_MORE: "at least one"}.get(action.nargs, fewest)
            raise ArgumentError(action, f"expected {amount} argument{'s' * (fewest > 1)}")
        self.take(action, values, name)
        return at + 1 + (len(values) if joined is None else 0)

    def positionals(self, at: int) -> int:
        """Share the plain words from here among as many waiting arguments as can be satisfied."""
        end, needed, served = at + self.plain_run(at), 0, []
        for action in self.waiting:
            if needed + _counts(action)[0] > end - at:
                break
            needed += _counts(action)[0]
            served.append(action)
        for action in served:
            fewest, most = _counts(action)
            needed -= fewest
            stop = min(at + most, end - needed)
            values = self.words[at:stop]
            if action.nargs in (REMAINDER, PARSER):
                stop, values = len(self.words), self.words[at:]
                if self.had_dashes and self.literal >= at + fewest:
                    values.insert(self.literal - at, "--")
            elif not values and not needed and end < len(self.words):
                break  # it may still get words, after the next option
            self.take(self.waiting.pop(0), values, None)
            at = stop
        self.unknown += self.words[at:end]
        return max(at, end)

    def value(self, action: Any, words: list[str]) -> Any:
        convert = self.parser._convert
        if action.nargs == OPTIONAL and not words:
            value = action.const if action.option_strings else action.default
            return convert(action, value) if isinstance(value, str) and value != SUPPRESS else value
        if action.nargs == ZERO_OR_MORE and not words and not action.option_strings:
            return [] if action.default is None else action.default
        values = [convert(action, word) for word in words]
        for word, value in zip(words[: 1 if action.nargs == PARSER else None], values, strict=False):
            if action.choices is not None and value not in action.choices:
                choices = ", ".join(repr(str(choice)) for choice in action.choices)
                raise ArgumentError(action, f"invalid choice: {word!r} (choose from {choices})")
        return values[0] if action.nargs in (None, OPTIONAL) else values

    def take(self, action: Any, words: list[str], spelling: str | None) -> None:
        value = self.value(action, words)
        self.taken.append(action)
        if words or spelling:
            for group in self.parser._mutually_exclusive_groups:
                for other in self.given if action in group._group_actions else ():
                    if other is not action and other in group._group_actions:
                        raise ArgumentError(action, f"not allowed with argument {other._title()}")
            if action.deprecated and action not in self.given:
                self.parser._warn(f"{'option' if spelling else 'argument'} '{spelling or action.dest}' is deprecated")
            self.given.append(action)
        if value is not SUPPRESS:
            action(self.parser, self.namespace, value, spelling)

    def finish(self) -> None:
        left = [action for action in self.parser._actions if action not in self.taken]
        if missing := ", ".join(action._title() for action in left if action.required):
            raise ArgumentError(None, f"the following arguments are required: {missing}")
        for action in left:
            if isinstance(action.default, str) and getattr(self.namespace, action.dest, None) is action.default:
                setattr(self.namespace, action.dest, self.parser._convert(action, action.default))
        for group in self.parser._mutually_exclusive_groups:
            if group.required and not any(action in self.given for action in group._group_actions):
                names = " ".join(action._title() for action in group._group_actions)
                raise ArgumentError(None, f"one of the arguments {names} is required")
        self.unknown += vars(self.namespace).pop("_unknown_words", [])


class ArgumentParser:
    """Declare arguments with add_argument, and read them with parse_args."""

    def __init__(
        self,
        prog: str | None = None,
        usage: str | None = None,
        description: str | None = None,
        epilog: str | None = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        prefix_chars: str = "-",
        fromfile_prefix_chars: str | None = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
        *,
        suggest_on_error: bool = False,
        color: bool = True,
    ) -> None:
        self.prog = sys.argv[0].rpartition("/")[2] if prog is None else prog
        self.usage, self.description, self.epilog, self.formatter_class = usage, description, epilog, formatter_class
        self.prefix_chars, self.fromfile_prefix_chars = prefix_chars, fromfile_prefix_chars or ""
        self.argument_default, self.conflict_handler, self.add_help = argument_default, conflict_handler, add_help
        self.allow_abbrev, self.exit_on_error = allow_abbrev, exit_on_error
        self._actions: list[Any] = []
        self._mutually_exclusive_groups: list[Any] = []
        self._option_string_actions: dict[str, Any] = {}
        self._registries: dict[str, dict[Any, Any]] = {"action": dict(BY_NAME), "type": {}}
        self.suggest_on_error, self.color = suggest_on_error, color
        self._defaults: dict[str, Any] = {}
        self._action_groups = [_Group(self, "positional arguments"), _Group(self, "options")]
        self._positionals, self._optionals = self._action_groups
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            self.add_argument(dash + "h", dash * 2 + "help", action="help", help="show this help message and exit")
        for parent in parents:
            self._inherit(parent)

    def _inherit(self, parent: Any) -> None:
        for action in parent._actions:
            old = next(group for group in parent._action_groups if action in group._group_actions)
            same = [group for group in self._action_groups if group.title == old.title]
            (same[0] if same else self.add_argument_group(old.title, old.description))._add(action)
        self._mutually_exclusive_groups += parent._mutually_exclusive_groups
        self._defaults |= parent._defaults

    def _declare(self, names: Any, options: dict[str, Any]) -> Any:
        if len(names) == 1 and names[0][0] not in self.prefix_chars:
            if "dest" in options:
                raise TypeError("dest supplied twice for positional argument, did you mean metavar?")
            if "required" in options:
                raise TypeError("'required' is an invalid argument for positionals")
            options.update(dest=names[0], required=options.get("nargs") not in (OPTIONAL, ZERO_OR_MORE, REMAINDER))
            names = ()
        for name in names:
            if name[0] not in self.prefix_chars:
                raise ValueError(f"invalid option string {name!r}: must start with a character {self.prefix_chars!r}")
        if options.get("dest") is None:
            name = next((name for name in names if name[1:2] in self.prefix_chars), names[0])
            options["dest"] = name.lstrip(self.prefix_chars).replace("-", "_")
        kind = options.pop("action", None)
        default = self._defaults.get(options["dest"], self.argument_default)
        if (default is not None or options["dest"] in self._defaults) and kind != "help":
            options.setdefault("default", default)
        if not callable(make := self._registries["action"].get(kind, kind)):
            raise ValueError(f"unknown action {kind!r}")
        action = make(option_strings=list(names), **options)
        if not (action.type is None or callable(self._converter(action))):
            raise TypeError(f"{action.type!r} is not callable")
        if not isinstance(_counts(action)[0], int):
            raise ValueError("invalid nargs value")
        return action

    def _register(self, action: Any) -> Any:
        taken = [name for name in action.option_strings if name in self._option_string_actions]
        if taken and self.conflict_handler != "resolve":
            raise ArgumentError(action, f"conflicting option string{'s' * (len(taken) > 1)}: {', '.join(taken)}")
        for name in taken:
            (old := self._option_string_actions[name]).option_strings.remove(name)
            for members in self._actions, *(group._group_actions for group in self._action_groups):
                members[:] = [member for member in members if member is not old or old.option_strings]
        self._option_string_actions.update(dict.fromkeys(action.option_strings, action))
        self._actions.append(action)
        return action

    def _add(self, action: Any) -> Any:
        return (self._optionals if action.option_strings else self._positionals)._add(action)

    def add_argument(self, *args: Any, **kwargs: Any) -> Any:
        """Declare a positional argument by its name, or an option by its spellings."""
        return self._add(self._declare(args, kwargs))

    def add_argument_group(self, title: Any = None, description: Any = None) -> Any:
        self._action_groups.append(group := _Group(self, title, description))
        return group

    def add_mutually_exclusive_group(self, *, required: bool = False) -> Any:
        self._mutually_exclusive_groups.append(group := _Group(self, required=required))
        return group

    def add_subparsers(
        self, *, title: Any = None, description: Any = None, action: Any = "parsers", **kwargs: Any
    ) -> Any:
        """Return an object whose add_parser declares commands."""
        positionals = [argument for argument in self._actions if not argument.option_strings]
        prog = self._get_formatter().usage(None, positionals, []).removeprefix("usage: ")
        home = self.add_argument_group(title or "subcommands", description) if title or description else self
        make: Any = self._registries["action"].get(action, action)
        return home._add(make([], **{"prog": prog, "parser_class": type(self)} | kwargs))

    def set_defaults(self, **kwargs: Any) -> None:
        self._defaults |= kwargs
        for action in self._actions:
            action.default = kwargs.get(action.dest, action.default)

    def get_default(self, dest: str) -> Any:
        own = (action.default for action in self._actions if action.dest == dest and action.default is not None)
        return next(own, self._defaults.get(dest))

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        """Give a name to an action or a type."""
        self._registries.setdefault(registry_name, {})[value] = object

    def _converter(self, action: Any) -> Any:
        return self._registries["type"].get(action.type, action.type) if isinstance(action.type, str) else action.type

    def _convert(self, action: Any, word: str) -> Any:
        try:
            return self._converter(action)(word) if action.type else word
        except ArgumentTypeError as error:
            raise ArgumentError(action, str(error)) from None
        except TypeError, ValueError:
            name = getattr(action.type, "__name__", repr(action.type))
            raise ArgumentError(action, f"invalid {name} value: {word!r}") from None

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return [arg_line]

    def _expand(self, word: str) -> list[str]:
        if not (word and word[0] in self.fromfile_prefix_chars):
            return [word]
        try:
            with open(word[1:]) as file:
                lines = file.read().splitlines()
        except OSError as error:
            raise ArgumentError(None, str(error)) from None
        return [w for line in lines for arg in self.convert_arg_line_to_args(line) for w in self._expand(arg)]

    def _read(self, args: Any, namespace: Any, intermixed: bool, strict: bool) -> Any:
        namespace = Namespace() if namespace is None else namespace
        for name, default in *((action.dest, action.default) for action in self._actions), *self._defaults.items():
            if name is not SUPPRESS and default is not SUPPRESS and not hasattr(namespace, name):
                setattr(namespace, name, default)
        try:
            words = [word for arg in (sys.argv[1:] if args is None else args) for word in self._expand(arg)]
            reading = _Reading(self, words, namespace)
            reading.run(intermixed)
            reading.finish()
            if strict and reading.unknown:
                raise ArgumentError(None, "unrecognized arguments: " + " ".join(reading.unknown))
        except ArgumentError as error:
            if self.exit_on_error:
                self.error(str(error))
            raise
        return namespace if strict else (namespace, reading.unknown)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Read a list of words, by default sys.argv[1:], into a Namespace."""
        return self._read(args, namespace, False, True)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Return a Namespace, and the words that were not understood."""
        return self._read(args, namespace, False, False)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._read(args, namespace, True, True)

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._read(args, namespace, True, False)

    def _get_formatter(self) -> Any:
        return self.formatter_class(prog=self.prog)

    def format_usage(self) -> str:
        return (
            ""
            if self.usage is SUPPRESS
            else self._get_formatter().usage(self.usage, self._actions, self._mutually_exclusive_groups) + "\n"
        )

    def format_help(self) -> str:
        layout = self._get_formatter()
        parts = [self.format_usage(), layout.paragraph(self.description or ""), *layout.sections(self._action_groups)]
        parts.append(layout.paragraph(self.epilog or ""))
        return "\n\n".join(part.strip("\n") for part in parts if part) + "\n"

    def print_usage(self, file: Any = None) -> None:
        self._print_message(self.format_usage(), file or sys.stdout)

    def print_help(self, file: Any = None) -> None:
        self._print_message(self.format_help(), file or sys.stdout)

    def _print_message(self, message: str | None, file: Any = None) -> None:
        if message:
            (file or sys.stderr).write(message)

    def _warn(self, message: str) -> None:
        sys.stderr.write(f"{self.prog}: warning: {message}\n")

    def exit(self, status: int = 0, message: str | None = None) -> None:
        self._print_message(message, sys.stderr)
        sys.exit(status)

    def error(self, message: str) -> None:
        """Print the usage and a message to sys.stderr, and exit with status 2."""
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
