import asyncio
import copy
import numbers
from decimal import *
from fractions import Fraction

D = Decimal


class Money(Decimal): pass


def check(*sources):
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except Exception as e:
            print(source, "->", type(e).__name__, e)


check('getcontext()', 'BasicContext', 'IEEEContext(64)', 'IEEEContext(1)', 'getcontext().flags', 'getcontext().traps.copy()', 'Context().__reduce__()', 'copy.deepcopy(ExtendedContext)', 'Underflow.__mro__')
check('D()', 'D([])', 'D(None)', 'D((2,(1,),0))', 'D((0,(10,),0))', "D((0,(1,),'x'))", 'D((0,(1,),1.))', 'D((1,[1,2],-1))', "D((0,(1,2),'F'))", "D((0,(1,2),'N'))", "D('1e9999999999999999999')", 'D(1,1)', 'D(True)', "Context().create_decimal(' 1')", 'Context(3).create_decimal_from_float(3.14159)')
check('D(1)/0', 'D(0)/0', 'divmod(D(1),0)', "D('1e50')//3", "D('1e999999')*10", "D('nan')<1", "D('snan')==1", "D('nan')!=D('nan')", 'D(1)+1.', '-7%D(4)', "2**D('.5')", "D(4)**D('.5')", 'pow(2,3,D(5))', 'pow(D(2),None)', "sum([D('.1')]*3)", '-D(0)')
check("D('2.675').quantize(D('.01'),ROUND_HALF_UP)", 'D(1).quantize(1.)', "D(1).quantize(1,rounding='x')", "D('2.5').to_integral(rounding=ROUND_UP)", "round(D('2.665'),2)", 'round(D(1),1.)', "hash(D('snan'))", "D.from_float('1')", "D.from_number('1')", 'D(1).radix()', 'complex(D(2))', "'%.2f %d'%(D('1.5'),D('2.5'))")
check("D('.5')==Fraction(1,2)", "Fraction(1,3)<D('.4')", 'D(1)==1+0j', 'D(1)<1j', "D(1)=='1'", 'isinstance(D(1),numbers.Number)', 'isinstance(D(1),numbers.Real)', 'type(Money(1)).__name__', "Money('1.0')", 'type(Money(1)+1).__name__', 'type(Money.from_float(.5)).__name__')
check('Context(prec=0)', 'Context(Emin=1)', 'Context(capitals=2)', 'Context(prec=1.)', 'Context(traps=[1])', 'Context(traps=1)', 'Context(traps={})', 'setcontext(1)', 'localcontext(1)', "delattr(getcontext(),'prec')", 'Context(traps=[Inexact,Rounded]).divide(1,3)', "Context().add(1,'a')", "Context(capitals=0).to_sci_string(D('1e9'))")
check('Context(prec=MAX_PREC).divide(1,1024)', 'Context(prec=MAX_PREC).divide(1,3)', 'Context(prec=MAX_PREC).sqrt(144)', 'Context(prec=MAX_PREC).power(3,200)', 'Context(prec=200).ln(2)', 'Context(prec=200).exp(1)', "D('1e-900000')+1", "D('1e-900000').exp()", "D(2)**D('1e30')")

with localcontext(prec=4, rounding=ROUND_DOWN) as inner:
    inner.clear_flags()
    print(D(2) / 3, inner.flags[Inexact], inner.flags[Overflow])
    inner.traps[FloatOperation] = True
    check("D(1.5)", "D(1) < 1.5", "D(1) == 1.0", "D.from_float(1.5)")
print(D(2) / 3)


async def third(digits):
    with localcontext(prec=digits):
        await asyncio.sleep(0)
        return D(1) / 3


async def main():
    print(await asyncio.gather(third(2), third(5)))


asyncio.run(main())
