"""Exact arithmetic on ratios of integers."""

import numbers as _numbers
from decimal import Decimal as _Decimal
from math import isfinite as _isfinite

from _fractions import assemble as _assemble
from _fractions import difference as _difference
from _fractions import format_ratio as _format_ratio
from _fractions import hash_ratio as _hash_ratio
from _fractions import product as _product
from _fractions import reduce as _reduce
from _fractions import sum as _sum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["Fraction"]

_HASH_MODULUS = 2**61 - 1
_Rational: Any = _numbers.Rational


def _make(top: int, bottom: int, cls: Any = None) -> Any:
    """Make a fraction that is in lowest terms already."""
    return _assemble(cls or Fraction, top, bottom)


def _is_digits(text: str) -> bool:
    return text.isdecimal() or all(group.isdecimal() for group in text.split("_"))


def _unsigned(text: str) -> str:
    return text[1:] if text.startswith(("+", "-")) else text


def _parse(text: str) -> tuple[int, int]:
    top, slash, bottom = text.partition("/")
    top, bottom = top.strip(), bottom.strip()
    if slash and _is_digits(_unsigned(top)) and _is_digits(bottom):
        return int(top), int(bottom)
    mantissa, marker, power = _unsigned(top).lower().partition("e")
    whole, _, places = mantissa.partition(".")
    parts = [part for part in (whole, places) if part]
    if slash or not parts or not all(map(_is_digits, parts)) or marker and not _is_digits(_unsigned(power)):
        raise ValueError(f"Invalid literal for Fraction: {text!r}")
    places = places.replace("_", "")
    digits = int(whole or 0) * 10 ** len(places) + int(places or 0)
    shift = int(power or 0) - len(places)
    return (-digits if top[0] == "-" else digits) * 10 ** max(shift, 0), 10 ** max(-shift, 0)


def _exact_ratio(number: Any) -> tuple[int, int] | None:
    if type(number) is not float and isinstance(number, (int, _Rational)):
        return number.numerator, number.denominator
    if hasattr(number, "as_integer_ratio") and not isinstance(number, type):
        return number.as_integer_ratio()
    return None


# Each operation takes the class, a/b and c/d.
def _quotient(cls: Any, a: int, b: int, c: int, d: int) -> Fraction:
    if not c:
        raise ZeroDivisionError(f"Fraction({d}, 0)")
    return _product(cls, a, b, d, c) if c > 0 else _product(cls, a, b, -d, -c)


def _floor_quotient(cls: Any, a: int, b: int, c: int, d: int) -> int:
    return a * d // (b * c)


def _remainder(cls: Any, a: int, b: int, c: int, d: int) -> Fraction:
    return cls(a * d % (b * c), b * d)


def _quotient_and_remainder(cls: Any, a: int, b: int, c: int, d: int) -> tuple[int, Fraction]:
    return _floor_quotient(cls, a, b, c, d), _remainder(cls, a, b, c, d)


def _operator(exact: Any, inexact: Any, takes_complex: bool = True) -> tuple[Any, Any]:
    """Make an operator's method and its reflection."""

    def left(self: Fraction, other: Any) -> Any:
        if type(other) is Fraction:
            return exact(Fraction, self._numerator, self._denominator, other._numerator, other._denominator)
        if type(other) is int:
            return exact(Fraction, self._numerator, self._denominator, other, 1)
        if isinstance(other, (int, Fraction)):
            return exact(Fraction, self._numerator, self._denominator, other.numerator, other.denominator)
        if isinstance(other, float) or takes_complex and isinstance(other, complex):
            return inexact(float(self), other)
        return NotImplemented

    def right(self: Fraction, other: Any) -> Any:
        if isinstance(other, (int, _Rational)):
            return exact(Fraction, other.numerator, other.denominator, self._numerator, self._denominator)
        if isinstance(other, _numbers.Real):
            return inexact(float(other), float(self))
        if takes_complex and isinstance(other, _numbers.Complex):
            return inexact(complex(other), float(self))
        return NotImplemented

    return left, right


def _ordering(holds: Any) -> Any:
    def compare(self: Fraction, other: Any) -> Any:
        if type(other) is Fraction:
            top, bottom = other._numerator, other._denominator
        elif isinstance(other, (int, _Rational)):
            top, bottom = other.numerator, other.denominator
        elif not isinstance(other, float):
            return NotImplemented
        elif _isfinite(other):
            top, bottom = other.as_integer_ratio()
        else:
            return holds(0.0, other)
        return holds(self._numerator * bottom, top * self._denominator)

    return compare


