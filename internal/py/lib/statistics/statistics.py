"""Averages, spreads and relations of numeric data."""

import math as _math

from _statistics_sums import binary_sums as _binary_sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = [  # noqa: F822
    "NormalDist", "StatisticsError", "correlation", "covariance", "fmean", "geometric_mean", "harmonic_mean", "kde",
    "kde_random", "linear_regression", "mean", "median", "median_grouped", "median_high", "median_low", "mode",
    "multimode", "pstdev", "pvariance", "quantiles", "stdev", "variance",
]  # fmt: skip


class StatisticsError(ValueError):
    """The data has no such statistic."""


def _wider(first: type, second: type) -> type:
    if issubclass(second, int) and (second in (int, bool) or not issubclass(first, int)) or first is second:
        return first
    if issubclass(first, int) or issubclass(second, first):
        return second
    if issubclass(first, second):
        return first
    from fractions import Fraction

    for exact, inexact in (first, second), (second, first):
        if issubclass(exact, Fraction) and issubclass(inexact, float):
            return inexact
    raise TypeError("don't know how to coerce {} and {}".format(*sorted((first.__name__, second.__name__))))


def _ratio(x: Any) -> tuple[int, int]:
    if hasattr(x, "as_integer_ratio"):
        return x.as_integer_ratio()
    if hasattr(x, "denominator"):
        return x.numerator, x.denominator
    raise TypeError(f"can't convert type '{type(x).__name__}' to numerator/denominator")


