"""The normal distribution, and densities estimated from data."""

import random
from math import acos, asin, atan, cos, cosh, erf, erfc, exp, hypot, inf, log, pi, sin, sqrt, tan, tau
from statistics import StatisticsError, mean, stdev

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Self

_ROOT_2 = sqrt(2.0)

# The rational approximations of Wichura's algorithm AS 241: numerator and denominator, highest power first.
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.3871328727963666080),
    (5226.4952788528545610, 28729.085735721942674, 39307.895800092710610, 21213.794301586595867,
     5394.1960214247511077, 687.18700749205790830, 42.313330701600911252, 1.0),
)  # fmt: skip
_TAIL = (
    (7.7454501427834140764e-4, 0.022723844989269184583, 0.24178072517745061177, 1.2704582524523683826,
     3.6478483247632046050, 5.7694972214606914055, 4.6303378461565452959, 1.4234371107496835773),
    (1.0507500716444168432e-9, 5.4759380849953449460e-4, 0.015198666563616457197, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.0531916266377588219, 1.0),
)  # fmt: skip
_FAR_TAIL = (
    (2.0103343992922881327e-7, 2.7115555687434875782e-5, 0.0012426609473880784386, 0.026532189526576123093,
     0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772),
    (2.0442631033899397856e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.8686913114561325910e-4,
     0.014875361290850614853, 0.13692988092273580531, 0.59983220655588793769, 1.0),
)  # fmt: skip


def _rational(table: tuple[tuple[float, ...], ...], x: float, factor: float) -> float:
    top = bottom = 0.0
    for above, below in zip(*table, strict=True):
        top, bottom = top * x + above, bottom * x + below
    return top * factor / bottom


def _normal_quantile(p: float) -> float:
    offset = p - 0.5
    if abs(offset) <= 0.425:
        return _rational(_CENTRE, 0.180625 - offset * offset, offset)
    depth, side = sqrt(-log(min(p, 1.0 - p))), 1.0 if offset > 0 else -1.0
    return _rational(_TAIL, depth - 1.6, side) if depth <= 5.0 else _rational(_FAR_TAIL, depth - 5.0, side)


class NormalDist:
    """A normal distribution, with a mean mu and a standard deviation sigma."""

    __module__ = "statistics"
    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0.0:
            raise StatisticsError("sigma must be non-negative")
        self._mu, self._sigma = float(mu), float(sigma)

    @classmethod
    def from_samples(cls, data: Iterable[float]) -> Self:
        values = list(data)
        spread = stdev(values)
        return cls(mean(values), spread)

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)
    variance = property(lambda self: self._sigma * self._sigma)

    def _spread(self, user: str) -> float:
        if not self._sigma:
            raise StatisticsError(f"{user}() not defined when sigma is zero")
        return self._sigma

    def pdf(self, x: float) -> float:
        square, gap = self._spread("pdf") * self._sigma, x - self._mu
        return exp(gap * gap / (-2.0 * square)) / sqrt(tau * square)

    def cdf(self, x: float) -> float:
        return erfc((self._mu - x) / (self._spread("cdf") * _ROOT_2)) / 2

    def zscore(self, x: float) -> float:
        return (x - self._mu) / self._spread("zscore")

    def inv_cdf(self, p: float) -> float:
        if p <= 0.0 or p >= 1.0:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + _normal_quantile(float(p)) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(i / n) for i in range(1, n)]

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        source = random if seed is None else random.Random(seed)
        return [self.inv_cdf(source.random()) for _ in range(n)]

    def overlap(self, other: NormalDist) -> float:
        """Return the area that lies under both densities."""
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda d: (d._spread("overlap"), d._mu))
        gap, excess = abs(wide._mu - narrow._mu), wide.variance - narrow.variance
        if not excess:
            return 1.0 - erf(gap / (2.0 * narrow._sigma * _ROOT_2))
        centre = narrow._mu * wide.variance - wide._mu * narrow.variance
        reach = narrow._sigma * wide._sigma * sqrt(gap * gap + excess * log(wide.variance / narrow.variance))
        first, second = (abs(wide.cdf(x / excess) - narrow.cdf(x / excess)) for x in (centre + reach, centre - reach))
        return 1.0 - (first + second)

    def __add__(self, other: Any) -> NormalDist:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: Any) -> NormalDist:
        if isinstance(other, NormalDist):
            return self + -other
        return NormalDist(self._mu - other, self._sigma)

    def __rsub__(self, other: Any) -> NormalDist:
        return -(self - other)

    def __mul__(self, factor: float) -> NormalDist:
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    def __truediv__(self, divisor: float) -> NormalDist:
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    __radd__, __rmul__ = __add__, __mul__

    def __pos__(self) -> NormalDist:
        return self * 1

    def __neg__(self) -> NormalDist:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if isinstance(other, NormalDist) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__getstate__())

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"

    def __getstate__(self) -> tuple[float, float]:
        return self._mu, self._sigma

    def __setstate__(self, state: tuple[float, float]) -> None:
        self._mu, self._sigma = state


