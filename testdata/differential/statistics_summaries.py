# The functions of statistics on random data of each numeric type.
import random

rng = random.Random(1)
pick = rng.choice


def show(label, fn, *args):
    try:
        result = repr(fn(*args))
    except Exception as e:
        result = f"{type(e).__name__}: {e}"
    print(label, ascii(args), ascii(result))


import statistics
from decimal import Decimal
from fractions import Fraction

MAKERS = [lambda: rng.randint(0, 9), lambda: rng.uniform(0, 100), lambda: Fraction(rng.randint(1, 50), 7),
          lambda: Decimal(rng.randint(-9, 9999)) / 100, lambda: pick([1, 2.5, True, Fraction(1, 3)])]
for _ in range(300):
    make, size = pick(MAKERS), rng.randint(0, 8)
    x, y = ([make() for _ in range(size)] for _ in range(2))
    for name in """mean fmean harmonic_mean median median_low median_high median_grouped mode multimode variance
            pvariance stdev pstdev quantiles""".split():
        show(name, getattr(statistics, name), x)
    for name in "covariance", "correlation", "linear_regression", "fmean", "harmonic_mean":
        show(name, getattr(statistics, name), x, y)
    show("ranked", lambda *a: statistics.correlation(*a, method="ranked"), x, y)
    show("inclusive", lambda x, n: statistics.quantiles(x, n=n, method="inclusive"), x, rng.randint(1, 10))
    show("centred", statistics.variance, x, make())
    normal = statistics.NormalDist(rng.uniform(-5, 5), rng.uniform(0.1, 3))
    for fn in normal.pdf, normal.cdf, normal.inv_cdf, normal.zscore, lambda p: normal.overlap(statistics.NormalDist(p)):
        show("normal", lambda p: f"{fn(p):.9g}", rng.random() * pick([1, 1e-20]))
    kernel = pick("normal logistic sigmoid uniform triangular parabolic quartic triweight cosine".split())
    points = [rng.uniform(0, 3) for _ in range(5)]
    for cumulative in False, True:
        show(kernel, lambda: f"{statistics.kde(points, 1.5, kernel, cumulative=cumulative)(1.0):.9g}")
    show(kernel, lambda: f"{statistics.kde_random(points, 1.5, kernel, seed=size)():.7f}")
