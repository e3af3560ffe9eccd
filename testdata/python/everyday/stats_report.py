import statistics as s, random, math

random.seed(42)
xs = [random.gauss(50, 10) for _ in range(200)]
ys = [2 * x + random.uniform(-5, 5) for x in xs]
print(
    *(
        f"{v:.6f}"
        for v in (
            s.fmean(xs),
            s.stdev(xs),
            s.median_grouped([round(x) for x in xs]),
            s.correlation(xs, ys, method="ranked"),
            s.geometric_mean(xs),
            s.harmonic_mean(xs),
            *s.quantiles(xs, n=4, method="inclusive"),
            *s.linear_regression(xs, ys),
        )
    )
)
n = s.NormalDist.from_samples(xs)
print(round(n.cdf(60), 9), round(n.inv_cdf(0.975), 9), round(n.zscore(70), 9), s.multimode("aabbc"))
print(
    random.sample(range(100), 5),
    random.choices("abc", [1, 2, 7], k=6),
    random.binomialvariate(10, 0.5),
    round(random.betavariate(2, 3), 9),
    math.sumprod([1, 2], [3, 4]),
    math.dist((0, 0), (3, 4)),
)
try:
    s.mean([])
except s.StatisticsError as e:
    print(e)
try:
    s.mean(["1"])
except TypeError as e:
    print(e)