class Fraction(_numbers.Rational):
    """A ratio of two integers: Fraction(3, 4), Fraction('3/4'), Fraction('0.75') or Fraction(0.75)."""

    __slots__ = ("_numerator", "_denominator")
    _numerator: int
    _denominator: int

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Self:
        if type(numerator) is int is type(denominator):
            top, bottom = numerator, denominator
        elif denominator is None and type(numerator) is int:
            return _assemble(cls, numerator, 1)
        elif denominator is not None:
            if not (isinstance(numerator, _Rational) and isinstance(denominator, _Rational)):
                raise TypeError("both arguments should be Rational instances")
            top = numerator.numerator * denominator.denominator
            bottom = numerator.denominator * denominator.numerator
        elif isinstance(numerator, str):
            top, bottom = _parse(numerator)
        elif ratio := _exact_ratio(numerator):
            return _make(ratio[0], ratio[1], cls)
        else:
            raise TypeError("argument should be a string or a Rational instance or have the as_integer_ratio() method")
        if not bottom:
            raise ZeroDivisionError(f"Fraction({top}, 0)")
        return _reduce(cls, top, bottom)

    @classmethod
    def from_number(cls, number: Any) -> Self:
        if ratio := _exact_ratio(number):
            return _make(ratio[0], ratio[1], cls)
        raise TypeError("argument should be a Rational instance or have the as_integer_ratio() method")

    @classmethod
    def from_float(cls, f: float) -> Self:
        if isinstance(f, (float, _numbers.Integral)):
            return cls.from_number(f)
        raise TypeError(f"{cls.__name__}.from_float() only takes floats, not {f!r} ({type(f).__name__})")

    @classmethod
    def from_decimal(cls, dec: _Decimal) -> Self:
        if isinstance(dec, (_Decimal, _numbers.Integral)):
            return cls.from_number(dec)
        raise TypeError(f"{cls.__name__}.from_decimal() only takes Decimals, not {dec!r} ({type(dec).__name__})")

    @property
    def numerator(self) -> int:
        return self._numerator

    @property
    def denominator(self) -> int:
        return self._denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def is_integer(self) -> bool:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Fraction:
        """Return the nearest fraction whose denominator is at most max_denominator."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        # Follow the continued fraction. Its last term is cut short to fit, which may make it the worse of the two.
        older_top, older_bottom, newer_top, newer_bottom = 0, 1, 1, 0
        top, bottom = self._numerator, self._denominator
        while (next_bottom := older_bottom + (term := top // bottom) * newer_bottom) <= max_denominator:
            older_top, newer_top = newer_top, older_top + term * newer_top
            older_bottom, newer_bottom = newer_bottom, next_bottom
            top, bottom = bottom, top % bottom
        term = (max_denominator - older_bottom) // newer_bottom
        cut_bottom = older_bottom + term * newer_bottom
        if 2 * bottom * cut_bottom <= self._denominator:
            return _make(newer_top, newer_bottom)
        return _make(older_top + term * newer_top, cut_bottom)

    __add__, __radd__ = _operator(_sum, lambda x, y: x + y)
    __sub__, __rsub__ = _operator(_difference, lambda x, y: x - y)
    __mul__, __rmul__ = _operator(_product, lambda x, y: x * y)
    __truediv__, __rtruediv__ = _operator(_quotient, lambda x, y: x / y)
    __floordiv__, __rfloordiv__ = _operator(_floor_quotient, lambda x, y: x // y, takes_complex=False)
    __mod__, __rmod__ = _operator(_remainder, lambda x, y: x % y, takes_complex=False)
    __divmod__, __rdivmod__ = _operator(_quotient_and_remainder, divmod, takes_complex=False)
    __lt__ = _ordering(lambda x, y: x < y)
    __le__ = _ordering(lambda x, y: x <= y)
    __gt__ = _ordering(lambda x, y: x > y)
    __ge__ = _ordering(lambda x, y: x >= y)

    def __pow__(self, exponent: Any, modulo: Any = None) -> Any:
        if modulo is not None or not isinstance(exponent, (int, float, complex, _Rational)):
            return NotImplemented
        if isinstance(exponent, (float, complex)):
            return float(self) ** exponent
        if exponent.denominator != 1:
            return float(self) ** float(exponent)
        count = exponent.numerator
        top, bottom = self._numerator ** abs(count), self._denominator ** abs(count)
        return _make(top, bottom) if count >= 0 else _quotient(Fraction, 1, 1, top, bottom)

    def __rpow__(self, base: Any, modulo: Any = None) -> Any:
        if modulo is not None:
            return NotImplemented
        exponent = self._numerator if self._denominator == 1 else None
        if isinstance(base, _Rational) and (exponent is None or exponent < 0):
            return Fraction(base.numerator, base.denominator) ** self
        return base ** (float(self) if exponent is None else exponent)

    def __pos__(self) -> Fraction:
        return _make(self._numerator, self._denominator)

    def __neg__(self) -> Fraction:
        return _make(-self._numerator, self._denominator)

    def __abs__(self) -> Fraction:
        return _make(abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return bool(self._numerator)

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> int:
        return Fraction.__ceil__(self) if self._numerator < 0 else Fraction.__floor__(self)

    def __int__(self) -> int:
        return int(Fraction.__trunc__(self))

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is not None:
            scale = 10 ** abs(ndigits)
            return Fraction(round(self * scale), scale) if ndigits > 0 else Fraction(round(self / scale) * scale)
        whole, rest = divmod(2 * self._numerator + self._denominator, 2 * self._denominator)
        return whole if rest else whole - whole % 2

    def __eq__(self, other: Any) -> Any:
        if type(other) is Fraction:
            return self._numerator == other._numerator and self._denominator == other._denominator
        if isinstance(other, (int, _Rational)):
            return self._numerator == other.numerator and self._denominator == other.denominator
        if isinstance(other, _numbers.Complex) and other.imag == 0:
            other = other.real
        if isinstance(other, float):
            return _isfinite(other) and (self._numerator, self._denominator) == other.as_integer_ratio()
        return NotImplemented

    def __hash__(self) -> int:  # type: ignore[override]
        if small := _hash_ratio(self._numerator, self._denominator):
            return small
        if self._denominator % _HASH_MODULUS:
            return hash(self._numerator * pow(self._denominator, -1, _HASH_MODULUS))
        return hash(float("inf") if self._numerator > 0 else float("-inf"))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        return f"{self._numerator}" if self._denominator == 1 else f"{self._numerator}/{self._denominator}"

    def __format__(self, format_spec: str, /) -> str:
        return _format_ratio(self, self._numerator, self._denominator, format_spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._numerator, self._denominator)

    def __copy__(self) -> Fraction:
        return self if type(self) is Fraction else type(self)(self._numerator, self._denominator)

    def __deepcopy__(self, memo: Any) -> Fraction:
        return Fraction.__copy__(self)
