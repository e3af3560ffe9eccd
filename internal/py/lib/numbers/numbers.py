"""Abstract base classes for the kinds of number."""

from abc import ABCMeta as _ABCMeta
from abc import abstractmethod as _abstractmethod
from decimal import Decimal as _Decimal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Number", "Complex", "Real", "Rational", "Integral"]


def _required() -> Any:
    def method(self: Any, *operands: Any) -> Any:
        raise NotImplementedError

    return _abstractmethod(method)


class Number(metaclass=_ABCMeta):  # noqa: B024
    """Any number."""

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]


class Complex(Number):
    """A number with a real and an imaginary part."""

    __slots__ = ()
    real = imag = property(_required())
    __complex__ = conjugate = __abs__ = __neg__ = __pos__ = __eq__ = _required()
    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = __rpow__ = _required()

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


class Real(Complex):
    """A number that can be ordered and rounded."""

    __slots__ = ()
    __float__ = __trunc__ = __floor__ = __ceil__ = __round__ = __lt__ = __le__ = _required()
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _required()
    real = property(lambda self: +self)
    imag = property(lambda self: 0)

    def conjugate(self) -> Any:
        return +self

    def __complex__(self) -> complex:
        return complex(float(self))

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self


class Rational(Real):
    """A ratio of two integers, in lowest terms."""

    __slots__ = ()
    numerator = denominator = property(_required())

    def __float__(self) -> float:
        return int(self.numerator) / int(self.denominator)


class Integral(Rational):
    """A whole number."""

    __slots__ = ()
    __int__ = __invert__ = __pow__ = __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _required()
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _required()
    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)

    def __index__(self) -> int:
        return int(self)

    def __float__(self) -> float:
        return float(int(self))


Number.register(_Decimal)
Complex.register(complex)
Real.register(float)
Integral.register(int)
