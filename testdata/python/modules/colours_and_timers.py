import colorsys
import itertools
import timeit

for name in sorted(colorsys.__all__):
    results = [getattr(colorsys, name)(*point) for point in itertools.product([0, 0.1, 1 / 3, 0.5, 0.77, 1], repeat=3)]
    if name == "yiq_to_rgb":
        results = [tuple(round(x, 10) for x in colour) for colour in results]
    print(name, hash(tuple(results)), results[50::40])

calls = []
clock = itertools.count(0, 0.5).__next__
print(timeit.timeit(lambda: calls.append(1), lambda: calls.append(0), clock, number=3), calls)
print(timeit.repeat("for i in range(2):\n    calls.append(x)", "x = 7", clock, 2, 1, globals()), calls)
print(timeit.Timer(timer=iter([0, 0.1] * 5 + [0, 1]).__next__).autorange(lambda *args: print(args)), timeit.timeit(number=10) >= 0)
for statement in 5, "return", "1 / 0":
    try:
        timeit.timeit(statement, number=1)
    except Exception as e:
        print(type(e).__name__)
