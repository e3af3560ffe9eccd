import copy
import secrets
import uuid
from datetime import date
from random import *


class Units(Random):
    def random(self): return super().random() / 2
class Bits(Random):
    def getrandbits(self, k): return super().getrandbits(k) & ~1


def stream(source, call, n=200):
    results = [eval("source." + call) for _ in range(n)]
    return [f"{x:.11g}" if isinstance(x, float) else x for x in results[::67]], source.random()


seed(42)


def check(*sources):
    for source in sources:
        try:
            print(source, "->", repr(eval(source)))
        except Exception as e:
            print(source, "->", type(e).__name__, e)


check("[Random(s).random() for s in (0,1,-1,2**32,10**40,1.5,-2.5,'é',b'ab',bytearray(b'ab'),True)]", "(seed('old',1),random())", "(seed(b'old',version=1),random())", 'seed([])')
check('randrange(0)', 'randrange(1,1)', 'randrange(1,1,2)', 'randrange(1,5,0)', 'randrange(5,step=2)', 'randrange(1.)', 'randint(2,1)', 'choice([])', 'choice({1})', 'shuffle((1,2))', 'sample({1},1)', 'sample([1],2)', 'sample([1],1,counts=[1,2])', 'sample([1],1,counts=[1.])', 'sample([1],1,counts=[-1])')
check('choices([1],1)', 'choices([1],[1],cum_weights=[1])', 'choices([1],[1,2])', 'choices([1],[0])', 'choices([1],[1e999])', 'choices([])', 'getrandbits(-1)', 'gammavariate(0,1)', 'binomialvariate(-1)', 'binomialvariate(1,2)', 'expovariate(0)')
check('setstate((1,))', 'setstate((3,(1,),None))', 'setstate((3,[1],None))', 'setstate((3,(1,)*624+(700,),None))', 'Random(1).getstate()[1][-3:]', 'copy.deepcopy(Random(5)).random()', 'SystemRandom().getstate()', '0<=SystemRandom().random()<1', 'Random(1).uniform(date(2020,1,1),date(2021,1,1))')
check('secrets.randbelow(0)', 'secrets.randbelow(1)', "secrets.choice('a')", 'len(secrets.token_bytes())', 'len(secrets.token_hex(5))', 'len(secrets.token_urlsafe(16))', "secrets.compare_digest('a','a')", "secrets.compare_digest(b'a',b'b')", "secrets.compare_digest('é','a')", "secrets.compare_digest('a',b'a')")
check('uuid.UUID()', "uuid.UUID('x')", "uuid.UUID(bytes=b'')", 'uuid.UUID(fields=(0,0,0,-1,0,0))', 'uuid.UUID(int=-1)', 'uuid.UUID(int=1,version=9)', "setattr(uuid.NIL,'int',1)", 'uuid.uuid8(1,2,3)', 'uuid.UUID(bytes_le=bytes(range(16)))', 'copy.deepcopy(uuid.MAX)', 'uuid.NIL<uuid.MAX')
check("uuid.uuid3(uuid.NAMESPACE_DNS,'é')", "uuid.uuid5(uuid.NAMESPACE_X500,b'a')", '[f().version for f in (uuid.uuid1,uuid.uuid4,uuid.uuid6,uuid.uuid7)]', 'uuid.uuid7()<uuid.uuid7()', 'uuid.uuid1(5,6).fields[3:]')
check("[getattr(uuid.NAMESPACE_URL,name) for name in 'bytes bytes_le fields hex urn time clock_seq variant version is_safe'.split()]")

for call in """random() getrandbits(5) getrandbits(64) getrandbits(100) randbytes(5) randrange(10) randrange(10**30) randrange(9,-9,-4)
        randint(1,6) choice('abc') choices('abc',k=3) choices('abc',[1,2.5,3],k=3) choices('abc',cum_weights=[1,2,9])
        sample(range(20),4) sample(range(99),4) sample(range(80),9) sample(range(90),9) sample('ab',3,counts=[4,2]) uniform(1,9)
        triangular() triangular(1,9,2) gauss(5,2) normalvariate() lognormvariate(0,1) expovariate(2) paretovariate(3)
        weibullvariate(1,2) vonmisesvariate(1,4) vonmisesvariate(1,0) gammavariate(.5,2) gammavariate(1,2) gammavariate(9,2)
        betavariate(2,5) binomialvariate() binomialvariate(20,.2) binomialvariate(500,.7)""".split():
    print(call, stream(Random(7), call))
for kind in Units, Bits:
    print(stream(kind(3), "randrange(1000)"), stream(kind(3), "gauss()"))
for deck in list(range(9)), bytearray(range(9)):
    Random(1).shuffle(deck)
    print(deck)
