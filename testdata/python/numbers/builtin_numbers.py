import sys
import warnings

inf, nan = float("inf"), float("nan")


class Int(int): pass
class Float(float): pass
class Complex(complex): pass
class Index:
    def __index__(self): return 7
class Real:
    def __float__(self): return 2.5
class Wrong:
    def __int__(self): return "1"
    def __float__(self): return 1
    def __complex__(self): return 1
class Ternary:
    def __rpow__(self, base, mod=None): return base, mod


def check(*sources):
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except Exception as e:
            print(source, "->", type(e).__name__, e)


check('10**28 - 1', '-(2**64) + 1', '-(-2**63)', 'abs(-2**63)', '-2**63 // -1', '~2**64', '10.0**23', '(-8) ** (1/3)', '(-1) ** (10**30 + 1)', '0 << 10**30', '-5 >> 10**30')
check('1//0', '1%0', '1./0', 'divmod(1.,0)', '0**-1', '1j/0', '0j**-1', '1e200**2', '1e200j**2.5', '1<<-1', '1<<10**30', '10**400/1', '10**400*1.', '1/10**400', '10**400/10**399')
check('pow(2,3,0)', 'pow(2,-1,4)', 'pow(3,-1,-7)', 'pow(2.,3,4)', 'pow(2,3,4.)', "pow(2,3,'a')", 'pow(1j,2,3)', 'pow(2,Ternary(),3)', 'pow(base=2,exp=5,mod=7)', '(2).__rpow__(3,5)')
check('int()', 'int(inf)', 'int(nan)', 'int([])', 'int(1,2)', "int('1',1)", 'int(base=2)', "int('z',base=36)", "int(bytearray(b' 12 '))", "int(memoryview(b'3'))", 'int(Index())', 'int(Wrong())', 'int(Real())', "int('x'*300)", "int('1'*5000)", 'str(10**5000)', 'len(hex(10**5000))')
check('float()', 'float([])', "float(b'1e3')", "float(b'x')", 'float(Index())', 'float(Real())', 'float(Wrong())', "float('0.'+'0'*900+'1e901')", "float('1'+'0'*900+'e-900')", "float.from_number('1')", 'float.fromhex(1)', "float.fromhex('1p9999')")
check('complex()', 'complex([])', 'complex(1,[])', "complex('1',1)", "complex(real='1')", 'complex(imag=2)', 'complex(Real(),Index())', 'complex(Wrong())', 'complex(-0.,-0.)', 'complex.from_number(2)', 'abs(1.7e308+1.7e308j)', '(1+2j)**(1-1j)', '1j<2j')
check("round('a')", 'round(1.5,1.5)', 'round(1.7e308,-308)', 'round(2.675,2)', 'round(0.5)', 'round(-0.4,0)', 'round(25,-1)', 'round(1,-1000)', 'round(1.5,10**30)', 'round(True)', 'round(number=1.25,ndigits=Index())')
check('(256).to_bytes()', '(-1).to_bytes()', '(1).to_bytes(-1)', "(1).to_bytes(1,'x')", '(1).to_bytes(1,1)', '(0).to_bytes(0)', '(-128).to_bytes(signed=True)', 'int.from_bytes(1)', "int.from_bytes('a')", 'int.from_bytes(1.)', "int.from_bytes([1,0],'little')", "bool.from_bytes(b'a')")
check('inf.as_integer_ratio()', 'nan.as_integer_ratio()', '(-.75).as_integer_ratio()', '(-2**70).bit_length()', '(-255).bit_count()', 'True.real', 'True&True', 'True|2', '+True', 'bool(1,2)', 'bin(-5)', 'oct(Index())', 'hex(True)', 'hex(1.)')
check("[type(x).__name__ for x in (Int(1), +Int(1), Int(1).real, Int.from_bytes(b'a'), Float.fromhex('1'), Float(1).real, Complex(1), complex(Complex(1)))]", "(Int('12'), Float('1.5'), Complex('1j'), hash(Float(2)), f'{Int(5):03} {Float(2):.1f}')")
check('2**53+1 > 2.**53', '2**53+1 == 2.**53', '10**400 > 1e308', '10**400 < inf', '2**64 == complex(2**64)', 'hash(1.5) == hash(1.5+0j)')
check('format(1,1)', '(1).__format__(1)', "format(1,',_')", "format(1,'xx')", "format(1.,'.')", "format(1,'9'*30)", "format(1.,'.9999999999f')", "format(5,'٣')", 'format(True)', "format(None,'5')", "f'{1234567.891:_>+20,.2f}'", "len(format(1e300,'.500f'))")
check("'{:{}.{}f}'.format(1.5,8,2)", "'{:{:{}}}'.format(1,2,3)", "'{0[a]} {0[1]}'.format({'a':1,1:2})", "'{!a}'.format('é')", "'{a}'.format_map({'a':1})", "'{0}'.format_map({})", "'{a}'.format()", "'{self}'.format(self=1)")
check("'%c'%'ab'", "'%.9999999999d'%1", "'%d %x'%(Index(),Index())", "'%d'%Real()", "'%s'%[1]", "'%s'%((1,),)", "'%é'%1", "b'%c%c'%(65,b'b')", "b'%c'%256", "b'%c'%b'ab'", "b'%s'%'a'", "b'%f'%'a'", "b'%a'%'é'", "bytearray(b'%5b|')%memoryview(b'x')")

sys.set_int_max_str_digits(0)
big = 7**60000
print(int(str(big)) == big, len(str(big)), int(hex(big), 16) == big, divmod(big * big + 5, big) == (big, 5))


class Loose:
    def __index__(self): return True
    def __float__(self): return Float(1)
    def __complex__(self): return Complex(1)


with warnings.catch_warnings(action="error"):
    check("~bool(1)", "hex(Loose())", "float(Loose())", "complex(Loose())", "complex(1j, 1)", "complex(1, 1j)")
