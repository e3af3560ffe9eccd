import copy
import numbers
from decimal import Decimal
from fractions import Fraction as F


def check(*sources):
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except Exception as e:
            print(source, "->", type(e).__name__, e)


check('F()', 'F(1,0)', 'F([])', 'F(1.,2)', 'F(6,-4)', 'F(F(1,2),3)', "F(Decimal('1.25'))", 'F(.1)', "F(float('nan'))", "F.from_float('a')", "F.from_decimal('a')", "F.from_number('1')", "F(' 1_0 / 3 ')", 'F(1).limit_denominator(0)', 'F(3.14159265).limit_denominator(1000)')
check('F(3,2)/0', 'F(0)**-1', 'F(4)**F(1,2)', '2**F(-2)', '2**F(3)', '4**F(1,2)', '2.**F(2)', 'pow(F(1),2,3)', 'F(1)+Decimal(1)', 'round(F(5,2))', 'round(F(1,3),2)', '{F(1,2):1}[.5]', 'copy.deepcopy(F(1,2))', 'F(1).__reduce__()', 'str(F(4,2))', "setattr(F(1),'x',1)")
check('[sorted(c.__abstractmethods__) for c in (numbers.Complex,numbers.Real,numbers.Rational,numbers.Integral)]')
check("[[isinstance(x,c) for c in (numbers.Number,numbers.Complex,numbers.Real,numbers.Rational,numbers.Integral)] for x in (True,1,F(1),1.,1j,Decimal(1),'1')]")
