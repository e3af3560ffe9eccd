import decimal, json, math, os, random, string, sys, textwrap

random.seed(7)
random.gauss(0, 1)
dice = random.Random(3)
dice.random()
from random import randint

decimal.getcontext().prec = 5
os.environ["STAGE"] = "test"
sys.setrecursionlimit(1234)
math.tau = 6
string.shout = lambda text: text.upper()
del string.octdigits
textwrap.TextWrapper.signature = "patched"

# checkpoint

print(random.gauss(0, 1), random.random(), randint(1, 1000), dice.random())
print(decimal.Decimal(1) / 3, os.environ["STAGE"], os.getenv("STAGE"), sys.getrecursionlimit())
print(math.tau, string.shout("a"), hasattr(string, "octdigits"), textwrap.TextWrapper().signature, json is sys.modules["json"])
