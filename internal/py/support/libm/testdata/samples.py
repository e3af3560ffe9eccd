"""Prints seeded arguments of each function, and CPython's results."""

import math
import random

RANGES = {
    "exp": (-20, 20), "exp2": (-1080, 50), "log": (0, 100), "log2": (0, 1e9), "log10": (0, 1000), "sin": (-10, 10),
    "cos": (-1e3, 1e3), "tan": (-1e40, 1e40), "asin": (-1, 1), "acos": (-1, 1), "atan": (-9, 9), "sinh": (-4, 4),
    "cosh": (-4, 4), "tanh": (-3, 3), "asinh": (-9, 9), "acosh": (1, 9), "pow": (0, 30), "atan2": (-9, 9),
    "hypot": (-9, 9), "fmod": (-99, 99),
}  # fmt: skip
rng = random.Random(1)
for name, (low, high) in RANGES.items():
    for _ in range(3000):
        x, y = rng.uniform(low, high), rng.uniform(low, high)
        arguments = (x, y) if name in ("pow", "atan2", "hypot", "fmod") else (x,)
        print(name, x, y, getattr(math, name)(*arguments))
