"""Enums whose members combine as bits, and the checks and decorators of enum."""

import sys
from enum import Enum, ReprEnum, StrEnum, _aliases, _set_hooks, auto  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"


class FlagBoundary(StrEnum):
    """What a flag does with bits that no member has."""

    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = FlagBoundary


def _is_one_bit(value: Any) -> bool:
    return isinstance(value, int) and value > 0 and value & (value - 1) == 0


def show_flag_values(value: Any) -> list[int]:
    """Return the bits of a number, lowest first."""
    number = value.value if isinstance(value, Enum) else value
    if number < 0:
        raise ValueError(f"{value!r} is not a positive integer")
    return [1 << place for place in range(number.bit_length()) if number >> place & 1]


def _measure_bits(cls: Any) -> None:
    cls._flag_mask_ = cls._singles_mask_ = 0
    for member in cls._member_map_.values():
        if isinstance(member._value_, int):
            cls._flag_mask_ |= member._value_
        if _is_one_bit(member._value_):
            cls._singles_mask_ |= member._value_
    cls._all_bits_ = (1 << cls._flag_mask_.bit_length()) - 1


def _accepts(cls: Any, value: Any) -> bool:
    try:
        return isinstance(cls(value), cls)
    except ValueError:
        return False


def _in_binary(number: int, width: int) -> str:
    return f"0b{int(number < 0)} {number & (1 << width) - 1:0{width}b}"


def _has_unknown_bits(cls: Any, value: int) -> bool:
    span = cls._all_bits_
    return not ~span <= value <= span or bool(value & span & ~cls._flag_mask_)


def _fit(cls: Any, value: int) -> int:
    """Return the bits that a number stands for, by the class's boundary."""
    mask, span = cls._flag_mask_, cls._all_bits_
    if _has_unknown_bits(cls, value):
        if cls._boundary_ is STRICT:
            width = max(value.bit_length(), mask.bit_length())
            raise ValueError(
                f"{cls!r} invalid value {value!r}\n    given {_in_binary(value, width)}\n"
                f"  allowed {_in_binary(mask, width)}"
            )
        if cls._boundary_ is CONFORM:
            return value & mask
        if value < 0:
            return value + max(span + 1, 1 << value.bit_length())
    return value & span if value < 0 else value


def _combined_name(cls: Any, value: int) -> Any:
    parts = [member for member in cls if member._value_ & value]
    if value & ~cls._singles_mask_:
        parts += [m for m in cls._member_map_.values() if m not in parts and m._value_ and not m._value_ & ~value]
    rest = value
    for part in parts:
        rest &= ~part._value_
    if not parts:
        return None
    if rest and cls._boundary_ is STRICT:
        raise ValueError(f"{cls!r}: no members with value {rest!r}")
    return "|".join([part._name_ for part in parts] + [cls._numeric_repr_(rest)] * bool(rest))


def _bitwise(name: str) -> Any:
    operation = getattr(int, name)

    def method(self: Any, other: Any) -> Any:
        cls = type(self)
        if isinstance(other, cls):
            other = other._value_
        elif cls._member_type_ is object or not isinstance(other, cls._member_type_):
            return NotImplemented
        if self._value_ is None or other is None:
            raise TypeError(f"'{self}' cannot be combined with other flags")
        bits = operation(self._value_, other)
        known = cls._value2member_map_.get(bits)
        return cls(bits) if known is None else known

    return method


