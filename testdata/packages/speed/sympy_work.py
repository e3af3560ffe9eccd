import sympy

x, y = sympy.symbols("x y")
for n in range(2, 7):
    sympy.factor(sympy.expand((x + y + n) ** 5))
    sympy.solve(x**2 - n * x - 3, x)
sympy.integrate(x**2 * sympy.sin(x), x)
sympy.simplify(sympy.sin(x) ** 2 + sympy.cos(x) ** 2 + (x**2 - 1) / (x - 1))