class _Exact:
    """Data as integers over one denominator, so that sums lose nothing."""

    def __init__(self, data: Iterable[Any], with_squares: bool = False) -> None:
        values = list(data)
        self.count = len(values)
        self.kind: Any = int
        self.unbounded = None  # the sum of the infinities and NaNs
        if sums := _binary_sums(values, with_squares):
            self.kind, self.scale, self.total, self.total_of_squares = sums
            return
        groups = self._group(values)
        for kind in dict.fromkeys(map(type, values)):
            self.kind = _wider(self.kind, kind)
        self.scale = _math.lcm(*groups)
        self.total = self.total_of_squares = 0
        for bottom, tops in groups.items():
            self.total += sum(tops) * (self.scale // bottom)
            if with_squares:
                self.total_of_squares += int(_math.sumprod(tops, tops)) * (self.scale // bottom) ** 2

    def _group(self, values: list[Any]) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for x in values:
            try:
                top, bottom = x.as_integer_ratio() if type(x) is float else _ratio(x)
            except OverflowError, ValueError:
                self.unbounded = x if self.unbounded is None else self.unbounded + x
                continue
            if bottom in groups:
                groups[bottom].append(top)
            else:
                groups[bottom] = [top]
        return groups

    def result(self, top: int, bottom: int) -> Any:
        """Return a ratio in the type of the data."""
        if self.unbounded is not None:
            return self.kind(self.unbounded)
        if issubclass(self.kind, int):
            return top / bottom if top % bottom else self.kind(top // bottom)
        if issubclass(self.kind, float):
            return self.kind(top / bottom)
        common = _math.gcd(top, bottom)
        return self.kind(self.kind(top // common) / self.kind(bottom // common))


def mean(data: Iterable[Any]) -> Any:
    """Return the arithmetic mean, computed exactly and given in the type of the data."""
    exact = _Exact(data)
    if not exact.count:
        raise StatisticsError("mean requires at least one data point")
    return exact.result(exact.total, exact.scale * exact.count)


def fmean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> float:
    """Return the arithmetic mean as a float."""
    values = list(data)
    if weights is None:
        if not values:
            raise StatisticsError("fmean requires at least one data point")
        return _math.fsum(values) / len(values)
    weights = list(weights)
    if len(weights) != len(values):
        raise StatisticsError("data and weights must be the same length")
    if not (weight := _math.fsum(weights)):
        raise StatisticsError("sum of weights must be non-zero")
    return _math.sumprod(values, weights) / weight


def geometric_mean(data: Iterable[Any]) -> float:
    """Return the nth root of the product of n values."""
    values = list(data)
    if not values:
        raise StatisticsError("Must have a non-empty dataset")
    for x in values:
        if x == x and x < 0:
            raise StatisticsError("No negative inputs allowed", x)
    total = _math.fsum(_math.log(x) for x in values if x)
    if all(values):
        return _math.exp(total / len(values))
    return 0.0 if _math.isfinite(total) else _math.nan


def harmonic_mean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> Any:
    """Return the reciprocal of the mean of the reciprocals."""
    values = list(data)
    negative = StatisticsError("harmonic mean does not support negative values")
    if not values:
        raise StatisticsError("harmonic_mean requires at least one data point")
    if len(values) == 1 and weights is None:
        if not hasattr(values[0], "__float__"):
            raise TypeError("unsupported type")
        if values[0] < 0:
            raise negative
        return values[0]
    weights = [1] * len(values) if weights is None else list(weights)
    if len(weights) != len(values):
        raise StatisticsError("Number of weights does not match data size")
    if any(weight < 0 for weight in weights):
        raise negative
    terms = []
    for weight, x in zip(weights, values, strict=True):
        if x < 0:
            raise negative
        if weight and not x:
            return 0
        terms.append(weight / x if weight else 0)
    above, below = _Exact(weights), _Exact(terms)
    if below.unbounded is not None:
        return sum(weights) / below.unbounded
    if below.total <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return below.result(above.total * below.scale, above.scale * below.total)


def _ordered(data: Iterable[Any]) -> list[Any]:
    if values := sorted(data):
        return values
    raise StatisticsError("no median for empty data")


def median(data: Iterable[Any]) -> Any:
    """Return the middle value, or the mean of the two middle values."""
    values = _ordered(data)
    middle, odd = divmod(len(values), 2)
    return values[middle] if odd else (values[middle - 1] + values[middle]) / 2


def median_low(data: Iterable[Any]) -> Any:
    """Return the middle value, or the smaller of the two middle values."""
    values = _ordered(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[Any]) -> Any:
    """Return the middle value, or the larger of the two middle values."""
    values = _ordered(data)
    return values[len(values) // 2]


def median_grouped(data: Iterable[Any], interval: Any = 1.0) -> float:
    """Estimate the median of values that are the midpoints of bins of a width."""
    values = _ordered(data)
    middle = values[len(values) // 2]
    try:
        width, centre = float(interval), float(middle)
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return centre - width / 2.0 + width * (len(values) / 2 - values.index(middle)) / values.count(middle)


def multimode(data: Iterable[Any]) -> list[Any]:
    """Return the most frequent values, in the order in which they first appear."""
    from collections import Counter

    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [x for x in counts if counts[x] == most]


def mode(data: Iterable[Any]) -> Any:
    """Return the first of the most frequent values."""
    from collections import Counter

    if counts := Counter(iter(data)):
        return max(counts, key=counts.__getitem__)
    raise StatisticsError("no mode for empty data")


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    """Return the n - 1 points that cut the data into n equally likely parts."""
    if n < 1:
        raise StatisticsError("n must be at least 1")
    values = sorted(data)
    if not values:
        raise StatisticsError("must have at least one data point")
    if len(values) == 1:
        return values * (n - 1)
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for i in range(1, n):
        # Positions count in nths of the step from one value to the next.
        position = i * (len(values) - 1) if method == "inclusive" else i * (len(values) + 1) - n
        below = min(max(position // n, 0), len(values) - 2)
        part = position - below * n
        cuts.append((values[below] * (n - part) + values[below + 1] * part) / n)
    return cuts


def _mean_square(name: str, data: Iterable[Any], centre: Any, is_sample: bool) -> tuple[_Exact, int, int]:
    exact = _Exact(data, True) if centre is None else _Exact((x - centre) * (x - centre) for x in data)
    freedom = exact.count - is_sample
    if freedom < 1:
        raise StatisticsError(f"{name} requires at least {'two data points' if is_sample else 'one data point'}")
    if centre is not None:
        return exact, exact.total, exact.scale * freedom
    return exact, exact.count * exact.total_of_squares - exact.total**2, exact.count * exact.scale**2 * freedom


def _root(exact: _Exact, top: int, bottom: int) -> Any:
    """Return the square root of a ratio, rounded only once."""
    if exact.unbounded is not None:
        raise ValueError("inf or nan encountered in data")
    if not issubclass(exact.kind, (int, float)):
        import decimal

        if issubclass(exact.kind, decimal.Decimal):
            with decimal.localcontext(prec=3 * decimal.getcontext().prec + 10):
                square = decimal.Decimal(top) / bottom
            return square.sqrt() if top else decimal.Decimal("0.0")
    # Take more bits than a float has, and set the last if anything is left over.
    shift = max(60 - (top.bit_length() - bottom.bit_length()) // 2, 0)
    top <<= 2 * shift
    root = _math.isqrt(top // bottom)
    return (root | (root * root * bottom != top)) / (1 << shift)


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    """Return the variance of a sample."""
    return _Exact.result(*_mean_square("variance", data, xbar, True))


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    """Return the variance of a whole population."""
    return _Exact.result(*_mean_square("pvariance", data, mu, False))


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    """Return the standard deviation of a sample."""
    return _root(*_mean_square("stdev", data, xbar, True))


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    """Return the standard deviation of a whole population."""
    return _root(*_mean_square("pstdev", data, mu, False))