class _Kernel:
    """A density around zero, its integral, and the inverse of that. Beyond its reach the density is zero."""

    def __init__(self, reach: float, density: Any, integral: Any, quantile: Any = None) -> None:
        self.reach, self.density, self.integral, self.quantile = reach, density, integral, quantile or self.bisect

    def bisect(self, p: float) -> float:
        low, high = -self.reach, self.reach
        while high - low > 1e-15:
            middle = (low + high) / 2
            low, high = (middle, high) if self.integral(middle) < p else (low, middle)
        return low


_KERNELS = {
    "normal": _Kernel(inf, lambda t: exp(-1 / 2 * t * t) / sqrt(tau), NormalDist().cdf, _normal_quantile),
    "logistic": _Kernel(
        inf, lambda t: 1 / 2 / (1.0 + cosh(t)), lambda t: 1.0 - 1.0 / (exp(t) + 1.0), lambda p: log(p / (1.0 - p))
    ),
    "sigmoid": _Kernel(
        inf, lambda t: 1 / pi / cosh(t), lambda t: 2 / pi * atan(exp(t)), lambda p: log(tan(p * pi / 2))
    ),
    "rectangular": _Kernel(1.0, lambda t: 1 / 2, lambda t: t / 2 + 1 / 2, lambda p: 2.0 * p - 1.0),
    "triangular": _Kernel(
        1.0,
        lambda t: 1.0 - abs(t),
        lambda t: -t * abs(t) / 2 + t + 1 / 2,
        lambda p: sqrt(2.0 * p) - 1.0 if p < 1 / 2 else 1.0 - sqrt(2.0 - 2.0 * p),
    ),
    "parabolic": _Kernel(
        1.0,
        lambda t: 3 / 4 * (1.0 - t * t),
        lambda t: -1 / 4 * t**3 + 3 / 4 * t + 1 / 2,
        lambda p: 2.0 * cos((acos(2.0 * p - 1.0) + pi) / 3.0),
    ),
    "quartic": _Kernel(
        1.0, lambda t: 15 / 16 * (1.0 - t * t) ** 2, lambda t: 3 / 16 * t**5 - 5 / 8 * t**3 + 15 / 16 * t + 1 / 2
    ),
    "triweight": _Kernel(
        1.0, lambda t: 35 / 32 * (1.0 - t * t) ** 3, lambda t: 35 / 32 * (-(t**7) / 7 + 3 / 5 * t**5 - t**3 + t) + 1 / 2
    ),
    "cosine": _Kernel(
        1.0,
        lambda t: pi / 4 * cos(pi / 2 * t),
        lambda t: sin(pi / 2 * t) / 2 + 1 / 2,
        lambda p: 2.0 * asin(2.0 * p - 1.0) / pi,
    ),
}
_ALIASES = {"gauss": "normal", "uniform": "rectangular", "epanechnikov": "parabolic", "biweight": "quartic"}


def _kernel(data: Sequence[float], h: float, name: str) -> _Kernel:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0.0:
        raise StatisticsError(f"Bandwidth h must be positive, not {h=!r}")
    if kernel := _KERNELS.get(_ALIASES.get(name, name)):
        return kernel
    raise StatisticsError(f"Unknown kernel name: {name!r}")


def kde(data: Sequence[float], h: float, kernel: str = "normal", *, cumulative: bool = False) -> Callable[..., float]:
    """Return a density, or a distribution function, that smooths the data with a kernel of bandwidth h."""
    shape = _kernel(data, h, kernel)
    reach = shape.reach * h

    def offsets(x: float) -> list[float]:
        return [(x - point) / h for point in data if not (point < x - reach or point > x + reach)]

    def pdf(x: float) -> float:
        return sum(map(shape.density, offsets(x))) / (len(data) * h)

    def cdf(x: float) -> float:
        return sum(map(shape.integral, offsets(x)), sum(point < x - reach for point in data)) / len(data)

    return cdf if cumulative else pdf


def kde_random(data: Sequence[float], h: float, kernel: str = "normal", *, seed: Any = None) -> Callable[[], float]:
    """Return a function that draws from the density that kde estimates."""
    shape, source = _kernel(data, h, kernel), random.Random(seed)

    def rand() -> float:
        return source.choice(data) + h * shape.quantile(source.random())

    return rand
