import cmath
from decimal import Decimal
from fractions import Fraction
from math import *


def check(*sources):
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except Exception as e:
            print(source, "->", type(e).__name__, e)


check('sqrt(-1)', 'log(0)', 'log(-1.)', 'log(2,1)', 'log()', 'log1p(-1)', 'acos(2)', 'acosh(0)', 'atanh(1)', 'sin(inf)', 'gamma(0)', 'gamma(-inf)', 'gamma(172)', 'lgamma(-1)', 'exp(1000)', 'cosh(1000)', "sqrt('a')", 'sqrt(10**400)')
check('pow(0,-1)', 'pow(-1,.5)', 'pow(10,400)', 'pow(nan,0)', 'pow(-inf,3)', 'pow(-2,-3)', 'pow(2,-1074)', 'pow(1.05,30)', 'pow(1+.05/12,360)', 'exp(-745)', 'exp(1)', 'exp2(-1074)', 'exp(709.78)')
check('log(10**400)', 'log10(10**400)', 'log2(2**5000)', 'log(1000,10)', 'log(125,5)', 'log10(.001)', 'log(5e-324)', 'all(log10(10.**n)==n for n in range(-20,23))', 'all(log2(2.**n)==n for n in range(-1074,1024))')
check('sin(pi)', 'cos(pi/2)', 'tan(pi/4)', 'tan(pi/2)', 'sin(1e22)', 'sin(-0.)', 'sin(radians(30))', 'degrees(atan2(1,1))', 'atan2(-0.,-1)', 'atan(inf)', 'asin(1)', 'acos(-1)', 'acos(.5)', 'tanh(inf)', 'sinh(710)', 'cbrt(-8)', 'erf(1)')
check('[gamma(n) for n in (1,5,23)]', 'lgamma(1)', 'round(lgamma(-2.5),12)', 'round(gamma(-2.5),12)', 'gamma(-200.5)')
check('isqrt(-1)', 'isqrt(10**700)==10**350', 'isqrt(10**700-1)==10**350-1', 'factorial(-1)', 'factorial(10**30)', 'factorial(1.)', 'factorial(25)', 'factorial(0)', 'comb(-1,1)', 'comb(1,-1)', 'comb(10**30,10**25)', 'comb(10**30,2)', 'perm(5)', 'perm(10**30,0)', 'gcd()', 'gcd(-4)', 'lcm()', 'lcm(4,6,10)', 'gcd(1.)')
check('fsum([.1]*10)', 'fsum([1e100,1,-1e100])', 'fsum([2.**53,1,2.**-100])', 'fsum([2.**53,1])', 'fsum([])', 'fsum([-0.])', 'prod([])', 'prod([2,2.5],start=3)', 'sumprod([1],[])', 'sumprod([],[])', 'sumprod([Decimal(2)],[3])', 'hypot()', 'hypot(3,4,12)', 'hypot(nan,inf)', 'dist((1,1),[4,5])', 'dist([1],[])')
check('fma(inf,0,1)', 'fma(1e308,10,1)', 'fma(.1,10,-1)', 'nextafter(1,2,steps=-1)', 'nextafter(1,0,steps=3)', 'nextafter(-5e-324,1,steps=2)', 'nextafter(1,2,steps=10**30)', 'ulp(1)', 'ulp(0)', 'isclose(1,1,rel_tol=-1)', 'isclose(0,1e-10,abs_tol=1e-9)')
check('ldexp(1,1.)', 'ldexp(1,10**30)', 'ldexp(1,-10**30)', 'frexp(8)', 'modf(-inf)', 'modf(-2.)', "trunc('a')", 'floor(Fraction(-1,2))', "ceil(Decimal('1.1'))", 'floor(10**30)', 'floor(inf)', "floor('a')")
check('cmath.sqrt(-1)', 'cmath.sqrt(3+4j)', 'cmath.exp(pi*1j)', 'cmath.log(-1)', 'cmath.log(0)', 'cmath.log(8,2)', 'cmath.log(2,1)', 'cmath.log10(100j)', 'cmath.polar(1j)', 'cmath.rect(2,pi/2)', 'cmath.phase(-1)', 'cmath.exp(1000)', 'cmath.atanh(1)', 'cmath.isclose(1j,1j+1e-12)', 'cmath.infj', 'cmath.isnan(cmath.nanj)', "cmath.sqrt('a')")
check('[f(.5-2j) for f in (cmath.sin,cmath.cos,cmath.tan,cmath.asin,cmath.acos,cmath.atan,cmath.sinh,cmath.cosh,cmath.tanh,cmath.asinh,cmath.acosh,cmath.atanh)]')
