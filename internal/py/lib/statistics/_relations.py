"""How two series vary together."""

from collections import namedtuple
from math import fma, frexp, fsum, ldexp, sqrt, sumprod
from statistics import StatisticsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

LinearRegression = namedtuple("LinearRegression", ("slope", "intercept"), module="statistics")


def _check(name: str, x: Sequence[float], y: Sequence[float]) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{name} requires at least two data points")


def _centred(values: Sequence[float]) -> list[float]:
    centre = fsum(values) / len(values)
    return [x - centre for x in values]


def _ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    first: dict[float, int] = {}
    last = {}
    for rank, x in enumerate(sorted(values)):
        first.setdefault(x, rank)
        last[x] = rank
    return [(first[x] + last[x]) / 2 for x in values]


def _root_of_product(x: float, y: float) -> float:
    (x, x_exponent), (y, y_exponent) = frexp(x), frexp(y)
    exponent, odd = divmod(x_exponent + y_exponent, 2)
    x = ldexp(x, odd)
    product = x * y
    root = sqrt(product)
    if 0 < root < 2:
        root += (fma(-root, root, product) + fma(x, y, -product)) / (2 * root)
    return ldexp(root, exponent)


def covariance(x: Sequence[float], y: Sequence[float], /) -> float:
    """Return the sample covariance."""
    _check("covariance", x, y)
    return sumprod(_centred(x), _centred(y)) / (len(x) - 1)


def correlation(x: Sequence[float], y: Sequence[float], /, *, method: str = "linear") -> float:
    """Return Pearson's coefficient, or Spearman's if the method is 'ranked'."""
    _check("correlation", x, y)
    if method == "ranked":
        x, y = _ranks(x), _ranks(y)
    elif method != "linear":
        raise ValueError(f"Unknown method: {method!r}")
    x, y = _centred(x), _centred(y)
    if not (spread := _root_of_product(sumprod(x, x), sumprod(y, y))):
        raise StatisticsError("at least one of the inputs is constant")
    return sumprod(x, y) / spread


def linear_regression(x: Sequence[float], y: Sequence[float], /, *, proportional: bool = False) -> LinearRegression:
    """Return the line of least squares, through the origin if it is proportional."""
    _check("linear regression", x, y)
    across, up = (x, y) if proportional else (_centred(x), _centred(y))
    if not (spread := sumprod(across, across)):
        raise StatisticsError("x is constant")
    slope = float(sumprod(across, up)) / spread
    return LinearRegression(slope, 0.0 if proportional else fsum(y) / len(y) - slope * (fsum(x) / len(x)))