class Flag(Enum, boundary=STRICT):
    """An enum whose members combine with | & ^ and ~."""

    _numeric_repr_ = staticmethod(repr)

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: list[Any]) -> Any:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not isinstance(highest, int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        if cls._boundary_ is EJECT and _has_unknown_bits(cls, value):
            return value
        bits = _fit(cls, int(value))
        made = cls._value2member_map_.get(bits)
        if made is None:
            made = object.__new__(cls) if cls._member_type_ is object else cls._member_type_.__new__(cls, bits)
            made._value_, made._name_ = bits, _combined_name(cls, bits)
            cls._value2member_map_[bits] = made
        return made

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            names = type(other).__qualname__, type(self).__qualname__
            raise TypeError("unsupported operand type(s) for 'in': {!r} and {!r}".format(*names))
        return not other._value_ & ~self._value_

    def __iter__(self) -> Any:
        return (member for member in type(self) if member._value_ & self._value_)

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self: Any) -> str:
        name = "" if self._name_ is None else "." + self._name_
        return f"<{type(self).__name__}{name}: {self._value_repr_(self._value_)}>"

    def __str__(self) -> str:
        return type(self).__name__ + (f"({self._value_!r})" if self._name_ is None else "." + self._name_)

    def __invert__(self: Any) -> Any:
        keeps_unknown_bits = self._boundary_ in (EJECT, KEEP)
        return type(self)(~self._value_ if keeps_unknown_bits else self._singles_mask_ & ~self._value_)

    __or__ = __ror__ = _bitwise("__or__")
    __and__ = __rand__ = _bitwise("__and__")
    __xor__ = __rxor__ = _bitwise("__xor__")


_OPERATORS = ("__or__", "__ror__", "__and__", "__rand__", "__xor__", "__rxor__", "__invert__")


def _finish_flag(cls: Any) -> None:
    _measure_bits(cls)
    # A data type such as int comes first among the bases, and has these operators too.
    for name in _OPERATORS:
        if getattr(cls, name) is getattr(cls._member_type_, name, None):
            setattr(cls, name, vars(Flag)[name])


_set_hooks(
    Flag,
    _is_listed_=staticmethod(lambda value: not isinstance(value, int) or _is_one_bit(value)),
    _has_value_=classmethod(_accepts),
    _finish_class_=classmethod(_finish_flag),
)
_measure_bits(Flag)


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    """A flag whose members are ints."""


class EnumCheck(StrEnum):
    """What verify can check."""

    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck


def _check_continuous(enumeration: Any) -> None:
    values = {member.value for member in enumeration}
    if len(values) < 2:
        return
    low, high, is_flag = min(values), max(values), issubclass(enumeration, Flag)
    expected = show_flag_values(high - low) if is_flag else range(low, high)
    if missing := ", ".join(str(value) for value in expected if value not in values):
        kind = "flag" if is_flag else "enum"
        raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {missing}"[:256])


def _check_named(flag: Any) -> None:
    names, bits = [], 0
    for name, member in flag._member_map_.items():
        if member.value > 0 and (unnamed := member.value & ~flag._singles_mask_):
            names.append(name)
            bits |= unnamed
    if names:
        who = f"alias {names[0]} is" if len(names) == 1 else f"aliases {', '.join(names[:-1])} and {names[-1]} are"
        what = f"value {bits:#x}" if _is_one_bit(bits) else f"combined values of {bits:#x}"
        raise ValueError(
            f"invalid Flag {flag.__name__!r}: {who} missing {what} [use enum.show_flag_values(value) for details]"
        )


class verify:
    """A class decorator that checks an enum."""

    def __init__(self, *checks: EnumCheck) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not issubclass(enumeration, Enum):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is UNIQUE and (aliases := _aliases(enumeration)):
                raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
            if check is CONTINUOUS:
                _check_continuous(enumeration)
            if check is NAMED_FLAGS and issubclass(enumeration, Flag):
                _check_named(enumeration)
        return enumeration


def _short_module(member: Any) -> str:
    return type(member).__module__.rpartition(".")[2]


def global_enum_repr(self: Any) -> str:
    return f"{_short_module(self)}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    module = _short_module(self)
    if self._name_ is None:
        return f"{module}.{type(self).__name__}({self._value_!r})"
    return "|".join(part if part[0].isdigit() else f"{module}.{part}" for part in self._name_.split("|"))


def global_str(self: Any) -> str:
    return f"{type(self).__name__}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: bool = False) -> Any:
    """Make an enum's members names of its module, and print them as such."""
    cls.__repr__ = global_flag_repr if issubclass(cls, Flag) else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    vars(sys.modules[cls.__module__]).update(cls.__members__)
    return cls
